"""The command, on a model of a toolchain."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest

from xbench.sweep.summary import as_text

pytestmark = pytest.mark.slow

BURN = "i=0; while [ $i -lt %d ]; do i=$((i+1)); done"


def test_report_shows_the_winner_and_every_trial_in_order(study):
    (found,) = study.sweep()
    assert len(found["trials"]) == 24
    assert found["best"]["strategy"] == "fast"
    assert found["best"]["fmax_mhz"] == max(trial["fmax_mhz"] for trial in found["trials"])
    assert found["spread"]["seeds"] > 12
    assert found["spread"]["most"] == found["best"]["fmax_mhz"]
    (shown,) = study.table("implementation")
    assert (float(shown["fmax_mhz"]), shown["luts"]) == (found["best"]["fmax_mhz"], "1500")
    listed = [(row["strategy"], int(row["seed"])) for row in study.table("trials")]
    assert listed == [(trial["strategy"], trial["seed"]) for trial in found["trials"]]
    assert len(study.steps("synthesize")) == 4


def test_jobs_and_finishing_order_change_no_trial(study):
    study.write(route="sleep 0.0$((SEED * 7 % 10))")
    alone = study.sweep("--trials", 12, "--jobs", 1, "--results", "a")
    shutil.rmtree(study.folder / "cache")
    assert (
        study.sweep("--trials", 12, "--jobs", 6, "--results", "b")[0]["trials"]
        == alone[0]["trials"]
    )
    assert study.sweep("--trials", 12, "--seed", 2)[0]["trials"] != alone[0]["trials"]


def test_more_trials_go_on_from_the_store_alone(study):
    study.sweep("--trials", 5)
    shutil.rmtree(study.folder / "cache")
    (resumed,) = study.sweep("--trials", 11)
    assert resumed["reused"] == 5
    assert len(study.steps("route")) == len(set(study.steps("route"))) == 11
    assert study.sweep("--trials", 11, "--results", "fresh")[0]["trials"] == resumed["trials"]


@pytest.mark.parametrize(("ending", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_killed_sweep_repeats_no_finished_trial(study, ending, code):
    study.write(route='[ $SEED -lt 5 ] || [ -e "$MODEL_LOG.go" ] || sleep 60')
    env = os.environ | {name: str(value) for name, value in study.env.items()}
    command = [sys.executable, "-m", "xbench", "sweep", "--fmax", "--jobs", "1"]
    with subprocess.Popen(command, cwd=study.folder, env=env, stderr=subprocess.PIPE) as sweep:
        next(line for line in sweep.stderr if b"trial 4:" in line and b"MHz" in line)
        sweep.send_signal(ending)
        sweep.stderr.read()
    assert sweep.returncode == code
    # The fifth trial need not be one that waits, and may have ended before the signal came.
    finished = len(study.table("trials"))
    (study.folder / "steps.log.go").touch()
    (found,) = study.sweep("--trials", 8)
    assert 4 <= found["reused"] == finished < 8
    assert {trial["status"] for trial in found["trials"]} == {"ok"}


def test_the_printed_command_and_the_pinned_settings_repeat_the_winner(study):
    (found,) = study.sweep("--trials", 8)
    best = f"{found['best']['fmax_mhz']:.2f}"
    shutil.rmtree(study.folder / "results")
    assert best in study.call(*shlex.split(found["rerun"])[1:]).stdout
    shutil.rmtree(study.folder / "results")
    manifest = study.folder / "design.toml"
    manifest.write_text(manifest.read_text().replace("[targets.model]", found["pin"]))
    assert best in study.call("run").stdout


@pytest.mark.parametrize(
    ("goal", "strategy", "luts"),
    [(("--goal", "fmax-per-area"), "small", "600"), (("--max-luts", 1000), "plain", "1000")],
)
def test_the_goal_picks_the_winner_that_report_shows(study, goal, strategy, luts):
    (found,) = study.sweep(*goal)
    assert found["best"]["strategy"] == strategy
    assert Counter(trial["strategy"] for trial in found["trials"])[strategy] > 10
    assert [trial["luts"] for trial in found["pareto"]] == [600, 1000, 1500]
    (shown,) = study.table("implementation")
    assert (float(shown["fmax_mhz"]), shown["luts"]) == (found["best"]["fmax_mhz"], luts)


def test_the_summary_names_the_best_trial_near_the_stock_area(study):
    (found,) = study.sweep("--trials", 8)
    near, stock = found["near_stock_area"], found["start"]
    small = [each for each in found["trials"] if each["luts"] <= 1.05 * stock["luts"]]
    assert near["fmax_mhz"] == max(each["fmax_mhz"] for each in small) < found["best"]["fmax_mhz"]
    assert f"area +5%      {near['fmax_mhz']:.2f} MHz, 1,000 LUTs (strategy" in as_text(found)
    assert "at most 5% more area" in as_text(found | {"near_stock_area": found["best"]})


def test_the_summary_lists_trials_that_tie_on_the_front_once(study):
    (found,) = study.sweep("--trials", 8)
    front = found["pareto"]
    tied = [each for trial in front for each in (trial, trial | {"seed": 999})]
    assert "Pareto front" in as_text(found)
    assert as_text(found | {"pareto": tied}) == as_text(found)
    assert "Pareto front" not in as_text(found | {"pareto": tied[:2]})


def test_a_limit_that_nothing_keeps_is_a_failure(study):
    done = study.call("sweep", "--fmax", "--area-limit", 10, code=1)
    assert "missed by every trial" in done.stdout
    assert "nothing left to try" in done.stdout


def test_the_budget_ends_running_trials_and_records_none_of_them(study):
    study.write(route="[ $SEED -lt 3 ] || sleep 600")
    started = time.monotonic()
    (found,) = study.sweep("--budget", "4s")
    assert time.monotonic() - started < 25
    assert [row["status"] for row in study.table("trials")] == ["ok", "ok"]
    assert len(found["trials"]) == 2


def test_a_budget_too_short_for_one_trial_says_so(study):
    study.write(route="sleep 600")
    assert "no trial finished" in study.call("sweep", "--fmax", "--budget", "1s", code=3).stderr


def test_variants_get_equal_cpu_time_rather_than_equal_trials(study):
    variants = {name: {"top": name} for name in ("quick", "slow")}
    script = f"if [ $TOP = slow ]; then {BURN % 80000}; else {BURN % 20000}; fi"
    study.write({"variants": variants}, route=script)
    study.sweep("--trials", 16, "--jobs", 1)
    early = Counter(top for top, *_ in study.steps("route")[:16])
    assert early["quick"] >= 2 * early["slow"] >= 4


def test_a_timed_out_trial_is_recorded_once_and_costs_no_other(study):
    study.write(route="[ $SEED != 2 ] || sleep 600")
    for _ in range(2):
        (found,) = study.sweep("--trials", 8, "--timeout", "3s")
        assert [trial["status"] for trial in found["trials"]] == ["ok", "timeout", *["ok"] * 6]
    assert len(study.steps("route")) == 8
    study.sweep("--trials", 8, "--timeout", "1s", "--retry")
    assert len(study.steps("route")) == 9


@pytest.mark.parametrize(
    "options",
    [
        {"route": "[ $SEED != 2 ] || sleep 600"},
        {"route": "[ $SEED != 7 ] || while :; do :; done"},
        {"synthesize": "[ $STRATEGY != fast ] || sleep 600"},
    ],
    ids=["asleep before any limit is known", "busy", "in a shared synthesis"],
)
def test_a_hung_trial_is_cut_with_no_timeout_given(study, options):
    study.write(**options)
    quick = study.folder / "quick"
    quick.mkdir()
    (quick / "sitecustomize.py").write_text("from xbench.sweep import cutoff\ncutoff.LEAST_S = 2")
    study.env["PYTHONPATH"] = f"{study.env['PYTHONPATH']}{os.pathsep}{quick}"
    (found,) = study.sweep("--trials", 10)
    statuses = Counter(trial["status"] for trial in found["trials"])
    assert statuses.keys() == {"ok", "timeout"}
    assert statuses["ok"] >= 8


def test_a_tool_that_always_crashes_ends_the_search_and_is_tried_again_later(study):
    study.write(route='[ -e "$MODEL_LOG.go" ] || exit 7')
    (found,) = study.sweep(code=3)
    assert found["status"] == "tool-crashed"
    assert len(found["trials"]) < 10
    (study.folder / "steps.log.go").touch()
    assert study.sweep("--trials", 4)[0]["status"] == "ok"


def test_only_the_winners_netlist_is_simulated_and_only_once(study):
    study.write({"harness": {"kind": "model"}})
    for _ in range(2):
        assert study.sweep("--trials", 8)[0]["netlist"] == "passes the vectors"
    assert study.steps("simulate") == [("core",), ("right-fast",)]


def test_a_netlist_that_fails_the_vectors_never_wins(study):
    study.write({"harness": {"kind": "model"}}, broken="fast")
    done = study.call("sweep", "--fmax", "--trials", 8)
    assert "'fast' fails vectors" in done.stderr
    study.call("run", "--strategy", "fast", "--seed", 2, code=None)
    assert study.table("implementation")[0]["luts"] == "1000"
    (found,) = study.sweep("--trials", 14)
    assert found["netlist"] == "passes the vectors"
    for row in study.table("trials"):
        assert (row["status"] == "netlist-mismatch") == (row["strategy"] == "fast")
    assert study.sweep("--trials", 14, "--results", "fresh")[0]["trials"] == found["trials"]


def test_the_netlist_of_a_faulty_core_may_fail_only_what_its_source_fails(study):
    study.write({"harness": {"kind": "model", "fails_stalls": True}}, broken="fast")
    (found,) = study.sweep("--trials", 8, code=1)
    assert found["netlist"] == "passes the vectors"
    statuses = {row["strategy"]: row["status"] for row in study.table("trials")}
    assert (statuses["fast"], statuses["default"]) == ("netlist-mismatch", "ok")


def test_with_every_netlist_wrong_there_is_no_winner(study):
    study.write({"harness": {"kind": "model"}}, broken="default fast small plain")
    assert study.sweep("--trials", 6, code=1)[0]["best"] is None
    assert study.table("implementation")[0]["status"] == "netlist-mismatch"


def test_a_failed_check_leaves_what_run_stored_with_a_caveat(study):
    study.write({"harness": {"kind": "model"}}, broken="default fast small plain")
    study.call("run")
    (before,) = study.table("implementation")
    for _ in range(2):
        assert study.sweep("--trials", 6, code=1)[0]["netlist"] == "fails the vectors"
    (after,) = study.table("implementation")
    assert (after["status"], after["fmax_mhz"]) == ("ok", before["fmax_mhz"])
    assert "netlist-fails-vectors" in after["caveats"]
    assert (before["verified"], after["verified"]) == ("yes", "no")


def test_a_wrong_source_is_not_blamed_on_a_strategy(study):
    study.write({"top": "wrong", "harness": {"kind": "model"}})
    (found,) = study.sweep("--trials", 4, code=1)
    assert found["netlist"] == "not checked: the design itself is not verified"


def test_the_winner_is_checked_within_the_budget(study):
    study.write({"harness": {"kind": "model"}}, route="[ $SEED -lt 6 ] || sleep 600")
    assert study.sweep("--budget", "10s", "--jobs", 6)[0]["netlist"] == "passes the vectors"


def test_editing_back_shows_the_earlier_sweep_again(study):
    (first,) = study.sweep("--trials", 6)
    study.write({"parameters": {"N": 2}})
    study.sweep("--trials", 1)
    study.write()
    assert study.sweep("--trials", 6)[0]["reused"] == 6
    assert float(study.table("implementation")[0]["fmax_mhz"]) == first["best"]["fmax_mhz"]


def test_a_dry_run_names_the_next_trials_and_changes_nothing(study):
    (planned,) = study.sweep("--dry-run")
    assert (planned["stored"], planned["to_run"]) == (0, 24)
    assert not (study.folder / "results").exists()
    assert not study.steps("")
    (found,) = study.sweep("--trials", 4)
    assert [trial["seed"] for trial in planned["next"]] == [t["seed"] for t in found["trials"]]
    assert "4 stored; to run: 20" in study.call("sweep", "--fmax", "--dry-run").stdout


def test_the_study_gives_defaults_that_options_override(study):
    with (study.folder / "xbench.toml").open("a") as file:
        file.write('[sweep]\ntrials = 3\nsearch = "seeds"\nbudget = "1h"\n')
    assert [trial["seed"] for trial in study.sweep()[0]["trials"]] == [1, 2, 3]
    assert len(study.sweep("--trials", 5)[0]["trials"]) == 5


def test_a_window_narrower_than_the_cores_is_pointed_out(study):
    assert "--window 9" in study.call("sweep", "--fmax", "--trials", 5, "--jobs", 9).stderr


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((), "xbench sweep --fmax"),
        (("--fmax", "--search", "sedes"), "'seeds'"),
        (("--fmax", "--search", "bisect"), "changes nothing on the target model"),
        (("--fmax", "--trials", 10**9), "2000"),
        (("--fmax", "--seed", -1), "--seed"),
        (("--fmax", "--budget", "soon"), "not a duration"),
        (("--fmax", "--cutoff", "nan"), "factor"),
        (("--fmax", "--target", "artix7-yosys"), "no Fmax"),
    ],
)
def test_bad_usage_is_explained(study, args, words):
    assert words in study.call("sweep", *args, code=2).stderr


def test_an_unknown_study_key_names_its_file(study):
    (study.folder / "xbench.toml").write_text("[sweep]\ntrails = 3\n")
    message = study.call("sweep", "--fmax", code=2).stderr
    assert "xbench.toml" in message
    assert "'trials'" in message


def test_a_fault_of_the_machine_ends_the_search_but_not_the_next_one(study):
    full = 'echo "No space left on device"; exit 1'
    study.write(route=f'[ $SEED -lt 3 ] || [ -e "$MODEL_LOG.go" ] || {{ {full}; }}')
    done = study.call("sweep", "--fmax", code=3)
    assert "disk full" in done.stderr
    assert len(study.steps("route")) < 8
    (study.folder / "steps.log.go").touch()
    assert {trial["status"] for trial in study.sweep("--trials", 8)[0]["trials"]} == {"ok"}
