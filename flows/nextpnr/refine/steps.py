"""The steps between nextpnr's placement and its check of xbench's own places and routes."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from xbench.api import (
    PYTHON,
    Blob,
    Plan,
    Step,
    StepResult,
    Tool,
    built_program,
    installed,
    run,
    together,
)

from ...cxxrtl.compiler import COMPILER
from ...shared.programs import sources_in
from ..anneal.steps import COMPILER_FLAGS, PLACED
from ..family import Part

RESHAPED = ("reshaped.json", "reshaped.txt")
"""A changed netlist, and its table of cells."""

_FLOW = Path(__file__).parent.parent
_PROGRAM = "refiner"
_CHIP = ("chip.bin", "reach.bin")


class Chip(NamedTuple):
    database: Blob
    speed_grade: int
    """Its index in the database."""


class Job(NamedTuple):
    clock: str
    seed: int
    reshapes: bool
    on_pins: bool


def chip_of(nextpnr: Tool, part: Part) -> Plan[Chip | None]:
    """Return nextpnr's database of the part. A native build has none but within itself."""
    home = (yield from installed(nextpnr)).home
    if home is None or part.database is None or not (home / part.database[0]).is_file():
        return None
    return Chip(_read(home / part.database[0]), part.database[1])


@cache
def _read(file: Path) -> Blob:
    return Blob.of(file.read_bytes())


def refined(
    placement: StepResult, synthesized: Blob, chip: Chip, job: Job
) -> Plan[dict[str, Blob]]:
    """Return netlist.json, placed and routed, and the files of `RESHAPED` if the job changes it."""
    placed = {name: placement.output(name) for name in PLACED}
    design = {"design.json": synthesized}
    flags = ("--on-pins",) if job.on_pins else ()
    preparation = _script("prepare", (job.clock, *flags), placed | design, ("problem.txt",))
    prepared, measured = yield from together(run(preparation), _measured(chip))
    layout = yield from run(
        Step(
            name="refine",
            tool=built_program(_PROGRAM),
            args=(str(chip.speed_grade), str(job.seed), str(int(job.reshapes))),
            inputs={**measured.outputs, **prepared.outputs},
            outputs=("layout.txt",),
        )
    )
    inputs = {PLACED[0]: placed[PLACED[0]], **layout.outputs, **(design if job.reshapes else {})}
    finished = yield from run(_script("finish", (), inputs, ("netlist.json", *RESHAPED)))
    return dict(finished.outputs)


def _measured(chip: Chip) -> Plan[StepResult]:
    """Its outputs are the program and all that it must know of the chip."""
    compiled = yield from run(
        Step(
            name="compile refiner",
            tool=COMPILER,
            args=(*COMPILER_FLAGS, "-o", _PROGRAM, "refine/main.cpp"),
            inputs=_sources("", ".cpp", ".h"),
            outputs=(_PROGRAM,),
        )
    )
    step = Step(
        name="measure wires",
        tool=built_program(_PROGRAM),
        args=(str(chip.speed_grade),),
        inputs={**compiled.outputs, _CHIP[0]: chip.database},
        outputs=(_PROGRAM, *_CHIP),
    )
    return (yield from run(step))


def _script(
    name: str, args: tuple[str, ...], inputs: dict[str, Blob], outputs: tuple[str, ...]
) -> Step:
    return Step(
        name=f"{name} refining",
        tool=PYTHON,
        args=("-B", "-m", f"nextpnr.refine.{name}", *args),
        env={"PYTHONPATH": "."},
        inputs=_sources("nextpnr/", ".py") | inputs,
        outputs=outputs,
    )


def _sources(under: str, *suffixes: str) -> dict[str, Blob]:
    return {
        f"{under}{folder}/{name}": code
        for folder in ("anneal", "refine")
        for name, code in sources_in(_FLOW / folder, *suffixes).items()
    }
