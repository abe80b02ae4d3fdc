"""Lattice ECP5."""

import re
from collections.abc import Sequence

from xbench.api import InputError, Target, unknown

from ...shared.pin_formats import LPF
from ...yosys.cells import Cells, Lut4
from ..clocks.ecp5 import CLOCKING
from ..commands import option
from ..family import Bitstream, Family, Part, Pins
from ..flow import NextpnrFlow
from ..spare_pins import pin_ranges
from ..strategies import (
    ANNEAL,
    BALANCED,
    DEEP,
    FLOW3,
    REFINE,
    RESHAPE,
    STATIC,
    TIMED,
    Change,
    Strategies,
)
from ..tool import bundled_tool, nextpnr_tool

_SIZES = {
    "12": (12_096, 32, 28),
    "25": (24_288, 56, 28),
    "45": (43_848, 108, 72),
    "85": (83_640, 208, 156),
}
_DIES = {
    f"LFE5{kind}-{size}F": (f"--{flag}{size}k", *counts)
    for kind, flag in (("U", ""), ("UM", "um-"), ("UM5G", "um5g-"))
    for size, counts in _SIZES.items()
    if size != "12" or kind == "U"
}
_PACKAGES = {
    "TG144": "TQFP144",
    "BG256": "CABGA256",
    "MG285": "CSFBGA285",
    "BG381": "CABGA381",
    "BG554": "CABGA554",
    "BG756": "CABGA756",
}
# The true pins of pairs on the left edge, then the right: only those have every gearbox.
_GEARED_PINS = {
    "TG144": "1 5 10 11 24 28 31 34 104 99 98 94 91 90 84 80 77 72 69",
    "BG256": "B1 C3 C1 E3 D1 F4 G5 F2 F1 G3 H5 J4 G1 J3 J1 K1 L1 M1 K4 L4 N1 L3 P1 M4 N4 R2 P4 "
    "R4 R5 M5 M6 P6 B16 C14 C16 E14 D16 F13 G12 F15 F16 G14 H12 J13 G16 J14 J16 K16",
    "MG285": "C12 A12 D13 B13 C15 D15 B15 C16 A17 B18 D17 D18 F17 F15 G18 G15 H16 J17 J18 K16 "
    "K17 L15 M16 C7 D6 B6 A6 D4 B4 D3 A3 A2 D2 C1 H4 F4 H3 J3 F2 J2 F1 K4 N4 M3 K3 K2 "
    "M2 M1",
    "BG381": "A4 B5 C4 A3 E4 C3 F4 E5 A2 B2 C1 D2 H4 H5 G3 F2 G2 H2 J4 J3 K2 H1 K4 L4 M4 N4 N3 "
    "L3 N2 L1 P1 P3 C18 E16 D18 E18 F17 G16 H18 J17 C20 D20 E20 F20 G19 J18 J19 J20",
    "BG554": "C2 C4 D4 B1 D2 E3 F2 E4 F5 H5 J6 H4 K5 M6 K4 N6 H3 H2 K2 K3 L2 K1 N1 N3 P4 P6 R4 "
    "R6 V4 U6 W4 W5 T3 R3 P2 T2 V1 U1 V3 W2 C25 C23 D23 B26 D25 E24 F25 E23",
    "BG756": "C5 C4 D4 F4 B1 D3 F3 C1 F2 F1 H2 J3 K2 K1 L2 J4 H6 J7 K6 K5 N3 L7 N6 P6 P5 R7 R6 "
    "U6 R4 T4 U4 V6 P2 R3 N1 U2 R1 W3 T1 V1 Y7 Y5 Y4 AB7 AB5 AC7 AD6 AE5",
}
_TRELLIS_FF = (
    'TRELLIS_FF #(.GSR("DISABLED"), .CEMUX("1"), .CLKMUX("%s")) ff '
    "(.CLK({clock}), .LSR(1'b0), .DI({d}), .Q({q}))"
)

_CELLS = Cells(
    weights={
        # A distributed RAM takes four LUTs for its data and two for its write port.
        "luts": {"LUT4": 1, "CCU2[CD]": 2, "TRELLIS_DPR16X4|DPR16X4C": 6},
        "ffs": {"TRELLIS_FF": 1},
        "brams": {"P?DPW?(16KD|8KC)": 1},
        "dsps": {"MULT18X18D": 1},
        "plls": {"EHXPLL[LJ]": 1},
        "oscillators": {"OSC[GHJ]": 1},
    },
    signature=r"TRELLIS_\w+|CCU2[CD]|PFUMX|L6MUX21|DP16KD|MULT18X18D",
    fixed="CCU2C|TRELLIS_DPR16X4",
    clock_pins="CLK,CLKA,CLKB,CLKR,CLKW,CLK0,WCK,CK,SCLK",
    models="+/ecp5/cells_sim.v",
    boxes="+/ecp5/cells_bb.v",
    lut=Lut4("LUT4", "INIT", ("A", "B", "C", "D"), "Z"),
    own_models="ecp5_blocks.v.j2",
)

