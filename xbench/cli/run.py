"""`xbench run`"""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from . import options

if TYPE_CHECKING:
    from ..store.files import Store
    from ..store.results import Results

_MAX_MESSAGE_BYTES = 2**20


def add_arguments(parser: ArgumentParser) -> None:
    options.add_manifests(parser)
    options.add_device(parser)
    add = parser.add_argument
    add("--only", choices=("sim", "impl"), help="only simulate, or only implement")
    add(
        "--seeds",
        type=options.seed_count,
        default=1,
        metavar="N",
        help="sample the spread over N seeds",
    )
    add(
        "--sizes",
        type=_sizes,
        action="extend",
        default=[],
        metavar="N,N",
        help="more bytes to time",
    )
    add("--every-byte", action="store_true", help="time an LWC core at each length up to 2 blocks")
    add("--waveform", action="store_true", help="write a waveform of a failing message")
    add("--strategy", metavar="NAME", help="the flow's strategy (default)")
    add("--seed", type=_seed, metavar="N", help="the placement seed, or the first of them (1)")
    add("--frequency", type=_megahertz, metavar="MHZ", help="the frequency to ask for")
    add("--dry-run", action="store_true", help="count the points and jobs, and estimate the time")
    options.add_store_options(parser)
    options.add_tool_options(parser)


def run(args: Namespace) -> int:
    from ..inputs.schema.config import load_config
    from ..jobs.batch import Batch
    from ..report.summary import summarize
    from . import session
    from .messages import note
    from .rows import run_showing_rows

    config, store = load_config(), options.open_store(args)
    given = {"strategy": args.strategy, "seed": args.seed, "frequency": args.frequency}
    trial = {name: value for name, value in given.items() if value is not None}
    loaded = session.load(
        args,
        config,
        sizes=args.sizes,
        every_byte=args.every_byte,
        waveform=args.waveform,
        trial=trial,
    )
    if args.dry_run:
        return session.tell_forecast(args, config, store, loaded)
    batch = Batch(loaded.variants, store, only=args.only, seeds=args.seeds)
    if args.only == "sim":
        for variant in loaded.variants:
            if not (variant.harness or variant.design.program or variant.is_core):
                note(f"note: {variant.name}: It has no [harness], so there is nothing to simulate.")
    with session.recording(args, config, store, loaded):
        if batch.size:
            session.with_engine(args, config, partial(run_showing_rows, batch, store))
    if batch.size:
        session.tell_notes(batch.records)
        print(summarize(batch.results, args.json).rstrip("\n"), flush=True)
        for remark in (*batch.outdone(), *batch.outdated()):
            note(f"note: {remark}")
    elif not loaded.problems:
        if args.shard and not loaded.variants:
            note("note: This shard is empty: there are more shards than variants and targets.")
        elif args.only == "impl" or any(variant.is_core for variant in loaded.variants):
            note(f"note: --only {args.only} leaves nothing to do for these variants and targets.")
        if args.json:
            print(summarize([], as_json=True))
    exit_code = session.tell_failures(batch.records, loaded)
    if not args.json and any(record.timings for record in batch.records):
        _print_standings(batch.results, store)
    return exit_code


def _print_standings(results: "Sequence[Results]", store: "Store") -> None:
    from ..model.errors import InputError
    from ..report.settings import load_report_settings
    from ..report.summary import standings
    from .messages import warn

    pointers = (each for each in store.pointers() if each.target.startswith("imported-"))
    imported = filter(None, map(store.results, pointers))
    try:
        if text := standings([*results, *imported], load_report_settings()):
            print(f"\n{text}", flush=True)
    except InputError as error:
        warn(f"There are no standings: {error}")


def _sizes(text: str) -> list[int]:
    words = re.split(r"[,\s]+", text.strip())
    if not all(word.isdecimal() and 0 < int(word) <= _MAX_MESSAGE_BYTES for word in words):
        raise ArgumentTypeError(
            f"'{text}' is not a list of byte counts from 1 to {_MAX_MESSAGE_BYTES}, such as 32,256"
        )
    return [int(word) for word in words]


def _seed(text: str) -> int:
    if not text.strip().isdecimal():
        raise ArgumentTypeError(f"'{text}' is not a whole number of 0 or more")
    return int(text)


def _megahertz(text: str) -> float:
    with suppress(ValueError):
        if 0 < (value := float(text.lower().removesuffix("mhz"))) < math.inf:
            return value
    raise ArgumentTypeError(f"'{text}' is not a number of MHz above 0")
