"""On models: the figures are invented."""

import random
from collections import Counter
from statistics import fmean

import pytest

from xbench.api import Goal, Observation, SearchJob, SearchSpace, Strategy, Trial, load_plugin
from xbench.sweep.sequence import TrialSequence, replay
from xbench_flows.nextpnr.families import ecp5


def search(means, *, name="bandit", trials=24, strategies=None, max_seed=None, uses=(), **job):
    """`means` holds each strategy's MHz, or None where it fails."""

    def answer(trial):
        mean = means[trial.strategy]
        mhz = mean and mean * random.Random(repr(trial)).gauss(1, 0.02)
        return Observation(
            trial=trial, fmax_mhz=mhz, area=mean and 10 * mean, uses=tuple(uses), amounts=dict(uses)
        )

    space = SearchSpace(
        follows_constraint=False,
        strategies=strategies or [Strategy(name=name) for name in means],
        max_seed=max_seed,
    )
    sequence = TrialSequence(load_plugin("searches", name), SearchJob(space=space, **job))
    return replay(sequence, answer, trials)


def counts(found):
    return Counter(seen.trial.strategy for seen in found)


@pytest.mark.parametrize("seed", range(1, 6))
def test_most_trials_go_to_the_best_strategy_even_if_it_is_listed_last(seed):
    found = search({"default": 100, "a": 95, "b": 101, "c": 88, "d": 99, "e": 112}, seed=seed)
    assert found[0].trial == Trial()
    assert counts(found)["e"] > 12
    assert len({seen.trial for seen in found}) == 24


def test_it_beats_plain_seeds_where_strategies_differ():
    def gain(seed):
        draw = random.Random(seed)
        means = {"default": 100} | {name: draw.gauss(98, 5) for name in "abcdefghij"}
        best = [
            max(seen.fmax_mhz for seen in search(means, name=name, seed=seed))
            for name in ("bandit", "seeds")
        ]
        return best[0] / best[1]

    assert fmean(map(gain, range(1, 21))) > 1.03


def test_of_two_equal_strategies_the_cheaper_gets_the_trials():
    strategies = [Strategy(name="default", cost=5), Strategy(name="cheap")]
    assert counts(search({"default": 100, "cheap": 100}, strategies=strategies))["cheap"] > 16


def test_a_poor_result_counts_against_strategies_with_the_same_trait():
    strategies = [Strategy(name="default")]
    strategies += [Strategy(name=f"{t}{n}", traits=(t,)) for n in range(8) for t in "ab"]
    means = {each.name: {"a": 70, "b": 100, "d": 100}[each.name[0]] for each in strategies}
    tried = counts(search(means, strategies=strategies, trials=14))
    assert sum(count for name, count in tried.items() if name[0] == "a") <= 3


def test_a_strategy_that_fails_is_dropped():
    assert counts(search({"default": 100, "a": None, "b": 99, "c": 99, "d": 99}))["a"] == 1


def test_a_trait_that_always_fails_is_dropped_with_all_its_strategies():
    promising = [Strategy(name=f"a{n}", traits=("a",), gain=0.2) for n in range(20)]
    means = {"default": 100} | {each.name: None for each in promising}
    found = search(means, strategies=[Strategy(name="default"), *promising])
    assert counts(found)["default"] >= 18


@pytest.mark.parametrize("crashes", [False, True])
def test_the_one_netlist_that_fits_is_found_whether_or_not_annealing_works(crashes):
    def answer(trial):
        if crashes and ("reshape" in trial.strategy or "refine" in trial.strategy):
            return Observation(trial=trial)
        fits = "narrow" in trial.strategy
        return Observation(trial=trial, fmax_mhz=90 if fits else None, area=900 if fits else 1100)

    job = SearchJob(space=ecp5.FAMILY.strategies.search_space())
    found = replay(TrialSequence(load_plugin("searches", "bandit"), job), answer, 40)
    assert any(seen.fmax_mhz for seen in found)


def test_it_goes_on_when_the_stock_settings_fail():
    assert counts(search({"default": None, "a": 90}))["a"] > 20


@pytest.mark.parametrize(
    ("uses", "tried"), [({}, False), ({"brams": 4}, True), ({"brams": 5}, False)]
)
def test_a_strategy_is_tried_only_where_it_can_change_something(uses, tried):
    strategies = [Strategy(name="default"), Strategy(name="a", needs="brams", needs_at_most=4)]
    found = search({"default": 100, "a": 130}, strategies=strategies, uses=uses)
    assert ("a" in counts(found)) == tried


def test_a_netlist_over_the_limit_is_not_placed_again():
    found = search(
        {"default": 100, "a": 130, "b": 90, "c": 95, "d": 80}, goal=Goal(area_limit=1000)
    )
    assert counts(found)["a"] == 1
    assert counts(found).most_common(1)[0][0] == "default"


@pytest.mark.parametrize(("name", "total"), [("bandit", 6), ("seeds", 3)])
def test_it_ends_when_the_tool_has_no_more_seeds(name, total):
    found = search({"default": 100, "a": 90}, name=name, max_seed=3, seed=7)
    assert len(found) == total
    assert {seen.trial.seed for seen in found} == {1, 2, 3}


def test_seeds_keeps_the_pinned_settings_and_starts_with_the_pinned_seed():
    found = search(
        {"default": 100, "a": 90}, name="seeds", start=Trial(strategy="a", seed=3), trials=4
    )
    assert counts(found) == {"a": 4}
    assert [seen.trial.seed for seen in found] == [3, 2, 4, 5]
