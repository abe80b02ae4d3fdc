"""Says why a step has to run again."""

from ..model.base import Frozen, fingerprint
from ..model.step import Step
from .cache import Cache
from .trace import Trace

_MOST_NAMED = 3


class _LastCall(Frozen):
    version: str
    args: tuple[str, ...]
    inputs: dict[str, str]


def what_changed(cache: Cache, trace: Trace, step: Step, version: str) -> str:
    """Compare a step with its last call under the same label, and remember this one."""
    key = fingerprint(trace.label, step.name, step.tool.name)
    now = _LastCall(version=version, args=step.args, inputs=trace.hashes(step))
    last = cache.read("last", key, _LastCall)
    cache.write("last", key, now)
    if last is None:
        return ""
    names = [
        name for name in now.inputs | last.inputs if now.inputs.get(name) != last.inputs.get(name)
    ]
    if last.args != now.args:
        names.append("its options")
    if last.version != now.version:
        names.insert(0, f"{step.tool.name} ({last.version} to {now.version})")
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f"{', '.join(names[:_MOST_NAMED])}{more} changed" if names else ""
