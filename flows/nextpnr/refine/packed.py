"""nextpnr's packed cells, as far as the refiner may change them."""

import re
from typing import Any

from ..anneal.fabrics import Cell, Ecp5, Wire
from . import carry

Entry = dict[str, Any]
"""A cell in nextpnr's JSON."""

# With any other pin in use, a multiplier is chained to a neighbour, or shares its clocks.
_LONE_MULTIPLIER_PINS = re.compile(r"[ABCP]\d+|(SIGNED|SOURCE)[AB]")
_BLOCKS = ("DP16KD", "MULT18X18D")
_EVERY_SWAP, _SWAPS_IN_PAIRS, _NO_SWAP = 3, 1, 0


class Measured(Ecp5):
    """ECP5, where the delays of wires come from nextpnr's database."""

    carry_halves_alike = False

    def shortcuts_ps(self, wire: Wire) -> tuple[int, ...]:
        return super(Ecp5, self).shortcuts_ps(wire)

    def pins_ps(self, wire: Wire) -> int:
        return 0


FABRIC = Measured()


def is_loose(entry: Entry) -> bool:
    """Whether it is a flip-flop that can take its data by either input: DI from its LUT, or M."""
    wired = entry["connections"]
    return entry["type"] == "TRELLIS_FF" and bool(wired.get("DI")) != bool(wired.get("M"))


def feed_by(entry: Entry, pin: str) -> None:
    """Connect a loose flip-flop's data to DI or to M."""
    wired, directions = entry["connections"], entry["port_directions"]
    bits = [*wired.pop("DI", ()), *wired.pop("M", ())]
    directions.pop("DI", None)
    directions.pop("M", None)
    wired[pin], directions[pin] = bits, "input"
    entry["parameters"]["SD"] = "1 " if pin == "DI" else "0 "


def is_free_block(cell: Cell) -> bool:
    if cell.pinned or cell.kind not in _BLOCKS:
        return False
    return cell.kind == "DP16KD" or all(map(_LONE_MULTIPLIER_PINS.fullmatch, cell.nets))


def is_routed(wire: Wire) -> bool:
    """Pads, clock buffers and the like have rules of their own, which nextpnr knows."""
    return all(cell.slot >= 0 or cell.kind in _BLOCKS for cell in (wire.source, wire.sink))


def swaps(cell: Cell) -> int:
    """Return which of a LUT's inputs nextpnr lets a router exchange, as `Pip::swap` counts them."""
    if cell.kind != "TRELLIS_COMB" or FABRIC.is_in_block(cell):
        return _NO_SWAP
    return _SWAPS_IN_PAIRS if cell.setting("MODE") == "CCU2" else _EVERY_SWAP


def orders(cell: Cell, entry: Entry) -> int:
    """Return a bit for each of `carry.ORDERS` that the cell's inputs can take."""
    if swaps(cell) == _SWAPS_IN_PAIRS:
        tables = (_table_in(entry, order) for order in carry.ORDERS)
        return sum(1 << index for index, table in enumerate(tables) if table is not None)
    return (1 << len(carry.ORDERS)) - 1 if swaps(cell) else 1


def reorder_carry(entry: Entry, order: carry.Order) -> None:
    entry["parameters"]["INITVAL"] = f"{_table_in(entry, order):016b}"
    wired = entry["connections"]
    wired |= {
        carry.PINS[new]: wired.get(old, []) for old, new in zip(carry.PINS, order, strict=True)
    }
    entry["port_directions"] |= dict.fromkeys(carry.PINS, "input")


def _table_in(entry: Entry, order: carry.Order) -> int | None:
    parameters = entry["parameters"]
    used = "".join(pin for pin in carry.PINS if entry["connections"].get(pin))
    table = int(parameters.get("INITVAL", "0").replace("x", "0"), 2)
    generates = parameters.get("CCU2_INJECT1", "YES").strip() != "YES"
    return carry.reordered(table, used, generates, order)
