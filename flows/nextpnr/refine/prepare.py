"""A program: turns nextpnr's placed design into the refiner's input. design.h reads it.

python -m nextpnr.refine.prepare CLOCK
"""

import gc
import sys
from pathlib import Path
from typing import Any

from ..anneal.checkpoint import read_design
from ..anneal.placed import Placed
from ..anneal.prepare import Row, counted, problem
from ..anneal.sdf import CellTiming, read_sdf
from . import packed

_NONE = -1


def refiner_problem(module: dict[str, Any], timings: dict[str, CellTiming], clock: str) -> str:
    entries = module["cells"]
    loose = {name for name, entry in entries.items() if packed.is_loose(entry)}
    # So that no flip-flop is tied to its LUT.
    for name in loose:
        packed.feed_by(entries[name], "M")
        timing = timings.setdefault(name, CellTiming())
        timing.setups = [("M" if pin == "DI" else pin, *rest) for pin, *rest in timing.setups]
    placed = Placed(module, packed.FABRIC)
    feeders = {
        wire.sink.index: wire.source.index
        for wire in placed.links
        if wire.pin == "M" and wire.sink.name in loose and wire.source.kind == "TRELLIS_COMB"
    }
    chained = any(cell.kind == "ALU54B" for cell in placed.cells)
    cells: list[Row] = [
        (
            entries[cell.name]["attributes"]["NEXTPNR_BEL"].split("/", 2)[2],
            int(packed.is_free_block(cell) and not chained),
            packed.orders(cell, entries[cell.name]),
            packed.swaps(cell),
            feeders.get(cell.index, _NONE),
        )
        for cell in placed.cells
    ]
    links: list[Row] = [
        (wire.sink.nets[wire.pin] if packed.is_routed(wire) else _NONE, wire.output, wire.pin)
        for wire in placed.links
    ]
    return problem(placed, timings, clock) + counted([cells, links])


def main(clock: str) -> None:
    gc.disable()
    (module,) = read_design(Path("placed.json").read_text("latin-1"))["modules"].values()
    timings = read_sdf(Path("placed.sdf").read_text("latin-1"))
    port = clock.encode().decode("latin-1")
    Path("problem.txt").write_text(refiner_problem(module, timings, port))


if __name__ == "__main__":
    main(*sys.argv[1:])
