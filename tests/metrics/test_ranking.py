import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.stores import built, core, pick, results_of, rows, simulated, step, timings, trial
from xbench.metrics.ranking import rank_by_throughput, representatives
from xbench.metrics.spread import pareto_front
from xbench.metrics.study import Study
from xbench.metrics.throughput import Case
from xbench.model.record import Goal

LONG_PT = {"workload": "pt", "size": "long"}

FIELD = [
    *core("a-small", 100, 900, "A"),
    *core("a-large", 300, 3000, "A"),
    *core("b", 200, 2000, "B"),
    *core("c", 200, 1500, "C"),
    *core("d-large", 150, 4000, "D"),
    *core("d-smaller", 50, 2500, "D"),
]


def test_algorithms_rank_by_their_best_variant_and_ties_share_a_rank():
    found = pick(rows("ranking", FIELD), "rank", "variant", **LONG_PT)
    assert found == [(1, "a-large"), (2, "c"), (2, "b"), (4, "d-large")]


def test_an_area_limit_includes_its_own_value():
    found = pick(rows("ranking", FIELD, area_limit=2000), "rank", "variant", **LONG_PT)
    assert found == [(1, "c"), (1, "b"), (3, "a-small")]


def test_the_ranking_per_area_has_its_own_best_variants():
    found = pick(rows("ranking-per-area", FIELD), "variant", **LONG_PT)
    assert found == ["c", "a-small", "b", "d-large"]


def test_a_plot_takes_the_fastest_within_the_limit_else_the_smallest():
    chosen = representatives(list(Study.of(FIELD).builds), Case("pt", "long"), 2000)
    assert [build.variant for build in chosen] == ["c", "b", "a-small", "d-smaller"]


@pytest.mark.parametrize(
    "difference",
    [
        {"device": "other"},
        {"tool": "other"},
        {"versions": {"placer": "1.1"}},
        {"basis": "estimate"},
    ],
)
def test_unlike_results_never_share_a_ranking(difference):
    current = [*core("a", 100), *core("b", 200, **difference)]
    assert pick(rows("ranking", current), "rank", **LONG_PT) == [1, 1]
    with pytest.raises(ValueError, match="different platforms"):
        rank_by_throughput(Study.of(current).builds, Case("pt", "long"))


def test_ranks_move_across_sizes_and_devices():
    big = {"target": "big", "device": "chip-b"}
    current = [
        simulated("streamer", timings=timings(per_block=4, start=500)),
        built("streamer", 100),
        built("streamer", 40, **big),
        *core("starter", 100),
        built("starter", 100, **big),
    ]
    by_size = rows("ranks-by-size", current, {"devices": ["chip-s"]})
    found = pick(by_size, "size", "rank", "change", algorithm="streamer", workload="pt")
    assert found == [("long", 1, 0), (1536, 1, 0), (64, 2, -1), (16, 2, -1)]
    by_device = rows("ranks-by-device", current)
    found = pick(by_device, "device", "rank", algorithm="streamer", **LONG_PT)
    assert found == [("chip-b", 2), ("chip-s", 1)]


def test_device_ratios_pair_only_the_same_circuit():
    big = {"target": "big", "device": "chip-b"}
    current = [
        built("a", 100, 1000),
        built("a", 250, 500, metrics={"ffs": 330}, **big),
        built("edited", 100, 1000),
        built("edited", 250, 500, digest="d2", **big),
    ]
    columns = ("variant", "device", "lut_ratio", "ff_ratio", "fmax_ratio")
    found = pick(rows("families", current, reference_device="small"), *columns)
    assert found == [("a", "chip-b", 0.5, 1.1, 2.5)]
    found = pick(rows("families", current, reference_device="CHIP-B"), "lut_ratio")
    assert found == [2]


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6))))
def test_the_pareto_front_is_all_that_nothing_beats(points):
    unbeaten = [
        point
        for point in points
        if not any(o != point and o[0] <= point[0] and o[1] >= point[1] for o in points)
    ]
    assert pareto_front(points, lambda point: point) == sorted(unbeaten)


def test_trials_stand_in_search_order_and_pay_for_a_shared_step_once():
    first, second = trial("a", 100, 900, seed=1), trial("a", 90, 900, seed=2)
    other = trial("a", 120, 1200, strategy="wide", evidence=(step("wide", 20), step("r", 3)))
    current = [
        results_of([first, other, second], sequence=[second.trial, other.trial, first.trial])
    ]
    found = pick(rows("trials", current), "fmax_mhz", "cpu_s", "total_cpu_s", "best", "pareto")
    assert found == [
        (90, 12, 12, "no", "no"),
        (120, 23, 35, "yes", "yes"),
        (100, 2, 37, "no", "yes"),
    ]


def test_area_fmax_and_spread_all_belong_to_the_goals_best_trial():
    records = [trial("a", fmax, 900, seed=seed) for seed, fmax in enumerate((96, 100, 97), 1)]
    records.append(trial("a", 120, 1200, strategy="wide"))
    current = [results_of(records, goal=Goal(area_limit=1000))]
    columns = ("luts", "fmax_mhz", "seeds", "fmax_min_mhz", "fmax_median_mhz", "trials")
    assert pick(rows("implementation", current), *columns) == [(900, 100, 3, 96, 97, 4)]
