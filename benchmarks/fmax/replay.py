"""Replays `bandit` on stored trials, to tune it without placing again. It runs no tool.

python benchmarks/fmax/replay.py STORE... [--spreads netlist=0.03,seed=0.025]...
"""

import argparse
import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, geometric_mean

from tables import markdown

from xbench.api import STOCK, Observation, Search, SearchJob, SearchSpace, Trial
from xbench.model.record import Record
from xbench.store.files import Store
from xbench.sweep.sequence import TrialSequence, replay
from xbench.sweep.target_sweep import observation_of
from xbench_flows.nextpnr.families import all_families
from xbench_plugins.search.bandit import SEARCH, Bandit

TRIALS = 24
_FAMILIES = ("ecp5", "ice40")
_SEEDED = ("anneal", "refine", "finish refining", "route")


@dataclass(frozen=True)
class Recording:
    """One design on one target. A trial gets its strategy's mean, and a stored seed's scatter."""

    label: str
    space: SearchSpace
    """Only the strategies that were stored."""
    records: dict[str, list[Record]]

    @cached_property
    def _means(self) -> dict[str, float]:
        return {name: fmean(map(_log_mhz, found)) for name, found in self.records.items()}

    @cached_property
    def _scatter(self) -> list[float]:
        # A small sample lies closer to its own mean than to the true one.
        found = [
            (_log_mhz(record) - self._means[name]) * math.sqrt(len(records) / (len(records) - 1))
            for name, records in self.records.items()
            if len(records) > 1
            for record in records
        ]
        return found or [0.0]

    def __call__(self, trial: Trial) -> Observation:
        luck = random.Random(repr(trial)).choice(self._scatter)
        seen = observation_of(self.records[trial.strategy][0], trial)
        return seen.model_copy(update={"fmax_mhz": math.exp(self._means[trial.strategy] + luck)})

    def cpu_s(self, trials: Iterable[Trial]) -> float:
        """Each trial pays for the steps that see its seed; any other step is paid for once."""
        seeded = 0.0
        shared: dict[str, float] = {}
        for trial in trials:
            records = self.records[trial.strategy]
            steps = [step for record in records for step in record.evidence]
            seeded += sum(step.cpu_s for step in steps if step.step in _SEEDED) / len(records)
            shared |= {step.key: step.cpu_s for step in steps if step.step not in _SEEDED}
        return seeded + sum(shared.values())

    def over_seeds(self, search: Search, seed: int) -> float:
        """The search's best Fmax, against that of plain seeds in as much CPU time."""
        found = replay(TrialSequence(search, SearchJob(space=self.space, seed=seed)), self, TRIALS)
        first = self.cpu_s([Trial()])
        each = self.cpu_s([Trial()] * 2) - first
        count = 1 + math.ceil((self.cpu_s(seen.trial for seen in found) - first) / each)
        plain = (self(Trial(seed=seed * 10_000 + index)) for index in range(count))
        return _best_mhz(found) / _best_mhz(plain)


def _log_mhz(record: Record) -> float:
    return math.log(record.value("fmax_mhz") or 1)


def _best_mhz(found: Iterable[Observation]) -> float:
    return max(seen.fmax_mhz or 0 for seen in found)


def recordings(stores: list[Path]) -> Iterator[Recording]:
    """Those with a stock trial. The stores' trials of one variant and target are pooled."""
    pooled: dict[tuple[str, str], dict[Trial, Record]] = defaultdict(dict)
    for results in (results for folder in stores for results in Store(folder).current()):
        for record in results.records:
            if record.trial and not record.fault and record.value("fmax_mhz"):
                pooled[results.pointer.variant, results.pointer.target][record.trial] = record
    for (variant, target), trials in sorted(pooled.items()):
        records: dict[str, list[Record]] = defaultdict(list)
        for trial in sorted(trials, key=repr):
            records[trial.strategy].append(trials[trial])
        if target in _FAMILIES and STOCK in records:
            (family,) = (each for each in all_families() if each.name == target)
            space = family.strategies.search_space()
            stored = tuple(each for each in space.strategies if each.name in records)
            space = space.model_copy(update={"strategies": stored})
            yield Recording(f"{variant} {target}", space, dict(records))


def _bandit(text: str) -> tuple[str, Search]:
    pairs = (pair.split("=") for pair in text.split(","))
    return text, Bandit(replace(SEARCH.spreads, **{name: float(value) for name, value in pairs}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", type=Path, nargs="+", metavar="STORE", help="a results folder")
    parser.add_argument(
        "--spreads",
        type=_bandit,
        action="append",
        default=[],
        help="other values for `Spreads`, such as netlist=0.03,seed=0.025; repeats",
    )
    parser.add_argument("--seeds", type=int, default=40, help="how many search seeds (40)")
    args = parser.parse_args()
    if args.seeds < 1:
        parser.error("--seeds must be at least 1")
    found = list(recordings(args.stores))
    if not found:
        parser.error(f"no store has a routed stock trial on {' or '.join(_FAMILIES)}")
    rows = []
    for label, search in [("as built", SEARCH), *args.spreads]:
        gains = [
            geometric_mean(each.over_seeds(search, seed) for seed in range(1, args.seeds + 1))
            for each in found
        ]
        rows.append([label, *(f"{gain - 1:+.1%}" for gain in (*gains, geometric_mean(gains)))])
    print("Replayed (not measured): the gain over plain seeds at equal CPU time\n")
    print(markdown(["spreads", *(each.label for each in found), "all"], rows))


if __name__ == "__main__":
    main()
