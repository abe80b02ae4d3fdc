"""Keeps every core busy with the lanes' trials, until the trials or the time run out."""

import asyncio
import math
import time
from collections.abc import Coroutine, Sequence
from typing import Any

from ..engine.engine import Engine
from ..errors import XbenchError
from ..model.flow import Trial
from ..model.record import Record
from ..runner.batch import Display, headline
from ..runner.runner import Runner, series_of, trace_for
from ..store.files import Store
from .cutoff import Watchdog, wall_limit
from .lane import Lane
from .netlist_check import check_winner, is_checked

_TRIALS_PER_SLOT = 2
"""A trial that waits for another's synthesis holds no core, so a spare one must be ready."""
_LAST_SHARE = 0.25
"""In this last part of a budget, each new leader's netlist is checked at once."""
_MOST_IN_STATUS = 8


async def resume(runner: Runner, lane: Lane) -> None:
    try:
        versions = await runner.versions(lane.job)
    except XbenchError:
        return  # The first trial meets the same fault, and reports it.
    lane.resume(runner.store, series_of(lane.job, versions))


class Sweep:
    def __init__(self, lanes: Sequence[Lane], store: Store, budget_s: float | None) -> None:
        """The budget runs from now."""
        self.simulations: list[Record] = []
        self.out_of_time = False
        self._lanes = lanes
        self._store = store
        self._deadline = time.monotonic() + (budget_s or math.inf)
        self._last_part_s = (budget_s or 0) * _LAST_SHARE
        self._tasks: set[asyncio.Task[None]] = set()
        self._checking: set[Lane] = set()
        self._check_s: dict[Lane, float] = {}

    async def run(self, engine: Engine, display: Display) -> None:
        engine.executor = Watchdog(engine.executor)
        self._runner, self._display = Runner(engine, self._store), display
        limit = asyncio.timeout(None if self._left_s == math.inf else self._left_s)
        try:
            async with limit:
                await self._work()
        except TimeoutError:
            if not limit.expired():
                raise
            self.out_of_time = True
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            for lane in self._lanes:
                lane.publish(self._store)

    @property
    def _left_s(self) -> float:
        return self._deadline - time.monotonic()

    async def _work(self) -> None:
        for lane in self._lanes:
            await resume(self._runner, lane)
        self._warn_of_idle_cores()
        checked = {lane.variant.name: lane for lane in self._lanes if _is_checkable(lane)}
        for lane in checked.values():
            self._start(self._simulate(lane))
        while True:
            self._start_trials()
            self._start_checks()
            if not self._tasks:
                break
            until_last_part = self._left_s - self._last_part_s
            done, _ = await asyncio.wait(
                self._tasks,
                timeout=until_last_part if 0 < until_last_part < math.inf else None,
                return_when=asyncio.FIRST_COMPLETED,
            )
            self._tasks -= done
            for task in done:
                task.result()
        self.out_of_time = any(lane.wants_more for lane in self._lanes)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(asyncio.create_task(work))

    def _start_trials(self) -> None:
        """Each goes to the lane that has had the least CPU time, which shares a budget fairly."""
        ready = [lane for lane in self._lanes if lane.is_ready() and self._has_time_for(lane)]
        room = self._runner.engine.jobs * _TRIALS_PER_SLOT
        room -= sum(lane.under_way for lane in self._lanes)
        while ready and room > 0:
            lane = min(ready, key=_claim)
            self._start(self._try(lane, lane.take(), len(lane.sequence.trials)))
            room -= 1
            if not lane.is_ready():
                ready.remove(lane)

    def _has_time_for(self, lane: Lane) -> bool:
        """A winner that came too late to be checked would displace one that was."""
        if lane not in self._check_s or lane.unchecked_because:
            return True
        return self._left_s > self._check_s[lane] + lane.pace.usual_wall_s

    def _start_checks(self) -> None:
        for lane in self._lanes:
            searching = lane.wants_more or lane.under_way
            is_due = not searching or self._left_s <= self._last_part_s
            if is_due and lane not in self._checking and awaits_check(lane):
                self._checking.add(lane)
                self._start(self._check(lane))

    async def _simulate(self, lane: Lane) -> None:
        self.simulations.append(await self._runner.simulate(lane.variant))
        self._display.announce(f"{lane.variant.name} sim: {headline(self.simulations[-1])}")

    async def _try(self, lane: Lane, trial: Trial, number: int) -> None:
        cost, started = lane.strategy(trial).cost, time.monotonic()
        trace = trace_for(lane.variant, f"{lane.job.target.name} trial {number}")
        trace.cpu_limit_s = lane.pace.cpu_limit_s(cost)
        wall_limit.set(lambda: lane.pace.wall_limit_s(cost))
        record = await self._runner.implement(lane.variant, lane.job_for(trial), trace)
        if trace.ran and not record.fault:
            lane.pace.wall_s.append(time.monotonic() - started)
        lane.finish(record)
        lane.publish(self._store)
        best = lane.best
        remark = "" if best is None or best.fault else f" (best so far: {headline(best)})"
        if best is record and not record.fault:
            remark = " (the best so far)"
        self._display.announce(f"{trace.label}: {headline(record)}{remark}")
        self._display.status = "\n".join(
            f"{each.label}: {len(each.finished)} trials; best {headline(each.best)}"
            for each in self._lanes[:_MOST_IN_STATUS]
            if each.best
        )

    async def _check(self, lane: Lane) -> None:
        started = time.monotonic()
        if warning := await check_winner(self._runner, lane):
            self._display.announce(f"warning: {lane.label}: {warning}")
        self._check_s[lane] = max(self._check_s.get(lane, 0), time.monotonic() - started)
        self._checking.remove(lane)

    def _warn_of_idle_cores(self) -> None:
        jobs = self._runner.engine.jobs
        width = sum(lane.sequence.window or jobs for lane in self._lanes)
        if width < jobs and all(lane.sequence.window != 1 for lane in self._lanes):
            self._display.announce(
                f"note: At most {width} trials run at once, on {jobs} cores. --window "
                f"{math.ceil(jobs / len(self._lanes))} would use them all, with other trials."
            )


def _claim(lane: Lane) -> tuple[float, int]:
    return lane.cpu_s + lane.under_way * lane.pace.usual_cpu_s, lane.under_way


def _is_checkable(lane: Lane) -> bool:
    return lane.settings.check and lane.variant.harness is not None


def awaits_check(lane: Lane) -> bool:
    best = lane.best
    if best is None or best.fault or best.value("fmax_mhz") is None:
        return False
    return _is_checkable(lane) and not lane.unchecked_because and not is_checked(lane, best)
