"""nextpnr's steps for one trial: placing, annealing where the strategy asks for it, and routing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from xbench.api import (
    Blob,
    DesignFailure,
    Elaboration,
    InputError,
    Plan,
    Report,
    Step,
    StepResult,
    Trial,
    expect_success,
    log_tail,
    run,
    statuses,
)

from .. import caveats
from ..yosys.problems import loop_failure
from ..yosys.synthesis import Synthesis
from . import log, timing
from .anneal import steps as anneal
from .clocks.reported import REPORT
from .family import Family
from .pins.board import Board
from .pins.diagnosis import refuse_bad_pins
from .placing import Placement, Placer
from .spare_pins import spare_pins
from .user_flags import merged, refuse_bad_flags

_NO_PART = (
    r"^ERROR: ((?:No package for|Speed grade|Unknown (?:device|package|speed)|Unsupported Mach"
    r"|(?:Unable to read|Failed to load) chipdb).*)"
)
# After these, an error is about how the design uses a cell or a pin.
_WORKED_UNTIL_THEN = r"^ERROR: Packing design failed|^Info: Routing complete"

ROUTE = "route"


@dataclass(frozen=True)
class Router:
    family: Family
    device: str
    elaboration: Elaboration
    synthesis: Synthesis
    timer: timing.Timer
    board: Board | None = None
    """With none, the design is built between port registers."""
    user_flags: Sequence[str] = ()

    def place(self, netlist: Blob, trial: Trial) -> Plan[Placement]:
        """Unless the strategy has a placer of xbench's, this leaves placing to the routing step."""
        recipe = self.family.strategies.recipe(trial.strategy)
        flags = (*recipe.placer_flags, *(self.board.flags if self.board else ()))
        if not recipe.anneals:
            return Placement(netlist, flags)
        if what := self.timer.beyond_annealer:
            return Placement(netlist, flags, (caveats.NOT_ANNEALED.note(what=what),))
        step = self._step("place", netlist, (*anneal.PLACE_ONLY, *flags), anneal.PLACED)
        clock = self.elaboration.clock or ""
        placer = Placer(self.family, self.device, self.synthesis, clock, bool(self.board))
        return (yield from placer.improve((yield from run(step)), recipe, trial.seed))

    def route(self, placement: Placement, trial: Trial) -> Plan[StepResult]:
        recipe = self.family.strategies.recipe(trial.strategy)
        writes_delays = self.timer.needs_delays or placement.first_delays is not None
        flags = [
            *("--report", REPORT, "--timing-allow-fail", "--seed", str(trial.seed)),
            *placement.flags,
            *recipe.request_flags(trial.frequency),
            *(("--sdf", timing.DELAYS) if writes_delays else ()),
        ]
        outputs = (REPORT, timing.DELAYS) if writes_delays else (REPORT,)
        routed = yield from self._routed(placement.netlist, flags, outputs)
        both = Blob.of(routed.log.text() + placement.log) if placement.log else routed.log
        return routed.model_copy(update={"log": both})

    def _routed(
        self, netlist: Blob, flags: Sequence[str], outputs: Sequence[str]
    ) -> Plan[StepResult]:
        try:
            return (yield from run(self._step(ROUTE, netlist, flags, outputs)))
        except DesignFailure as failure:
            fault, other = self.family.router_fault
            if not (fault and re.search(fault, failure.cause)):
                raise
        return (yield from run(self._step(ROUTE, netlist, (*flags, "--router", other), outputs)))

    def _step(self, name: str, netlist: Blob, flags: Sequence[str], outputs: Sequence[str]) -> Step:
        part = self.family.part(self.device)
        pin_files = self.board.inputs if self.board else {}
        if not self.board:
            flags = (*flags, *self.family.without_pins)
            # A netlist that comes from the annealer is placed already.
            if part.spare_pins and anneal.KEEP_PLACES[0] not in flags:
                clocks = self.elaboration.clocks
                more, pin_files = spare_pins(self.family, part.spare_pins, netlist, clocks)
                flags += more
        return Step(
            name=name,
            tool=self.family.nextpnr,
            args=merged(part.flags, ("--json", "netlist.json", *flags), self.user_flags),
            inputs={"netlist.json": netlist, **pin_files},
            outputs=tuple(outputs),
            diagnose=self._diagnose,
        )

    def _diagnose(self, result: StepResult) -> None:
        if result.exit_code == 0:
            return
        report = Report(result.name, result.log.text())
        if lacking := report.search(_NO_PART):
            raise InputError(
                f"{self.device}: the installed {self.family.nextpnr.name} lacks this part "
                f"({lacking[1].rstrip('.')}). Check `device`, or use a build that has it."
                f" {self.family.parts_hint}".strip()
            )
        if report.search(r"^ERROR: Unsupported package"):
            raise InputError(
                f"{self.device}: nextpnr knows no such package of this device. Check `device`."
            )
        if self.board:
            refuse_bad_pins(self.board, self.device, report)
        refuse_bad_flags("nextpnr_args", self.user_flags, result)
        if found := log.failure(report):
            status, cause = found
            if status == statuses.COMBINATIONAL_LOOP:
                raise loop_failure(self.synthesis.result.log.text(), result.name)
            if status == statuses.DOES_NOT_FIT:
                if not self.board:
                    ports, clocks = self.elaboration.ports, self.elaboration.clocks
                    bits = sum(port.width for port in ports if port.name not in clocks)
                    cause += f" That includes up to {bits:,} flip-flops on its ports."
                cause += " Choose a larger device."
            raise DesignFailure(status, cause, stage=result.name, log=log_tail(report.text))
        if (error := report.search(log.ERROR)) and report.search(_WORKED_UNTIL_THEN):
            raise DesignFailure(
                statuses.COMPILE_ERROR,
                f"nextpnr refuses the netlist: {error[1].strip().rstrip('.')}.",
                stage=result.name,
                log=log_tail(report.text),
            )
        expect_success(result)
