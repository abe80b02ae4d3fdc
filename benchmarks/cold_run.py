"""The CPU time and the figures of a run from an empty cache, beside another checkout's.

python benchmarks/cold_run.py CHECKOUT [DESIGN ...] [OPTIONS OF RUN]

CHECKOUT has its environment in `.venv`. Both build its bundled designs, or the named ones. They run
at once, with one job each, so that a host whose speed varies slows both alike. All the designs of
aa2256f take about 12 minutes, and need GHDL and the `software` extra.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

FIGURES = ("luts", "ffs", "fmax_mhz")
CHECK_STEPS = ("read for the check", "prepare check", "compile check", "check netlist")
OWN_ROW = ("synthesize", "route", "elaborate", "logic", "model", "compile")


@dataclass
class Run:
    cpu_s: float
    steps: Counter[str]
    figures: dict[tuple[str, str], list[object]]


def cold_run(python: Path, arguments: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-m", "xbench", "run", *arguments, "--jobs", "1", "--json"]
        env = os.environ | {"XBENCH_CACHE": f"{folder}/cache"}
        log = Path(folder, "log")
        with log.open("w") as errors:
            run = subprocess.Popen(
                command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=errors
            )
        output = run.stdout.read()
        _, status, usage = os.wait4(run.pid, 0)
        if status:
            sys.exit(f"{python} failed:\n{log.read_text()[-2000:]}")
        rows = json.loads(output)["implementation"]
        figures = {(row["variant"], row["device"]): [row[n] for n in FIGURES] for row in rows}
        return Run(usage.ru_utime + usage.ru_stime, step_seconds(Path(folder)), figures)


def step_seconds(folder: Path) -> Counter[str]:
    records = (json.loads(path.read_text()) for path in folder.glob("results/records/*/*/*.json"))
    steps = {step["key"]: step for record in records for step in record["evidence"]}
    seconds: Counter[str] = Counter()
    for step in steps.values():
        name = step["step"]
        kind = (
            name if name in OWN_ROW else "netlist check" if name in CHECK_STEPS else "other steps"
        )
        seconds[kind] += step.get("cpu_s", 0)
    return seconds


def main(checkout: str, *words: str) -> None:
    other = Path(checkout).absolute()
    names = list(takewhile(lambda word: not word.startswith("-"), words))
    manifests = [
        str(path)
        for name in names or "*"
        for path in sorted(other.glob(f"designs/{name}/design.toml"))
    ]
    pythons = (other / ".venv/bin/python", Path(sys.executable))
    for python in pythons:  # So that neither pays for tools that compile themselves.
        cold_run(python, [str(other / "designs/fir/design.toml"), "--variant", "fir-small"])
    with ThreadPoolExecutor() as threads:
        before, after = threads.map(cold_run, pythons, [[*manifests, *words[len(names) :]]] * 2)
    print(f"{'CPU-s':<16}{'other':>8}{'this':>8}")
    for run in (before, after):
        run.steps["xbench itself"] = run.cpu_s - run.steps.total()
    for kind, _ in (after.steps | before.steps).most_common():
        print(f"{kind:<16}{before.steps[kind]:8.1f}{after.steps[kind]:8.1f}")
    print(f"{'all':<16}{before.cpu_s:8.1f}{after.cpu_s:8.1f}")
    print(f"{after.cpu_s / before.cpu_s:.3f} times the CPU time (target: 1)")
    moved = [key for key, figures in before.figures.items() if after.figures.get(key) != figures]
    print(f"{len(before.figures) - len(moved)} of {len(before.figures)} builds keep {FIGURES}")
    for key in moved:
        print(*key, before.figures[key], "became", after.figures.get(key))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
