"""Makes the refiner's changes in the synthesized netlist too, which is counted and checked."""

from collections import Counter
from itertools import count

from .layout import Laid, Layout
from .origins import CELLS, Origins
from .packed import NO_NET, Entry, Kind, connect, copied

COPIED = "xbench_copied"
"""Marks a flip-flop whose value a moved one holds too."""


def reshape(origins: Origins, layout: Layout) -> None:
    module = origins.synthesized
    old, before = dict(module["cells"]), _driven(module)
    named = (bit for net in module["netnames"].values() for bit in net["bits"])
    unused = count(1 + max(bit for bit in (1, *named, *before) if isinstance(bit, int)))
    bits = dict(origins.bits)
    for name, half in origins.of_part.values():
        if not half:
            del module["cells"][name]
    for laid in layout.cells:
        origin = origins.of_part.get(laid.origin)
        if not origin and not laid.new_name:
            continue
        name = laid.new_name or (origin.name if origin else "")
        if name not in module["cells"]:
            module["cells"][name] = copied(old[origin.name]) if origin else _new_cell(laid.kind)
        for net in laid.nets:
            if net != NO_NET and net not in bits:
                bits[net] = next(unused)
        _set(module["cells"][name], laid, origin.half if origin else "", bits)
    gone = before - _driven(module)
    for net in module["netnames"].values():
        net["bits"] = ["x" if bit in gone else bit for bit in net["bits"]]


def statistics(top: str, module: Entry) -> str:
    """Return the table of cells, as Yosys's `stat` would."""
    counts = Counter(cell["type"] for cell in module["cells"].values())
    rows = "".join(f"{number:9}   {kind}\n" for kind, number in sorted(counts.items()))
    return f"=== {top} ===\n\n{counts.total():9} cells\n{rows}\n"


def _new_cell(kind: Kind) -> Entry:
    sections = ("parameters", "attributes", "port_directions", "connections")
    return {"hide_name": 0, "type": CELLS[kind][0], **{name: {} for name in sections}}


def _set(cell: Entry, laid: Laid, half: str, bits: dict[int, int | str]) -> None:
    *inputs, output = CELLS[laid.kind][1]
    for pin, net in zip(inputs, laid.nets, strict=False):
        if pin:
            connect(cell, pin + half, bits.get(net, "1"))
    if laid.nets[-1] != NO_NET:
        connect(cell, output + half, bits[laid.nets[-1]], "output")
    if laid.kind in (Kind.LUT, Kind.CARRY):
        cell["parameters"][f"INIT{half}"] = f"{laid.content:016b}"
    if laid.kind == Kind.FLIP_FLOP:
        cell["parameters"]["REGSET"] = "SET" if laid.content else "RESET"
        cell["attributes"] |= {COPIED: "1"} if laid.is_copied else {}


def _driven(module: Entry) -> set[int | str]:
    return {
        bit
        for cell in module["cells"].values()
        for pin, bits in cell["connections"].items()
        if cell.get("port_directions", {}).get(pin) == "output"
        for bit in bits
    }
