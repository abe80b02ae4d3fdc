"""Runs a command and measures its CPU time, with that of all its children.

As a program it is `xbench`, and then writes its own CPU time, without its tools', to `own-cpu`.
"""

import resource
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

OWN_CPU = "own-cpu"


def metered(argv: Sequence[str], folder: Path, env: Mapping[str, str]) -> float:
    """The command's output goes to `out` and `log` in `folder`."""
    before = _cpu_s(resource.RUSAGE_CHILDREN)
    with (folder / "out").open("w") as out, (folder / "log").open("a") as log:
        code = subprocess.call(argv, cwd=folder, env=env, stdout=out, stderr=log)
    if code:
        raise SystemExit(f"exit code {code}: see {folder / 'log'}")
    return _cpu_s(resource.RUSAGE_CHILDREN) - before


def _cpu_s(who: int) -> float:
    usage = resource.getrusage(who)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    from xbench.cli.main import main

    code = main()
    Path(OWN_CPU).write_text(str(_cpu_s(resource.RUSAGE_SELF)))
    sys.exit(code)
