"""Compares `slack` with `bisect` on models, and on recorded Vivado sweeps. It runs no tool.

python benchmarks/fmax/constrained.py [--hwpq FOLDER]
"""

import argparse
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

from models import Model
from tables import markdown

from xbench.api import STOCK, Observation, SearchJob, SearchSpace, Strategy, Trial, load_plugin
from xbench.sweep.sequence import TrialSequence, replay

SEARCHES = ("slack", "bisect")
MODELS = {
    "smooth, strategies alike": (0.0, 0.0),
    "3% noise, strategies alike": (0.03, 0.0),
    "3% noise, strategies 4% apart": (0.03, 0.04),
    "8% noise, strategies 4% apart": (0.08, 0.04),
}


def best_met(found: list[Observation]) -> float:
    return max((seen.fmax_mhz or 0 for seen in found if not seen.estimate), default=0)


def model_table(count: int) -> str:
    rows = []
    for label, spreads in MODELS.items():
        models = [Model(seed, *spreads) for seed in range(1, count + 1)]
        row = [label]
        for name in SEARCHES:
            search = load_plugin("searches", name)
            runs = [(m, replay(TrialSequence(search, m.job), m, 24)) for m in models]
            row += [
                f"{fmean(best_met(found[:trials]) / m.limit_mhz for m, found in runs):.1%}"
                for trials in (12, 24)
            ]
        rows.append(row)
    heads = [f"`{name}`, {trials} trials" for name in SEARCHES for trials in (12, 24)]
    return markdown(["model", *heads], rows)


@dataclass(frozen=True)
class RecordedSweep:
    slack_ns: dict[float, float]
    """By the MHz requested."""

    @property
    def best(self) -> float:
        return best_met([self(Trial(frequency=mhz)) for mhz in self.slack_ns])

    def nearest(self, trial: Trial) -> Trial:
        asked = trial.frequency or 0
        return Trial(frequency=min(self.slack_ns, key=lambda mhz: abs(mhz - asked)))

    def __call__(self, trial: Trial) -> Observation:
        """A request between two recorded ones is answered as the nearer was."""
        mhz = self.nearest(trial).frequency or 0
        slack = self.slack_ns[mhz]
        return Observation(trial=trial, fmax_mhz=1000 / (1000 / mhz - slack), estimate=slack < 0)


def recorded_sweeps(folder: Path) -> Iterator[RecordedSweep]:
    """Those with both a pass and a failure."""
    for path in sorted(folder.rglob("vivado_analysis*.txt")):
        points = re.findall(r"Frequency: (\d+) MHz -> WNS: (-?[\d.]+) ns", path.read_text())
        slack_ns = {float(mhz): float(slack) for mhz, slack in points}
        if len({slack < 0 for slack in slack_ns.values()}) == 2:
            yield RecordedSweep(slack_ns)


def recorded_table(sweeps: list[RecordedSweep]) -> str:
    space = SearchSpace(follows_constraint=True, strategies=(Strategy(name=STOCK),), max_seed=1)
    job = SearchJob(space=space, start=Trial(frequency=100))

    def row(label: str, search: Callable[[RecordedSweep], list[Observation]]) -> list[str]:
        runs = [(sweep, search(sweep)) for sweep in sweeps]
        shares = [best_met(found) / sweep.best for sweep, found in runs]
        used = [len({sweep.nearest(seen.trial) for seen in found}) for sweep, found in runs]
        return [
            label,
            f"{fmean(used):.1f}",
            f"{sum(share == 1 for share in shares)} of {len(sweeps)}",
            f"{geometric_mean(shares):.1%}" if all(shares) else f"{shares.count(0)} with no pass",
        ]

    def searching(name: str, window: int, count: int) -> list[str]:
        search = load_plugin("searches", name)
        return row(
            f"`{name}`, window {window}, {count} trials",
            lambda sweep: replay(TrialSequence(search, job, window), sweep, count),
        )

    rows = [
        searching(name, window, count)
        for count in (6, 24)
        for name, window in (("slack", 4), ("slack", 1), ("bisect", 1))
    ]
    rows.append(row("every point", lambda s: [s(Trial(frequency=mhz)) for mhz in s.slack_ns]))
    return markdown(["search", "recorded runs used", "found the best", "share of the best"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hwpq", type=Path, help="a checkout of realise-lab/hwpq")
    parser.add_argument("--models", type=int, default=100, help="of each kind (100)")
    args = parser.parse_args()
    folder = args.hwpq
    sweeps = list(recorded_sweeps(folder)) if folder else []
    if folder and not sweeps:
        parser.error(f"{folder} holds no vivado_analysis*.txt with a pass and a failure")
    print("Models (not measurements): the best Fmax met, against the stock strategy's mean limit\n")
    print(model_table(args.models))
    if sweeps:
        print("\nRecorded Vivado sweeps\n")
        print(recorded_table(sweeps))


if __name__ == "__main__":
    main()
