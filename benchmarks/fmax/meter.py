"""Runs a command and measures it with all its children.

As a program it is `xbench`, and then writes its own CPU time, without its tools', to `own-cpu`.
"""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

WORKERS = 2
OWN_CPU = "own-cpu"
_SAMPLE_S = 1.0


@dataclass(frozen=True)
class Usage:
    cpu_s: float
    wall_s: float
    busy: float
    """The share of the workers that had a process wanting to run, whether it got a core or not."""
    load: float
    """The machine's mean load average meanwhile, this command's own share included."""


def metered(argv: Sequence[str], folder: Path, env: Mapping[str, str]) -> Usage:
    """The command's output goes to `out` and `log` in `folder`."""
    started, before, samples = time.monotonic(), _cpu_s(resource.RUSAGE_CHILDREN), []
    loads = [os.getloadavg()[0]]
    with (
        (folder / "out").open("w") as out,
        (folder / "log").open("a") as log,
        subprocess.Popen(argv, cwd=folder, env=env, stdout=out, stderr=log) as process,
    ):
        while process.poll() is None:
            samples.append(min(WORKERS, _runnable(process.pid)) / WORKERS)
            loads.append(os.getloadavg()[0])
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SAMPLE_S)
    if process.returncode:
        raise SystemExit(f"exit code {process.returncode}: see {folder / 'log'}")
    cpu_s = _cpu_s(resource.RUSAGE_CHILDREN) - before
    return Usage(cpu_s, time.monotonic() - started, fmean(samples or [0]), fmean(loads))


def _runnable(pid: int) -> int:
    import psutil

    count = 0
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        for process in (leader, *leader.children(recursive=True)):
            # A WebAssembly tool runs in a second thread, while its first one sleeps.
            with suppress(psutil.Error):
                states = [psutil.Process(thread.id).status() for thread in process.threads()]
                count += psutil.STATUS_RUNNING in states
    return count


def _cpu_s(who: int) -> float:
    usage = resource.getrusage(who)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    from xbench.cli.main import main

    code = main()
    Path(OWN_CPU).write_text(str(_cpu_s(resource.RUSAGE_SELF)))
    sys.exit(code)
