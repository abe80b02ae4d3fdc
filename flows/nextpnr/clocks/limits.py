"""What limits each clock: nextpnr's paths, those that it leaves out, and the cells' ratings."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError

from xbench.api import Figure

from ... import caveats
from ...yosys.netlist import Bit
from ..clocking import Missing
from ..critical_path import Row, cell_path, critical_path, own_name
from .circuit import Pin
from .reported import CONSTANT, Reported
from .retiming import RoutedDesign
from .tree import VIRTUAL, ClockTree
from .untimed import Gap

_COMPLETED = "a path for which nextpnr lacks a delay"


@dataclass(frozen=True)
class Limit:
    clock: Bit
    fmax: Figure
    remark: str = ""
    path: list[Row] = field(default_factory=list)


class Limits:
    def __init__(
        self,
        tree: ClockTree,
        reported: Reported,
        gaps: list[Gap],
        missing: Sequence[Missing],
        sdf: str,
    ) -> None:
        self._tree, self._reported, self._gaps, self._missing = tree, reported, gaps, missing
        self.crossings: dict[tuple[Bit | None, Bit | None], float] = {}
        """The longest path between two clocks, in ns. None stands for the pins."""
        self.withheld: dict[Bit, str] = {}
        """By clock, why it has no Fmax."""
        self._withhold(*(gap for gap in gaps if gap.withholds))
        found = [*self._of_nextpnr(), *(self._retimed(sdf) if sdf else ())]
        self.lowest: dict[Bit, Limit] = {}
        for limit in sorted([*found, *self._ratings()], key=lambda each: each.fmax.value):
            if limit.clock not in self.withheld:
                # A rating has no path, so the longest one stands beside it.
                lowest = self.lowest.get(limit.clock, limit)
                self.lowest[limit.clock] = replace(lowest, path=lowest.path or limit.path)

    @property
    def notes(self) -> Iterator[str]:
        for gap in self._gaps:
            cells, what = gap.subject, gap.fact.what
            if gap.fact.peripheral:
                yield caveats.CELLS_UNTIMED.note(cells=cells, what=what)
            elif not gap.clocks <= self.withheld.keys():
                yield caveats.CELLS_BOUNDED.note(cells=cells, what=what, bound=_bound(gap))
        for clock, limit in self.lowest.items():
            if _COMPLETED in limit.remark and (own := self._reported.fmax.get(clock)):
                yield caveats.PATHS_ADDED.note(clock=self._tree.nets[clock].name, mhz=own.value)

    def _withhold(self, *gaps: Gap) -> None:
        for gap in gaps:
            reason = f"nextpnr does not time {gap.fact.what}: {gap.subject}."
            self.withheld = dict.fromkeys(gap.clocks, reason) | self.withheld

    def _of_nextpnr(self) -> Iterator[Limit]:
        netlist, paths = self._tree.circuit.netlist, self._reported.paths
        for clock, fmax in self._reported.fmax.items():
            own = [path for path in paths if path.launch == clock == path.capture]
            worst = max(own, key=lambda path: path.ns * (1 + path.half_cycle), default=None)
            yield Limit(clock, fmax, "", critical_path(worst.segments, netlist) if worst else [])
        retimed = {cell for gap in self._gaps if gap.fact.arcs for cell in gap.cells}
        for path in paths:
            # nextpnr cuts a path at such a cell, and takes the piece for a crossing.
            is_cut = not retimed.isdisjoint(own_name(end, netlist.cells) for end in path.ends)
            if not is_cut and (path.launch != path.capture or path.launch is None):
                rows = critical_path(path.segments, netlist)
                yield from self._between(path.launch, path.capture, path.half_cycle, path.ns, rows)

    def _between(
        self, launch: Bit | None, capture: Bit | None, half_cycle: bool, ns: float, rows: list[Row]
    ) -> Iterator[Limit]:
        """Note a crossing. Past a buffer or a gate it has one cycle, so it limits both clocks."""
        pair, tree = (launch, capture), self._tree
        self.crossings[pair] = max(ns, self.crossings.get(pair, ns))
        if launch is None or capture is None or ns <= 0:
            return
        first, second = (set(tree.lineage(each, same_edges=True)) for each in (launch, capture))
        if first & second:
            half_cycle ^= sum(tree.nets[bit].inverts for bit in first ^ second) % 2 == 1
            remark = f"a path from '{tree.nets[launch].name}' to '{tree.nets[capture].name}'"
            for clock in (launch, capture):
                yield of_path(clock, ns, half_cycle, remark, rows)

    def _retimed(self, sdf: str) -> Iterator[Limit]:
        circuit = self._tree.circuit
        for old, new in circuit.facts.routed_pins.items():
            sdf = re.sub(rf"(?<= ){old}(?=[ )])", new, sdf)
        routed = RoutedDesign(sdf, circuit.clock_pins)
        gaps = [gap for gap in self._gaps if gap.fact.arcs]
        arcs = {
            name: gap.fact.arcs(circuit.cells[name])
            for gap in gaps
            for name in gap.cells
            if gap.fact.arcs
        }
        names = {cell: own_name(cell, circuit.cells) for cell in routed.cells}
        packed = {name: cell for cell, name in names.items() if name in arcs}
        # The delay file names no nets, but the report's paths say which clock some cells are on.
        clocks: dict[Pin, Bit] = {}
        for cell in routed.cells if self._missing else ():
            drivers, own = routed.clock_drivers(cell), circuit.clocked.get(names[cell], {})
            if len(bits := set(own.values()) or set(self._tree.clocks or [VIRTUAL])) == 1:
                clocks |= dict.fromkeys(drivers, *bits)
        for path in self._reported.paths:
            for cell, clock in zip(path.ends, (path.launch, path.capture), strict=True):
                if clock is not None and len(drivers := routed.clock_drivers(cell)) == 1:
                    clocks[drivers.pop()] = clock
        try:
            routed.replace({packed[name]: arcs[name] for name in arcs})
            routed.complete(self._missing)
            paths = routed.longest_paths()
        except (KeyError, CycleError):
            self._withhold(*gaps)
            if self._missing:
                reason = "a loop runs through cells that nextpnr does not time."
                self.withheld = dict.fromkeys(self._tree.nets, reason) | self.withheld
            return
        remark = f"a path with the delays of {' and '.join(gap.subject for gap in gaps)}"
        remark = remark if gaps else _COMPLETED
        for each in paths:
            ends = (each.launch[0], each.capture[0])
            is_new = self._missing or any(names[cell] in arcs for cell, _ in each.cells)
            if not is_new or each.ns <= 0 or any(CONSTANT.search(end.cell) for end in ends):
                continue
            launch, capture = map(clocks.get, ends)
            if launch is None or capture is None:
                self._withhold(*gaps)
                continue
            half_cycle = each.launch[1] != each.capture[1]
            rows = cell_path(each.cells, circuit.netlist, arcs.keys())
            if launch == capture:
                limit = of_path(launch, each.ns, half_cycle, remark, rows)
                # Where the two agree but for rounding, nextpnr's own line is the better evidence.
                known = self._reported.fmax.get(launch)
                if gaps or not known or limit.fmax.value < 0.998 * known.value:
                    yield limit
            else:
                yield from self._between(launch, capture, half_cycle, each.ns, rows)

    def _ratings(self) -> Iterator[Limit]:
        for gap in self._gaps:
            for clock in gap.clocks if gap.rated_mhz else ():
                what = f"{gap.fact.rated_by} for {gap.subject}"
                fmax = Figure(value=gap.rated_mhz or 0, unit="MHz", method=what)
                yield Limit(clock, fmax, f"Set by {what}.")


def of_path(clock: Bit, ns: float, half_cycle: bool, what: str, rows: list[Row]) -> Limit:
    dividend = 500 if half_cycle else 1000
    value = math.floor(100 * dividend / ns) / 100
    fmax = Figure(value=value, unit="MHz", method=f"{dividend} / {ns:.3f} ns, of {what}")
    return Limit(clock, fmax, f"Set by {what}.", rows)


def _bound(gap: Gap) -> str:
    bounds = ["bounds on its delays"] if gap.fact.arcs else []
    bounds += [f"{gap.fact.rated_by} ({gap.rated_mhz:g} MHz)"] if gap.rated_mhz else []
    return " and ".join(bounds)
