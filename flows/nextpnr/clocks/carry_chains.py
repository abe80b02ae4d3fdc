"""Mends the Fmax of a design that nextpnr has read back.

It then takes both halves of an ECP5 carry slice for the first, and so counts 71 ps twice for every
two bits. Its delays from before that are right.
"""

from functools import lru_cache
from graphlib import CycleError

from xbench.api import Blob

from ..anneal.sdf import read_sdf
from ..critical_path import cell_path
from .circuit import Circuit
from .limits import Limit, Limits, of_path
from .reported import CONSTANT, Reported
from .retiming import RoutedDesign

_CARRY_IN = "FCI"
_WHAT = "nextpnr's routed delays, with each carry cell's from before it read the design back"
_ROUNDING = 0.002


def mend_carry_chains(
    limits: Limits, reported: Reported, circuit: Circuit, delays: Blob, first_delays: Blob
) -> None:
    """The design must have one clock."""
    ports = (segment["from"].get("port") for path in reported.paths for segment in path.segments)
    if len(limits.lowest) != 1 or "FCO" not in ports:
        return
    ((clock, known),) = limits.lowest.items()
    routed = RoutedDesign(delays.text(), circuit.clock_pins)

    def limit() -> Limit | None:
        found = [
            of_path(clock, path.ns, half_cycle, _WHAT, cell_path(path.cells, circuit.netlist, ()))
            for path in routed.longest_paths()
            for half_cycle in [path.launch[1] != path.capture[1]]
            if path.ns > 0 and not CONSTANT.search(path.launch[0].cell + path.capture[0].cell)
        ]
        return min(found, key=lambda each: each.fmax.value, default=None)

    # Unless the same delays give nextpnr's own figure, that one stands. It errs on the safe side.
    try:
        same = limit()
    except CycleError:
        return
    if not same or abs(same.fmax.value / known.fmax.value - 1) > _ROUNDING:
        return
    for name, paths in _carry_paths(first_delays).items():
        if timing := routed.cells.get(name):
            timing.paths = [*paths, *(path for path in timing.paths if path[0] != _CARRY_IN)]
    if (mended := limit()) and mended.fmax.value > same.fmax.value:
        limits.lowest[clock] = mended


@lru_cache(maxsize=8)
def _carry_paths(delays: Blob) -> dict[str, list[tuple[str, str, int]]]:
    found = (
        (name, [path for path in timing.paths if path[0] == _CARRY_IN])
        for name, timing in read_sdf(delays.text()).items()
    )
    return {name: paths for name, paths in found if paths}
