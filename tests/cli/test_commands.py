"""The commands around `run`, on the real tools."""

import hashlib
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from support.plans import rows
from support.studies import COUNTER, shell_env, statuses, write_shell_study, write_study
from xbench.cli.dispatch import COMMANDS
from xbench.cli.main import main

WIDTHS = {"narrow": {"parameters": {"WIDTH": 4}}, "wide": {"parameters": {"WIDTH": 12}}}


@pytest.fixture
def study(xbench, tmp_path):
    write_study(tmp_path, default_targets=["ice40"], variants=WIDTHS)
    return xbench("run")


def table(xbench, **options):
    return rows(xbench("report", "--table", "implementation", "--format", "csv", **options).stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([command, "--help"])
    assert stop.value.code == 0 and f"xbench {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["rnu"], "Did you mean 'run'"),
        (["run"], "xbench init"),
        (["run", "--timeout", "soon"], "like 90s"),
        (["run", "--shard", "3/2"], "such as 2/4"),
        (["run", "--seed", "-1"], "--seed: '-1'"),
        (["run", "--frequency", "0"], "--frequency: '0'"),
        (["run", "bundled:ascn"], "'ascon'"),
        (["explain"], "holds no results"),
    ],
)
def test_bad_usage_is_one_message(xbench, args, words):
    done = xbench(*args, code=2)
    assert words in done.stderr and len(done.stderr.splitlines()) == 1 and not done.stdout


@pytest.mark.tools
def test_a_rerun_runs_nothing_and_changes_no_file(xbench, tmp_path, study):
    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("results/**/*.json")}

    before = files()
    again = xbench("run")
    assert again.stdout == study.stdout and files() == before
    progress = [line for line in again.stderr.splitlines() if line.startswith("counter-")]
    assert [line.endswith("(cached)") for line in progress] == [True, True]
    assert [(row["variant"], row["ffs"]) for row in table(xbench)] == [
        ("counter-narrow", "4"),
        ("counter-wide", "12"),
    ]


@pytest.mark.tools
def test_explain_needs_no_cache_and_cites_the_figures_that_are_shown(xbench, tmp_path, study):
    empty = {"XBENCH_CACHE": tmp_path / "empty"}
    text = xbench("explain", "counter-wide", env=empty).stdout
    assert hashlib.sha256(COUNTER.encode()).hexdigest()[:16] in text
    for part in ("$ nextpnr-ice40", "yosys 0.", "Critical path", "count[", "Area per module"):
        assert part in text
    (record,) = json.loads(xbench("explain", "wide", "fmax", "--json", env=empty).stdout)
    (figure,) = record["metrics"].values()
    assert figure["value"] == float(table(xbench)[1]["fmax_mhz"])
    assert f"{figure['value']:.2f} MHz" in figure["sources"][0]["text"]
    assert "'counter-wide'" in xbench("explain", "counter-wid", code=2).stderr


@pytest.mark.tools
def test_forget_retires_a_variant_until_it_runs_again(xbench, study):
    xbench("forget", code=2)
    assert "'counter-wide'" in xbench("forget", "counter-wid", code=2).stderr
    xbench("forget", "counter-wide")
    assert [row["variant"] for row in table(xbench)] == ["counter-narrow"]
    xbench("run")
    assert len(table(xbench)) == 2


@pytest.mark.tools
def test_a_bad_variant_is_one_message_and_the_others_go_on(xbench, tmp_path):
    folder = tmp_path / "my dösigns"
    bad = {"lost": {"sources": ["gone.v"]}, "typo": {"sources": ["../typo.v"]}}
    write_study(folder, default_targets=["ice40"], variants=WIDTHS | bad)
    (tmp_path / "typo.v").write_text(COUNTER.replace("count + 1", "count +"))
    done = xbench("run", folder, code=2)
    assert done.stderr.count("error: ") == 2
    assert "gone.v does not exist" in done.stderr and "typo.v:2" in done.stderr
    assert [row["status"] for row in table(xbench)] == ["ok", "compile-error", "ok"]
    xbench("run", folder, "--variant", "typo", code=1)


@pytest.mark.tools
def test_a_missing_tool_is_one_message_for_all_variants_and_hides_nothing(xbench, tmp_path, study):
    before = table(xbench)
    (tmp_path / "xbench.toml").write_text('tools.yosys.path = "./nowhere/yosys"')
    errors = xbench("run", code=3).stderr
    assert errors.count("error:") == 1 and "yosys was not found at" in errors
    assert table(xbench) == before
    doctor = json.loads(xbench("doctor", "--json").stdout)
    assert {"name": "ice40", "usable": False, "missing": ["yosys"]}.items() <= next(
        target for target in doctor["targets"] if target["name"] == "ice40"
    ).items()


