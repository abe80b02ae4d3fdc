"""LaTeX for `\\input`. It needs the booktabs and longtable packages."""

import re
import unicodedata
from textwrap import wrap

from ..sheet import Line, Sheet, notes_of, sheets_of
from ..table import Table

PREAMBLE = r"\usepackage{booktabs,longtable}"

_WRAP_BEYOND = 28
"""A column with longer texts than this becomes a paragraph."""

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi"
_REPLACEMENTS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{chr(ord("α") + index): f"$\\{name}$" for index, name in enumerate(_GREEK.split())},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    # After a row's end, a bracket or a star would be read as an option.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "†": r"\dag{}",
    "×": r"$\times$",
    "µ": r"$\mu$",
    "π": r"$\pi$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "æ": r"\ae{}",
    "²": r"\textsuperscript{2}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
}
_ACCENTS = {
    "\u0300": "`",
    "\u0301": "'",
    "\u0302": "^",
    "\u0303": "~",
    "\u0304": "=",
    "\u0306": "u",
    "\u0307": ".",
    "\u0308": '"',
    "\u030a": "r",
    "\u030b": "H",
    "\u030c": "v",
    "\u0327": "c",
}


def render(tables: dict[str, Table]) -> str:
    blocks = [f"% Needs {PREAMBLE}"]
    for table in tables.values():
        sheets = sheets_of(table)
        blocks += [
            _sheet(table.title, sheet, notes_of(table) if sheet is sheets[-1] else [])
            for sheet in sheets
        ] or [f"% {table.title}: nothing to show."]
    return "\n\n".join(blocks) + "\n"


def escape(text: str) -> str:
    """Pure ASCII that every engine sets. A letter that TeX's own fonts lack shows its code."""
    text = unicodedata.normalize("NFC", text)
    return re.sub(r"[^A-Za-z0-9 .,:;()/+='?!@-]|-(?=-)", lambda found: _character(found[0]), text)


def _character(character: str) -> str:
    if character == "-":
        return "-{}"
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    base, *accents = list(unicodedata.normalize("NFD", character))
    if base.isascii() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{base}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _sheet(title: str, sheet: Sheet, notes: list[str]) -> str:
    caption = escape(": ".join(filter(None, (title, sheet.caption))))
    head = ["\\toprule", _row(list(map(_heading, sheet.headings, sheet.numeric))), "\\midrule"]
    lines = [
        "{\\footnotesize\\setlength{\\tabcolsep}{4pt}",
        f"\\begin{{longtable}}{{{_alignment(sheet)}}}",
        f"\\caption{{{caption}}}\\\\",
        *head,
        "\\endfirsthead",
        *head,
        "\\endhead",
        "\\bottomrule",
        "\\endfoot",
        *(_row(_cells(line, sheet)) for line in sheet.lines),
        "\\end{longtable}",
        *(f"\\noindent {escape(note)}\\par" for note in notes),
        "}",
    ]
    return "\n".join(lines)


def _alignment(sheet: Sheet) -> str:
    def column(index: int) -> str:
        if sheet.numeric[index]:
            return "r"
        longest = max(len(line.texts[index]) for line in sheet.lines)
        return "p{0.25\\linewidth}" if longest > _WRAP_BEYOND else "l"

    return "@{}" + "".join(map(column, range(len(sheet.columns)))) + "@{}"


def _heading(heading: str, numeric: bool) -> str:
    """A long heading is stacked, so that it does not widen a column of short figures."""
    if len(heading) <= 8 or " " not in heading:
        return escape(heading)
    stacked = "\\\\".join(map(escape, wrap(heading, 10, break_long_words=False)))
    return f"\\begin{{tabular}}[b]{{@{{}}{'r' if numeric else 'l'}@{{}}}}{stacked}\\end{{tabular}}"


def _cells(line: Line, sheet: Sheet) -> list[str]:
    cells = [
        escape(text) or ("--" if numeric else "")
        for text, numeric in zip(line.texts, sheet.numeric, strict=True)
    ]
    return [f"\\textbf{{{cell}}}" if cell and line.reference else cell for cell in cells]


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + " \\\\"
