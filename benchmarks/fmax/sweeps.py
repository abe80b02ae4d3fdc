"""Runs `xbench sweep` for the benchmark, and keeps what the tables need."""

import json
import math
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import meter
from cases import Case
from pydantic import BaseModel

from xbench.metrics.spread import progress
from xbench.store.files import Store

TRIALS = 24


class Point(BaseModel):
    strategy: str
    seed: int
    status: str
    fmax_mhz: float | None
    luts: float | None
    brams: float | None
    cpu_s: float
    """Of the tools, for this trial and all before it. A step from the cache counts in full."""


class Call(BaseModel):
    own_cpu_s: float
    tool_cpu_s: float
    wall_s: float
    busy: float
    load: float


class SweepRun(BaseModel):
    points: list[Point]
    calls: list[Call]

    @property
    def best(self) -> Point:
        return max(self.points, key=lambda point: point.fmax_mhz or 0)

    def cpu_s_at(self, index: int) -> float:
        """Up to that trial, with its share of xbench's own time in the first call."""
        return self.points[index].cpu_s + self.calls[0].own_cpu_s * (index + 1) / len(self.points)

    @property
    def cpu_s(self) -> float:
        return self.cpu_s_at(len(self.points) - 1)


@dataclass(frozen=True)
class Bench:
    """One design on one target, in a work folder."""

    work: Path
    case: Case
    target: str

    def stored(self, search: str, seed: int) -> SweepRun | None:
        path = self._summary(search, seed)
        return SweepRun.model_validate_json(path.read_text()) if path.exists() else None

    def search(self, seed: int) -> SweepRun:
        return self.stored("bandit", seed) or self._sweep("bandit", seed, TRIALS)

    def baseline(self, seed: int, cpu_s: float) -> None:
        """Plain seeds, until they have had at least `cpu_s`."""
        run = self.stored("seeds", seed) or self._sweep("seeds", seed, TRIALS)
        while run.cpu_s < cpu_s:
            wanted = math.ceil(len(run.points) * cpu_s / run.cpu_s)
            run = self._sweep("seeds", seed, wanted)

    def _summary(self, search: str, seed: int) -> Path:
        return self.work / "measured" / f"{self.case.name}-{self.target}-{search}-{seed}.json"

    def _sweep(self, search: str, seed: int, trials: int) -> SweepRun:
        summary = self._summary(search, seed)
        folder = self.work / "runs" / summary.stem
        folder.mkdir(parents=True, exist_ok=True)
        print(f"{summary.stem}: {trials} trials", file=sys.stderr, flush=True)
        command = [sys.executable, meter.__file__, "sweep", "--fmax", "--json"]
        command += [str(self.case.write_manifest(folder)), "--target", self.target]
        command += ["--search", search, "--seed", str(seed), "--trials", str(trials)]
        usage = meter.metered(
            [*command, "--jobs", str(meter.WORKERS)],
            folder,
            os.environ | {"XBENCH_CACHE": str(self.work / "cache")},
        )
        own_cpu_s = float((folder / meter.OWN_CPU).read_text())
        call = Call(
            own_cpu_s=own_cpu_s,
            tool_cpu_s=usage.cpu_s - own_cpu_s,
            wall_s=usage.wall_s,
            busy=usage.busy,
            load=usage.load,
        )
        earlier = self.stored(search, seed)
        run = SweepRun(points=_points(folder), calls=[*(earlier.calls if earlier else []), call])
        summary.parent.mkdir(exist_ok=True)
        summary.write_text(json.dumps(run.model_dump()))
        return run


def _points(folder: Path) -> list[Point]:
    (results,) = Store(folder / "results").current()
    return [
        Point(
            strategy=record.trial.strategy,
            seed=record.trial.seed,
            status=record.status,
            fmax_mhz=record.value("fmax_mhz"),
            luts=record.value("luts"),
            brams=record.value("brams"),
            cpu_s=round(total_cpu_s, 2),
        )
        for record, _, total_cpu_s, _ in progress(results)
        if record.trial and record.trial in results.pointer.sequence
    ]
