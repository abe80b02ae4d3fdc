"""Measures the default search against stock settings, plain seeds and Xeda.

A design takes about twice --stock-runs of CPU time. Stop at any point: the same command goes on
from there. After a change to the search or the flow, remove WORK/search-*.
"""

import argparse
import os
from pathlib import Path

from cases import HALVES, cases_in
from peer import TARGET, run_peer
from scores import report
from sweeps import SEARCH, SEEDS, STOCK, Bench


def measure(bench: Bench, only: str | None) -> None:
    if not bench.stock().fmax_mhz:
        raise SystemExit(f"{bench.case.name} has no Fmax with the stock settings")
    if only == SEEDS:
        bench.extend(SEEDS, bench.limit_cpu_s)
    elif only is None:
        bench.extend(SEARCH, bench.limit_cpu_s)
        bench.extend(SEEDS, bench.counted()[-1].end_cpu_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "work", type=Path, help="the folder for measurements, and builds unless XBENCH_CACHE is set"
    )
    add("designs", type=Path, help="a folder of manifests, as CLASS/NAME.toml")
    add("--half", choices=HALVES, required=True)
    add("--design", action="append", default=[], metavar="NAME", help="only this one; repeats")
    add("--only", choices=(STOCK, SEEDS), help="measure only this, which needs no search")
    add("--xeda", type=int, default=0, metavar="N", help="run Xeda on the half's first N designs")
    add("--seed", type=int, default=1, help="the searches' seed (1)")
    add("--target", default=TARGET, help="(%(default)s)")
    add("--stock-runs", type=float, default=10, metavar="N", help="the search's CPU time (10)")
    add("--jobs", type=int, default=os.cpu_count() or 1, help="xbench's tools at once")
    add("--tables", action="store_true", help="only print what is measured so far")
    args = parser.parse_args()
    cases = cases_in(args.designs.resolve(), args.half)
    if not cases:
        parser.error(f"{args.designs} has no CLASS/NAME.toml in the {args.half} half")
    if unknown := sorted(set(args.design) - {case.name for case in cases}):
        parser.error(f"not in the {args.half} half: {', '.join(unknown)}")
    if args.stock_runs < 1 or args.xeda < 0:
        parser.error("--stock-runs must be at least 1, and --xeda at least 0")
    if args.xeda and args.target != TARGET:
        parser.error(f"Xeda runs only on {TARGET}")
    benches = [
        Bench(args.work.resolve(), case, args.target, args.seed, args.stock_runs, args.jobs)
        for case in cases
        if not args.design or case.name in args.design
    ]
    if not args.tables:
        for bench in benches:
            measure(bench, args.only)
        for bench in benches:
            if bench.case in cases[: args.xeda]:
                run_peer(bench)
    print(report(benches))


if __name__ == "__main__":
    main()
