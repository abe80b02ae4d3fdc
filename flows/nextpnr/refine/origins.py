"""Which cell of the synthesized netlist each packed part was, and which bit each net."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .packed import LUT_PINS, NO_NET, Entry, Kind, Part

# What the port registers' wrapper puts before a name, and nextpnr after it.
_NAME = re.compile(r"(?:(?:\$flatten\\)?xbench_dut\.)?(.*?)(?:\$CCU2_COMB([01]))?", re.DOTALL)

CELLS = {
    Kind.LUT: ("LUT4", (*LUT_PINS, "Z")),
    Kind.MUX5: ("PFUMX", ("C0", "BLUT", "ALUT", "", "Z")),
    Kind.MUX6: ("L6MUX21", ("SD", "D0", "D1", "", "Z")),
    Kind.CARRY: ("CCU2C", (*LUT_PINS, "S")),
    Kind.FLIP_FLOP: ("TRELLIS_FF", ("DI", "", "", "", "Q")),
}
"""Yosys's cell for each kind of part, with its names for the part's first pins."""


class Origin(NamedTuple):
    name: str
    half: str
    """Of a carry cell, as its pins' names end."""


class Origins:
    def __init__(self, parts: Sequence[Part], synthesized: Entry) -> None:
        self.synthesized = synthesized
        self.of_part: dict[int, Origin] = {}
        """By its index. The packer's own cells and the port registers have none."""
        self.bits: dict[int, int | str] = {}
        for index, part in enumerate(parts):
            if not part.is_mux and (named := _NAME.fullmatch(part.cell.name)):
                self._add(index, part, Origin(named[1], named[2] or ""))
        # A multiplexer has lost its name, so it is known by the gate before it.
        by_input = {
            cell["connections"][pins[1]][0]: name
            for kind, pins in (CELLS[Kind.MUX5], CELLS[Kind.MUX6])
            for name, cell in synthesized["cells"].items()
            if cell["type"] == kind
        }
        muxes = [(index, part) for index, part in enumerate(parts) if part.is_mux]
        # They stand up to three deep, and each pass finds one more level.
        for index, part in muxes * 3:
            if name := by_input.get(self.bits.get(part.nets[1])):
                self._add(index, part, Origin(name, ""))

    def _add(self, index: int, part: Part, origin: Origin) -> None:
        cell = self.synthesized["cells"].get(origin.name)
        if not cell or part.kind not in CELLS or cell["type"] != CELLS[part.kind][0]:
            return
        self.of_part[index] = origin
        for net, pin in zip(part.nets, CELLS[part.kind][1], strict=False):
            if net != NO_NET and (bits := cell["connections"].get(pin + origin.half)):
                self.bits[net] = bits[0]
