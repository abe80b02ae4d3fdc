"""What `xbench sweep` prints: each sweep's winner, how to repeat it, and the Pareto front."""

import math
import shlex
import textwrap
from collections.abc import Sequence
from typing import Any

import tomlkit

from ..interfaces.declarations import headline_metrics, metric_name, value_of
from ..jobs.batch import headline
from ..metrics.spread import area_and_fmax, routed_trials, seed_spread, trial_front
from ..metrics.study import Study
from ..model.clock import tightest
from ..model.job import STOCK, Trial
from ..model.metrics import FMAX, MARGIN, MET
from ..model.outcome import EQUIVALENCE
from ..model.record import SIMULATION, Goal, Record
from ..model.units import format_duration
from ..model.wording import counted, number
from ..store.files import Store
from ..store.results import Results, best_of
from .driver import awaits_check
from .netlist_check import is_checked, is_doubted
from .target_sweep import TargetSweep

Data = dict[str, Any]
_HEADING_WIDTH = 16
_NEAR_PERCENT = 5


def as_data(sweep: TargetSweep, store: Store, rerun: Sequence[str]) -> Data:
    """Return the sweep's summary. `rerun` starts an `xbench run` on the same files and store."""
    results = sweep.results
    trials = [sweep.records[trial] for trial in sweep.sequence.trials if trial in sweep.finished]
    data: Data = {
        "variant": sweep.variant.name,
        "target": sweep.job.target.name,
        "device": sweep.job.target.device,
        "search": sweep.search_name,
        "seed": sweep.settings.seed,
        "window": sweep.sequence.window,
        "goal": sweep.settings.goal,
        "area_limit": sweep.settings.area_limit,
        "area_metric": sweep.job.target.area_metric,
        "status": results.best.status if results else "no-result",
        "reused": sweep.reused,
        "exhausted": sweep.sequence.over,
        "cpu_s": round(sweep.cpu_s, 2),
        "trials": list(map(_trial_data, trials)),
        "best": None,
    }
    if results and not results.best.fault and results.best.value(FMAX):
        data |= _winner_data(sweep, results, rerun) | {"rates": _rates(results, store)}
    return data


def _rates(results: Results, store: Store) -> list[Data]:
    """Return the winner's rate for each workload that the user names."""
    pointer = store.pointer(results.pointer.variant, SIMULATION)
    simulated = store.results(pointer) if pointer else None
    (build,) = Study.of([results, *filter(None, [simulated])]).builds
    return [
        {"workload": case.workload, "rate": rate, "unit": case.rate_unit, "doubt": build.doubt}
        for case in (build.circuit.own_workloads if build.circuit else ())
        if (rate := build.throughput(case))
    ]


def _winner_data(sweep: TargetSweep, results: Results, rerun: Sequence[str]) -> Data:
    best = results.best
    assert best.trial
    pinned = best.trial.model_dump(exclude_none=True)
    place = ["--variant", sweep.variant.name, "--target", best.target]
    settings = [word for key, value in pinned.items() for word in (f"--{key}", str(value))]
    start, spread = sweep.records.get(sweep.job.trial), seed_spread(results, best)
    limit, area = sweep.settings.area_limit, best.value(best.area_metric)
    met = [each for each in results.records if not each.fault and each.value(MET)]
    return {
        "best": _trial_data(best),
        "within_limit": limit is None or (area is not None and area <= limit),
        "start": _trial_data(start) if start and not start.fault else None,
        "highest_met": _trial_data(max(met, key=lambda r: r.value(MET) or 0)) if met else None,
        "spread": spread and {"seeds": spread.count, "least": spread.least, "most": spread.most},
        "near_stock_area": _near_stock_area(results, limit),
        "pareto": list(map(_trial_data, trial_front(results))),
        "netlist": _netlist_verdict(sweep, best),
        "rerun": shlex.join([*rerun, *place, *settings]),
        "pin": tomlkit.dumps({"targets": {best.target: pinned}}).strip(),
    }


