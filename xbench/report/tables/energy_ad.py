"""What associated data adds to a plaintext's throughput, and to its energy."""

from ...metrics.energy import ad_cost, ad_efficiency
from .. import columns as c
from ..asic import ACTIVITY, CORNER, PLACE, asic_builds, asic_row, cases, caveats
from ..table import Cell, Column, Table, TableKind
from ..view import View

_COLUMNS = (
    c.VARIANT,
    c.DEVICE,
    CORNER,
    c.SIZE,
    Column("ad_efficiency", "AD efficiency", "real", 3),
    Column("ad_cost", "AD cost", "real", 3),
    ACTIVITY,
    *PLACE,
    c.TOOL,
    c.VERIFIED,
    *c.KIN,
)
_NOTES = [
    "AD efficiency is throughput(AD+PT) / throughput(PT) − 1. AD cost is energy(AD+PT) / "
    "energy(PT) − 1, with as much AD as plaintext."
]


def _build(view: View) -> Table:
    builds, rows = asic_builds(view), []
    for build in builds:
        for size in (case.size for case in cases(view, build) if case.workload == "ad+pt"):
            cells: dict[str, Cell] = {"ad_efficiency": ad_efficiency(build, size), "size": size}
            if cells["ad_efficiency"] is not None:
                rows.append(asic_row(build, cells | {"ad_cost": ad_cost(build, size)}))
    return Table("AD efficiency and AD cost", _COLUMNS, rows, _NOTES + caveats(builds))


TABLE = TableKind("ad-cost", "what associated data adds to throughput and to energy", 156, _build)
