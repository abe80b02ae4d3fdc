"""A program: turns the refiner's layout into a design for nextpnr to read back.

python -m nextpnr.refine.finish

Given design.json, it writes that anew as reshaped.json, and its table of cells.
"""

import gc
import json
from pathlib import Path

from ..anneal.checkpoint import locked, read_design
from .layout import Layout
from .origins import Origins
from .packed import FABRIC, Packed
from .repack import repack
from .reshaped import reshape, statistics


def main() -> None:
    gc.disable()
    design = read_design(Path("placed.json").read_text("latin-1"))
    packed = Packed(*design["modules"].values())
    layout = Layout(Path("layout.txt").read_text(), packed.parts)
    if Path("design.json").exists():
        synthesized = json.loads(Path("design.json").read_bytes())
        ((top, module),) = synthesized["modules"].items()
        reshape(Origins(packed.parts, module), layout)
        Path("reshaped.json").write_text(json.dumps(synthesized))
        Path("reshaped.txt").write_text(statistics(top, module), "utf-8")
    repack(packed, layout)
    Path("netlist.json").write_text(locked(design, FABRIC), "latin-1")


if __name__ == "__main__":
    main()
