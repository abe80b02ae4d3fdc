"""The `asic` target: map with every recipe, and let each corner take the best netlist for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue

from xbench.api import (
    STOCK,
    Design,
    DesignFailure,
    Elaboration,
    Fault,
    FlowJob,
    InputError,
    Outcome,
    Plan,
    SearchSpace,
    Strategy,
    Trial,
    elaborate,
    together,
)

from ..asic import corners
from ..asic.base import AsicFlow, options_of
from ..asic.figures import DEFAULT, Power, area_figures, clock_figures, slow_clock, with_power
from ..asic.library import read_library
from ..asic.options import VARIABLE, AsicOptions
from ..asic.workload import Exercise, Workload, check_answers, exercise, find_workload
from ..yosys import problems
from ..yosys.frontend import Frontend
from ..yosys.tool import YOSYS
from .analysis import Analysis, Timed
from .mapping import Mapped, map_cells, simulatable, synthesize
from .recipes import FAST, Recipe, recipes_for
from .tool import GET_TOOLS, OPENSTA, open_library

_GOALS: dict[str, Callable[[float, float], tuple[float, float]]] = {
    corners.BALANCED: lambda area, period: (area * period, area),
    corners.LOW_AREA: lambda area, period: (area, period),
    corners.HIGH_SPEED: lambda area, period: (period, area),
}
_MOST_SEED = 2**31 - 1


class OpenOptions(AsicOptions):
    @classmethod
    def usual_library(cls) -> list[Path]:
        return list(filter(None, [open_library()]))


@dataclass(frozen=True)
class _Candidates:
    elaboration: Elaboration
    analysis: Analysis
    netlists: list[Timed]
    notes: tuple[str, ...]

    def best(self, corner: str) -> Timed:
        goal = _GOALS[corner]
        return min(self.netlists, key=lambda each: goal(each.mapped.area.value, each.period.value))


class OpenStaFlow(AsicFlow):
    tool = "opensta"
    tools = (YOSYS, OPENSTA)
    Options = OpenOptions
    converts_vhdl = True
    strategy_names = tuple(FAST)
    library_hint = f"Set {VARIABLE} to a .lib file, or get an open one. {GET_TOOLS}"

    def check(self, job: FlowJob) -> Trial:
        if job.trial.seed > _MOST_SEED:
            raise InputError(f"ABC has no seed {job.trial.seed}. Use 0 to {_MOST_SEED}.")
        return super().check(job).model_copy(update={"frequency": None})

    def search_space(self, job: FlowJob) -> SearchSpace | None:
        if job.target.corner != corners.HIGH_SPEED:
            return None
        others = (Strategy(name=r.name, cost=0.75 * r.cost, traits=r.traits) for r in FAST.values())
        return SearchSpace(
            follows_constraint=False,
            strategies=(Strategy(name=STOCK), *others),
            max_seed=_MOST_SEED,
        )

    def plan(self, job: FlowJob) -> Plan[Outcome]:
        found = yield from _candidates(job)
        workload = yield from find_workload(job.harness)
        options = options_of(job)
        if job.target.corner == corners.LOW_FREQUENCY:
            period = slow_clock(workload, options.low_frequency_mbps)
            chosen = yield from _thriftiest(found, workload, period.value, options)
        else:
            chosen = found.best(job.target.corner)
            period = chosen.period
        outcome = _described(found, chosen)
        outcome = outcome.model_copy(update={"metrics": outcome.metrics | clock_figures(period)})
        try:
            played = yield from _exercise(found, chosen.mapped, workload)
            outcome = yield from check_answers(outcome, played, workload)
        except DesignFailure as failure:
            return outcome.model_copy(update={"fault": Fault.of(failure)})
        powers = yield from _powers(found, chosen.mapped, period.value, played, options)
        return with_power(outcome, powers, workload, played.label(options.default_activity))

    def netlist(self, job: FlowJob) -> Plan[Design | None]:
        if job.target.corner not in _GOALS:
            return None
        found = yield from _candidates(job)
        mapped = found.best(job.target.corner).mapped
        return (yield from simulatable(mapped, found.elaboration.design, found.analysis.library))


def _candidates(job: FlowJob) -> Plan[_Candidates]:
    options = options_of(job)
    library = read_library(options.liberty, options.dont_use)
    elaboration = yield from elaborate(job.design)
    frontend = Frontend(elaboration.design)
    synthesis = yield from synthesize(frontend, library)
    analysis = Analysis(frontend.top, elaboration.clocks, library)

    def build(recipe: Recipe) -> Plan[Timed]:
        mapped = yield from map_cells(synthesis.output("generic.il"), frontend.top, library, recipe)
        return (yield from analysis.timing(mapped))

    netlists = yield from together(*map(build, recipes_for(job.trial)))
    notes = (*elaboration.notes, *problems.doubts_in(synthesis.log.text()))
    if len(elaboration.clocks) > 1:
        notes += (f"The clocks {', '.join(elaboration.clocks)} are timed as one.",)
    if not elaboration.clocks:
        notes += ("It has no clock: the period is its delay from inputs to outputs.",)
    return _Candidates(elaboration, analysis, netlists, notes)


def _thriftiest(
    found: _Candidates, workload: Workload, period: float, options: AsicOptions
) -> Plan[Timed]:
    """Of the netlists that meet the period, the one that draws least on the main workload."""
    fitting = [each for each in found.netlists if each.period.value <= period]
    if not fitting:
        shortest = found.best(corners.HIGH_SPEED).period.value
        raise corners.too_slow(period, shortest, options.low_frequency_mbps)

    def power_of(candidate: Timed) -> Plan[float]:
        played = yield from _exercise(found, candidate.mapped, workload)
        powers = yield from _powers(
            found, candidate.mapped, period, played.only(workload.main), options
        )
        return next(iter(powers.values())).total.value

    drawn: Sequence[float] = yield from together(*map(power_of, fitting))
    return fitting[drawn.index(min(drawn))]


def _exercise(found: _Candidates, mapped: Mapped, workload: Workload) -> Plan[Exercise]:
    return exercise(mapped.listing, found.analysis.library, found.elaboration.clock, workload)


def _powers(
    found: _Candidates, mapped: Mapped, period: float, played: Exercise, options: AsicOptions
) -> Plan[dict[str, Power]]:
    analysis = found.analysis
    if played.netlist:
        return (yield from analysis.power(mapped, period, played.netlist, played.activities))
    return {DEFAULT: (yield from analysis.default_power(mapped, period, options.default_activity))}


def _described(found: _Candidates, chosen: Timed) -> Outcome:
    mapped, notes = chosen.mapped, found.notes
    if chosen.has_unclocked_registers:
        notes += ("Some registers take their clock from other registers, and are not timed.",)
    rows: list[JsonValue] = [
        {
            "recipe": each.mapped.recipe.label,
            "area": each.mapped.area.value,
            "period": each.period.value,
        }
        for each in found.netlists
    ]
    return Outcome(
        metrics=area_figures(mapped.area, mapped.cells, found.analysis.library)
        | {"shortest_period_ns": chosen.period},
        details={
            "recipe": mapped.recipe.label,
            "candidates (µm², ns)": rows,
            "critical path (delay and arrival in ns)": list(chosen.path),
            "cells": {name: count.value for name, count in mapped.cells.items()},
        },
        notes=notes,
    )


FLOW = OpenStaFlow()
