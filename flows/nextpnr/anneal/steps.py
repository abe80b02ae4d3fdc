"""The steps between nextpnr's placement and its routing. Only the last depends on the seed."""

from pathlib import Path

from xbench.api import PYTHON, Blob, Plan, Step, StepResult, built_program, run, together

from ...cxxrtl.compiler import COMPILER
from ...shared.programs import sources_in

TOOLS = (PYTHON, COMPILER)
PLACED = ("placed.json", "placed.sdf")
PLACE_ONLY = ("--no-route", "--timing-allow-fail", "--write", PLACED[0], "--sdf", PLACED[1])
KEEP_PLACES = ("--no-pack", "--placer", "sa", "--starttemp", "0")
"""With every cell locked, a placer moves none but checks that all are legal."""

_HERE = Path(__file__).parent
_PROGRAM = "annealer"
_PREPARED = ("problem.txt", "template.txt")
# A fused multiply and add rounds differently, and only some processors have one.
COMPILER_FLAGS = ("-std=c++17", "-O2", "-ffp-contract=off", "-g0", "-s", "-w")


def annealed(placement: StepResult, family: str, clock: str, seed: int) -> Plan[Blob]:
    """The packed design, with every cell locked to its new place."""
    preparation = Step(
        name="prepare annealing",
        tool=PYTHON,
        args=("-B", "-m", "anneal.prepare", family, clock),
        env={"PYTHONPATH": "."},
        inputs={
            **{f"anneal/{name}": code for name, code in sources_in(_HERE, ".py").items()},
            **{name: placement.output(name) for name in PLACED},
        },
        outputs=_PREPARED,
    )
    compilation = Step(
        name="compile annealer",
        tool=COMPILER,
        args=(*COMPILER_FLAGS, "-o", _PROGRAM, "main.cpp"),
        inputs=sources_in(_HERE, ".cpp", ".h"),
        outputs=(_PROGRAM,),
    )
    prepared, compiled = yield from together(run(preparation), run(compilation))
    result = yield from run(
        Step(
            name="anneal",
            tool=built_program(_PROGRAM),
            args=(str(seed),),
            inputs={
                _PROGRAM: compiled.output(_PROGRAM),
                **{name: prepared.output(name) for name in _PREPARED},
            },
            outputs=("netlist.json",),
        )
    )
    return result.output("netlist.json")
