"""A program: turns nextpnr's placed design into the annealer's input. problem.h reads it.

python -m anneal.prepare FAMILY CLOCK
"""

import gc
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from graphlib import TopologicalSorter
from pathlib import Path
from statistics import mode

from .checkpoint import read_design, template
from .fabrics import FABRICS
from .placed import Placed
from .sdf import CellTiming, read_sdf

Row = Iterable[object]
Pin = tuple[int, str]
"""A cell's index, and the name of one of its pins."""

_START, _END = (-1, "start"), (-1, "end")
_NO_LINK = -1


def problem(placed: Placed, by_name: dict[str, CellTiming], clock: str) -> str:
    fabric, links = placed.fabric, placed.links
    timings = [by_name.get(cell.name, CellTiming()) for cell in placed.cells]
    width = 1 + max(cell.x for cell in placed.cells)
    height = 1 + max(cell.y for cell in placed.cells)
    slowness = slowness_of(placed, timings)
    far = [fabric.distance_ps(x, y) for y in range(height) for x in range(width)]
    tables: dict[tuple[int, ...], int] = {}
    table_of = [tables.setdefault(fabric.shortcuts_ps(wire), len(tables)) for wire in links]
    sections: list[list[Row]] = [
        [(site,) for site in fabric.sites],
        # Logic tiles fill whole rows and columns, so these are known to exist without a device map.
        [(x,) for x in sorted({cell.x for cell in placed.logic})],
        [(y,) for y in sorted({cell.y for cell in placed.logic})],
        [[round(ps * slowness) for ps in (*near, *far)] for near in tables],
        list(_cell_rows(placed)),
        [(placed.stride(g), len(g), *(cell.index for cell in g)) for g in placed.groups()],
        [
            (wire.source.index, wire.sink.index, table, wire.fanout)
            for wire, table in zip(links, table_of, strict=True)
        ],
        _edge_rows(placed, timings, clock_nets_of(placed, timings, clock), slowness),
    ]
    rows: list[Row] = [(width, height, fabric.tile_inputs, fabric.roomy_pins)]
    for section in sections:
        rows += [(len(section),), *section]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def clock_nets_of(placed: Placed, timings: list[CellTiming], port: str) -> set[int]:
    """Those of the port, and any other that a register is checked against."""
    pins = ((cell, clock) for cell in placed.cells for _, clock, _ in timings[cell.index].setups)
    return placed.clock_nets(port) | {cell.nets[pin] for cell, pin in pins if pin in cell.nets}


def slowness_of(placed: Placed, timings: list[CellTiming]) -> float:
    """Of this part, against the one that the wire delays were fitted to."""
    found = [ps for c in placed.logic for pin, _, ps in timings[c.index].paths if pin == "CLK"]
    return mode(found) / placed.fabric.clock_to_output_ps if found else 1


def _cell_rows(placed: Placed) -> Iterator[Row]:
    numbers: dict[Hashable, int] = {None: 0}
    for cell in placed.cells:
        needs = placed.fabric.needs(cell, placed.global_nets)
        sets = (needs.controls, needs.polarity, needs.enable)
        yield (
            *(cell.x, cell.y, cell.slot),
            *(numbers.setdefault(each, len(numbers)) for each in sets),
            *(int(needs.bypass), needs.inputs, needs.control_inputs),
        )


def _edge_rows(
    placed: Placed, timings: list[CellTiming], clock_nets: set[int], slowness: float
) -> list[Row]:
    """The clock's paths, as edges in topological order. Node 0 starts them, and node 1 ends."""
    into: dict[Pin, list[tuple[Pin, int, int]]] = defaultdict(list)
    wires = [(wire, placed.fabric.pins_ps(wire), link) for link, wire in enumerate(placed.links)]
    for wire, ps, link in (*wires, *((*fixed, _NO_LINK) for fixed in placed.fixed)):
        source = (wire.source.index, wire.output)
        into[wire.sink.index, wire.pin].append((source, round(ps * slowness), link))
    # Reading a placed design back, nextpnr times both halves of a carry slice as the slower one.
    worst: dict[tuple[str, str], int] = defaultdict(int)
    for pin, output, ps in (path for cell in placed.logic for path in timings[cell.index].paths):
        worst[pin, output] = max(worst[pin, output], ps)
    for cell, timing in zip(placed.cells, timings, strict=True):
        for pin, output, ps in timing.paths:
            source = _START if cell.nets.get(pin) in clock_nets else (cell.index, pin)
            # Another clock starts no path of ours, and a gated one would close a loop.
            if source == _START or "CLK" not in pin:
                into[cell.index, output].append((source, max(ps, worst[pin, output]), _NO_LINK))
        for pin, clock, ps in timing.setups:
            if cell.nets.get(clock) in clock_nets:
                into[_END].append(((cell.index, pin), ps, _NO_LINK))
    sorter = TopologicalSorter({pin: [edge[0] for edge in edges] for pin, edges in into.items()})
    nodes, rows = {_START: 0, _END: 1}, list[Row]()
    for end in sorter.static_order():
        for source, ps, link in into.get(end, ()):
            if source in nodes:
                rows.append((nodes[source], nodes.setdefault(end, len(nodes)), ps, link))
    return rows


def main(family: str, clock: str) -> None:
    gc.disable()  # Nothing here is garbage, and looking for some takes a third of the time.
    fabric = FABRICS[family]
    # Latin-1 hands every byte of a name back as it came.
    design = read_design(Path("placed.json").read_text("latin-1"))
    (module,) = design["modules"].values()
    timings = read_sdf(Path("placed.sdf").read_text("latin-1"))
    port = clock.encode().decode("latin-1")
    Path("problem.txt").write_text(problem(Placed(module, fabric), timings, port))
    Path("template.txt").write_text(template(design, fabric), "latin-1")


if __name__ == "__main__":
    main(*sys.argv[1:])
