"""The parts of a design that `reshape` may change."""

import re
from collections.abc import Iterator

from .origins import Origins
from .packed import NO_NET, Entry, Kind, Packed

_KEEPING = {"keep", "syn_keep", "syn_preserve", "preserve", "dont_touch", "async_reg"}
_AT_ONCE = re.compile(r"\w*CLK\w*|WCK|RST\w*")
_OUTPUT = 4


def soft_parts(packed: Packed, origins: Origins, *, on_pins: bool) -> set[int]:
    """On a board's pins, registers stay: some hold an input's first sample, or drive a pin."""
    cells, parts = origins.synthesized["cells"], packed.parts
    names = origins.synthesized["netnames"].values()
    kept = {bit for net in names if _is_kept(net) for bit in net["bits"]}
    soft = {
        index
        for index, origin in origins.of_part.items()
        for part in [parts[index]]
        if not (part.cell.pinned or _is_kept(cells[origin.name]))
        and origins.bits.get(part.nets[_OUTPUT]) not in kept
        and not (on_pins and part.kind == Kind.FLIP_FLOP)
        and all(net == NO_NET or net in origins.bits for net in part.nets[: _OUTPUT + 1])
        and packed.placed.global_nets.isdisjoint(part.nets[:_OUTPUT])
    } - set(_must_not_glitch(packed))
    # A wide LUT changes as a whole or not at all.
    groups = {cell.index: at for at, group in enumerate(packed.placed.groups()) for cell in group}
    gates = {at: groups[p.cell.index] for at, p in enumerate(parts) if p.kind < Kind.CARRY}
    fixed = {group for index, group in gates.items() if index not in soft}
    return {index for index in soft if gates.get(index) not in fixed}


def _is_kept(entry: Entry) -> bool:
    return any(name.lower() in _KEEPING for name in entry["attributes"])


def _must_not_glitch(packed: Packed) -> Iterator[int]:
    """Yield the logic before each clock and asynchronous reset, and the registers that it reads."""
    drivers = {part.nets[_OUTPUT]: index for index, part in enumerate(packed.parts)}
    drivers.pop(NO_NET, None)
    nets = [
        net
        for cell in packed.placed.cells
        for pin, net in cell.nets.items()
        if _AT_ONCE.fullmatch(pin) or (pin == "LSR" and cell.setting("SRMODE") == "ASYNC")
    ]
    while nets:
        if (index := drivers.pop(nets.pop(), None)) is not None:
            yield index
            if packed.parts[index].kind != Kind.FLIP_FLOP:
                nets += packed.parts[index].nets[:_OUTPUT]
