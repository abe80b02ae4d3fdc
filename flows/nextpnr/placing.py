"""What xbench's own placers make of nextpnr's placement: the annealer, or the refiner."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from xbench.api import Blob, Plan, StepResult

from .. import caveats
from ..yosys.synthesis import Synthesis
from .anneal import steps as anneal
from .family import Family
from .refine import steps as refine
from .strategies import Recipe


@dataclass(frozen=True)
class Placement:
    """A design for nextpnr to route, or to finish and time."""

    netlist: Blob
    flags: tuple[str, ...]
    notes: tuple[str, ...] = ()
    log: str = ""
    """The frequencies of a pin file, which nextpnr states only before it forgets them."""
    first_delays: Blob | None = None
    """The cells' delays before nextpnr read the design back, where the figure is to use them."""
    changes: Mapping[str, Blob] = field(default_factory=dict)
    """The files of a changed netlist."""


@dataclass(frozen=True)
class Placer:
    family: Family
    device: str
    synthesis: Synthesis
    clock: str
    on_pins: bool

    def improve(self, placed: StepResult, recipe: Recipe, seed: int) -> Plan[Placement]:
        log = "".join(re.findall(r".*constraining clock net.*\n", placed.log.text()))
        part = self.family.part(self.device)
        chip = (yield from refine.chip_of(self.family.nextpnr, part)) if recipe.refines else None
        if chip is None:
            netlist = yield from anneal.annealed(placed, self.family.name, self.clock, seed)
            return Placement(netlist, anneal.KEEP_PLACES, (caveats.ANNEALED.note(),), log)
        # Nothing may change where nothing could show that the change is right.
        reshapes = recipe.reshapes and self.synthesis.is_checked
        job = refine.Job(self.clock, seed, reshapes=reshapes, on_pins=self.on_pins)
        files = yield from refine.refined(placed, self.synthesis.design, chip, job)
        return Placement(
            files.pop("netlist.json"),
            anneal.KEEP_PLACES,
            (caveats.REFINED.note(),),
            log,
            first_delays=placed.output(anneal.PLACED[1]),
            changes=files,
        )
