"""The JSON in which nextpnr saves a placed design, and what it needs to be read back safely."""

import json
import re
from typing import Any

from .fabrics import Fabric

Design = dict[str, Any]

_LOCKED = f"{5:032b}"
_GAP = "\0place"
# nextpnr writes one entry to a line, and leaves the quotes inside it unescaped.
_ENTRY = re.compile(r'^( *")(.*?)(": ")(.*)(",?)$|^( *")(.*)(": \{)$', re.MULTILINE)


def read_design(text: str) -> Design:
    try:
        return dict(json.loads(text, strict=False))
    except ValueError:
        return dict(json.loads(_ENTRY.sub(_with_quotes_escaped, text), strict=False))


def _with_quotes_escaped(entry: re.Match[str]) -> str:
    parts = [part for part in entry.groups() if part is not None]
    parts[1::2] = [text.replace('"', r"\"") for text in parts[1::2]]
    return "".join(parts)


def template(design: Design, fabric: Fabric) -> str:
    """The design with every cell locked. A line ends where the next logic cell's place belongs."""
    (module,) = design["modules"].values()
    for entry in module["cells"].values():
        if entry["attributes"]["NEXTPNR_BEL"].split("/", 2)[2] in fabric.sites:
            entry["attributes"]["NEXTPNR_BEL"] = _GAP
    return locked(design, fabric).replace(json.dumps(_GAP), "\n")


def locked(design: Design, fabric: Fabric) -> str:
    """The design's text, such that nextpnr moves no cell."""
    (module,) = design["modules"].values()
    for setting in ("target_freq", "placer", "placer1/startTemp"):
        module["settings"].pop(setting, None)  # It would override the command line's.
    for entry in module["cells"].values():
        attributes = entry["attributes"]
        place = attributes["NEXTPNR_BEL"]
        if place == _GAP or place.split("/", 2)[2] in fabric.sites:
            # NEXTPNR_BEL binds a cell before its mode is read. The router would then swap the
            # inputs of carry and RAM cells like a plain LUT's, and time another circuit.
            del attributes["NEXTPNR_BEL"], attributes["BEL_STRENGTH"]
            attributes["BEL"] = place
        else:
            attributes["BEL_STRENGTH"] = _LOCKED
            # nextpnr forgets a pin with no bits, and then crashes on a DSP block that lacks it.
            entry["connections"] = {pin: b or ["x"] for pin, b in entry["connections"].items()}
    return json.dumps(design, separators=(",", ":"), ensure_ascii=False)
