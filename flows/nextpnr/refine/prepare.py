"""A program: turns nextpnr's placed design into the refiner's input. netlist.h reads it.

python -m nextpnr.refine.prepare CLOCK [--on-pins]
"""

import gc
import json
import re
import sys
from collections.abc import Hashable, Iterator
from pathlib import Path

from ..anneal.checkpoint import read_design
from ..anneal.fabrics import Cell
from ..anneal.prepare import clock_nets_of, slowness_of
from ..anneal.sdf import CellTiming, read_sdf
from .origins import Origins
from .packed import Kind, Packed, Part
from .soft import soft_parts

# With any other pin in use, a multiplier is chained to a neighbour, or shares its clocks.
_LONE_MULTIPLIER_PINS = re.compile(r"[ABCP]\d+|(SIGNED|SOURCE)[AB]")
_EDGE = -1


class Problem:
    def __init__(self, packed: Packed, by_name: dict[str, CellTiming], clock: str) -> None:
        self._packed, self.parts = packed, packed.parts
        self.placed = placed = packed.placed
        self._timings = [by_name.get(cell.name, CellTiming()) for cell in placed.cells]
        self._clocks = clock_nets_of(placed, self._timings, clock)
        self._fixed = {(wire.sink.index, wire.pin): ps for wire, ps in placed.fixed}
        self._groups = {
            cell.index: (number, stride)
            for number, group in enumerate(placed.groups())
            for stride in [placed.stride(group)]
            for cell in group
        }
        self._is_chained = any(cell.kind == "ALU54B" for cell in placed.cells)
        self._numbers: dict[Hashable, int] = {None: 0}

    def text(self, soft: set[int]) -> str:
        """`soft` has the indices of the parts whose logic may change."""
        permille = round(1000 * slowness_of(self.placed, self._timings))
        head = (self.placed.fabric.roomy_pins, permille, self._packed.nets, len(self.parts))
        rows = (head, *(self._row(part, at in soft) for at, part in enumerate(self.parts)))
        return "".join(" ".join(map(str, row)) + "\n" for row in rows)

    def _row(self, part: Part, is_soft: bool) -> Iterator[object]:
        cell, entry = part.cell, self._packed.module["cells"][part.cell.name]
        yield from map(int, (part.kind, not is_soft, part.is_routed, self._is_free_block(cell)))
        yield from (part.table, part.carries, *self._groups.get(cell.index, (0, 0)))
        yield from (cell.x, cell.y, part.slot, entry["attributes"]["NEXTPNR_BEL"].split("/", 2)[2])
        needs = self.placed.fabric.needs(cell, self.placed.global_nets)
        for each in (needs.controls, needs.polarity, needs.enable):
            yield self._numbers.setdefault(each, len(self._numbers))
        yield int(needs.bypass and part.kind != Kind.LUT)
        yield len(part.pins)
        for index, (pin, net) in enumerate(zip(part.pins, part.nets, strict=True)):
            fixed_ps = 0 if part.is_inner(index) else self._fixed.get((cell.index, pin), -1)
            yield from (pin or "-", net, int(self._packed.is_output(part, index)), fixed_ps)
        arcs = list(self._arcs(part)) if part.kind >= Kind.CARRY else []
        yield from (len(arcs), *(number for arc in arcs for number in arc))

    def _is_free_block(self, cell: Cell) -> bool:
        if cell.kind == "MULT18X18D" and not self._is_chained:
            return not cell.pinned and all(map(_LONE_MULTIPLIER_PINS.fullmatch, cell.nets))
        return cell.kind == "DP16KD" and not cell.pinned

    def _arcs(self, part: Part) -> Iterator[tuple[int, int, int]]:
        """Those of a LUT's own pins are the refiner's to add."""
        timing, nets = self._timings[part.cell.index], part.cell.nets
        index = {pin: at for at, pin in enumerate(part.pins)}
        if part.kind == Kind.FLIP_FLOP:
            index["DI"] = 0
        for pin, output, ps in timing.paths:
            if output not in index or (part.kind == Kind.CARRY and pin != "FCI"):
                continue
            if nets.get(pin) in self._clocks:
                yield _EDGE, index[output], ps
            # Another clock starts no path of ours, and a gated one would close a loop.
            elif "CLK" not in pin and pin in index:
                yield index[pin], index[output], ps
        for pin, clock, ps in timing.setups:
            if nets.get(clock) in self._clocks and pin in index:
                yield index[pin], _EDGE, ps


def main(clock: str, *flags: str) -> None:
    gc.disable()
    (module,) = read_design(Path("placed.json").read_text("latin-1"))["modules"].values()
    (synthesized,) = json.loads(Path("design.json").read_bytes())["modules"].values()
    timings = read_sdf(Path("placed.sdf").read_text("latin-1"))
    packed = Packed(module)
    soft = soft_parts(packed, Origins(packed.parts, synthesized), on_pins="--on-pins" in flags)
    problem = Problem(packed, timings, clock.encode().decode("latin-1"))
    Path("problem.txt").write_text(problem.text(soft))


if __name__ == "__main__":
    main(*sys.argv[1:])
