"""On the noisy, non-monotonic models of benchmarks/fmax: the figures are invented."""

import runpy
import subprocess
import sys
from statistics import fmean

import pytest

from xbench.api import Goal, Observation, load_plugin
from xbench.sweep.sequence import TrialSequence, replay


@pytest.fixture(scope="module")
def model(root):
    return runpy.run_path(root / "benchmarks/fmax/models.py")["Model"]


def search(tool, name="slack", answer=None, window=None, trials=24, **job):
    sequence = TrialSequence(load_plugin("searches", name), tool.job.model_copy(update=job), window)
    return replay(sequence, answer or tool, trials)


def met(found):
    return [seen for seen in found if seen.met]


def best(found):
    return max(seen.fmax_mhz for seen in met(found))


@pytest.mark.parametrize("name", ["slack", "bisect"])
@pytest.mark.parametrize("window", [1, 4])
def test_a_smooth_tools_limit_is_found_from_above_and_below(model, name, window):
    tools = [model(seed, noise=0, strategy_spread=0) for seed in range(1, 13)]
    assert min(t.limit_mhz for t in tools) < 80 < 300 < max(t.limit_mhz for t in tools)
    for tool in tools:
        assert best(search(tool, name, window=window)) == pytest.approx(tool.limit_mhz, rel=0.015)


def test_it_passes_above_failures_and_so_beats_bisection(model):
    gains, recoveries = [], 0
    for tool in map(model, range(1, 31)):
        found = search(tool)
        gains.append(best(found) / best(search(tool, "bisect")))
        lowest_failure = min(seen.trial.frequency for seen in found if not seen.met)
        recoveries += any(seen.trial.frequency > lowest_failure for seen in met(found))
        assert len({seen.trial for seen in found}) == 24
        assert len({seen.trial.strategy for seen in found}) > 2
        assert {seen.trial.seed for seen in found} == {1}
    assert fmean(gains) > 1.03
    assert recoveries > 20


@pytest.mark.parametrize("ceiling", [60, 140])
def test_a_request_that_gives_no_slack_at_all_counts_as_too_high(model, ceiling):
    tool = next(t for t in map(model, range(99)) if t.limit_mhz > 300)

    def answer(trial):
        if trial.frequency > ceiling:
            return Observation(trial=trial)
        return Observation(trial=trial, fmax_mhz=trial.frequency, area=1000)

    assert best(search(tool, answer=answer)) > 0.85 * ceiling


def test_under_an_area_limit_it_asks_for_less(model):
    for tool in map(model, range(1, 11)):
        fitting = [s for s in met(search(tool, goal=Goal(area_limit=1100))) if s.area <= 1100]
        assert best(fitting) > 0.78 * tool.limit_mhz


def test_per_area_it_looks_below_the_highest_frequency(model):
    for tool in (model(seed, noise=0, strategy_spread=0) for seed in range(1, 11)):
        found = met(search(tool, goal=Goal(measure="fmax-per-area")))
        ratio = max(seen.fmax_mhz / seen.area for seen in found) * 1000 / tool.limit_mhz
        assert ratio > 0.785  # 0.769 at the limit; 0.793 at best


def test_the_benchmark_reads_sweeps_in_the_layout_of_hwpq(root, tmp_path):
    slacks = {100: 4.0, 150: 1.0, 200: 0.3, 250: 0.2, 300: -0.1, 350: 0.0, 400: -1.2}
    lines = [f"Frequency: {mhz} MHz -> WNS: {slack} ns" for mhz, slack in slacks.items()]
    (tmp_path / "vivado_analysis_on_queue_size_3.txt").write_text("\n".join(lines))
    command = [sys.executable, root / "benchmarks/fmax/constrained.py", "--hwpq", tmp_path]
    text = subprocess.run(
        [*command, "--models", "2"], capture_output=True, text=True, check=True
    ).stdout
    found = {row.split("|")[1].strip(): row for row in text.splitlines() if "of 1" in row}
    assert "0 of 1" in found["`bisect`, window 1, 24 trials"]
    assert "| 7.0 | 1 of 1 |" in found["every point"]
