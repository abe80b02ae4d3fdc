"""Which pins the signals of a carry cell may take, and its truth table for each choice.

Yosys gives an adder's operands the slowest pins, A and B. The cell's LUT says whether a carry
passes, and may read any pins. If none passes, its first four rows give the carry from A and B.
"""

from functools import cache
from itertools import permutations, product

PINS = "ABCD"
Order = tuple[int, ...]
"""By pin of the netlist, the pin that takes its signal."""
ORDERS: list[Order] = list(permutations(range(len(PINS))))


@cache
def reordered(table: int, used: str, generates: bool, order: Order) -> int | None:
    """Return the table with which the cell does the same in that order, if there is one.

    `used` names the pins with a signal; the others read 1.
    """
    rows: dict[int, int] = {}
    for levels in product(*((0, 1) if pin in used else (1,) for pin in PINS)):
        old = sum(level << pin for pin, level in enumerate(levels))
        new = sum(level << pin for pin, level in zip(order, levels, strict=True))
        needed = [(new, table >> old & 1)]
        if generates and not table >> old & 1:
            needed.append((new & 3, table >> (old & 3) & 1))
        if any(rows.setdefault(row, bit) != bit for row, bit in needed):
            return None
    return sum(bit << row for row, bit in rows.items())
