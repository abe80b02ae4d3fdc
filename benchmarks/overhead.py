"""xbench's own cost: its share of a cold run, an unchanged rerun, and --help.

python benchmarks/overhead.py [MANIFEST] [OPTIONS OF RUN]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ASCON = Path(__file__).parent.parent / "designs" / "ascon" / "design.toml"
REPEATS = 11
METERED = """
import os, sys
from xbench.cli.main import main
code = main(sys.argv[2:])
times = os.times()
with open(sys.argv[1], "w") as file:
    print(times.user + times.system, times.children_user + times.children_system, file=file)
sys.exit(code)
"""


def seconds(command: list[str], env: dict[str, str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, env=env, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    xbench = [sys.executable, "-m", "xbench"]
    with tempfile.TemporaryDirectory() as scratch:
        env = os.environ | {"XBENCH_CACHE": f"{scratch}/cache"}
        run = ["run", *(sys.argv[1:] or [str(ASCON)]), "--results", f"{scratch}/results"]
        meter = Path(scratch, "meter")
        cold = seconds([sys.executable, "-c", METERED, str(meter), *run], env)
        own, tools = map(float, meter.read_text().split())
        rerun = statistics.median(seconds([*xbench, *run], env) for _ in range(REPEATS))
        usage = statistics.median(seconds([*xbench, "--help"], env) for _ in range(REPEATS))
    print(f"cold run          {cold:.0f} s; tools {tools:.0f} CPU-s, xbench {own:.1f} CPU-s")
    print(f"xbench's share    {own / (own + tools):.1%} (target: under 5%)")
    print(f"cores kept busy   {(own + tools) / cold:.2f} of {os.cpu_count()}")
    print(f"unchanged rerun   {rerun:.2f} s (target: under 1 s)")
    print(f"--help            {usage:.3f} s (target: under 0.3 s)")


if __name__ == "__main__":
    main()
