"""The Verilog that GHDL writes: its parts, and repairs for what version 5 still gets wrong."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

NAME = r"(?:\\\S+ |[A-Za-z_][\w$]*)"

_MODULE = re.compile(rf"^module (?P<name>{NAME})(?P<head>[^;]*);.*?^endmodule\n", re.M | re.S)
_PORT = re.compile(rf"\b(input|output|inout) +(?:\[(\d+):0\] )?({NAME})")
_NET = re.compile(rf"^  (?:\(\*.*\*\) )?(?:wire|reg|localparam) (?:\[\d+:0\] )?({NAME})", re.M)
INSTANCE = re.compile(
    r"^(?:  /\* *(?P<place>\S+:\d+):\d+ *\*/\n)?"
    rf"  (?:\(\*.*\*\)\s*)?(?P<module>{NAME}) (?:#\((?P<parameters>(?:\n    \..*)+)\)\n    )?"
    rf"(?P<label>{NAME}) \((?P<ports>(?:\n    \..*)*\n?)\);$",
    re.M,
)
_SIGNED_REMAINDER = re.compile(
    rf"^  assign ({NAME}) = ([^%\s]+ ?) % ([^;]+); // s(mod|rem)$", re.MULTILINE
)
_SIGNED_EXTREME = re.compile(rf"^  ({NAME}) <= (.+) when (\$signed.+) else (.+);$", re.MULTILINE)
_ONE_HOT_CASE = re.compile(
    rf"^    case \(({NAME})\)\n((?:      \d+'b0*10*: .*\n){{2,}})(?=      default:)", re.MULTILINE
)
_SIGNAL_WITH_INITIAL = re.compile(
    rf"^  always @\*\n    ({NAME}) = (.+); // \(isignal\)\n  initial\n    \1 <?= (.+);$", re.M
)
_RESET_REGISTER = re.compile(rf"^  always @\(.* or posedge .*\n    if .*\n      ({NAME}) <=", re.M)
_CONCATENATION = re.compile(rf"^  assign ({NAME}) = \{{(.*)\}};$", re.MULTILINE)
_VHDL_LEFTOVER = re.compile(
    r"std_logic_vector ?\(|<unassigned>|\*(?:err|nil|invalid)\*|^   gate_", re.M
)


@dataclass(frozen=True)
class NetPort:
    name: str
    direction: str
    width: int


@dataclass(frozen=True)
class Module:
    name: str
    ports: tuple[NetPort, ...]
    text: str

    def clashes(self) -> list[str]:
        """Names given to two nets: GHDL calls port `q` of `u` `u_q`, even if a signal is too."""
        names = [port.name for port in self.ports] + list(map(plain, _NET.findall(self.text)))
        return [name for name, count in Counter(names).items() if count > 1]


def plain(name: str) -> str:
    return name.removeprefix("\\").rstrip()


def modules_of(verilog: str) -> list[Module]:
    """In GHDL's order, which has the top last."""
    return [
        Module(plain(match["name"]), tuple(_ports(match["head"])), match[0])
        for match in _MODULE.finditer(verilog)
    ]


def _ports(head: str) -> Iterator[NetPort]:
    for direction, highest, name in _PORT.findall(head):
        yield NetPort(plain(name), direction, int(highest or 0) + 1)


def rename_modules(verilog: str, names: dict[str, str]) -> str:
    def renamed(match: re.Match[str], group: str) -> str:
        start, end = (offset - match.start() for offset in match.span(group))
        return match[0][:start] + names.get(plain(match[group]), match[group]) + match[0][end:]

    verilog = INSTANCE.sub(lambda match: renamed(match, "module"), verilog)
    return _MODULE.sub(lambda match: renamed(match, "name"), verilog)


def repaired(module: Module) -> str:
    text = _SIGNED_REMAINDER.sub(_signed_remainder, module.text)
    text = _SIGNED_EXTREME.sub(r"  assign \1 = \3 ? \2 : \4;", text)
    return _signals_as_wires(_ONE_HOT_CASE.sub(_parallel_case, text))


def untranslated(verilog: str) -> str | None:
    """The place in the VHDL of an operation that GHDL cannot write as Verilog, if there is one."""
    leftover = _VHDL_LEFTOVER.search(verilog)
    if not leftover:
        return None
    places = re.findall(r"/\* *(\S+:\d+):\d+", verilog[: leftover.start()])
    return str(places[-1]) if places else "the design"


def _signed_remainder(match: re.Match[str]) -> str:
    """GHDL writes signed `mod` and `rem` as an unsigned `%`. `mod` takes the divisor's sign."""
    result, left, right = match[1], f"$signed({match[2]})", f"$signed({match[3]})"
    remainder = f"{left} % {right}"
    if match[4] == "rem":
        return f"  assign {result} = {remainder};"
    differ = f"({left} < 0) != ({right} < 0) && {remainder} != 0"
    return f"  assign {result} = {differ} ? {remainder} + {right} : {remainder};"


def _parallel_case(match: re.Match[str]) -> str:
    """GHDL compares the whole one-hot selector in every branch, though one bit tells.

    Synthesis cannot know that, so the comparisons would cost area, and minutes of C++ compiling.
    """
    branches = re.sub(
        r"(?m)^      \d+'b0*1(0*):", lambda bits: f"      {match[1]}[{len(bits[1])}]:", match[2]
    )
    return f"    (* parallel_case *) case (1'b1)\n{branches}"


def _signals_as_wires(text: str) -> str:
    """Move initial values from signals to the registers that drive them.

    GHDL leaves them off registers with an asynchronous reset, and puts them on signals that no
    register drives, where a simulator may keep them for ever.
    """
    registers = set(_RESET_REGISTER.findall(text))
    joined = {n for n, parts in _CONCATENATION.findall(text) if registers & set(parts.split(", "))}
    wires = set()

    def as_wire(match: re.Match[str]) -> str:
        signal, driver, initial = match.groups()
        if driver in joined:
            return match[0]
        wires.add(signal)
        start = f"\n  initial\n    {driver} = {initial};" if driver in registers else ""
        return f"  assign {signal} = {driver};{start}"

    text = _SIGNAL_WITH_INITIAL.sub(as_wire, text)
    return _NET.sub(lambda m: m[0].replace("reg ", "wire ", 1) if m[1] in wires else m[0], text)