_CHANGES = {
    "balance": Change(abc_script=BALANCED, gain=0.02),
    "flow3": Change(abc_script=FLOW3, gain=0.02),
    "deep": Change(abc_script=DEEP, gain=0.02, growth=-0.05),
    "short-carry": Change(
        before=("map_gates", "techmap -map +/techmap.v t:$alu r:Y_WIDTH<=8 %i"), gain=-0.01
    ),
    "soft-reset": Change(before=("map_ffs", "dffunmap -srst-only"), gain=-0.02, growth=0.1),
    "soft-enable": Change(synth_flags=("-nodffe",), gain=-0.03, growth=0.28),
    "narrow": Change(synth_flags=("-nowidelut",), gain=-0.03, growth=-0.12, swing=0.06),
    # A full block takes 1,700 LUTs, so more than a few fill the part, and take minutes to place.
    "no-bram": Change(
        synth_flags=("-nobram",), gain=0.1, growth=0.3, swing=0.2, needs="brams", needs_at_most=4
    ),
    "static": Change(placer_flags=STATIC, cost=2.0, swing=0.08),
    ANNEAL: Change(gain=0.1, cost=0.7, swing=0.08),
    REFINE: Change(gain=0.22, cost=1.2, swing=0.08),
    RESHAPE: Change(gain=0.35, growth=-0.05, cost=1.8, swing=0.12),
    TIMED: Change(),
}


_ORDERING_NAME = r"(\w+-\d+F)-(\d)([A-Z]{2}\d+)[CI]?"


def _ordering_name(device: str) -> str:
    """Read names such as `LFE5U-85F`, `25k-CABGA256` and `--um5g-85k --package CABGA381`.

    What they leave out is as nextpnr assumes it.
    """
    words = device.strip().upper()
    if re.fullmatch(_ORDERING_NAME, words):
        return device
    die = re.search(r"(?:ECP5|LFE5)?[\W_]*(UM5G|UM|U)?[\W_]*(12|25|45|85)[FK]", words)
    if die is None:
        return device
    rest = re.sub("--PACKAGE|--SPEED|_", " ", words[: die.start()] + " " + words[die.end() :])
    package = re.search(r"([A-Z]+\d{3})[CI]?", rest)
    rest = rest.replace(package[0], "") if package else rest
    speed = re.fullmatch(r"\W*(\d?)\W*", rest)
    if speed is None:
        return device
    codes = {name: code for code, name in _PACKAGES.items()}
    code = codes.get(package[1], package[1]) if package else "BG381"
    return f"LFE5{die[1] or 'U'}-{die[2]}F-{speed[1] or (8 if die[1] == 'UM5G' else 6)}{code}C"


def _part(device: str) -> Part:
    name = re.fullmatch(_ORDERING_NAME, device.strip().upper())
    if name is None:
        raise InputError(
            f"'{device}' is not an ECP5 part name. Give the device, speed grade and package, "
            "as in LFE5U-85F-8BG756C."
        )
    die, speed, package = name.groups()
    for kind, word, choices in (
        ("ECP5 device", die, _DIES),
        ("speed grade", speed, "8" if "5G" in die else "678"),
        ("package", package, _PACKAGES),
    ):
        if word not in choices:
            raise InputError(f"{device}: {unknown(kind, word, choices)}")
    flag, luts, brams, dsps = _DIES[die]
    flags = (flag, "--package", _PACKAGES[package], "--speed", speed)
    # The smallest part is the next larger die. The database has a fourth grade, for the 5G parts.
    database = (f"ecp5/chipdb-{max(die[-3:-1], '25')}k.bin", int(speed) - 6 + ("5G" in die))
    pins = pin_ranges(_GEARED_PINS[package])
    return Part(flags, luts, brams, dsps, top_mhz=400, spare_pins=pins, database=database)


def _part_in_command(words: Sequence[str]) -> str | None:
    die = next((die for die, (flag, *_) in _DIES.items() if flag in words), None)
    rest = (option(words, name) or "" for name in ("--package", "--speed"))
    return die and _ordering_name(" ".join((die, *rest)))


FAMILY = Family(
    name="ecp5",
    nextpnr=nextpnr_tool("ecp5"),
    cells=_CELLS,
    part=_part,
    part_in_command=_part_in_command,
    ordering_name=_ordering_name,
    strategies=Strategies("ecp5", _CHANGES),
    no_dsp=("-nodsp",),
    rising_flip_flop=_TRELLIS_FF % "CLK",
    falling_flip_flop=_TRELLIS_FF % "INV",
    clocking=CLOCKING,
    pins=Pins(LPF, ("--lpf", "{file}"), allow_unplaced=("--lpf-allow-unconstrained",)),
    needs_a_pin=r"[IO]DDR\w+|OSHX2A|TSHX2\w+|DELAY[FG]|DQSBUFM",
    bitstream=Bitstream(
        routed="routed.config",
        flags=("--textcfg", "{routed}"),
        suffix=".bit",
        packer=bundled_tool("ecppack", "ecp5"),
        packer_args=("{routed}", "{bitstream}"),
        unpacker=bundled_tool("ecpunpack", "ecp5"),
        unpacker_args=("{bitstream}", "{unpacked}"),
    ),
)
FLOW = NextpnrFlow(FAMILY)
TARGET = Target(name="ecp5", flow="nextpnr-ecp5", device="LFE5U-25F-6BG381C")
