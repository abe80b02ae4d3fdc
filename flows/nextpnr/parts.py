"""From a part's ordering name to the tools' flags and the part's size."""

import re
from dataclasses import dataclass

from xbench.api import InputError, unknown


@dataclass(frozen=True)
class Part:
    flags: tuple[str, ...]
    luts: int
    """The data sheet's figures: nextpnr offers the whole die of a part that is sold smaller."""
    brams: int
    dsps: int
    top_mhz: int
    """No clock of the part is rated above this; slower grades stop below it."""
    synthesis_flags: tuple[str, ...] = ()

    @property
    def capacity(self) -> dict[str, int]:
        return {"luts": self.luts, "ffs": self.luts, "brams": self.brams, "dsps": self.dsps}


_ECP5_SIZES = {
    "12": (12_096, 32, 28),
    "25": (24_288, 56, 28),
    "45": (43_848, 108, 72),
    "85": (83_640, 208, 156),
}
_ECP5_DIES = {
    f"LFE5{kind}-{size}F": (f"--{flag}{size}k", *counts)
    for kind, flag in (("U", ""), ("UM", "um-"), ("UM5G", "um5g-"))
    for size, counts in _ECP5_SIZES.items()
    if size != "12" or kind == "U"
}
_ECP5_PACKAGES = {
    "TG144": "TQFP144",
    "BG256": "CABGA256",
    "MG285": "CSFBGA285",
    "BG381": "CABGA381",
    "BG554": "CABGA554",
    "BG756": "CABGA756",
}
_ICE40_DIES = {
    "iCE40LP384": ("--lp384", 384, 0, 0),
    "iCE40LP1K": ("--lp1k", 1_280, 16, 0),
    "iCE40LP4K": ("--lp4k", 3_520, 20, 0),
    "iCE40LP8K": ("--lp8k", 7_680, 32, 0),
    "iCE40HX1K": ("--hx1k", 1_280, 16, 0),
    "iCE40HX4K": ("--hx4k", 3_520, 20, 0),
    "iCE40HX8K": ("--hx8k", 7_680, 32, 0),
    "iCE40UP3K": ("--up3k", 2_800, 20, 4),
    "iCE40UP5K": ("--up5k", 5_280, 30, 8),
    "iCE5LP1K": ("--u1k", 1_100, 16, 2),
    "iCE5LP2K": ("--u2k", 2_048, 20, 4),
    "iCE5LP4K": ("--u4k", 3_520, 20, 4),
}


def ecp5_part(device: str) -> Part:
    name = re.fullmatch(r"(\w+-\d+F)-(\d)([A-Z]{2}\d+)[CI]?", device.strip().upper())
    if name is None:
        raise InputError(
            f"'{device}' is not an ECP5 part name. Give the device, speed grade and package, "
            "as in LFE5U-85F-8BG756C."
        )
    die, speed, package = name.groups()
    for kind, word, choices in (
        ("ECP5 device", die, _ECP5_DIES),
        ("speed grade", speed, "8" if "5G" in die else "678"),
        ("package", package, _ECP5_PACKAGES),
    ):
        if word not in choices:
            raise InputError(f"{device}: {unknown(kind, word, choices)}")
    flag, luts, brams, dsps = _ECP5_DIES[die]
    flags = (flag, "--package", _ECP5_PACKAGES[package], "--speed", speed)
    return Part(flags, luts, brams, dsps, top_mhz=400)


def ice40_part(device: str) -> Part:
    name = re.fullmatch(r"(\w+)-([A-Z]+\d+)I?(?:TR\w*)?", device.strip().upper())
    if name is None:
        raise InputError(
            f"'{device}' is not an iCE40 part name. Give the device and package, "
            "as in iCE40UP5K-SG48."
        )
    die = "i" + name[1].removeprefix("I")
    if die not in _ICE40_DIES:
        raise InputError(f"{device}: {unknown('iCE40 device', die, _ICE40_DIES)}")
    flag, luts, brams, dsps = _ICE40_DIES[die]
    delays = "u" if flag.startswith("--u") else flag[2:4]
    flags = (flag, "--package", name[2].lower())
    return Part(flags, luts, brams, dsps, 185 if delays == "u" else 275, ("-device", delays))