def _near_stock_area(results: Results, limit: int | None) -> Data | None:
    """Return the fastest trial with at most 5% more area than stock settings, if those ran."""
    routed = routed_trials(results)
    stock = next((each for each in routed if _is_stock(_trial_data(each))), None)
    if stock is None:
        return None
    stock_area, _ = area_and_fmax(stock)
    most = min(stock_area * (100 + _NEAR_PERCENT) / 100, limit or math.inf)
    small = [each for each in routed if area_and_fmax(each)[0] <= most]
    return _trial_data(best_of(small, Goal())) | {"stock_area": stock_area} if small else None


def _is_stock(trial: Data) -> bool:
    return (trial["strategy"], trial["frequency"]) == (STOCK, None)


def _trial_data(record: Record) -> Data:
    return (record.trial or Trial()).model_dump() | {
        "status": record.status,
        "fmax_mhz": None if record.fault else record.value(FMAX),
        "met_mhz": None if record.fault else record.value(MET),
        "basis": record.basis,
        "area": record.value(record.area_metric),
        **{each.name: value_of(record, each) for each in headline_metrics() if each != FMAX},
        **_margin_data(record),
    }


def _margin_data(record: Record) -> Data:
    worst, margin = tightest(record.clocks), record.value(MARGIN)
    return {MARGIN: margin, "tightest_clock": worst.name} if worst and margin is not None else {}


def _netlist_verdict(sweep: TargetSweep, best: Record) -> str:
    if is_checked(sweep, best):
        return "passes the vectors"
    if is_doubted(sweep, best):
        return "fails the vectors"
    if awaits_check(sweep):
        reason = "the budget ran out first; run the sweep again"
    elif sweep.variant.harness is None:
        reason = "the design has no [harness]"
    else:
        reason = sweep.unchecked_because or "checks are turned off"
    if EQUIVALENCE in best.details:
        return f"matches the source on random inputs; ran no vectors: {reason}"
    return f"not checked: {reason}"


def as_text(data: Data) -> str:
    failed = [trial["status"] for trial in data["trials"] if trial["status"] != "ok"]
    effort = [
        f"{counted(len(data['trials']), 'trial')} of {data['search']}",
        f"{data['reused']} stored earlier" if data["reused"] else "",
        *(f"{failed.count(status)} {status}" for status in dict.fromkeys(failed)),
        f"{format_duration(data['cpu_s'])} of CPU time",
        "nothing left to try" if data["exhausted"] else "",
    ]
    rows = _winner_rows(data) if data["best"] else {"best": f"none ({_no_winner(data)})"}
    return block(data, rows | {"search": ", ".join(filter(None, effort))})


def _no_winner(data: Data) -> str:
    return "the design has no Fmax" if data["status"] == "ok" else str(data["status"])


def _winner_rows(data: Data) -> dict[str, str]:
    best, start, spread, met = data["best"], data["start"], data["spread"], data["highest_met"]
    unit = metric_name(data["area_metric"])
    rows = {"best": _figures(best, unit), "settings": _settings(best)}
    if MARGIN in best:
        was = f"; {start[MARGIN]:+.1f}% at first" if start and MARGIN in start else ""
        rows["worst margin"] = f"{best[MARGIN]:+.1f}%, on {best['tightest_clock']}{was}"
    if data["rates"]:
        rows["rate"] = "\n".join(map(_rate, data["rates"]))
    if data["goal"].endswith("-per-area") and best["area"]:
        rows["per area"] = f"{1000 * best['fmax_mhz'] / best['area']:.2f} MHz per 1,000 {unit}"
    if data["area_limit"]:
        verdict = "kept" if data["within_limit"] else "missed by every trial; this is the smallest"
        rows["limit"] = f"{data['area_limit']:,} {unit}: {verdict}"
    if met:
        rows["highest met"] = f"{met['met_mhz']:.2f} MHz ({_settings(met)})"
    if start and start["fmax_mhz"]:
        gain = best["fmax_mhz"] / start["fmax_mhz"] - 1
        heading = "stock" if _is_stock(start) else "first trial"
        rows[heading] = f"{_figures(start, unit)}; the best is {gain:+.1%}"
    if near := data["near_stock_area"]:
        rows[f"area +{_NEAR_PERCENT}%"] = _near_text(near, best, start, unit)
    if spread:
        rows["over seeds"] = (
            f"{spread['least']:.2f} to {spread['most']:.2f} MHz "
            f"({spread['seeds']} seeds of these settings)"
        )
    elif best["frequency"] is None:
        rows["over seeds"] = "unknown (one seed of these settings)"
    # Many seeds can reach the very same figures, and one of them is enough to repeat those.
    front: dict[str, str] = {}
    for each in data["pareto"]:
        front.setdefault(_figures(each, unit), _settings(each))
    if len(front) > 1:
        rows["Pareto front"] = "\n".join(f"{point} ({how})" for point, how in front.items())
    return rows | {"netlist": data["netlist"], "rerun": data["rerun"], "pin": data["pin"]}


