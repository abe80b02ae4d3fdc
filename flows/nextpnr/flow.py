"""Yosys and nextpnr: one synthesis for each strategy, then one routing for each seed."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from xbench.api import (
    Blob,
    Design,
    DesignFailure,
    Elaboration,
    Fault,
    FlowJob,
    InputError,
    Outcome,
    Plan,
    Report,
    SearchSpace,
    Trial,
    fingerprint,
    metrics,
    statuses,
)

from .. import caveats
from ..equivalence.check import checked_change, checked_synthesis
from ..shared.pin_files import PinFiles
from ..yosys.frontend import Frontend
from ..yosys.problems import refuse_latches
from ..yosys.synthesis import (
    BEFORE_CHECK,
    BEFORE_MAPPING,
    Synthesis,
    synthesize,
)
from ..yosys.tool import YOSYS
from . import timing
from .anneal import steps as anneal
from .boundary import Wrapped, plain_boundary, wrapped
from .family import Family
from .family_flow import FamilyFlow
from .options import NextpnrOptions
from .pins.board import Board
from .products import products
from .refine.steps import RESHAPED
from .routing import Router
from .user_flags import check_user_flags, refuse_bad_flags

_MAX_SEED = 2**31 - 1
_BEFORE = {"map_luts": BEFORE_MAPPING, "check": BEFORE_CHECK}


class NextpnrFlow(FamilyFlow):
    tool = "nextpnr"
    Options = NextpnrOptions
    converts_vhdl = True
    has_products = True
    frequency_option = "pin_mhz"
    revision = 3

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self.tools = (YOSYS, family.nextpnr)
        packers = (family.bitstream.packer, family.bitstream.unpacker) if family.bitstream else ()
        # The netlist check needs the same as the annealer.
        self.optional_tools = (*anneal.TOOLS, *filter(None, packers))

    def check(self, job: FlowJob) -> Trial:
        check_user_flags(_options(job), self._family, self._family.part(job.target.device))
        self._pin_files(job)
        if job.trial.seed > _MAX_SEED:
            raise InputError(f"the seed {job.trial.seed} is too large. Stay below 2**31.")
        recipe = self._family.strategies.recipe(job.trial.strategy)
        if recipe.anneals and _options(job).no_anneal:
            raise InputError(
                f"the strategy '{recipe.name}' anneals, which `no_anneal` forbids. Drop either."
            )
        frequency = job.trial.frequency if recipe.follows_constraint else None
        return Trial(strategy=recipe.name, seed=job.trial.seed, frequency=frequency)

    def on_pins(self, job: FlowJob) -> bool:
        return bool(_options(job).constraints)

    def search_space(self, job: FlowJob) -> SearchSpace:
        may_anneal = not _options(job).no_anneal
        return self._family.strategies.search_space(job.trial.strategy, anneal=may_anneal)

    def plan(self, job: FlowJob) -> Plan[Outcome]:
        elaboration, synthesis = yield from self._synthesize(job)
        timed = yield from self._time(job, elaboration, synthesis)
        synthesis = self._marked(job, timed.reshaped or synthesis, routed=timed.fault is None)
        outcome = synthesis.outcome(
            figures=timed.metrics,
            details=timed.details | elaboration.details,
            notes=(*elaboration.notes, *timed.notes),
            fault=timed.fault,
        )
        return outcome.model_copy(update={"clocks": timed.clocks, "crossings": timed.crossings})

    def area(self, job: FlowJob) -> Plan[Outcome | None]:
        return (yield from self._final(job)).outcome()

    def netlist(self, job: FlowJob) -> Plan[Design | None]:
        synthesis = yield from self._final(job)
        return (yield from synthesis.simulatable(job.design.top))

    def products(self, job: FlowJob) -> Plan[Outcome]:
        elaboration, synthesis = yield from self._synthesize(job)
        router = self._router(job, elaboration, synthesis)
        timed = self._time(job, elaboration, synthesis)
        return (yield from products(router, timed, _options(job).packer_args))

    def _synthesize(self, job: FlowJob) -> Plan[tuple[Elaboration, Synthesis]]:
        family = self._family
        cells = family.cells_of(job.target.device)
        checked = partial(checked_synthesis, family.name, cells, job.design)
        try:
            return (yield from checked(partial(self._map, job, ())))
        except DesignFailure as failure:
            has_mend = family.mended_map_ram and not _options(job).no_bram
            if failure.status != statuses.NETLIST_MISMATCH or not has_mend:
                raise
        return (yield from checked(partial(self._map, job, family.mended_map_ram)))

    def _map(
        self, job: FlowJob, map_ram: tuple[str, ...], elaboration: Elaboration, frontend: Frontend
    ) -> Plan[Synthesis]:
        family = self._family
        given = _options(job)
        options = given.synthesis
        flags = family.part(job.target.device).synthesis_flags
        if options.no_bram:
            flags += ("-nobram",)
        if options.no_dsp:
            flags += family.no_dsp
        flags += _options(job).synth_args
        command = " ".join([family.synth or f"synth_{family.name}", "-top", frontend.top, *flags])
        recipe = family.strategies.recipe(job.trial.strategy)
        return synthesize(
            frontend,
            family.cells_of(job.target.device),
            recipe.synthesis(command, job.trial.frequency, {**_BEFORE, **family.before}, map_ram),
            options,
            wrapper=None if self.on_pins(job) else plain_boundary(elaboration, family),
            pads=family.pads,
            checks=(partial(refuse_bad_flags, "synth_args", given.synth_args), refuse_latches),
            on_pins=self.on_pins(job),
        )

    def _time(
        self, job: FlowJob, elaboration: Elaboration, synthesis: Synthesis
    ) -> Plan[timing.TimingResult]:
        trial = self.check(job)
        if fault := self._overflow(job, synthesis):
            return timing.TimingResult(fault=fault)
        router = self._router(job, elaboration, synthesis)
        if router.board:
            design = Wrapped(synthesis.routable)
        else:
            design = yield from wrapped(router.timer.tree, elaboration, synthesis, self._family)
        reshaped = None
        try:
            placement = yield from router.place(design.netlist, trial)
            if placement.changes:
                reshaped = yield from self._reshaped(elaboration, synthesis, placement.changes)
                if fault := self._overflow(job, reshaped):
                    return timing.TimingResult(fault=fault, reshaped=reshaped)
                router = self._router(job, elaboration, reshaped)
            result = yield from router.route(placement, trial)
        except DesignFailure as failure:
            return timing.TimingResult(fault=Fault.of(failure))
        timed = router.timer.read(result, design, trial.frequency, placement.first_delays)
        notes = placement.notes if timed.metrics else ()
        return replace(timed, notes=(*timed.notes, *notes), reshaped=reshaped)

    def _overflow(self, job: FlowJob, synthesis: Synthesis) -> Fault | None:
        """A board's own flow builds whatever fits the die."""
        device = job.target.device
        capacity = self._family.part(device).capacity
        return None if self.on_pins(job) else synthesis.overflow(device, capacity)

    def _reshaped(
        self, elaboration: Elaboration, synthesis: Synthesis, files: Mapping[str, Blob]
    ) -> Plan[Synthesis]:
        netlist, table = (files[name] for name in RESHAPED)
        changed = synthesis.changed(netlist, Report(RESHAPED[1], table.text()))
        luts, ffs = (synthesis.metrics[name].value for name in (metrics.LUTS, metrics.FFS))
        note = caveats.RESHAPED.note(luts=luts, ffs=ffs)
        changed = replace(changed, notes=(*changed.notes, note))
        return checked_change(self._family.name, elaboration, changed)

    def _final(self, job: FlowJob) -> Plan[Synthesis]:
        """Return the trial's netlist, which under `reshape` is known only once it is placed."""
        elaboration, synthesis = yield from self._synthesize(job)
        if not self._family.strategies.recipe(job.trial.strategy).reshapes:
            return synthesis
        return (yield from self._time(job, elaboration, synthesis)).reshaped or synthesis

    def _router(self, job: FlowJob, elaboration: Elaboration, synthesis: Synthesis) -> Router:
        family, board = self._family, self._board(job, synthesis)
        device, options = job.target.device, _options(job)
        timer = timing.Timer(family, device, elaboration, synthesis, options)
        return Router(family, device, elaboration, synthesis, timer, board, options.nextpnr_args)

    def _marked(self, job: FlowJob, synthesis: Synthesis, *, routed: bool) -> Synthesis:
        """Return the synthesis with what the pins and the tools' options add to its record."""
        options, device = _options(job), job.target.device
        if synthesis.logic and options.beside_the_logic:
            logic = fingerprint(synthesis.logic, options.beside_the_logic)[:16]
            synthesis = replace(synthesis, logic=logic)
        if not (routed and (board := self._board(job, synthesis))):
            return synthesis
        notes = (*synthesis.notes, *board.notes(options.nextpnr_args))
        if needs := synthesis.excess(device, self._family.part(device).capacity):
            notes += (caveats.BEYOND_DATA_SHEET.note(needs=needs),)
        return replace(synthesis, notes=notes, details=synthesis.details | board.details)

    def _board(self, job: FlowJob, synthesis: Synthesis) -> Board | None:
        pins, files = self._family.pins, self._pin_files(job)
        return Board(pins, files, job.design, synthesis.netlist) if files and pins else None

    def _pin_files(self, job: FlowJob) -> PinFiles | None:
        if not (files := _options(job).constraints):
            return None
        if self._family.pins is None:
            raise InputError("this flow takes no pin file. Remove `constraints`.")
        return PinFiles(self._family.pins.format, files)


def _options(job: FlowJob) -> NextpnrOptions:
    return NextpnrOptions(**dict(job.options))
