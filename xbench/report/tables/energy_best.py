"""Each variant's highest throughput and lowest energy over its corners."""

from itertools import groupby

from ...metrics.energy import energy, libraries
from ...metrics.ranking import cases_of
from ...metrics.study import Build
from ...metrics.throughput import Case
from .. import columns as c
from ..asic import ACTIVITY, PLACE, asic_builds, asic_row, caveats
from ..table import Cell, Column, Row, Table, TableKind
from ..view import View

_COLUMNS = (
    c.VARIANT,
    c.DEVICE,
    c.WORKLOAD,
    c.SIZE,
    Column("max_mbps", "highest Mbit/s", "real"),
    Column("fastest_corner", "at"),
    Column("min_energy_pj", "lowest pJ", "real"),
    Column("thriftiest_corner", "at"),
    ACTIVITY,
    *PLACE,
    c.TOOL,
    c.VERIFIED,
    *c.KIN,
)


def _row(corners: list[Build], case: Case) -> Row:
    shown = max(corners, key=lambda build: build.mbps(case) or 0)
    cells: dict[str, Cell] = {"max_mbps": shown.mbps(case), "fastest_corner": shown.record.corner}
    if known := [build for build in corners if energy(build, case)]:
        shown = min(known, key=lambda build: energy(build, case) or 0)
        cells |= {"min_energy_pj": energy(shown, case), "thriftiest_corner": shown.record.corner}
    return asic_row(shown, cells | c.case_cells(case))


def _build(view: View) -> Table:
    rows = []
    for builds in libraries(view.study.builds).values():
        for _, group in groupby(builds, key=lambda build: build.variant):
            corners = list(group)
            rows += [_row(corners, case) for case in filter(view.shows, cases_of(corners))]
    notes = ["In a long row, energy is per block.", *caveats(asic_builds(view))]
    return Table("Best throughput and energy over the corners", _COLUMNS, rows, notes)


TABLE = TableKind(
    "energy-best", "the highest throughput and lowest energy of any corner", 154, _build
)