def _near_text(near: Data, best: Data, start: Data | None, unit: str) -> str:
    if _settings(near) == _settings(best):
        return f"the best has at most {_NEAR_PERCENT}% more area than stock"
    text = f"{_figures(near, unit)} ({_settings(near)})"
    if start and start["fmax_mhz"] and _is_stock(start):
        text += f"; {near['fmax_mhz'] / start['fmax_mhz'] - 1:+.1%} over stock"
    return text


def _figures(trial: Data, unit: str) -> str:
    words = [
        f"{trial['fmax_mhz']:.2f} MHz" + (" (estimate)" if trial["basis"] == "estimate" else "")
    ]
    counts = ((trial["area"], unit), (trial["brams"], "BRAM"), (trial["dsps"], "DSP"))
    return ", ".join(words + [f"{count:,} {name}" for count, name in counts if count])


def _rate(rate: Data) -> str:
    doubt = f"; not verified: {rate['doubt']}" if rate["doubt"] else ""
    return f"{number(rate['rate'], 1)} {rate['unit']} ({rate['workload']}{doubt})"


def _settings(trial: Data) -> str:
    asked = f", asked for {trial['frequency']:g} MHz" if trial["frequency"] else ""
    return f"strategy {trial['strategy']}, seed {trial['seed']}{asked}"


def block(data: Data, rows: dict[str, str]) -> str:
    lines = [f"{data['variant']} on {data['target']} ({data['device']})"]
    for heading, text in rows.items():
        indented = textwrap.indent(text, " " * _HEADING_WIDTH).lstrip()
        lines.append(f"  {heading}".ljust(_HEADING_WIDTH) + indented)
    return "\n".join(lines)


def preview(sweep: TargetSweep) -> Data:
    """Return the summary for `--dry-run`, with the trials that need no further results."""
    upcoming = []
    while sweep.is_ready():
        upcoming.append(sweep.take())
    left = sweep.settings.most_trials - sweep.reused
    left = left if sweep.wants_more else len(upcoming)
    has_trial_limit = sweep.settings.trials is not None or sweep.settings.budget is None
    return {
        "variant": sweep.variant.name,
        "target": sweep.job.target.name,
        "device": sweep.job.target.device,
        "search": sweep.search_name,
        "strategies": [strategy.name for strategy in sweep.space.strategies],
        "stored": sweep.reused,
        "best": headline(sweep.best) if sweep.best else None,
        "to_run": left if has_trial_limit or not left else None,
        "cpu_s": round(left * sweep.durations.usual_cpu_s) if has_trial_limit else None,
        "next": [trial.model_dump() for trial in upcoming[:8]],
    }


def preview_text(data: Data) -> str:
    to_run = "as many as the budget allows" if data["to_run"] is None else str(data["to_run"])
    cost = f", about {format_duration(data['cpu_s'])} of CPU time" if data["cpu_s"] else ""
    rows = {
        "search": data["search"],
        "strategies": "\n".join(
            textwrap.wrap(" ".join(data["strategies"]), 80, break_on_hyphens=False)
        ),
        "trials": f"{data['stored']} stored; to run: {to_run}{cost}",
        "best so far": data["best"] or "none",
        "next": "\n".join(map(_settings, data["next"])) or "none",
    }
    return block(data, rows)
