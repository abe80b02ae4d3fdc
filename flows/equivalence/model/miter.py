"""A source and its netlist in one graph: the inputs they share and the bits that must agree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import TypedDict

from . import lattice, operators, storage, xilinx
from .circuit import Circuit, Entry, Model, Net, pins
from .graph import UNKNOWN, ZERO, Bit, Graph, Register, Word

_FAMILIES = {"ice40": lattice.ICE40, "ecp5": lattice.ECP5, "xilinx": xilinx.XILINX}
# Synthesis moves registers into these, so their pins need not be those of the source.
_REWIRED = re.compile(r"DSP48\w*|SB_MAC16")
# Synthesis turns Lattice's buffers into this cell, which has most of their pins.
_PAD = "TRELLIS_IO"
# A register that was moved across logic holds this one's value too, so neither may be set alone.
_COPIED = "xbench_copied"


class Hints(TypedDict):
    """What the two modules do not say of themselves."""

    family: str
    synthesized: bool
    """False where a second reading stands in for the netlist, so that its `x` are unknown."""
    clocks: list[str]
    recoded: list[str]
    """The state registers to which synthesis gave other codes."""
    retimed: bool
    """Whether synthesis moved a register into a memory, and so may hold its value twice."""
    flip_flops: dict[str, tuple[str, int, bool]]
    """By cell, the wire and the bit that it stores, and whether it stores the inverse."""


@dataclass(frozen=True)
class Compared:
    """A bit that the source and the netlist must agree on."""

    name: str
    place: str
    """Its `src` attribute."""
    source: Bit
    netlist: Bit


class Miter:
    def __init__(self, source: Entry, netlist: Entry, hints: Hints) -> None:
        self.graph, self.hints = Graph(), hints
        self._model = _finder(hints["family"])
        self.source = Circuit(self.graph, source, self._model, UNKNOWN)
        self.netlist = Circuit(
            self.graph, netlist, self._model, ZERO if hints["synthesized"] else UNKNOWN
        )
        self.inputs: dict[str, Word] = {}
        self.outputs: list[Compared] = []
        self._share_ports()
        self.boxes = boxes = self._shared_boxes()
        for circuit in (self.source, self.netlist):
            circuit.box_output = partial(self._box_output, boxes)
        for name, port in source["ports"].items():
            if port["direction"] != "input":
                wire = source["netnames"][name]
                self._compare(name, wire, port["bits"], netlist["ports"][name]["bits"])
        for name in boxes:
            ours, theirs = source["cells"][name], netlist["cells"][name]
            for pin in pins(ours, "input"):
                nets = ours["connections"][pin], theirs["connections"].get(pin, [])
                self._compare(f"{name}.{pin}", ours, *nets)
        self.source.finish()
        self.netlist.finish()
        self.pairs = list(self._paired_words())
        """The words of registers that have one name in both, as bits of their states."""

    def recoded(self) -> set[Register]:
        """Return the source's registers whose states have other codes in the netlist."""
        by_output = {register.output: register for register in self.source.registers}
        return {
            by_output[bit]
            for name, wire in self.source.module["netnames"].items()
            if any(f".{name}".endswith(f".{state}") for state in self.hints["recoded"])
            for bit in map(self.source.built, wire["bits"])
            if bit in by_output
        }

    def _input(self, name: str, width: int) -> Word:
        if name not in self.inputs:
            self.inputs[name] = [self.graph.node() for _ in range(width)]
        return self.inputs[name]

    def _share_ports(self) -> None:
        """Feed the inputs. A pin that nothing inside drives takes a value from outside, too."""
        floating = {
            net
            for cell in self.netlist.module["cells"].values()
            if cell["type"] == "$_TBUF_"
            for net in cell["connections"]["Y"]
        }
        for name, port in self.source.module["ports"].items():
            nets = self.netlist.module["ports"][name]["bits"]
            fed = [
                at
                for at, net in enumerate(nets)
                if port["direction"] != "output" or net in floating
            ]
            if fed:
                word = self._input(name, len(fed))
                self.source.feed([port["bits"][at] for at in fed], word)
                self.netlist.feed([nets[at] for at in fed], word)

    def _shared_boxes(self) -> list[str]:
        """Return the instances that both have and no model covers, such as a PLL or a pad."""
        theirs = self.netlist.module["cells"]
        return [
            name
            for name, cell in self.source.module["cells"].items()
            if not name.startswith("$")
            and theirs.get(name, {}).get("type") in (cell["type"], _PAD)
            and self._model(cell["type"]) is None
            and not _REWIRED.fullmatch(cell["type"])
            and "port_directions" in cell
        ]

    def _box_output(self, boxes: list[str], name: str, pin: str) -> Word | None:
        if name not in boxes:
            return None
        cells = [circuit.module["cells"][name] for circuit in (self.source, self.netlist)]
        if cells[0]["type"] != cells[1]["type"] and not cells[1]["connections"].get(pin):
            return [UNKNOWN]  # An output buffer's pad, which the other cell has as an inout.
        return self._input(f"{name}.{pin}", max(len(c["connections"].get(pin, [])) for c in cells))

    def _compare(self, name: str, holder: Entry, ours: list[Net], theirs: list[Net]) -> None:
        bits = zip(self.source.word(ours), self.netlist.word(theirs), strict=False)
        for at, (expected, found) in enumerate(bits):
            if expected >> 1 != UNKNOWN >> 1:
                label = _label(name, holder, at, len(ours))
                self.outputs.append(Compared(label, _place(holder), expected, found))

    def _named_bits(self) -> dict[tuple[str, int], Bit | None]:
        """Return the netlist's bits by the source's names for them: a wire and a place in it."""
        ours, netlist = self.source.module["netnames"], self.netlist
        named = {
            (name, at): netlist.built(net)
            for name, wire in netlist.module["netnames"].items()
            if name in ours and len(ours[name]["bits"]) == len(wire["bits"])
            for at, net in enumerate(wire["bits"])
        }
        for cell, (name, at, inverted) in self.hints["flip_flops"].items():
            entry = netlist.module["cells"].get(cell)
            # A shift register takes the name of one of the flip-flops that it replaces.
            if entry and not entry["type"].startswith("SRL"):
                nets = entry["connections"]["Q"]
            else:
                # A cell that was replaced by its model has left its pins as wires.
                nets = netlist.module["netnames"].get(f"{cell}.Q", {}).get("bits")
            if nets and (bit := netlist.built(nets[0])) is not None:
                named[name, at] = bit ^ inverted
        return named

    def _paired_words(self) -> Iterator[list[Compared]]:
        recoded, named = self.recoded(), self._named_bits()
        unpaired = {each.output: each for each in self.source.registers if each not in recoded}
        twins = {each.output >> 1: each for each in self.netlist.registers}
        for cell in self.netlist.module["cells"].values():
            if _COPIED in cell["attributes"]:
                twins.pop((self.netlist.built(cell["connections"]["Q"][0]) or 0) >> 1, None)
        wires = self.source.module["netnames"]
        # The innermost name is most likely the register's own.
        for name in sorted(
            {name for name, _ in named} & wires.keys(), key=lambda n: (-n.count("."), n)
        ):
            wire, word = wires[name], []
            for at, net in enumerate(wire["bits"] if not name.startswith("$") else ()):
                ours, bit = self.source.built(net), named.get((name, at))
                if ours not in unpaired or bit is None or not (twin := twins.get(bit >> 1)):
                    continue
                # Two front ends may number unnamed generate blocks differently.
                if "genblk" not in name or _line(unpaired[ours]) == _line(twin):
                    label, state = (
                        _label(name, wire, at, len(wire["bits"])),
                        unpaired.pop(ours).state,
                    )
                    word.append(
                        Compared(label, _place(wire), state, twin.state ^ twin.output ^ bit)
                    )
            if word:
                yield word


def port_difference(source: Entry, netlist: Entry) -> Compared | None:
    """Return a port that the two do not have alike."""
    ours, theirs = (
        {name: len(port["bits"]) for name, port in module["ports"].items()}
        for module in (source, netlist)
    )
    for name in sorted(ours.keys() | theirs.keys()):
        if ours.get(name) != theirs.get(name):
            wire = (source if name in ours else netlist)["netnames"][name]
            return Compared(name, _place(wire), UNKNOWN, UNKNOWN)
    return None


def _finder(family: str) -> Callable[[str], Model | None]:
    models = operators.MODELS | storage.MODELS | _FAMILIES.get(family, {})

    @cache
    def find(kind: str) -> Model | None:
        return next((model for kinds, model in models.items() if re.fullmatch(kinds, kind)), None)

    return find


def _label(name: str, wire: Entry, at: int, width: int) -> str:
    if width == 1:
        return name
    return f"{name}[{wire.get('offset', 0) + (width - 1 - at if wire.get('upto') else at)}]"


def _place(holder: Entry) -> str:
    return str(holder["attributes"].get("src", ""))


def _line(register: Register) -> list[str]:
    return re.findall(r":(\d+)\.", register.place)[:1]
