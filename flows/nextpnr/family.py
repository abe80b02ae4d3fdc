"""What the flow must know of an FPGA family. Each file in families/ fills this in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from xbench.api import Tool

from ..shared.pin_formats import PinFormat
from ..yosys.cells import Cells
from .clocking import Clocking
from .strategies import Strategies


@dataclass(frozen=True)
class Part:
    flags: tuple[str, ...]
    """nextpnr's arguments that choose the part."""
    luts: int
    """The data sheet's figures: nextpnr offers the whole die of a part that is sold smaller."""
    brams: int
    dsps: int
    top_mhz: int
    """No clock of the part is rated above this; slower grades stop below it."""
    synthesis_flags: tuple[str, ...] = ()
    packer_flags: tuple[str, ...] = ()
    """The arguments that name the part to the packer and the unpacker, if they need it."""
    boxes: str = ""
    """In place of the family's `Cells.boxes`, where its series have different primitives."""
    spare_pins: tuple[str, ...] = ()
    """For a design with no pin file, where nextpnr chooses no pins itself."""
    database: tuple[str, int] | None = None
    """For the refiner: the die's file in nextpnr's wheel, and the speed grade's index in it."""

    @property
    def capacity(self) -> dict[str, int]:
        return {"luts": self.luts, "ffs": self.luts, "brams": self.brams, "dsps": self.dsps}


@dataclass(frozen=True)
class Pins:
    """How nextpnr takes a board's pin file."""

    format: PinFormat
    flags: tuple[str, ...]
    """Its arguments, with `{file}`."""
    allow_unplaced: tuple[str, ...] = ()
    """The arguments with which it chooses a pin for a port that the file leaves out, if it can."""


@dataclass(frozen=True)
class Bitstream:
    """From a routed design to a bitstream. Arguments may hold `{routed}` and `{bitstream}`."""

    routed: str
    """The name of the file that nextpnr writes for the packer."""
    flags: tuple[str, ...]
    """nextpnr's arguments that write it."""
    suffix: str
    """Of the bitstream."""
    packer: Tool
    packer_args: tuple[str, ...]
    unpacker: Tool | None = None
    unpacker_args: tuple[str, ...] = ()
    """They also hold `{unpacked}`, the file to write."""

    @property
    def name(self) -> str:
        return f"bitstream{self.suffix}"


@dataclass(frozen=True)
class Family:
    name: str
    """As in Yosys's `synth_NAME`."""
    nextpnr: Tool
    cells: Cells
    part: Callable[[str], Part]
    """Reads a part's ordering name, or raises an `InputError`."""
    strategies: Strategies
    no_dsp: tuple[str, ...]
    """The synthesis flags that keep multipliers out of DSP blocks."""
    rising_flip_flop: str
    """An instance of the primitive, with `{clock}`, `{d}` and `{q}`."""
    falling_flip_flop: str
    part_in_command: Callable[[Sequence[str]], str | None] = lambda _: None
    """Reads the part from a user's nextpnr command, where no `--device` names it."""
    mended_map_ram: tuple[str, ...] = ()
    """Commands that map memories in place of Yosys's own, if those give a wrong netlist."""
    clocking: Clocking = field(default_factory=Clocking)
    pins: Pins | None = None
    bitstream: Bitstream | None = None
    synth: str = ""
    """Yosys's command, if that is not `synth_NAME`."""
    before: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By a label of that command, what to run ahead of it in place of the usual."""
    pads: tuple[str, ...] = ()
    """Commands that give the ports their I/O cells, where nextpnr does not."""
    without_pins: tuple[str, ...] = ()
    """nextpnr's arguments for a design with no pin file."""
    needs_a_pin: str = ""
    """If nextpnr chooses pins for all but some cells: those. Only their ports get `spare_pins`."""
    switches: tuple[str, ...] = ()
    """Options of this nextpnr alone that move its result, which a project may have set."""
    synth_default: tuple[str, str] | None = None
    """An option of the synthesis pass that a part sets, and its value where a project does not."""
    router_fault: tuple[str, str] = ("", "")
    """The words of a failure that is the usual router's own, and the router to try then."""
    parts_hint: str = ""
    """Which parts the wheel has, for the error about one that it lacks."""

    def cells_of(self, device: str) -> Cells:
        return replace(self.cells, boxes=self.part(device).boxes or self.cells.boxes)

    ordering_name: Callable[[str], str] = str
    """Turns a part's name as a Makefile has it into one that `part` reads."""
