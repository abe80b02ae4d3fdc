"""The jobs of one `xbench run`, and what they found."""

import shlex
from collections.abc import Callable, Coroutine, Iterator, Sequence
from functools import cached_property, partial
from itertools import count, groupby
from typing import NamedTuple, Protocol

from ..engine.engine import Engine
from ..engine.scheduling import all_of
from ..engine.trace import Trace
from ..inputs.targets import with_trial
from ..model.job import FlowJob
from ..model.metrics import FMAX
from ..model.record import SIMULATION, Pointer, Record
from ..model.variant import Variant
from ..store.files import Store
from ..store.results import Results
from .currency import with_outdated_marked
from .runner import Runner, label_of
from .storing import results_with


class Display(Protocol):
    status: str

    def announce(self, message: str) -> None: ...


class Place(NamedTuple):
    """What a job's record is the result for."""

    variant: str
    target: str
    corner: str = ""

    @property
    def label(self) -> str:
        return label_of(*self)


Job = Callable[[Runner], Coroutine[None, None, Record]]


class Batch:
    def __init__(
        self, variants: Sequence[Variant], store: Store, only: str | None = None, seeds: int = 1
    ) -> None:
        self._store = store
        self._order = {variant.name: index for index, variant in enumerate(variants)}
        self._jobs = [job for variant in variants for job in _jobs_of(variant, only, seeds)]
        self._finished: dict[Place, tuple[Pointer, list[Record]]] = {}

    @property
    def places(self) -> list[Place]:
        """The place of each job."""
        return [place for place, _ in self._jobs]

    @property
    def size(self) -> int:
        return len(self._jobs)

    @property
    def records(self) -> list[Record]:
        return [record for _, records in self._in_order() for record in records]

    async def run(
        self, engine: Engine, display: Display, on_ended: Callable[[Place], None] = lambda _: None
    ) -> None:
        done = count(1)

        def finished(record: Record, pointer: Pointer, trace: Trace) -> None:
            place = Place(record.variant, record.target, record.corner)
            _, records = self._finished.get(place, (pointer, []))
            self._finished[place] = (pointer, [*records, record])
            display.status = f"{min(next(done), self.size)} of {self.size} jobs done"
            reused = " (cached)" if trace.evidence and not trace.ran else ""
            display.announce(f"{trace.label}: {headline(record)}{reused}")

        async def perform(place: Place, job: Job) -> None:
            await job(runner)
            on_ended(place)

        runner = Runner(engine, self._store, finished)
        await all_of(perform(*each) for each in self._jobs)

    def results_of(self, variant: str) -> list[Results]:
        """Return what has finished of one variant, with the trials of earlier runs."""
        places = sorted(place for place in self._finished if place.variant == variant)
        return [results_with(self._store, *self._finished[place]) for place in places]

    @cached_property
    def results(self) -> list[Results]:
        """Once it has run: each place's series, with the trials of earlier runs."""
        return [results_with(self._store, *entry) for entry in self._in_order()]

    def outdone(self) -> Iterator[str]:
        """Yield a note for each place where the tables show an earlier trial, not this run's."""
        for (_, records), results in zip(self._in_order(), self.results, strict=True):
            best = results.best
            if _key_figures(best) not in map(_key_figures, records):
                own = Results.of(results.pointer, records).best
                place = label_of(best.variant, best.target, best.corner)
                yield (
                    f"{place}: This run gave {headline(own)}. "
                    f"The tables show the best stored trial: {headline(best)}."
                )

    def outdated(self) -> Iterator[str]:
        """Yield a note for each of its variants that has outdated results too."""
        others = (
            self._store.results(pointer)
            for variant in self._order
            for pointer in self._store.pointers(variant)
            if (pointer.variant, pointer.target, pointer.corner) not in self._finished
        )
        marked = with_outdated_marked(self._store, filter(None, others))
        for variant, stale in groupby(marked, lambda each: each.pointer.variant):
            if targets := dict.fromkeys(each.pointer.target for each in stale if each.outdated):
                yield (
                    f"{variant}: Its stored results for {', '.join(targets)} are of other sources "
                    "or settings. Run those again, or retire each: "
                    f"xbench forget {shlex.quote(variant)} --target NAME"
                )

    def _in_order(self) -> list[tuple[Pointer, list[Record]]]:
        places = sorted(self._finished, key=lambda place: (self._order[place[0]], place[1:]))
        return [self._finished[place] for place in places]


def headline(record: Record) -> str:
    """Return a record's result in a few words."""
    if record.fault:
        return record.status
    if record.is_check:
        return "verified" if record.verified else "timed, but not verified"
    area, fmax = record.value(record.area_metric), record.value(FMAX)
    words = [
        ""
        if area is None
        else f"{area:,} {record.metrics[record.area_metric].unit or record.area_metric}",
        "no Fmax" if fmax is None else f"{fmax:.2f} MHz",
    ]
    if record.trial:
        words += [
            f"{key} {value}"
            for key, value in record.trial.model_dump(exclude_defaults=True).items()
        ]
    return ", ".join(filter(None, words))


def _key_figures(record: Record) -> tuple[object, ...]:
    return record.trial, record.status, record.value(record.area_metric), record.value(FMAX)


def _jobs_of(variant: Variant, only: str | None, seeds: int) -> Iterator[tuple[Place, Job]]:
    if only != "impl":
        if variant.harness:
            yield Place(variant.name, SIMULATION), partial(Runner.simulate, variant=variant)
        for job in variant.runs:
            place = Place(variant.name, job.target.name)
            yield place, partial(Runner.execute, variant=variant, job=job)
    for build in variant.builds if only != "sim" else ():
        place = Place(variant.name, build.target.name, build.target.corner)
        for job in _over_seeds(build, seeds):
            yield place, partial(Runner.implement, variant=variant, job=job)


def _over_seeds(job: FlowJob, number: int) -> list[FlowJob]:
    """Return a job for each of `number` seeds, or one job if the flow has no seed."""
    seeds = range(job.trial.seed, job.trial.seed + number)
    jobs = (with_trial(job, job.trial.model_copy(update={"seed": seed})) for seed in seeds)
    return list({job.trial: job for job in jobs}.values())
