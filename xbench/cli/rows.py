"""Shows each variant's rows as soon as its jobs end, and how long the others will take."""

from collections import Counter
from functools import cache

from ..engine.engine import Engine
from ..jobs.batch import Batch, Place
from ..jobs.time_left import Work, seconds_left
from ..report.summary import tables_text
from ..store.files import Store
from .progress import Progress


async def run_showing_rows(batch: Batch, store: Store, engine: Engine, progress: Progress) -> None:
    jobs = Counter(batch.places)
    left = jobs.copy()
    unfinished = Counter(place.variant for place in batch.places)
    variants, ran = len(unfinished), set()

    @cache
    def stored_s(place: Place) -> float | None:
        pointer = store.pointer(*place)
        records = store.series(place.variant, pointer.series) if pointer else []
        return next((each.cpu_s for each in reversed(records) if not each.fault), None)

    def estimate() -> float | None:
        spent = progress.spent_s()
        works = [
            Work(place.target, count, left[place], spent.get(place.label, 0), stored_s(place))
            for place, count in jobs.items()
            if left[place] or place.label in spent
        ]
        return seconds_left(works, engine.jobs)

    def ended(place: Place) -> None:
        left[place] -= 1
        unfinished[place.variant] -= 1
        if not unfinished[place.variant]:
            del unfinished[place.variant]
        # What comes from the cache keeps nobody waiting, and the last rows are in the summary.
        if progress.has_run(place.label):
            ran.add(place.variant)
        if place.variant not in ran or not unfinished:
            return
        progress.expect_end(estimate())
        if place.variant not in unfinished:
            done = f"{variants - len(unfinished)} of {variants} variants done"
            rows = tables_text(batch.results_of(place.variant))
            progress.announce(f"\n{rows}\n{progress.with_time_left(done)}\n")

    await batch.run(engine, progress, ended)
