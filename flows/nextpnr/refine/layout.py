"""What the refiner has made of a design. layout.h writes it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .packed import Kind, Part


@dataclass(frozen=True)
class Laid:
    place: str
    origin: int
    """The index of the part that it is, or whose settings it has; -1 for none."""
    kind: Kind
    content: int
    is_copied: bool
    """A flip-flop whose value a new one holds too."""
    is_fed_directly: bool
    """A flip-flop in the lane of the LUT that feeds it."""
    nets: list[int]
    """Of its logic's four inputs, and of its output."""
    new_name: str | None
    """None if it is a part that the design had."""


class Layout:
    def __init__(self, text: str, parts: Sequence[Part]) -> None:
        self.cells: list[Laid] = []
        self.routes: dict[int, list[str]] = defaultdict(list)
        """By net: its wires, each with the switch that drives it."""
        # The source may be a netlist that was reshaped before.
        prefix = "reshaped_"
        while any(prefix in part.cell.name for part in parts):
            prefix += "_"
        for what, name, *words in map(str.split, text.splitlines()):
            if what == "wire":
                self.routes[int(words[0])].append(name)
                continue
            index, origin, kind, content, is_copied, is_fed, *nets = map(int, words)
            new_name = f"{prefix}{index}" if index >= len(parts) else None
            flags = bool(is_copied), bool(is_fed)
            self.cells.append(Laid(name, origin, Kind(kind), content, *flags, nets, new_name))
