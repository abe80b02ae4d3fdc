"""Runs `xbench sweep` for the benchmark, and keeps what the tables need."""

import math
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import meter
from cases import Case
from paths import CriticalPath, critical_path
from pydantic import BaseModel

from xbench.engine.cache import Cache
from xbench.metrics.spread import in_search_order
from xbench.model.atomic import write_atomically
from xbench.store.files import Store
from xbench_flows.cxxrtl.compiler import COMPILER

STOCK, SEARCH, SEEDS = "stock", "search", "seeds"
_FIRST_TRIALS, _MOST_NEW_TRIALS = 4, 8


class Point(BaseModel):
    strategy: str
    seed: int
    fmax_mhz: float
    """0 for a trial that failed."""
    luts: float
    path: CriticalPath | None
    tool_cpu_s: float
    """Of the steps that no earlier trial had. One from the cache counts in full, and the
    compilation of xbench's own programs, which a machine does once, not at all."""
    end_cpu_s: float
    """Of the tools and of xbench, for this trial and all before it."""


class _Summary(BaseModel):
    points: list[Point] = []


@dataclass(frozen=True)
class Bench:
    """One design on one target, in a work folder."""

    work: Path
    case: Case
    target: str
    seed: int
    stock_runs: float
    jobs: int

    def stored(self, side: str) -> list[Point]:
        path = self._summary(side)
        return _Summary.model_validate_json(path.read_text()).points if path.exists() else []

    def stock(self) -> Point:
        """Every search begins with the stock trial."""
        return (self.stored(STOCK) or self._sweep(STOCK, 1))[0]

    @property
    def limit_cpu_s(self) -> float:
        return self.stock_runs * self.stock().tool_cpu_s

    def counted(self) -> list[Point]:
        """The search's trials that end within the limit; none until it has been measured."""
        points, limit = self.stored(SEARCH), self.limit_cpu_s
        if not points or points[-1].end_cpu_s < limit:
            return []
        return [point for point in points if point.end_cpu_s <= limit] or points[:1]

    def baseline(self, cpu_s: float) -> list[Point]:
        """Plain seeds, with the trial that crosses `cpu_s`; none until one has."""
        points = self.stored(SEEDS)
        before = sum(point.end_cpu_s < cpu_s for point in points)
        return points[: before + 1] if before < len(points) else []

    def extend(self, side: str, cpu_s: float) -> None:
        """Sweep, a few trials at a time, until they have had at least `cpu_s`."""
        points = self.stored(side) or self._sweep(side, min(_FIRST_TRIALS, int(self.stock_runs)))
        while (spent := points[-1].end_cpu_s) < cpu_s:
            more = math.ceil(len(points) * (cpu_s - spent) / spent)
            points = self._sweep(side, len(points) + min(more, _MOST_NEW_TRIALS))

    def _summary(self, side: str) -> Path:
        seed = "" if side == STOCK else f"-{self.seed}"
        return self.work / f"{side}{seed}" / f"{self.case.name}-{self.target}" / "points.json"

    def _sweep(self, side: str, trials: int) -> list[Point]:
        folder = self._summary(side).parent
        folder.mkdir(parents=True, exist_ok=True)
        print(f"{self.case.name}: {side}, to trial {trials}", file=sys.stderr, flush=True)
        command = [sys.executable, meter.__file__, "sweep", str(self.case.manifest), "--fmax"]
        command += ["--target", self.target, "--seed", str(self.seed), "--trials", str(trials)]
        command += ["--jobs", str(self.jobs), *([] if side == SEARCH else ["--search", "seeds"])]
        cache = Cache.default() if os.environ.get("XBENCH_CACHE") else Cache(self.work / "cache")
        meter.metered(command, folder, os.environ | {"XBENCH_CACHE": str(cache.folder)})
        points = _extended(self.stored(side), folder, cache)
        write_atomically(self._summary(side), _Summary(points=points).model_dump_json().encode())
        return points


def _extended(earlier: list[Point], folder: Path, cache: Cache) -> list[Point]:
    """Add the trials of the last call, which share the CPU time of xbench itself evenly."""
    (results,) = Store(folder / "results").current()
    records = in_search_order(results)[: len(results.pointer.sequence)]
    known = [(point.strategy, point.seed) for point in earlier]
    trials = [(trial.strategy, trial.seed) for trial in results.pointer.sequence]
    if trials[: len(known)] != known:
        raise SystemExit(f"the search has changed since {folder} was measured: remove that folder")
    if len(trials) == len(known):
        raise SystemExit(f"the search ended before its time was up: see {folder / 'log'}")
    own_cpu_s = float((folder / meter.OWN_CPU).read_text()) / (len(trials) - len(known))
    paid = {step.key for record in records[: len(known)] for step in record.evidence}
    points = list(earlier)
    for (strategy, seed), record in list(zip(trials, records, strict=True))[len(known) :]:
        steps = {step.key: step.cpu_s for step in record.evidence if step.tool != COMPILER.name}
        tool_cpu_s = sum(cpu_s for key, cpu_s in steps.items() if key not in paid)
        paid.update(steps)
        points.append(
            Point(
                strategy=strategy,
                seed=seed,
                fmax_mhz=0 if record.fault else record.value("fmax_mhz") or 0,
                luts=record.value("luts") or 0,
                path=critical_path(record, cache),
                tool_cpu_s=tool_cpu_s,
                end_cpu_s=(points[-1].end_cpu_s if points else 0) + tool_cpu_s + own_cpu_s,
            )
        )
    return points
