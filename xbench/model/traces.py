"""What a harness saw on a design's pins, for a flow to replay on its netlist."""

from typing import Literal

from .base import Frozen
from .blob import Blob
from .elaboration import Port

__all__ = ["PinTrace", "Span", "Traces", "Window"]


class Span(Frozen):
    first: int
    """Counted from the trace's first cycle, which is 0."""
    cycles: int


class PinTrace(Frozen):
    """One run from power-up, as sampled at each rising edge of the clock."""

    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    lines: Blob
    """`CYCLES INPUTS OUTPUTS CHECKED` in hex: how long the values hold, the ports' bits with the
    first port on top, and a mask of the output bits that any right circuit must give."""
    messages: tuple[tuple[int, str], ...] = ()
    """The last cycle and the name of each, to say where a replay went wrong."""


class Window(Frozen):
    """The cycles in which one timed message is worked on."""

    workload: str
    size: int | Literal["long"]
    span: Span
    less: Span | None = None
    """For `long`: a shorter message. The difference between the two is `blocks` whole blocks."""
    blocks: int = 1


class Traces(Frozen):
    known_answers: PinTrace | None
    """None where there are none."""
    timed: PinTrace
    """Messages with random keys and data."""
    windows: tuple[Window, ...]
    idle: Span
    """Cycles of `timed` with nothing to work on."""
