"""A program: puts the refiner's places and routes into the design, for nextpnr to read back.

python -m nextpnr.refine.finish
"""

import gc
from collections import defaultdict
from pathlib import Path
from typing import Any

from ..anneal.checkpoint import locked, read_design
from . import carry, packed

# nextpnr's router may still take such a wire for what is left to it.
_WEAK = 1


def apply_layout(module: dict[str, Any], layout: str) -> None:
    entries = list(module["cells"].values())
    lines = [line.split() for line in layout.splitlines()]
    for entry, (_, place, digits) in zip(entries, lines, strict=False):
        entry["attributes"]["NEXTPNR_BEL"] = place
        order = tuple(map(int, digits))
        if entry["parameters"].get("MODE") == "CCU2" and order != carry.ORDERS[0]:
            packed.reorder_carry(entry, order)
    beside = {
        (entry["attributes"]["NEXTPNR_BEL"].replace(".K", ".FF"), bit)
        for entry in entries
        if entry["type"] == "TRELLIS_COMB"
        for output in ("F", "OFX")
        for bit in entry["connections"].get(output, ())
    }
    for entry in filter(packed.is_loose, entries):
        (bit,) = entry["connections"].get("DI") or entry["connections"]["M"]
        packed.feed_by(entry, "DI" if (entry["attributes"]["NEXTPNR_BEL"], bit) in beside else "M")
    routes: dict[int, list[str]] = defaultdict(list)
    for _, net, wire in lines[len(entries) :]:
        routes[int(net)].append(f"{wire};{_WEAK}")
    for net in module["netnames"].values():
        if len(net["bits"]) == 1 and net["bits"][0] in routes:
            net["attributes"]["ROUTING"] = ";".join(routes[net["bits"][0]])


def main() -> None:
    gc.disable()
    design = read_design(Path("placed.json").read_text("latin-1"))
    (module,) = design["modules"].values()
    apply_layout(module, Path("layout.txt").read_text())
    Path("netlist.json").write_text(locked(design, packed.FABRIC), "latin-1")


if __name__ == "__main__":
    main()
