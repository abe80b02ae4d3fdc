"""The parts of a design that `reshape` may change."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .origins import Origins
from .packed import NO_NET, Entry, Kind, Packed, Part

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
    } - {*_must_not_glitch(packed), *_beside_untimed_cells(packed)}
    # A wide LUT changes as a whole or not at all.
    groups = {cell.index: at for at, group in enumerate(packed.placed.groups()) for cell in group}
    gates = {at: groups[p.cell.index] for at, p in enumerate(parts) if p.kind < Kind.CARRY}
    fixed = {group for index, group in gates.items() if index not in soft}
    return {index for index in soft if gates.get(index) not in fixed}


def _is_kept(entry: Entry) -> bool:
    return any(name.lower() in _KEEPING for name in entry["attributes"])


def _must_not_glitch(packed: Packed) -> Iterator[int]:
    """Yield the logic before each clock and asynchronous reset, and the registers that it reads."""
    nets = [
        net
        for cell in packed.placed.cells
        for pin, net in cell.nets.items()
        if _AT_ONCE.fullmatch(pin) or (pin == "LSR" and cell.setting("SRMODE") == "ASYNC")
    ]
    return _reached(packed, nets, forward=False)


def _beside_untimed_cells(packed: Packed) -> Iterator[int]:
    """Yield the registers at the ends of paths to or from a pad or the like.

    Logic that moved into such a path would be left out of Fmax.
    """
    for forward in (False, True):
        untimed = (part for part in packed.parts if not part.is_routed)
        nets = [net for part in untimed for net in _nets(packed, part, outputs=forward)]
        reached = _reached(packed, nets, forward=forward)
        yield from (index for index in reached if packed.parts[index].kind == Kind.FLIP_FLOP)


def _reached(packed: Packed, nets: list[int], *, forward: bool) -> Iterator[int]:
    """Yield the parts that follow these nets, or lead to them, as far as the next registers."""
    by_net: dict[int, list[int]] = defaultdict(list)
    for index, part in enumerate(packed.parts):
        for net in _nets(packed, part, outputs=not forward):
            by_net[net].append(index)
    while nets:
        for index in by_net.pop(nets.pop(), ()):
            yield index
            part = packed.parts[index]
            if part.kind != Kind.FLIP_FLOP and part.cell.kind != "DP16KD":
                nets += _nets(packed, part, outputs=forward)


def _nets(packed: Packed, part: Part, *, outputs: bool) -> list[int]:
    """Of its inputs, those that carry data."""
    pins = part.pins[:1] if part.kind == Kind.FLIP_FLOP and not outputs else part.pins
    return [
        net
        for at, (pin, net) in enumerate(zip(pins, part.nets, strict=False))
        if net != NO_NET
        and packed.is_output(part, at) == outputs
        and (outputs or not _AT_ONCE.fullmatch(pin))
    ]
