"""Builds a bench into a program, and runs it."""

import re
from collections.abc import Mapping, Sequence

from xbench.api import (
    WAVEFORM,
    Bench,
    Blob,
    InputError,
    Plan,
    PowerUp,
    Recording,
    Simulation,
    Simulator,
    Step,
    StepResult,
    built_program,
    expect_success,
    run,
)

from ..yosys.tool import YOSYS
from .compiler import COMPILER
from .model import TEMPLATES, compiled, diagnose_unsettled, model_of
from .rising_edge import needs_only_rising_edges, with_plain_commits

_PROGRAM = "simulation"
_STATE = re.compile(r"^\t(?:wire|memory)<\d+> (\w+)", re.MULTILINE)
"""The model's members that hold state. Those that are ports have a comment in front."""
_CLOCK = re.compile(r"^\tbool (?:pos|neg)edge_(\w+)\(\) const", re.MULTILINE)

# There are no unknown bits here, so a missing reset shows as a result that depends on these.
_POWER_UPS = (
    PowerUp(fill="zeros"),
    PowerUp(fill="ones"),
    *(PowerUp(fill="random", seed=seed) for seed in range(1, 7)),
)


class Program(Simulation):
    executable: Blob
    logs: tuple[str, ...]
    registers: tuple[str, ...]

    def run(
        self, name: str, streams: Mapping[str, Blob], power_ups: Sequence[PowerUp]
    ) -> Plan[list[Recording]]:
        files = {f"{stream}.hex": words for stream, words in streams.items()}
        result = yield from run(
            Step(
                name=name,
                tool=built_program(_PROGRAM),
                args=tuple(map(_argument, power_ups)),
                inputs={_PROGRAM: self.executable, **files},
                outputs=("*.log", WAVEFORM),
                diagnose=_diagnose_run,
            )
        )
        return [
            Recording(
                logs={log: result.output(f"{log}.{number}.log").text() for log in self.logs},
                registers=self.registers,
                waveform=result.outputs.get(WAVEFORM),
            )
            for number in range(len(power_ups))
        ]


class Cxxrtl(Simulator):
    name = "cxxrtl"
    tools = (YOSYS, COMPILER)

    def build(self, bench: Bench, *, waveform: bool = False) -> Plan[Simulation]:
        model = yield from model_of(bench, waveform=waveform)
        code = model.text()
        _refuse_derived_clocks(code)
        members = _STATE.findall(code)
        if only_rising := not waveform and needs_only_rising_edges(code):
            model = Blob.of(with_plain_commits(code))
        shell = TEMPLATES.render(
            "shell.cpp.j2",
            bench=bench,
            registers=members,
            waveform=waveform and WAVEFORM,
            only_rising=only_rising,
        )
        executable = yield from compiled(model, shell, _PROGRAM)
        return Program(
            power_ups=_POWER_UPS,
            executable=executable,
            logs=tuple(bench.logs),
            registers=tuple(map(_hdl_name, members)),
        )


SIMULATOR = Cxxrtl()


def _refuse_derived_clocks(model: str) -> None:
    """Refuse gated and derived clocks, whose edges CXXRTL misses or sees late."""
    if derived := sorted(set(map(_hdl_name, _CLOCK.findall(model))) - {"clock"}):
        name = derived[0].removeprefix("core.")
        which = f" ({name})" if "$" not in name else ""
        raise InputError(
            f"the design has a gated or derived clock{which}, which CXXRTL cannot simulate. "
            'Pass --simulator icarus, or set harness.simulator = "icarus".'
        )


def _hdl_name(member: str) -> str:
    """Return a member's HDL name: `core.round_count` for `p_core_2e_round__count`."""
    name = member.removeprefix("memory_")[2:]
    return re.sub(r"_([0-9a-f]{2})?_", lambda code: chr(int(code[1] or "5f", 16)), name)


def _argument(power_up: PowerUp) -> str:
    return ":".join(map(str, (power_up.fill, power_up.seed, *(power_up.only or ()))))


def _diagnose_run(result: StepResult) -> None:
    diagnose_unsettled(result)
    expect_success(result)
