"""What `xbench run` prints for a cell library: one line per variant and corner."""

from collections.abc import Iterable
from dataclasses import replace

from ..metrics.energy import energy_per_bit, libraries
from ..metrics.study import Build
from . import columns as c
from .asic import ACTIVITY, CORNER, caveats, library_name
from .table import Column, Table
from .tables.asic import AREA, PERIOD, POWER, corner_row
from .wording import case_name, excess

_COLUMNS: tuple[Column, ...] = (
    c.VARIANT,
    CORNER,
    *AREA,
    PERIOD,
    *POWER,
    Column("mbps", "Mbit/s", "real", optional=True),
    Column("per_bit", "pJ/bit", "real", 2, optional=True),
    Column("case", "on", optional=True),
    ACTIVITY,
    Column("status", "status"),
    c.VERIFIED,
    Column("over_budget", "over budget", optional=True),
)


def summary_tables(builds: Iterable[Build]) -> list[Table]:
    return list(map(_table, libraries(builds).values()))


def _table(builds: list[Build]) -> Table:
    rows, names = list(map(corner_row, builds)), set()
    for row, build in zip(rows, builds, strict=True):
        row.cells["over_budget"] = excess(build)
        if case := next(iter(build.circuit.rates), None) if build.circuit else None:
            names.add(case_name(case))
            row.cells |= {"mbps": build.mbps(case), "per_bit": energy_per_bit(build, case)}
            row.cells["case"] = case_name(case)
    targets = ", ".join(sorted({build.target for build in builds}))
    title = f"{targets}: {library_name(builds[0], version=False)}"
    columns = _COLUMNS
    if len(names) == 1:
        title += f"; {names.pop()}"
        columns = tuple(column for column in _COLUMNS if column.key != "case")
    return Table(title, columns, [replace(row, section="") for row in rows], caveats(builds))
