"""The README's command on an empty machine, up to its first verified row, for some commits.

python benchmarks/first_row.py [REVISION ...]    by default aa2256f, then HEAD

Each gets a new environment and empty caches for pip, the tools and xbench. They run one after the
other, since each uses every core: six to ten minutes on two.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
INSTALL = "python3 -m venv .venv && .venv/bin/pip install ."
RUN = (".venv/bin/xbench", "run", "designs/ascon/design.toml")
SETTINGS = ("XBENCH_CACHE", "YOWASP_CACHE_DIR", "ZIG_GLOBAL_CACHE_DIR", "PIP_CACHE_DIR")
ROW = "first verified row"
EVENTS = {
    "first step": r"ascon\S+ \w+: ",
    "first verdict in the log": r"ascon\S+ sim: verified",
    "first Fmax in the log": r"ascon\S+ ecp5: .* MHz",
    ROW: r"ascon\S+ +\d+ .* yes ",
}


def cpu_s() -> float:
    """Of all that this process has started, ended or not."""
    total = sum(os.times()[2:4])
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(child.cpu_times()[:4])
    return total


def events_in(folder: Path) -> Iterator[str]:
    env = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    env["XDG_CACHE_HOME"] = str(folder / ".caches")
    subprocess.run(INSTALL, shell=True, cwd=folder, env=env, check=True, capture_output=True)
    yield "installed"
    awaited = dict(EVENTS)
    with subprocess.Popen(
        RUN, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        for line in run.stdout:
            for name in [name for name, pattern in awaited.items() if re.match(pattern, line)]:
                del awaited[name]
                yield name
            if ROW not in awaited:
                run.terminate()
                run.communicate()
                return
    sys.exit("No verified row appeared.")


def measure(revision: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        tree = subprocess.check_output(["git", "-C", ROOT, "archive", revision])
        subprocess.run(["tar", "-x", "-C", name], input=tree, check=True)
        print(f"{revision}, at a load of {os.getloadavg()[0]:.1f}", flush=True)
        started, cpu_before, seconds = time.monotonic(), cpu_s(), {}
        for event in events_in(Path(name)):
            seconds[event] = time.monotonic() - started
            figures = f"{seconds[event]:4.0f} s {cpu_s() - cpu_before:4.0f} CPU-s"
            print(f"  {event:<25}{figures}, load {os.getloadavg()[0]:.1f}", flush=True)
    return seconds


def main() -> None:
    before, *later = map(measure, sys.argv[1:] or ("aa2256f", "HEAD"))
    for after in later:
        print(f"{ROW}: {after[ROW] / before[ROW]:.2f} of the time (target: 0.5)")


if __name__ == "__main__":
    main()
