"""Measures the default search against stock settings, plain seeds and Xeda.

It takes hours of CPU time. Stop it at any point: the same command goes on from there.
"""

import argparse
from pathlib import Path

from cases import CASES
from peer import run_peer
from scores import SEARCH_SEEDS, report
from sweeps import Bench


def measure(benches: list[Bench]) -> None:
    """The most telling runs come first, so that a run cut short still fills the tables."""
    first, *others = SEARCH_SEEDS
    for bench in benches:
        run = bench.search(first)
        bench.baseline(first, run.cpu_s)
        if bench.case.with_xeda and bench.target == "ecp5":
            run_peer(bench.work, bench.case, run.points[0].fmax_mhz or 0)
    for seed in others:
        for bench in benches:
            bench.baseline(first, bench.search(seed).cpu_s)
    for seed in others:
        for bench in benches:
            bench.baseline(seed, bench.search(seed).cpu_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder for its builds and measurements")
    parser.add_argument("--design", action="append", choices=[case.name for case in CASES])
    parser.add_argument("--tables", action="store_true", help="only print what is measured so far")
    args = parser.parse_args()
    benches = [
        Bench(args.work.resolve(), case, target)
        for case in CASES
        if not args.design or case.name in args.design
        for target in case.targets
    ]
    if not args.tables:
        measure(benches)
    print(report(benches))


if __name__ == "__main__":
    main()
