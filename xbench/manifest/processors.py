"""The cores that programs run on, as variants: so they are built, swept and gated like any RTL."""

from collections.abc import Iterable, Iterator, Sequence

from ..errors import InputError
from ..model.cpu import Cpu
from ..model.flow import FlowJob
from ..model.record import About
from ..model.variant import Variant
from ..registry import load_plugin
from .schema import Table
from .targets import Layer, flow_jobs


def cores_of(
    runs: Iterable[FlowJob], targets: Sequence[str], layers: Sequence[Layer], pinned: Table
) -> Iterator[Variant]:
    """Each is built on `targets`, with the settings of the program's manifest."""
    for job in runs:
        cpu: Cpu = load_plugin("flows", job.target.flow)
        if processor := cpu.processor(job):
            design = processor.design
            yield Variant(
                name=processor.name,
                design=design,
                about=About(
                    algorithm=processor.family,
                    description=processor.description,
                    languages=tuple(design.languages),
                ),
                harness=None,
                simulation=None,
                is_core=True,
                builds=tuple(
                    build for name in targets for build in flow_jobs(design, name, layers, pinned)
                ),
            )


def distinct(cores: Iterable[Variant], taken: Iterable[str]) -> list[Variant]:
    """Many programs share a core. `taken` holds the names of the manifests' own variants."""
    found: dict[str, Variant] = {}
    names = set(taken)
    for core in cores:
        first = found.setdefault(core.name, core)
        if core.name in names or first.design.digest != core.design.digest:
            raise InputError(
                f"two different designs are named '{core.name}', which is the name of a CPU's "
                "core. Rename the variant, or the top module of one extension."
            )
        built = {job.target for job in first.builds}
        more = tuple(job for job in core.builds if job.target not in built)
        found[core.name] = first.model_copy(update={"builds": first.builds + more})
    return list(found.values())
