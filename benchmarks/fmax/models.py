"""Models of a tool that follows the constraint. They are invented, and measure no real tool."""

import random
from dataclasses import dataclass

from xbench.api import STOCK, Observation, SearchJob, SearchSpace, Strategy, Trial

STRATEGIES = (STOCK, "explore", "timing", "retime", "spread", "area")


@dataclass(frozen=True)
class Model:
    """Eases off at a loose request, gives up at a hopeless one, and scatters at every one."""

    seed: int
    noise: float = 0.03
    strategy_spread: float = 0.04

    @property
    def limit_mhz(self) -> float:
        """What the stock strategy achieves, on average, when asked for just that."""
        return 40 * 12 ** random.Random(f"limit {self.seed}").random()

    @property
    def job(self) -> SearchJob:
        strategies = tuple(Strategy(name=name) for name in STRATEGIES)
        space = SearchSpace(follows_constraint=True, strategies=strategies, max_seed=1)
        return SearchJob(space=space, seed=self.seed, start=Trial(frequency=100))

    def __call__(self, trial: Trial) -> Observation:
        assert trial.frequency
        effect = random.Random(f"{self.seed} {trial.strategy}").gauss(0, self.strategy_spread)
        limit = self.limit_mhz * (1 if trial.strategy == STOCK else 1 + effect)
        pressure = trial.frequency / limit
        effort = 0.45 + 0.55 * pressure if pressure < 1 else max(0.8, 1 - 0.15 * (pressure - 1))
        luck = random.Random(f"{self.seed} {trial!r}").gauss(0, self.noise)
        achieved = limit * effort * (1 + luck)
        return Observation(
            trial=trial,
            fmax_mhz=achieved,
            estimate=achieved < trial.frequency,
            area=round(1000 * (1 + 0.3 * min(pressure, 1.2) ** 4)),
        )