@pytest.mark.tools
def test_doctor_shows_versions_own_targets_and_advice(xbench, tmp_path):
    (tmp_path / "xbench.toml").write_text(
        '[targets.big]\nbase = "ecp5"\ndevice = "LFE5U-85F-8BG756C"\n'
        '[tools.vivado]\npath = "./nowhere"\n[tools.yosis]\nseats = 1'
    )
    done = xbench("doctor")
    lines = [line.split() for line in done.stdout.splitlines()]
    assert ["big", "LFE5U-85F-8BG756C", "yes"] in lines
    assert ["artix7", "xc7a12tcsg325-3", "no:", "needs", "vivado"] in lines
    assert any(line[:1] == ["yosys"] and line[1].startswith("0.") for line in lines)
    assert "settings64.sh" in done.stdout and "Did you mean 'yosys'" in done.stderr


def test_a_new_tool_version_reruns_and_starts_a_new_series(xbench, tmp_path):
    write_shell_study(tmp_path, "true")
    xbench("run", "--seeds", 2, env=shell_env(tmp_path))
    errors = xbench("run", env=shell_env(tmp_path) | {"SHELL_FLOW_VERSION": "2"}).stderr
    assert "measure (sh (1 to 2) changed)" in errors
    assert len(rows(xbench("report", "--table", "trials", "--format", "csv").stdout)) == 1


def test_clean_empties_the_cache_and_leaves_the_store(xbench, tmp_path):
    write_shell_study(tmp_path, "true")
    env = shell_env(tmp_path)
    xbench("run", env=env)
    assert json.loads(xbench("clean", "--json", env=env).stdout)["kept_steps"] == 1
    assert "Removed 1 step" in xbench("clean", "--all", env=env).stdout
    assert statuses(tmp_path) == {"counter-0": "ok"}
    assert "cached" not in xbench("run", env=env).stderr


def test_a_terminal_gets_live_progress_and_a_pipe_plain_lines(xbench, tmp_path):
    write_shell_study(tmp_path, "sleep 1.2")
    screen, terminal = pty.openpty()
    env = os.environ | shell_env(tmp_path) | {"TERM": "xterm"}
    subprocess.run([sys.executable, "-m", "xbench", "run"], cwd=tmp_path, env=env, stderr=terminal)
    shown = os.read(screen, 100_000).decode()
    assert "\x1b[" in shown and " s  counter-0 shell: measure" in shown
    plain = xbench("run", "--seed", 2, env=shell_env(tmp_path)).stderr
    assert plain.startswith("counter-0 shell: measure") and "\x1b" not in plain


def test_a_row_shows_as_soon_as_its_variant_is_done(xbench, tmp_path):
    write_shell_study(tmp_path, "", "")
    run = xbench("run", "--jobs", 1, env=shell_env(tmp_path))
    title, *_, first, second = run.stdout.splitlines()
    early, _, _ = run.stderr.partition("counter-1 shell: 1")
    assert title in early and f"{first}\n1 of 2 variants done" in early
    assert second not in run.stderr
    assert title not in xbench("run", env=shell_env(tmp_path)).stderr


def test_run_names_the_targets_that_still_show_earlier_sources(xbench, tmp_path):
    write_study(tmp_path, targets={"other": {"base": "shell"}})
    env = shell_env(tmp_path)
    assert "note" not in xbench("run", "--target", "shell", "--target", "other", env=env).stderr
    (tmp_path / "counter.v").write_text(COUNTER + "\n")
    errors = xbench("run", "--target", "shell", env=env).stderr
    assert "counter: Its stored results for other are of other sources" in errors


def test_run_says_when_the_store_has_other_figures_for_its_trial(xbench, tmp_path):
    write_shell_study(tmp_path, f"cp '{tmp_path}/noise' src/")

    def run(noise, cache):
        (tmp_path / "noise").write_text(noise)
        return xbench("run", env=shell_env(tmp_path / cache)).stderr

    assert "This run gave" not in run("", "first") + run("x", "second")
    assert f"This run gave {len(COUNTER)} luts" in run("", "first")


def test_a_reader_that_leaves_changes_neither_the_work_nor_the_exit_code(tmp_path):
    write_shell_study(tmp_path, "true", "exit 1")
    reader, writer = os.pipe()
    os.close(reader)
    command, env = [sys.executable, "-m", "xbench", "run"], os.environ | shell_env(tmp_path)
    done = subprocess.run(command, cwd=tmp_path, env=env, stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 3
    assert statuses(tmp_path) == {"counter-0": "ok", "counter-1": "tool-crashed"}


def test_output_to_a_full_disk_is_one_message():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "xbench", "clean", "--dry-run"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (3, "error: the system: No space left on device.\n")


def test_no_tool_setting_is_passed_over_in_silence(xbench, tmp_path):
    write_shell_study(tmp_path, f'echo "$WORD" > "{tmp_path}/heard"')
    (tmp_path / "xbench.toml").write_text('tools.SH.env.WORD = "yes"\ntools.nextpnr.native = true')
    errors = xbench("run", env=shell_env(tmp_path)).stderr
    assert errors.count("warning") == 1 and "unknown tool 'nextpnr'. Did you mean" in errors
    assert (tmp_path / "heard").read_text() == "yes\n"


def test_an_empty_shard_still_prints_json(xbench, tmp_path):
    write_study(tmp_path)
    done = xbench("run", "--shard", "2/2", "--json")
    assert json.loads(done.stdout)["implementation"] == [] and "is empty" in done.stderr
