"""The cells' own delays, from the SDF file that nextpnr writes. All are worst case, in ps."""

import re
from dataclasses import dataclass, field

_WORST = r"\([^:]+:[^:]+:([^)]+)\)"
_PATH = re.compile(rf"\(IOPATH (\S+) (\S+) {_WORST}")
_CHECK = re.compile(rf"\(SETUPHOLD \(posedge (\S+)\) \(\w+ (\S+)\) {_WORST}")


@dataclass
class CellTiming:
    paths: list[tuple[str, str, int]] = field(default_factory=list)
    """From an input or a clock pin to an output."""
    setups: list[tuple[str, str, int]] = field(default_factory=list)
    """Of an input, against a clock pin."""


def read_sdf(text: str) -> dict[str, CellTiming]:
    """By the cell's name."""
    timings = {}
    for block in text.split("(INSTANCE ")[1:]:
        name, _, body = block.partition(")\n")
        paths, setups = (
            [(_plain(a), _plain(b), round(float(ps))) for a, b, ps in pattern.findall(body)]
            for pattern in (_PATH, _CHECK)
        )
        timings[_plain(name)] = CellTiming(paths, setups)
    return timings


def _plain(name: str) -> str:
    return re.sub(r"\\(.)", lambda escape: escape[1], name) if "\\" in name else name
