"""The cycle counts that depend on the data."""

from .. import columns as c
from ..table import Cell, Column, Table, TableKind
from ..view import View

_COLUMNS = (
    c.VARIANT,
    c.WORKLOAD,
    c.SIZE,
    Column("key", "key"),
    Column("cycles_min", "least", "count"),
    Column("cycles_max", "most", "count"),
    c.VERIFIED,
    c.DOUBT,
    *c.KIN,
)


def _build(view: View) -> Table:
    rows = []
    for circuit in view.study.distinct_circuits:
        for case, timing in [*circuit.timings.items(), *circuit.reused_key_timings.items()]:
            if timing.cycles_range and view.shows(case):
                least, most = timing.cycles_range
                cells: dict[str, Cell] = {"cycles_min": least, "cycles_max": most}
                rows.append(
                    c.circuit_row(circuit, c.case_cells(case) | cells | {"key": timing.key})
                )
    notes = ["Throughputs use the most cycles seen."]
    return Table("Cycles that depend on the data", _COLUMNS, rows, notes)


TABLE = TableKind("cycle-ranges", "the range of cycles that depend on the data", 85, _build)
