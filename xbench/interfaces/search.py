"""The contract of an Fmax search: a pure function from a seed and earlier trials to the next."""

from abc import ABC, abstractmethod

from pydantic import Field, NonNegativeFloat, PositiveFloat

from ..model.base import Frozen
from ..model.job import Trial
from ..model.record import Goal

__all__ = ["History", "Observation", "Search", "SearchJob", "SearchSpace", "Strategy"]


class Strategy(Frozen):
    """A named set of tool settings. The figures are fixed estimates, never measured run times."""

    name: str
    cost: PositiveFloat = 1.0
    """The run time of one more trial, relative to that of the stock settings."""
    synthesis: str | None = None
    """Strategies that name the same synthesis share one netlist. None: it has its own."""
    synthesis_cost: NonNegativeFloat = 0.0
    """The run time of its synthesis, which is paid once, in the unit of `cost`."""
    gain: float = 0.0
    """The share of Fmax that it is expected to add, before any trial of the design."""
    growth: float = 0.0
    """The share of area that it is expected to add."""
    traits: tuple[str, ...] = ()
    """The settings that it changes. Its results also inform strategies that share a trait."""
    needs: str | None = None
    """A metric, such as `brams`, without which the strategy changes nothing in a design."""
    needs_at_most: float | None = None
    """With more of that metric under the first settings, the strategy is not worth its time."""


class SearchSpace(Frozen):
    """What a search may vary in one flow."""

    follows_constraint: bool
    """Whether the tool's result depends on the frequency that it is asked for."""
    strategies: tuple[Strategy, ...]
    """The stock settings first, then the likeliest to gain."""
    max_seed: int | None = None
    """The largest seed that the tool takes; 1 if it has no seed."""
    swings: dict[str, float] = Field(default_factory=dict)
    """The share of Fmax by which a trait's effect varies between designs, where unusually large."""


class SearchJob(Frozen):
    """The inputs of a search that stay the same from trial to trial."""

    space: SearchSpace
    goal: Goal = Goal()
    seed: int = 1
    """The search's own seed, from which it draws the tools' seeds."""
    start: Trial = Trial()
    """What `run` would build: the settings that the manifest pins."""


class Observation(Frozen):
    """What a search may know of a finished trial."""

    trial: Trial
    fmax_mhz: float | None = None
    """The Fmax that the routed result's slack implies; None if the trial failed."""
    estimate: bool = False
    """Whether no report shows timing met at `fmax_mhz`, which then only guides the search."""
    area: float | None = None
    uses: tuple[str, ...] = ()
    """The names of its metrics that are not 0."""
    amounts: dict[str, float] = Field(default_factory=dict)
    """Their values."""

    @property
    def met(self) -> bool:
        """Whether the result works at the frequency that was asked for."""
        if self.fmax_mhz is None or self.estimate:
            return False
        # Tools round the period to a picosecond.
        return self.fmax_mhz >= (self.trial.frequency or 0) * 0.999


class History(Frozen):
    """The trials proposed so far, in order: the `seen` ones with results, then `pending` ones."""

    seen: tuple[Observation, ...] = ()
    pending: tuple[Trial, ...] = ()

    @property
    def trials(self) -> tuple[Trial, ...]:
        """All trials in the order in which they were proposed."""
        return tuple(observation.trial for observation in self.seen) + self.pending


class Search(ABC):
    """Chooses a sweep's next trial, from nothing but the job and the history."""

    window: int | None = 4
    """Trial n sees the trials up to n - window, so that many can run at once.

    None: it looks at no result, and any number can.
    """
    needs_constraint: bool = False
    """Whether it works only with a tool that follows the constraint."""

    @abstractmethod
    def propose(self, job: SearchJob, history: History) -> Trial | None:
        """Return a trial that is not in `history`, or None.

        After None it is asked again with one more result. With none pending, the search is over.
        """
