"""How long a run's unfinished jobs will take."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

_OVERDUE = 0.25
"""Work that has outlasted its estimate is taken to need this share of its time again."""


@dataclass(frozen=True)
class Work:
    """The jobs of one variant on one target, such as its seeds."""

    target: str
    jobs: int
    jobs_left: int
    spent_s: float
    """The time that its steps have run for."""
    stored_s: float | None = None
    """What one job took in an earlier run, perhaps of other sources or on another machine."""


def seconds_left(works: Sequence[Work], slots: int) -> float | None:
    """Return the wall time; None until something that really ran has finished."""
    done = [work for work in works if work.spent_s and not work.jobs_left]
    if not done:
        return None
    spent: dict[str, list[float]] = {}
    for work in done:
        spent.setdefault(work.target, []).append(work.spent_s / work.jobs)
    usual = {target: fmean(times) for target, times in spent.items()}
    of_any = fmean(usual.values())
    known = [(work.spent_s, work.stored_s * work.jobs) for work in done if work.stored_s]
    pace = sum(now for now, _ in known) / sum(then for _, then in known) if known else 1
    total = longest = 0.0
    for work in works:
        if work.jobs_left:
            each = work.stored_s * pace if work.stored_s else usual.get(work.target, of_any)
            left = max(each * work.jobs - work.spent_s, _OVERDUE * work.spent_s)
            total, longest = total + left, max(longest, left / work.jobs_left)
    # A job's steps mostly follow one another, however many slots are free.
    return max(total / slots, longest)
