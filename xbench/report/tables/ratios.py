"""One workload's throughput against another's."""

from ...metrics.ratios import key_ratio, workload_ratio
from ...metrics.throughput import Case, size_order
from .. import columns as c
from ..table import Cell, Column, Table, TableKind
from ..view import View

_AGAINST_PT = {"ad": "AD / PT", "ct": "decryption / encryption", "hash": "hash / PT"}

_COLUMNS = (
    c.VARIANT,
    c.SIZE,
    *(
        Column(f"{workload}_over_pt", heading, "real", 2, optional=True)
        for workload, heading in _AGAINST_PT.items()
    ),
    Column("new_over_reused_key", "new key / reused key", "real", 2, optional=True),
    c.VERIFIED,
    c.DOUBT,
    *c.KIN,
)


def _build(view: View) -> Table:
    rows = []
    for circuit in view.study.distinct_circuits:
        for size in sorted({case.size for case in circuit.rates}, key=size_order):
            cells: dict[str, Cell] = {
                f"{workload}_over_pt": workload_ratio(circuit, workload, "pt", size)
                for workload in _AGAINST_PT
                if view.shows(Case(workload, size))
            }
            if view.shows(Case("pt", size)):
                cells["new_over_reused_key"] = key_ratio(circuit, Case("pt", size))
            if any(cells.values()):
                rows.append(c.circuit_row(circuit, cells | {"size": size}))
    notes = ["Each is a ratio of throughputs, and so the same on every device."]
    return Table("Throughput ratios", _COLUMNS, rows, notes)


TABLE = TableKind("ratios", "AD/PT, decryption/encryption, hash/PT, new/reused key", 70, _build)
