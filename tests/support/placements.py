"""A made-up placed design, so that our own placers' results depend on no tool's version."""

import hashlib
import json

from support.plans import drive
from xbench.api import Blob, StepResult
from xbench_flows.nextpnr.anneal.steps import annealed
from xbench_flows.nextpnr.families.ecp5 import FAMILY, TARGET
from xbench_flows.nextpnr.refine import steps as refine

DIGEST = "2f2b92db41b4ba12"
"""If this must change, stored trials no longer repeat: give the new annealer a new name."""
REFINED_DIGESTS = {False: "eab0a2c1aca43d8c", True: "307b83c3a991b370"}
"""The same for `refine` and for `reshape`. These depend on nextpnr's database too."""
_LUTS = 60
_CLOCK = 1000


def _cell(kind, place, inputs, outputs):
    return {
        "type": kind,
        "parameters": {},
        "attributes": {"NEXTPNR_BEL": place, "BEL_STRENGTH": "1"},
        "port_directions": dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output"),
        "connections": {pin: [net] for pin, net in (inputs | outputs).items()},
    }


def _placed():
    """Every third LUT feeds a flip-flop. Each reads two flip-flops and the LUT before it."""
    cells, sdf = {}, ""
    for n in range(_LUTS):
        site = f"X{2 + n * 7 % 6}/Y{2 + n // 6 % 5}/SLICE{'AC'[n // 30]}."
        inputs = {"A": 100 + n * 3 % _LUTS, "B": 100 + n * 21 % _LUTS}
        inputs |= {"C": n - 1} if n % 6 else {}
        cells[f"lut{n}"] = _cell("TRELLIS_COMB", site + "K0", inputs, {"F": n})
        cells[f"lut{n}"]["parameters"]["INITVAL"] = f"{(n * 40503 + 0x96) % 256 * 0x101:016b}"
        sdf += f'(CELLTYPE "TRELLIS_COMB")(INSTANCE lut{n})\n' + "".join(
            f"(IOPATH {p} F (1:2:236)" for p in inputs
        )
        if n % 3 == 0:
            inputs = {"CLK": _CLOCK, "M": n + 2, "CE": 100 + n % 2 * 3}
            cells[f"ff{n}"] = _cell("TRELLIS_FF", site + "FF1", inputs, {"Q": 100 + n})
            sdf += f'(CELLTYPE "TRELLIS_FF")(INSTANCE ff{n})\n(IOPATH CLK Q (1:2:525)'
            sdf += "(SETUPHOLD (posedge M) (posedge CLK) (0:0:0)"
    module = {"settings": {}, "ports": {"clk": {"bits": [_CLOCK]}}, "cells": cells}
    module["netnames"] = {}
    return {"placed.json": json.dumps({"modules": {"top": module}}), "placed.sdf": sdf}


def _placement():
    outputs = {name: Blob.of(text) for name, text in _placed().items()}
    return StepResult(
        name="place", tool="", version="", exit_code=0, log=Blob.of(""), outputs=outputs, cpu_s=0
    )


def refined_digest(reshapes):
    text = _placed()["placed.json"]
    for packed, synthesized in (("TRELLIS_COMB", "LUT4"), ('"F"', '"Z"'), ('"M"', '"DI"')):
        text = text.replace(packed, synthesized)
    chip = drive(refine.chip_of(FAMILY.nextpnr, FAMILY.part(TARGET.device)))
    job = refine.Job("clk", seed=1, reshapes=reshapes, on_pins=False)
    files = drive(refine.refined(_placement(), Blob.of(text), chip, job))
    (module,) = json.loads(files["netlist.json"].read())["modules"].values()
    places = [cell["attributes"]["BEL"] for cell in module["cells"].values()]
    routes = [net["attributes"].get("ROUTING", "") for net in module["netnames"].values()]
    assert any("reshaped" in name for name in module["cells"]) == reshapes
    return hashlib.sha256(" ".join(places + routes).encode()).hexdigest()[:16]


def annealed_digest():
    design = json.loads(drive(annealed(_placement(), "ecp5", "clk", seed=1)).read())
    cells = design["modules"]["top"]["cells"].values()
    places = " ".join(cell["attributes"]["BEL"] for cell in cells)
    return hashlib.sha256(places.encode()).hexdigest()[:16]
