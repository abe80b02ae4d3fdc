"""nextpnr's packed design as the refiner sees it: LUTs, multiplexers and flip-flops apart."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from ..anneal.fabrics import FABRICS, LANES, Cell
from ..anneal.placed import Placed

Entry = dict[str, Any]
"""A cell in the JSON of nextpnr or Yosys."""

FABRIC = FABRICS["ecp5"]
NO_NET = -1
LUT_PINS = "ABCD"
_MUX_ROW, _MUX_TABLE = 3, 0xE4E4


class Kind(IntEnum):
    """As `Cell::Kind` in netlist.h."""

    LUT = 0
    MUX5 = 1
    MUX6 = 2
    CARRY = 3
    FLIP_FLOP = 4
    OTHER = 5


@dataclass
class Part:
    """A packed cell, or the multiplexer in one."""

    cell: Cell
    kind: Kind
    pins: list[str] = field(default_factory=lambda: [""] * 5)
    """The four inputs of its logic, its output, and then any others. Some have no net."""
    table: int = 0
    carries: int = -1

    @property
    def is_mux(self) -> bool:
        return self.kind in (Kind.MUX5, Kind.MUX6)

    @property
    def is_routed(self) -> bool:
        """Pads, clock buffers and the like have rules of their own, which nextpnr knows."""
        return self.cell.slot >= 0 or self.cell.kind in ("DP16KD", "MULT18X18D")

    def is_inner(self, at: int) -> bool:
        """Whether the pin is a multiplexer's data, which no general wire reaches."""
        return self.is_mux and at in (1, 2)

    @property
    def slot(self) -> int:
        return _MUX_ROW * LANES + self.cell.slot if self.is_mux else self.cell.slot

    @property
    def nets(self) -> list[int]:
        return [self.cell.nets.get(pin, NO_NET) for pin in self.pins]


class Packed:
    def __init__(self, module: Entry) -> None:
        self.module, self.nets = module, _loosen(module)
        self.placed = Placed(module, FABRIC)
        self.parts = [part for cell in self.placed.cells for part in _parts_of(cell)]

    def is_output(self, part: Part, at: int) -> bool:
        directions = self.module["cells"][part.cell.name]["port_directions"]
        return directions.get(part.pins[at].partition("[")[0]) == "output" and not part.is_inner(at)


def _loosen(module: Entry) -> int:
    """Free each flip-flop from its LUT, and name each net within a cell. Return the nets' count."""
    entries = module["cells"].values()
    nets = (bit for entry in entries for bits in entry["connections"].values() for bit in bits)
    named = (bit for net in module["netnames"].values() for bit in net["bits"])
    last = max((bit for bit in (*nets, *named) if isinstance(bit, int)), default=0)
    for entry in entries:
        wired = entry["connections"]
        if entry["type"] == "TRELLIS_FF" and wired.get("DI") and not wired.get("M"):
            connect(entry, "M", wired.pop("DI")[0])
        if entry["type"] == "TRELLIS_COMB" and wired.get("F1"):
            connect(entry, "F", last := last + 1, "output")
    return last + 1


def connect(entry: Entry, pin: str, net: int | str, direction: str = "input") -> None:
    entry["connections"][pin] = [] if net == NO_NET else [net]
    entry["port_directions"][pin] = direction


def _parts_of(cell: Cell) -> list[Part]:
    mode = cell.setting("MODE", "LOGIC") if cell.kind == "TRELLIS_COMB" else ""
    if mode == "CCU2":
        content = _content(cell)
        # What it carries is in the first four rows, whatever C and D are.
        carries = _of_used_pins((content & 0xF) * 0x1111, cell)
        carries = -1 if cell.setting("CCU2_INJECT1", "YES") == "YES" else carries
        pins = [*LUT_PINS, "F", "FCO", "FCI"]
        return [Part(cell, Kind.CARRY, pins, _of_used_pins(content, cell), carries)]
    if mode == "LOGIC":
        parts = [Part(cell, Kind.LUT, [*LUT_PINS, "F"], _of_used_pins(_content(cell), cell))]
        if "F1" in cell.nets:
            parts.append(Part(cell, Kind.MUX5, ["M", "F", "F1", "", "OFX"], _MUX_TABLE))
        if "FXA" in cell.nets:
            parts.append(Part(cell, Kind.MUX6, ["M", "FXA", "FXB", "", "OFX"], _MUX_TABLE))
        return parts
    if cell.kind == "TRELLIS_FF" and "M" in cell.nets and "DI" not in cell.nets:
        pins = ["M", "", "", "", "Q", *(pin for pin in cell.nets if pin not in ("M", "Q"))]
        return [Part(cell, Kind.FLIP_FLOP, pins, int(cell.setting("REGSET") == "SET"))]
    return [Part(cell, Kind.OTHER, [*[""] * 5, *cell.nets])]


def _content(cell: Cell) -> int:
    return int(cell.setting("INITVAL").replace("x", "0"), 2)


def _of_used_pins(table: int, cell: Cell) -> int:
    """A pin with no net reads 1."""
    ones = sum(1 << bit for bit, pin in enumerate(LUT_PINS) if pin not in cell.nets)
    return sum((table >> (row | ones) & 1) << row for row in range(16)) if ones else table


def copied(entry: Entry) -> Entry:
    return {key: dict(part) if isinstance(part, dict) else part for key, part in entry.items()}
