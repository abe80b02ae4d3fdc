"""What `xbench run` prints: one line per variant and target."""

import json
from collections.abc import Sequence

from ..interfaces.declarations import headline_metrics, metric_named, value_of
from ..metrics.spread import seed_spread
from ..metrics.study import Build, Circuit, Study
from ..metrics.throughput import LONG, Case, size_order
from ..model.metrics import FFS, FMAX, LUTS
from ..model.wording import number
from ..store.results import Results
from . import columns as c
from .asic_summary import summary_tables
from .formats.json import plain_rows
from .formats.text import aligned
from .settings import ReportSettings
from .sheet import notes_of, sheets_of
from .software_summary import program_tables
from .table import Cell, Column, ColumnKind, Row, Table, with_caveats, with_parameters
from .tables.asic import TABLE as ASIC
from .tables.cycles import TABLE as CYCLES
from .tables.energy import TABLE as ENERGY
from .tables.extensions import TABLE as EXTENSIONS
from .tables.implementation import TABLE as IMPLEMENTATION
from .tables.rates import TABLE as RATES
from .tables.software import TABLE as SOFTWARE
from .tables.standings import TABLE as STANDINGS
from .tables.throughput import TABLE as THROUGHPUT
from .view import View
from .wording import excess, platform_name, size_name, workload_name


def summarize(results: Sequence[Results], as_json: bool) -> str:
    """Return the summary, with no final newline. As JSON it has the default tables' rows."""
    view = View.of(results)
    if as_json:
        return json.dumps(_as_data(view), indent=1)
    study = view.study
    blocks = summary_of(view)
    notes = dict.fromkeys(note for table in blocks for note in notes_of(table))
    notes |= dict.fromkeys(c.verdict_notes(study.circuits) + c.stale_notes(study.stale))
    return "\n\n".join(
        filter(None, [*(_written(table, study) for table in blocks), "\n".join(notes)])
    )


def tables_text(results: Sequence[Results]) -> str:
    """Return the summary's tables without its footnotes."""
    view = View.of(results)
    return "\n\n".join(_written(table, view.study) for table in summary_of(view))


def summary_of(view: View) -> list[Table]:
    study = view.study
    built = {build.circuit for build in study.builds}
    tables = [_builds(builds) for builds in study.fpga_platforms.values()]
    tables += summary_tables(study.builds)
    if unbuilt := [each for each in study.circuits if each not in built and not each.own_workloads]:
        tables.append(_circuits(unbuilt))
    return tables + _rates(view) + program_tables(view)


def standings(results: Sequence[Results], settings: ReportSettings) -> str:
    """Return the ranked table, where there are several ciphers or published figures to compare."""
    view = View.of(results, settings)
    table = STANDINGS.make(view)
    is_published = any(row.cells.get("published") for row in table.rows)
    if len({row.cells["algorithm"] for row in table.rows}) < 2 and not is_published:
        return ""
    blocks = [
        f"{table.title} ({sheet.caption})\n"
        + aligned(sheet.headings, [line.texts for line in sheet.lines], sheet.numeric)
        for sheet in sheets_of(with_caveats(table, view.study), every_caveat=True)
    ]
    return "\n\n".join([*blocks, "\n".join(notes_of(table))])


def _as_data(view: View) -> dict[str, object]:
    tables = [IMPLEMENTATION, THROUGHPUT, CYCLES]
    if any(platform.corner for platform in view.study.platforms):
        tables += [ASIC, ENERGY]
    if any(each.has_own_workloads for each in view.study.circuits):
        tables.append(RATES)
    if view.study.programs:
        tables += [SOFTWARE, EXTENSIONS]
    data: dict[str, object] = {kind.name: plain_rows(kind.build(view)) for kind in tables}
    return data | {"verification": _verdicts(view.study)}


def _verdicts(study: Study) -> list[dict[str, Cell]]:
    return [
        {"variant": each.variant, "verified": each.verified, "status": each.record.status}
        for each in study.circuits
    ]


def _written(table: Table, study: Study) -> str:
    """Return the table as text. Caveats show as codes, since `run` has printed their sentences."""
    (sheet,) = sheets_of(with_parameters(with_caveats(table, study), study), every_caveat=True)
    lines = [line.texts for line in sheet.lines]
    return f"{table.title}\n{aligned(sheet.headings, lines, sheet.numeric)}"


