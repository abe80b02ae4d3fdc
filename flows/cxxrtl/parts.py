"""Cuts the functions of a large model into parts.

A compiler's time grows much faster than the size of a function, and a model has only a few.
"""

import re

_LARGE = 400_000
"""Below this many characters, a model is quick to compile, and runs faster in one piece."""
_PART = 8_000
# What follows the declarations of the local values, which all parts share.
_EVALUATION = re.compile(r"::eval\(.*?\n(?=\t// (?:cell|memory))(.*?)(?=^\treturn )", re.S | re.M)
_STATEMENT = re.compile(r"^(?=\t// (?:cell|memory))", re.MULTILINE)
_COMMITS = re.compile(
    r"(?:^\t\t(?:if \(\w+\.commit\(observer\)\) changed = true|\w+\.curr = \w+\.next);\n)+", re.M
)
_FUNCTION = "[&]() __attribute__((noinline))"
# A bracket that follows `=`, `?` or `:` opens a value.
_TOKEN = re.compile(r"(?<=[=?:]) \(|[()]|[^() ]+| ")
_COMMENT = re.compile(r"^\t*//.*\n", re.MULTILINE)


def in_parts(model: str) -> str:
    found = _EVALUATION.search(model)
    if not found or len(_COMMENT.sub("", found[1])) < _LARGE:
        return model
    statements = [
        _with_branches_apart(_COMMENT.sub("", each)) for each in _STATEMENT.split(found[1])
    ]
    model = model[: found.start(1)] + _grouped(statements) + model[found.end(1) :]
    return _COMMITS.sub(lambda commits: _grouped(commits[0].splitlines(keepends=True)), model)


def _with_branches_apart(statement: str) -> str:
    """Make functions of the large parts of an expression, such as a tree of multiplexers."""
    if len(statement) < _PART:
        return statement
    # For each open bracket: its text so far, and how much of that no part has taken.
    texts, sizes = [""], [0]
    for token in _TOKEN.findall(statement):
        if token.endswith("("):
            texts.append("")
            sizes.append(0)
        texts[-1] += token
        sizes[-1] += len(token)
        if token == ")":
            text, size = texts.pop(), sizes.pop()
            if size > _PART and text.startswith(" ("):
                text, size = f" {_FUNCTION} {{ return{text}; }}()", 0
            texts[-1] += text
            sizes[-1] += size
    return texts[0]


def _grouped(statements: list[str]) -> str:
    parts = [""]
    for statement in statements:
        if len(parts[-1]) > _PART:
            parts.append("")
        parts[-1] += statement
    return "".join(f"\t{_FUNCTION} {{\n{part}\t}}();\n" for part in parts)
