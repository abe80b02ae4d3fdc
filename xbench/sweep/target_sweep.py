"""One variant on one target: its search, its trials so far, and what they cost."""

from ..inputs.targets import with_trial
from ..interfaces.declarations import is_per_trial
from ..interfaces.flow import Flow
from ..interfaces.registry import load_plugin
from ..interfaces.search import Observation, Search, SearchJob, SearchSpace, Strategy
from ..jobs.storing import store_record
from ..model import statuses
from ..model.errors import InputError
from ..model.job import FlowJob, Trial
from ..model.metrics import MET
from ..model.record import Pointer, Record
from ..model.variant import Variant
from ..store.files import Store
from ..store.results import Results, is_design_result, latest_by_trial, ranked_mhz
from .cutoff import TrialDurations
from .sequence import TrialSequence
from .settings import SweepSettings


class TargetSweep:
    def __init__(
        self, variant: Variant, job: FlowJob, space: SearchSpace, settings: SweepSettings
    ) -> None:
        self.variant = variant
        self.job = job
        self.space = space
        self.settings = settings
        self.search_name = settings.search or ("slack" if space.follows_constraint else "bandit")
        search: Search = load_plugin("searches", self.search_name)
        if search.needs_constraint and not space.follows_constraint:
            raise InputError(
                f"--search {self.search_name} varies the requested frequency, which changes "
                f"nothing on the target {job.target.name}. Leave --search out, or choose a "
                "strategy that follows the constraint (see docs/guide/sweep.md)."
            )
        self.sequence = TrialSequence(
            search,
            SearchJob(space=space, goal=settings.aim, seed=settings.seed, start=job.trial),
            settings.window,
            lambda trial: with_trial(job, trial).trial,
        )
        self.durations = TrialDurations(settings.cutoff)
        self.series = ""
        self.records: dict[Trial | None, Record] = {}
        """The whole series, with the trials of `run` and of other sweeps."""
        self.earlier: Trial | None = None
        """The target's own trial, if its figures were stored before this sweep began."""
        self.finished: set[Trial] = set()
        self.reused = 0
        self.stopped_by: Record | None = None
        """A result that no other trial would change."""
        self.unchecked_because = ""
        self._next: Trial | None = None
        self._step_cpu_s: dict[str, float] = {}

    @property
    def label(self) -> str:
        return f"{self.variant.name} {self.job.target.name}"

    @property
    def flow(self) -> Flow:
        flow: Flow = load_plugin("flows", self.job.target.flow)
        return flow

    @property
    def _taken(self) -> int:
        return len(self.sequence.trials) - (self._next is not None)

    @property
    def under_way(self) -> int:
        return self._taken - len(self.finished)

    @property
    def wants_more(self) -> bool:
        within_count = self._taken < self.settings.most_trials
        return within_count and not self.sequence.over and self.stopped_by is None

    @property
    def cpu_s(self) -> float:
        """The CPU time of the finished trials, stored ones too. A shared step counts once."""
        return sum(self._step_cpu_s.values())

    @property
    def results(self) -> Results | None:
        if not self.records:
            return None
        pointer = Pointer(
            variant=self.variant.name,
            target=self.job.target.name,
            corner=self.job.target.corner,
            digest=self.variant.design.digest,
            series=self.series,
            about=self.variant.about,
            goal=self.settings.aim,
            sequence=tuple(trial for trial in self.sequence.trials if trial in self.finished),
        )
        return Results(pointer, tuple(self.records.values()))

    @property
    def best(self) -> Record | None:
        results = self.results
        return results.best if results else None

    def strategy(self, trial: Trial) -> Strategy:
        named = (each for each in self.space.strategies if each.name == trial.strategy)
        return next(named, Strategy(name=trial.strategy))

    def job_for(self, trial: Trial) -> FlowJob:
        return self.job.model_copy(update={"trial": trial})

    def resume(self, store: Store, series: str) -> None:
        self.series = series
        stored = latest_by_trial(store.series(self.variant.name, series))
        # With nothing but cut or crashed trials, the machine was at fault: start afresh.
        retry = self.settings.retry or not any(map(is_design_result, stored.values()))
        self.records = {
            trial: record
            for trial, record in stored.items()
            if is_design_result(record) or (is_per_trial(record) and not retry)
        }
        own = self.flow.check(self.job)
        self.earlier = own if own in self.records else None

    def is_ready(self) -> bool:
        """Return whether the search can name a trial to run now, after skipping stored ones."""
        while self._next is None and self.wants_more and (trial := self.sequence.advance()):
            if trial in self.records:
                self.reused += 1
                self.finish(self.records[trial])
            else:
                self._next = trial
        return self._next is not None and self.wants_more

    def take(self) -> Trial:
        assert self._next is not None
        trial, self._next = self._next, None
        return trial

    def finish(self, record: Record) -> None:
        trial = record.trial
        assert trial is not None
        self.records[trial] = record
        self.finished.add(trial)
        self._step_cpu_s |= {step.key: step.cpu_s for step in record.evidence}
        seen = observation_of(record, trial)
        self.sequence.observe(seen)
        if seen.fmax_mhz:
            self.durations.cpu_s.append(record.cpu_s)
        elif not is_per_trial(record):
            # A design's fault is final only with its own settings; a strategy may be to blame.
            is_final = trial == self.sequence.trials[0] or not is_design_result(record)
            self.stopped_by = self.stopped_by or (record if is_final else None)

    def publish(self, store: Store) -> None:
        """Make reports show this series, by this sweep's goal and in its order."""
        if results := self.results:
            store_record(store, results.best, self.variant.about)
            current = store.pointer(self.variant.name, self.job.target.name, self.job.target.corner)
            if current and current.series == self.series:
                store.point(results.pointer)


def observation_of(record: Record, trial: Trial) -> Observation:
    # The check of a netlist happens only where a budget ends, so it must not steer the search.
    routed = record.fault is None or record.status == statuses.NETLIST_MISMATCH
    amounts = {name: figure.value for name, figure in record.metrics.items() if figure.value}
    return Observation(
        trial=trial,
        fmax_mhz=ranked_mhz(record) if routed else None,
        estimate=record.basis == "estimate" and record.value(MET) is None,
        area=record.value(record.area_metric),
        uses=tuple(amounts),
        amounts=amounts,
    )


def sweeps_of(
    variants: list[Variant], settings: SweepSettings
) -> tuple[list[TargetSweep], list[str]]:
    """Return a sweep for each build, and the names of the targets that give no Fmax."""
    sweeps, without_fmax = [], []
    for variant in variants:
        for job in variant.builds:
            if space := load_plugin("flows", job.target.flow).search_space(job):
                sweeps.append(TargetSweep(variant, job, space, settings))
            else:
                without_fmax.append(job.target.name)
    # Of a target's corners, one may be searched and the others not.
    searched = {sweep.job.target.name for sweep in sweeps}
    return sweeps, [name for name in dict.fromkeys(without_fmax) if name not in searched]
