"""Throughput and energy for every workload and size, at each corner."""

from ...metrics import energy as e
from ...metrics.study import Build
from .. import columns as c
from ..asic import ACTIVITY, CORNER, PLACE, asic_builds, asic_row, cases, caveats, missing_cycles
from ..table import Cell, Column, Table, TableKind
from ..view import View

_FIGURES = {
    "mbps": Build.mbps,
    "energy_pj": e.energy,
    "energy_pj_per_bit": e.energy_per_bit,
    "power_mw": e.power,
    "mbps_per_mm2": e.mbps_per_mm2,
    "mbps_per_kge": e.mbps_per_kge,
    "mbps_per_mw": e.mbps_per_mw,
    "energy_times_area": e.energy_times_area,
}
_COLUMNS = (
    c.VARIANT,
    c.DEVICE,
    CORNER,
    c.WORKLOAD,
    c.SIZE,
    Column("mbps", "Mbit/s", "real"),
    Column("energy_pj", "pJ", "real"),
    *PLACE,
    c.TOOL,
    Column("energy_pj_per_bit", "pJ per bit", "real", 2),
    Column("power_mw", "mW", "real", 3),
    Column("mbps_per_mm2", kind="real"),
    Column("mbps_per_kge", "Mbit/s per kGE", "real", optional=True),
    Column("mbps_per_mw", "Mbit/s per mW", "real"),
    Column("energy_times_area", "pJ per bit × mm²", "real", 3),
    Column("block_bits", kind="count"),
    ACTIVITY,
    c.VERIFIED,
    c.DOUBT,
    *c.KIN,
)


def _build(view: View) -> Table:
    builds, rows = asic_builds(view), []
    for build in builds:
        for case in cases(view, build):
            cells: dict[str, Cell] = {name: of(build, case) for name, of in _FIGURES.items()}
            cells["block_bits"] = build.circuit.timings[case].block_bits if build.circuit else None
            rows.append(asic_row(build, cells | c.case_cells(case)))
    notes = ["Energy is per message, with a new key; in a long row it is per block."]
    return Table(
        "Throughput and energy", _COLUMNS, rows, notes + caveats(builds) + missing_cycles(view)
    )


TABLE = TableKind("energy", "throughput and energy per message at each corner", 152, _build)
