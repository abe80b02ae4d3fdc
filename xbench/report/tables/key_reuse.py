"""What a message costs where its key is loaded already."""

from ...metrics.ratios import key_ratio
from .. import columns as c
from ..table import Cell, Column, Table, TableKind
from ..view import View

_COLUMNS = (
    c.VARIANT,
    c.WORKLOAD,
    c.SIZE,
    Column("new_key_cycles", "new key", "count"),
    Column("reused_key_cycles", "reused key", "count"),
    Column("new_over_reused_key", "throughput, new / reused", "real", 2),
    c.VERIFIED,
    c.DOUBT,
    *c.KIN,
)


def _build(view: View) -> Table:
    rows = []
    for circuit in view.study.distinct_circuits:
        for case, reused in circuit.reused_key_timings.items():
            new = circuit.timings.get(case)
            cells: dict[str, Cell] = {
                "new_key_cycles": new.cycles if new else None,
                "reused_key_cycles": reused.cycles,
                "new_over_reused_key": key_ratio(circuit, case),
            }
            if view.shows(case):
                rows.append(c.circuit_row(circuit, c.case_cells(case) | cells))
    return Table("Key reuse (cycles)", _COLUMNS, rows)


TABLE = TableKind("key-reuse", "cycles with a new key and with a reused one", 80, _build)
