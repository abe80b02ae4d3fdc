"""What may share a logic tile, and how long a wire takes, in each family.

The rules follow nextpnr's, which checks the result again. The delays are rough fits to routed
designs. They only steer the annealer: no figure comes from them.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

LANES = 8


@dataclass(frozen=True)
class Cell:
    index: int
    name: str
    kind: str
    x: int
    y: int
    slot: int
    """Its site's index in `Fabric.sites`; -1 outside the logic tiles."""
    pinned: bool
    """The design's own constraints put it there."""
    parameters: dict[str, Any]
    nets: dict[str, int]
    """By pin, for those that are connected."""

    def setting(self, name: str, default: str = "0") -> str:
        return str(self.parameters.get(name, default)).strip()


@dataclass(frozen=True)
class Needs:
    """What a cell asks of its neighbours. None asks nothing."""

    controls: Hashable = None
    """The same in the whole tile."""
    polarity: Hashable = None
    """Likewise."""
    enable: Hashable = None
    """The same in both lanes of a slice."""
    bypass: bool = False
    """It takes its lane's one spare input."""
    inputs: int = 0
    control_inputs: int = 0
    """Of the tile's inputs; these are shared by all its flip-flops."""


class Wire(NamedTuple):
    source: Cell
    output: str
    sink: Cell
    pin: str
    fanout: int


class Fabric(ABC):
    sites: tuple[str, ...]
    """Those of a logic tile, `LANES` for each kind of cell."""
    tile_inputs: int
    """The most that a tile's cells may need together."""
    roomy_pins: int
    """With more input pins than this in use in a tile, the router makes detours."""
    clock_to_output_ps: int
    """Of a flip-flop, in the speed grade that the wire delays were fitted to."""

    @abstractmethod
    def needs(self, cell: Cell, global_nets: set[int]) -> Needs: ...

    @abstractmethod
    def keeps_lane(self, cell: Cell) -> bool: ...

    def is_in_block(self, cell: Cell) -> bool:
        """All such cells of a tile move as one, connected or not."""
        return False

    @abstractmethod
    def dedicated_ps(self, wire: Wire) -> int | None:
        """Between logic cells: the delay, if its ends must keep their distance."""

    @abstractmethod
    def distance_ps(self, dx: int, dy: int) -> int: ...

    def shortcuts_ps(self, wire: Wire) -> tuple[int, ...]:
        """Within a tile, by the lane of the source."""
        return (self.distance_ps(0, 0),) * LANES

    @abstractmethod
    def pins_ps(self, wire: Wire) -> int:
        """What its kinds of pin and its fan-out add, at any distance."""


class Ecp5(Fabric):
    sites = (
        *(f"SLICE{s}.{kind}{half}" for kind in ("K", "FF") for s in "ABCD" for half in "01"),
        *("SLICEC.RAMW" if lane == 4 else "-" for lane in range(LANES)),
    )
    tile_inputs = 0
    roomy_pins = 16
    clock_to_output_ps = 525

    def needs(self, cell: Cell, global_nets: set[int]) -> Needs:
        nets, setting = cell.nets, cell.setting
        if cell.kind == "TRELLIS_FF":
            return Needs(
                controls=(nets.get("CLK"), nets.get("LSR"), setting("SRMODE") == "ASYNC"),
                polarity=(setting("CLKMUX", "CLK") in ("INV", "0"), setting("LSRMUX") == "INV"),
                enable=(nets.get("CE"), setting("CEMUX", "CE"), setting("GSR", "ENABLED")),
                bypass="M" in nets,
            )
        inverted = (setting("WCKMUX") == "INV", setting("WREMUX", "WRE") in ("INV", "0"))
        return Needs(
            polarity=inverted if setting("MODE") == "DPRAM" else None,
            bypass=not nets.keys().isdisjoint(("F1", "FXA", "FXB")),
        )

    def keeps_lane(self, cell: Cell) -> bool:
        return self.is_in_block(cell) or cell.setting("MODE") == "CCU2"

    def is_in_block(self, cell: Cell) -> bool:
        return cell.kind == "TRELLIS_RAMW" or cell.setting("MODE") in ("DPRAM", "RAMW_BLOCK")

    def dedicated_ps(self, wire: Wire) -> int | None:
        if wire.source.kind == "TRELLIS_RAMW":
            return 80
        return {"FCI": 0, "F1": 0, "FXA": 0, "FXB": 0, "DI": 130}.get(wire.pin)

    def distance_ps(self, dx: int, dy: int) -> int:
        def along(tiles: int) -> int:
            return (0, 140, 230, 350, 410, 450)[tiles] if tiles < 6 else 100 + 62 * tiles

        return 490 + along(dx) + along(dy)

    def shortcuts_ps(self, wire: Wire) -> tuple[int, ...]:
        if wire.output in ("F", "OFX") and self._takes_any_pin(wire):
            return (290, 600, 290, 520, 520, 90, 520, 520)
        return super().shortcuts_ps(wire)

    def pins_ps(self, wire: Wire) -> int:
        slow_pins = {"A": 400, "B": 310, "C": 150, "D": -80, "M": -50}
        pin_ps = 0 if self._takes_any_pin(wire) else slow_pins.get(wire.pin.rstrip("01"), -150)
        return pin_ps + 130 * (wire.output == "Q") + 20 * (wire.fanout.bit_length() - 3)

    def _takes_any_pin(self, wire: Wire) -> bool:
        """The router may swap the inputs of a plain LUT, and so give the wire a fast one."""
        return wire.pin in ("A", "B", "C", "D") and not self.keeps_lane(wire.sink)


class Ice40(Fabric):
    sites = tuple(f"lc{lane}" for lane in range(LANES))
    tile_inputs = 32
    roomy_pins = 24
    clock_to_output_ps = 540

    def needs(self, cell: Cell, global_nets: set[int]) -> Needs:
        inputs = sum(pin in cell.nets for pin in ("I0", "I1", "I2", "I3"))
        if "1" not in cell.setting("DFF_ENABLE"):
            return Needs(inputs=inputs)
        controls = [cell.nets.get(pin) for pin in ("CLK", "CEN", "SR")]
        return Needs(
            controls=(*controls, "1" in cell.setting("NEG_CLK")),
            inputs=inputs,
            control_inputs=sum(net is not None and net not in global_nets for net in controls),
        )

    def keeps_lane(self, cell: Cell) -> bool:
        return "COUT" in cell.nets or "1" in cell.setting("CARRY_ENABLE")

    def dedicated_ps(self, wire: Wire) -> int | None:
        if wire.output != "COUT":
            return None
        return 196 * (wire.source.y != wire.sink.y) + 259 * (wire.pin != "CIN")

    def distance_ps(self, dx: int, dy: int) -> int:
        # The slope is not real. Without it nothing would draw a cell across a flat stretch.
        delay = 588 + 15 * (dx + dy)
        if dx <= 1 and dy <= 1:
            return delay
        if not dx or not dy:
            dx, dy = dx + bool(dx), dy + bool(dy)
        return delay + 280 * math.ceil(dx / 4) + 320 * math.ceil(dy / 4)

    def pins_ps(self, wire: Wire) -> int:
        return 750 * (wire.pin in ("CEN", "SR"))


FABRICS = {"ecp5": Ecp5(), "ice40": Ice40()}
