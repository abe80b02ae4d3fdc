"""Algorithms by each measure of a chip, within one library."""

from itertools import product

from ...metrics.energy import MEASURES, libraries, rank_by
from ...metrics.ranking import cases_of
from .. import columns as c
from ..asic import ACTIVITY, CORNER, PLACE, asic_builds, asic_row, caveats
from ..table import Cell, Column, Table, TableKind
from ..view import View

_COLUMNS = (
    c.DEVICE,
    c.TOOL,
    Column("measure"),
    c.WORKLOAD,
    c.SIZE,
    Column("rank", "rank", "count"),
    Column("algorithm", "algorithm"),
    c.VARIANT,
    CORNER,
    Column("value", "figure", "real", 2),
    Column("unit"),
    ACTIVITY,
    *PLACE,
    Column("verified"),
    c.REFERENCE,
)
_NOTE = (
    "Each algorithm is ranked by its best verified variant and corner. Beside simulated power, "
    "that from a default activity is not ranked."
)


def _build(view: View) -> Table:
    rows = []
    for builds in libraries(view.study.builds).values():
        for measure, case in product(MEASURES, filter(view.shows, cases_of(builds))):
            shared = c.case_cells(case) | {"measure": measure.name, "unit": measure.unit}
            for place, build, value in rank_by(builds, measure, case):
                cells: dict[str, Cell] = {"rank": place, "value": value}
                rows.append(asic_row(build, shared | cells, f"{measure.name} in {measure.unit}"))
    return Table("ASIC rankings", _COLUMNS, rows, [_NOTE, *caveats(asic_builds(view))])


TABLE = TableKind("asic-ranking", "algorithms by throughput, area, power and energy", 158, _build)
