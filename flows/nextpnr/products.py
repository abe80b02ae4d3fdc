"""What `export` hands over: the netlist, nextpnr's report and, on real pins, the bitstream."""

from collections.abc import Sequence

from xbench.api import Note, Outcome, Plan, Step, StepResult, intercepted, run

from .. import caveats
from ..yosys.products import netlist_files
from .bitstream import also_writing, pack
from .clocks.reported import REPORT
from .routing import ROUTE, Router
from .timing import TimingResult


def products(
    router: Router, timing: Plan[TimingResult], packer_flags: Sequence[str]
) -> Plan[Outcome]:
    """`timing` is the plan that measured the trial, so the files are of the very same routing."""
    bitstream = router.family.bitstream if router.board else None
    routings: list[StepResult] = []

    def handle(step: Step) -> Plan[StepResult]:
        if step.name != ROUTE:
            return (yield from run(step))
        routings.append((yield from run(also_writing(bitstream, step) if bitstream else step)))
        return routings[-1]

    timed = yield from intercepted(timing, handle)
    if timed.fault:
        return Outcome(fault=timed.fault)
    files = yield from netlist_files(timed.reshaped or router.synthesis)
    if bitstream:
        routed, part = routings[-1].output(bitstream.routed), router.family.part(router.device)
        files[bitstream.routed] = routed
        files[bitstream.name] = yield from pack(bitstream, part, routed, packer_flags)
    files[REPORT] = routings[-1].output(REPORT)
    notes = router.board.notes(router.user_flags) if router.board else ()
    warnings = tuple(note for note in notes if Note.of(note).code == caveats.PORTS_UNPLACED)
    return Outcome(metrics=timed.metrics, notes=warnings, attachments=files)
