"""Aligned columns, for a terminal."""

from collections.abc import Sequence
from textwrap import fill
from unicodedata import combining, east_asian_width

from ..sheet import notes_of, sheets_of
from ..table import Table

UNKNOWN = "-"


def render(tables: dict[str, Table]) -> str:
    return "\n\n".join(map(_table, tables.values())) + "\n"


def _table(table: Table) -> str:
    blocks = []
    for sheet in sheets_of(table):
        title = ": ".join(filter(None, (table.title, sheet.caption)))
        lines = [line.texts for line in sheet.lines]
        blocks.append(f"{title}\n{aligned(sheet.headings, lines, sheet.numeric)}")
    if not blocks:
        return f"{table.title}: nothing to show."
    notes = "\n".join(fill(note, 100, break_on_hyphens=False) for note in notes_of(table))
    return "\n\n".join(filter(None, [*blocks, notes]))


def aligned(
    headings: Sequence[str], lines: Sequence[Sequence[str]], numeric: Sequence[bool]
) -> str:
    """Figures to the right, with a dash for an unknown one; words to the left."""
    filled = [
        [text or (UNKNOWN if right else "") for text, right in zip(line, numeric, strict=True)]
        for line in lines
    ]
    widths = [max(map(_width, column)) for column in zip(headings, *filled, strict=True)]

    def written(line: Sequence[str]) -> str:
        cells = []
        for text, width, right in zip(line, widths, numeric, strict=True):
            gap = " " * (width - _width(text))
            cells.append(gap + text if right else text + gap)
        return "  ".join(cells).rstrip()

    return "\n".join(map(written, [headings, ["-" * width for width in widths], *filled]))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(each) else 1 + (east_asian_width(each) in "WF") for each in text)
