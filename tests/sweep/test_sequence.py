from hypothesis import given
from hypothesis import strategies as st

from xbench.api import Observation, Search, SearchJob, SearchSpace, Trial
from xbench.sweep.sequence import TrialSequence, replay

JOB = SearchJob(space=SearchSpace(follows_constraint=False, strategies=()))


class Counting(Search):
    """Names each trial by how many results it saw, and holds back where `waits` says."""

    def __init__(self, waits=()):
        self.waits = waits

    def propose(self, job, history):
        number = len(history.trials)
        if number >= 12 or (number in self.waits and history.pending):
            return None
        return Trial(strategy=str(len(history.seen)), seed=number)


def answer(trial):
    return Observation(trial=trial)


def test_a_trial_sees_those_a_window_before_it():
    found = replay(TrialSequence(Counting(), JOB, 3), answer, 6)
    assert [seen.trial.strategy for seen in found] == list("000123")


@given(st.integers(1, 6), st.integers(1, 8), st.sets(st.integers(1, 11)), st.randoms())
def test_no_job_count_or_finishing_order_changes_the_trials(window, jobs, waits, shuffler):
    sequence, running = TrialSequence(Counting(waits), JOB, window), []
    while not sequence.over:
        while len(running) < jobs and (trial := sequence.advance()):
            running.append(trial)
        if running:
            sequence.observe(answer(running.pop(shuffler.randrange(len(running)))))
    in_order = replay(TrialSequence(Counting(waits), JOB, window), answer, 99)
    assert sequence.trials == [seen.trial for seen in in_order]
    assert len(sequence.trials) == 12


def test_a_search_ends_when_the_flow_makes_all_its_trials_one():
    sequence = TrialSequence(Counting(), JOB, canonical=lambda trial: Trial())
    assert len(replay(sequence, answer, 99)) == 1
    assert sequence.over
