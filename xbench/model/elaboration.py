"""The one shared reading of a design: its ports, its clocks, and its VHDL as Verilog."""

from abc import ABC, abstractmethod
from typing import Literal

from ..registry import load_plugin
from .base import Frozen
from .design import Design
from .plan import Plan
from .tool import Tool

__all__ = ["Elaboration", "Elaborator", "Port", "elaborate"]


class Port(Frozen):
    name: str
    direction: Literal["input", "output", "inout"]
    width: int
    tristate: bool = False
    """An output that the design can leave floating."""


class Elaboration(Frozen):
    design: Design
    """The design with no VHDL left in it; the one given, if it had none."""
    ports: tuple[Port, ...]
    clocks: tuple[str, ...]
    """The input ports that clock a register."""
    clock: str | None
    """The one that the manifest names, else the only one."""
    falling_edge: bool = False
    """The registers of `clock` all take its falling edge."""
    gated: bool = False
    """`clocks` reach the registers only through logic."""
    notes: tuple[str, ...] = ()


class Elaborator(ABC):
    tools: tuple[Tool, ...]

    @property
    def converters(self) -> tuple[Tool, ...]:
        """The further tools that VHDL needs. Results of other versions never share a series."""
        return ()

    @abstractmethod
    def plan(self, design: Design) -> Plan[Elaboration]:
        """An unknown top, parameter or clock is an `InputError`; bad HDL a `DesignFailure`."""


def elaborate(design: Design) -> Plan[Elaboration]:
    elaborator: Elaborator = load_plugin("elaborators")
    return elaborator.plan(design)
