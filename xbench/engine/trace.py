"""What one job asked of the engine, and who is told about it."""

import itertools
import shlex
from dataclasses import dataclass, field

from ..model.record import Evidence
from ..model.step import Step, StepResult, log_tail

_MAX_SCRIPT_BYTES = 4096
_NOT_SCRIPTS = (".cpp", ".hex", ".py", ".txt", ".v")
_ranks = itertools.count()


@dataclass
class Trace:
    label: str
    cpu_limit_s: float | None = None
    """For each of its steps. Unlike the engine's time limit, a busy machine does not trip it."""
    origins: dict[str, str] = field(default_factory=dict)
    """The user's own path for each staged name."""
    rank: int = field(default_factory=lambda: next(_ranks))
    evidence: dict[str, Evidence] = field(default_factory=dict)
    """By step key."""
    versions: dict[str, str | None] = field(default_factory=dict)
    """Of every tool that the plan asked for; None for a missing one."""
    ran: bool = False
    """Some step was not in the cache."""
    disturbed: bool = False
    """Some step failed through the machine's fault, even if the plan then found another way."""

    def hashes(self, step: Step) -> dict[str, str]:
        return {self.origins.get(name, name): blob.sha256 for name, blob in step.inputs.items()}

    def add(self, key: str, step: Step, result: StepResult) -> None:
        self.ran |= not result.cached
        self.evidence[key] = Evidence(
            step=step.name,
            key=key,
            tool=result.tool,
            version=result.version,
            command=shlex.join([step.tool.name, *step.args]),
            inputs=self.hashes(step),
            scripts={
                name: blob.text()
                for name, blob in step.inputs.items()
                if name in step.args
                and name not in self.origins
                and not name.endswith(_NOT_SCRIPTS)
                and blob.cached_at is None
                and len(blob.read()) <= _MAX_SCRIPT_BYTES
            },
            outputs={name: blob.sha256 for name, blob in result.outputs.items()},
            cpu_s=result.cpu_s,
            log=log_tail(result.log.read()[-4000:].decode(errors="replace"), 6),
            log_sha256=result.log.sha256,
        )


class Listener:
    """Hears of steps that really run. This one stays silent."""

    def step_started(self, key: str, label: str, step: str, reason: str) -> None:
        """`reason` says what changed since the step last ran, if it did."""

    def step_ended(self, key: str) -> None:
        pass

    def announce(self, message: str) -> None:
        pass
