"""The cell counts that Yosys's `stat` prints, as text or as JSON."""

import json
import re
from dataclasses import dataclass

from xbench.api import Citation, Figure, Report, ReportError, cut_short

MODULE_HEADING = r"^=== (.+) ===$"
_HIERARCHY = "design hierarchy"
# Yosys 0.57 moved the count in front of the name. With a Liberty file an area follows the count.
_AREA = r"(?: +(?:[\d.]+(?:[eE][+-]?\d+)?|-))?"
_TOTAL = re.compile(rf"^ *(?:Number of cells: +(\d+)|(\d+){_AREA} cells) *$", re.MULTILINE)
_NAME_FIRST = re.compile(r" +(?P<name>\S+) +(?P<count>\d+) *")
_COUNT_FIRST = re.compile(rf" *(?P<count>\d+){_AREA} {{2,}}(?P<name>\S+) *")
_SUBMODULES = re.compile(rf" *(\d+){_AREA} submodules *")


@dataclass(frozen=True)
class Statistics:
    cells: dict[str, Figure]
    """Of the whole design, by type."""
    total: Citation
    """The line that vouches for a type being absent."""
    top: str | None

    @property
    def counts(self) -> dict[str, int]:
        return {name: int(figure.value) for name, figure in self.cells.items()}


def read_text(report: Report) -> Statistics:
    """The last table in the report."""
    headings = report.search_all(MODULE_HEADING)
    if not headings:
        raise cut_short(report, "table of cells")
    last = headings[-1]
    start = report.text.rfind("Printing statistics.", 0, last.start())
    modules = [each[1] for each in headings if each.start() > start and each[1] != _HIERARCHY]
    top = last[1]
    if top == _HIERARCHY:
        first = re.compile(r"^ +(?:(\S+) +1|\d+(?: +\S+)? +(\S+)) *$", re.MULTILINE)
        root = first.search(report.text, last.end())
        top = root and (root[1] or root[2])
    elif len(set(modules)) > 1:
        raise _no_total(report)
    total = _TOTAL.search(report.text, last.end())
    if total is None:
        # Newer versions leave out every line whose count is 0.
        if re.search(r"\d (?:port bits|memory bits|processes)\n\n", report.text[last.end() :]):
            return Statistics({}, report.cite(last.start()), top)
        raise cut_short(report, "count of cells")
    row_pattern = _NAME_FIRST if total[1] else _COUNT_FIRST
    cells = {}
    offset = total.end() + 1
    while (end := report.text.find("\n", offset)) >= 0 or offset < len(report.text):
        end = len(report.text) if end < 0 else end
        row = row_pattern.fullmatch(report.text, offset, end)
        if row is None:
            break
        cells[row["name"]] = report.figure_at(row, group="count")
        offset = end + 1
    if sum(figure.value for figure in cells.values()) < int(total[1] or total[2]):
        raise cut_short(report, "complete list of cells")
    cells |= _instances_without_body(report, offset, modules)
    return Statistics(_hardware(cells, modules), report.cite(total.start()), top)


def _instances_without_body(report: Report, offset: int, modules: list[str]) -> dict[str, Figure]:
    """Some versions list a vendor's primitives apart, as submodules."""
    lines = re.compile(r".+").finditer(report.text, offset)
    heading = next(lines, None)
    found = {}
    if heading and _SUBMODULES.fullmatch(heading[0]):
        for line in lines:
            row = _COUNT_FIRST.fullmatch(report.text, line.start(), line.end())
            if row is None:
                break
            if row["name"] not in modules:
                found[row["name"]] = report.figure_at(row, group="count")
    return found


def read_json(report: Report) -> Statistics:
    """The last table that `stat -json` wrote, alone or within a log."""
    starts = report.search_all(r'\{\s*"creator": "Yosys')
    try:
        table, _ = json.JSONDecoder().raw_decode(report.text, starts[-1].start())
        modules = {name.removeprefix("\\"): row for name, row in table["modules"].items()}
        if "design" not in table and len(modules) != 1:
            raise _no_total(report)
        counts = table.get("design", next(iter(modules.values())))["num_cells_by_type"]
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration):
        raise cut_short(report, "complete table of cells") from None
    start = report.text.rfind('"num_cells_by_type"')
    cells = {}
    for name in counts:
        row = re.compile(rf"{re.escape(json.dumps(name))}: *(\d+)").search(report.text, start)
        if row is None:
            raise cut_short(report, f"count of {name}")
        cells[name.removeprefix("\\")] = report.figure_at(row)
    used = {
        name.removeprefix("\\") for row in modules.values() for name in row["num_cells_by_type"]
    }
    roots = [name for name in modules if name not in used]
    top = roots[0] if len(roots) == 1 else None
    return Statistics(_hardware(cells, list(modules)), report.cite(start), top)


def _hardware(cells: dict[str, Figure], modules: list[str]) -> dict[str, Figure]:
    labels = ("$scopeinfo", "$print", "$check", *modules)
    return {name: figure for name, figure in cells.items() if name not in labels}


def _no_total(report: Report) -> ReportError:
    return ReportError(f"{report.name} lists several modules and no total. Run `stat -top NAME`.")
