"""Users' names and values as Verilog text."""

import re

from xbench.api import Expression, ParameterValue

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


def without_comments(code: str) -> str:
    """Every line keeps its number."""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), code)


def escaped(name: str) -> str:
    """The name as an identifier, even if it is a keyword or holds punctuation."""
    return f"\\{name} "


def literal(value: ParameterValue) -> str:
    if isinstance(value, Expression):
        return " ".join(value.expression.splitlines())
    if isinstance(value, bool):
        return f"1'b{value:d}"
    if isinstance(value, str):
        return '"' + "".join(map(_string_byte, value.encode())) + '"'
    if isinstance(value, float) or abs(value) < 2**31:
        return repr(value)
    if value < 0:
        return f"-{value.bit_length() + 1}'sh{-value:x}"
    return f"{value.bit_length()}'h{value:x}"


def _string_byte(byte: int) -> str:
    plain = 32 <= byte < 127 and chr(byte) not in '"\\`'
    return chr(byte) if plain else f"\\{byte:03o}"
