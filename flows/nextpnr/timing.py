"""A routed trial's clocks, its Fmax and critical path, or the reason that it has none."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from xbench.api import (
    Blob,
    Clock,
    Crossing,
    Elaboration,
    Fault,
    Figure,
    StepResult,
    metrics,
    statuses,
    tightest,
)

from .. import caveats
from ..yosys.netlist import Bit
from ..yosys.synthesis import Synthesis
from .boundary import Wrapped
from .clocks.carry_chains import mend_carry_chains
from .clocks.circuit import Circuit
from .clocks.frequencies import Frequencies
from .clocks.limits import Limit, Limits
from .clocks.reported import Reported
from .clocks.tree import VIRTUAL, ClockTree
from .clocks.untimed import gaps_in
from .family import Family
from .log import hold_violations, slack
from .options import NextpnrOptions

DELAYS = "route.sdf"
_PINS = "(pins)"
_PORTS = "Each port bit is launched or captured by one flip-flop, which the area leaves out."


@dataclass(frozen=True)
class TimingResult:
    metrics: dict[str, Figure] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    fault: Fault | None = None
    clocks: tuple[Clock, ...] = ()
    crossings: tuple[Crossing, ...] = ()
    reshaped: Synthesis | None = None
    """The netlist that was timed, if xbench has changed it."""


class Timer:
    """Knows a netlist's clocks before routing, and reads their figures after it."""

    def __init__(
        self,
        family: Family,
        device: str,
        elaboration: Elaboration,
        synthesis: Synthesis,
        options: NextpnrOptions,
    ) -> None:
        self._top_mhz = family.part(device).top_mhz
        self._elaboration = elaboration
        self.tree = ClockTree(Circuit(synthesis, family), elaboration)
        self._gaps = gaps_in(self.tree, device)
        self._frequencies = Frequencies(self.tree, elaboration, options)
        self._allows_loops = not {"--ignore-loops", "--force", "-f"}.isdisjoint(
            options.nextpnr_args
        )
        missing = family.clocking.missing(device)
        self._missing = [each for each in missing if self.tree.circuit.of_type(each.cells)]
        self.needs_delays = bool(self._missing) or any(gap.fact.arcs for gap in self._gaps)
        """Whether routing must write `DELAYS` besides its report."""

    @property
    def beyond_annealer(self) -> str:
        """What the annealer cannot time in this netlist, if anything."""
        if len(self.tree.clocks) > 1:
            return "several clocks"
        return next((gap.subject for gap in self._gaps if gap.fact.arcs), "")

    def read(
        self,
        result: StepResult,
        wrapped: Wrapped,
        asked_mhz: float | None,
        first_delays: Blob | None = None,
    ) -> TimingResult:
        tree = self.tree
        reported = Reported(result, tree, wrapped.names)
        held = [tuple(map(reported.clock, ends)) for ends in hold_violations(reported.log)]
        if any(launch == capture is not None for launch, capture in held):
            cause = "the routed design fails a hold check, so it works at no frequency."
            status, cause = statuses.HOLD_FAILED, f"{cause} Try another seed."
            return TimingResult(fault=Fault(status=status, stage=result.name, cause=cause))
        sdf = result.output(DELAYS).text() if self.needs_delays else ""
        limits = Limits(tree, reported, self._gaps, self._missing, sdf)
        if first_delays:
            mend_carry_chains(limits, reported, tree.circuit, result.output(DELAYS), first_delays)
        clocks = {
            bit: self._clock(bit, limits, self._frequencies.of(bit, reported, asked_mhz))
            for bit in tree.clocks or ([VIRTUAL] if wrapped.flip_flops else [])
        }
        crossings = tuple(
            Crossing(launch=self._name(launch), capture=self._name(capture), delay_ns=round(ns, 2))
            for (launch, capture), ns in limits.crossings.items()
            if not (wrapped.flip_flops and launch is None and capture is None)
        )
        timed = self._headline(clocks, limits, asked_mhz)
        notes = [*limits.notes, *self._doubts(clocks, wrapped), *timed.notes]
        if any(None not in pair for pair in held):
            notes.append(caveats.CROSSING_HOLD.note())
        return replace(
            timed,
            details=timed.details | ({"ports": _PORTS} if wrapped.flip_flops else {}),
            notes=tuple(dict.fromkeys(notes)),
            clocks=tuple(sorted(clocks.values(), key=lambda clock: clock.name)),
            crossings=tuple(sorted(crossings, key=lambda each: (each.launch, each.capture))),
        )

    def _name(self, bit: Bit | None) -> str:
        return _PINS if bit is None else self.tree.nets[bit].name

    def _clock(self, bit: Bit, limits: Limits, required: float | None) -> Clock:
        limit, net = limits.lowest.get(bit), self.tree.nets[bit]
        reason = limits.withheld.get(bit, f"no path both starts and ends on '{net.name}'.")
        remark = limit.remark if limit else f"No Fmax: {reason}"
        if limit and limit.fmax.value > self._top_mhz:
            remark = f"{remark} The device's clocks are rated to {self._top_mhz} MHz.".lstrip()
        return Clock(
            name=net.name,
            source=net.source,
            fmax_mhz=limit.fmax.value if limit else None,
            required_mhz=(required and round(required, 6)) or None,
            remark=remark,
        )

    def _headline(
        self, clocks: dict[Bit, Clock], limits: Limits, asked_mhz: float | None
    ) -> TimingResult:
        """Fmax is the lowest among the named clock and those made from it, else among all."""
        tree = self.tree
        if not clocks:
            removed = caveats.NO_FMAX.note(reason="synthesis removed every register.")
            note = removed if self._elaboration.clock_nets else caveats.NO_CLOCK.note()
            return TimingResult(notes=(note,))
        chosen = [bit for bit in clocks if tree.named in tree.lineage(bit)] or list(clocks)
        found = [limits.lowest[bit] for bit in chosen if bit in limits.lowest]
        withheld = [limits.withheld[bit] for bit in chosen if bit in limits.withheld]
        if withheld:
            return TimingResult(notes=(caveats.FMAX_WITHHELD.note(reason=withheld[0]),))
        if not found:
            names = " or ".join(f"'{clocks[bit].name}'" for bit in chosen)
            reason = f"no path both starts and ends on {names}."
            return TimingResult(notes=(caveats.NO_FMAX.note(reason=reason),))
        limit = min(found, key=lambda each: each.fmax.value)
        figures: dict[str, Figure] = {metrics.FMAX: limit.fmax}
        if asked_mhz:
            figures[metrics.SETUP_SLACK] = slack(limit.fmax, asked_mhz)
        if (worst := tightest(clocks.values())) and not limits.withheld:
            method = f"'{worst.name}': {worst.fmax_mhz:g} MHz against {worst.required_mhz:g} MHz"
            figures[metrics.MARGIN] = Figure(value=worst.margin_pct or 0, unit="%", method=method)
        details = {"critical path": self._rows(limit)}
        rest = (each for each in limits.lowest.values() if each is not limit)
        rows = [
            {"clock": self._name(each.clock)} | row for each in rest for row in self._rows(each)
        ]
        details |= {"critical paths of the other clocks": rows} if rows else {}
        notes = []
        if limit.fmax.value > self._top_mhz:
            notes.append(caveats.ABOVE_RATING.note(mhz=self._top_mhz))
        name = clocks[limit.clock].name
        if others := sorted(clock.name for bit, clock in clocks.items() if bit not in chosen):
            notes.append(caveats.OTHER_CLOCKS.note(clock=name, others=", ".join(others)))
        elif len(clocks) > 1:
            notes.append(caveats.SLOWEST_CLOCK.note(clock=name, count=len(clocks)))
        return TimingResult(figures, details, tuple(notes))

    def _rows(self, limit: Limit) -> list[dict[str, Any]]:
        design = self._elaboration.design
        return [{**row, "source": design.with_user_paths(str(row["source"]))} for row in limit.path]

    def _doubts(self, clocks: dict[Bit, Clock], wrapped: Wrapped) -> Iterator[str]:
        circuit = self.tree.circuit
        if VIRTUAL in clocks:
            had_some = self._elaboration.clock_nets
            yield caveats.REGISTERS_REMOVED.note() if had_some else caveats.COMBINATIONAL.note()
        if gated := [each.name for bit, each in clocks.items() if self.tree.is_gated(bit)]:
            yield caveats.GATE_UNTIMED.note(clocks=", ".join(f"'{name}'" for name in sorted(gated)))
        if self._allows_loops and circuit.has_loop():
            yield caveats.LOOPS_CUT.note()
        at_pads = circuit.pads - self.tree.nets.keys()
        ports = [name for name, port in circuit.netlist.ports.items() if at_pads & {*port["bits"]}]
        if ports and wrapped.flip_flops is not None:
            yield caveats.PADS_UNTIMED.note(ports=", ".join(ports))
        for clock in clocks.values():
            if (clock.margin_pct or 0) < 0:
                yield caveats.CLOCK_MISSED.note(
                    clock=clock.name, mhz=clock.required_mhz, fmax=clock.fmax_mhz
                )