def _main_workload(circuit: Circuit) -> str | None:
    """Return the circuit's first workload: plaintext, unless it has none."""
    return next((case.workload for case in circuit.timings), None)


def _main_cases(circuit: Circuit | None) -> list[Case]:
    if circuit is None:
        return []
    return [case for case in circuit.timings if case.workload == _main_workload(circuit)]


def _size_columns(circuits: list[Circuit], kind: ColumnKind) -> tuple[str, list[Column]]:
    """Return the workload's name, if all circuits have the same, and a column for each size."""
    cases = {case for circuit in circuits for case in _main_cases(circuit)}
    workloads = {case.workload for case in cases}
    sizes = sorted({case.size for case in cases}, key=size_order)
    columns = [Column(str(size), size_name(size), kind) for size in sizes]
    if len(workloads) > 1:
        return "", [c.WORKLOAD, *columns]
    return "".join(f"{workload_name(workload)} " for workload in workloads), columns


def _verdict(circuit: Circuit, build: Build | None = None) -> str:
    doubt = (build or circuit).doubt
    return f"no ({doubt})" if doubt else circuit.verified


def _builds(builds: list[Build]) -> Table:
    platform = builds[0].platform
    circuits = [build.circuit for build in builds if build.circuit and build.fmax_mhz]
    workload, sizes = _size_columns(circuits, "real")
    always = dict.fromkeys((LUTS, metric_named(platform.area_metric), FFS))
    columns = (
        c.VARIANT,
        *(c.metric_column(metric, optional=False) for metric in always),
        *c.other_metrics(*always, FMAX),
        c.metric_column(FMAX, optional=False),
        c.FMAX_KIND,
        Column("spread", "over seeds", optional=True),
        Column("status", "status"),
        c.VERIFIED,
        *sizes,
        Column("over_budget", "over budget", optional=True),
    )
    targets = ", ".join(sorted({build.target for build in builds}))
    title = f"{targets}: {platform_name(platform, version=False)}"
    title += f"; {workload}throughput in Mbit/s" if sizes else ""
    return Table(title, columns, [_build_row(build) for build in builds])


def _build_row(build: Build) -> Row:
    record, circuit = build.record, build.circuit
    cells = c.build_cells(build) | {"status": record.status, "over_budget": excess(build)}
    cells |= {name: value_of(record, name) or None for name in headline_metrics() if name != FMAX}
    cells |= {name: record.value(name) for name in (LUTS, FFS, record.area_metric)}
    if spread := seed_spread(build.results, record):
        least, most = number(spread.least, 1), number(spread.most, 1)
        cells["spread"] = f"{least} to {most} ({spread.count})"
    if circuit:
        cells |= {"verified": _verdict(circuit, build), "workload": _main_workload(circuit)}
        cells |= {str(case.size): build.mbps(case) for case in _main_cases(circuit)}
    return Row(cells, source=record)


def _rates(view: View) -> list[Table]:
    rows = []
    for circuit, build in c.built_circuits(view):
        for case, rate in circuit.own_workloads.items():
            row = c.paired_row(circuit, build, c.rate_cells(build, case, rate))
            row.cells["verified"] = _verdict(circuit, build)
            rows.append(Row(row.cells, source=row.source))
    target = Column("target", "target", optional=True)
    columns = (c.VARIANT, target, c.WORKLOAD, c.LATENCY, c.INTERVAL, *c.RATE, c.VERIFIED)
    return [Table("Rates; latency and interval in cycles", columns, rows)] if rows else []


def _circuits(circuits: list[Circuit]) -> Table:
    workload, sizes = _size_columns(
        [circuit for circuit in circuits if circuit.answers_hold], "count"
    )
    block = Column("block_bits", "block (bits)", "count", optional=True)
    rows = []
    for circuit in circuits:
        cells = c.circuit_cells(circuit) | {"verified": _verdict(circuit)}
        cells["workload"] = _main_workload(circuit)
        for case in _main_cases(circuit) if circuit.answers_hold else []:
            cells[str(case.size)] = circuit.timings[case].cycles
            if case.size == LONG:
                cells["block_bits"] = circuit.timings[case].block_bits
        rows.append(Row(cells, source=circuit.record))
    title = f"Simulation; {workload}cycles (long: per block)" if sizes else "Simulation"
    return Table(title, (c.VARIANT, c.VERIFIED, *sizes, block), rows)
