"""Ranks strategies by what one more trial is expected to add to the goal, for its cost."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import NormalDist, fmean

from xbench.api import Goal, History, Observation, SearchJob, Strategy

from .posterior import Forecast, Spreads, forecasts, netlist_of

_AREA_SPREAD = 0.08
_FAILURE_WEIGHT = 3
_BREAKS_OF_A_TRAIT = 3


def ranked(
    job: SearchJob, history: History, evidence: Sequence[Observation], spreads: Spreads
) -> list[Strategy]:
    """Return the strategies still worth a trial, best first. Only `evidence` predicts Fmax."""
    strategies = job.space.strategies
    started = Counter(trial.strategy for trial in history.trials)
    failed = Counter(seen.trial.strategy for seen in history.seen if seen.fmax_mhz is None)
    routed = Counter(seen.trial.strategy for seen in history.seen if seen.fmax_mhz is not None)
    # Where the tool follows the constraint, a failure may be the request's fault.
    chances = 3 if job.space.follows_constraint else 1
    viable = [each for each in strategies if routed[each.name] or failed[each.name] < chances]
    broken = _broken_traits(strategies, history.seen, routed)
    viable = [each for each in viable if broken.isdisjoint(each.traits)] or viable
    used = {None, *(metric for seen in history.seen for metric in seen.uses)}
    viable = [each for each in viable if each.needs in used]
    first = history.seen[0].amounts if history.seen else {}
    viable = [
        each
        for each in viable
        if first.get(each.needs or "", 0) <= (each.needs_at_most or math.inf)
    ]
    results: dict[str, list[float]] = defaultdict(list)
    for seen in evidence:
        if seen.fmax_mhz:
            results[seen.trial.strategy].append(seen.fmax_mhz)
    if not results:
        return sorted(viable, key=lambda each: (started[each.name], -_prior_gain(each, job.goal)))

    pending = Counter(trial.strategy for trial in history.pending)
    fmax = forecasts(job.space, results, pending, spreads)
    areas = _areas(strategies, history.seen)
    synthesized = {netlist_of(each) for each in strategies if started[each.name]}
    scores = [score for seen in evidence if (score := _score(seen, job.goal)) is not None]
    best = max(scores, default=None)

    def gain_per_cost(strategy: Strategy) -> float:
        name = strategy.name
        forecast, area = fmax[name], areas.get(name)
        if area and job.goal.measure == "fmax-per-area":
            forecast = Forecast(
                forecast.mean - area.mean, math.hypot(forecast.deviation, area.deviation)
            )
        # Until something is within the limit, only getting within it counts.
        gain = 1 / (1 + pending[name]) if best is None else forecast.expected_excess(best)
        routes = (1 + routed[name]) / (1 + routed[name] + _FAILURE_WEIGHT * failed[name])
        cost = strategy.cost
        if netlist_of(strategy) not in synthesized:
            cost += strategy.synthesis_cost
        # Rounded, so that the last bit of a platform's exp() or erf() decides no tie.
        return round(gain * routes * _chance_to_fit(area, job.goal) / cost, 12)

    def may_fit(strategy: Strategy) -> bool:
        area = areas.get(strategy.name)
        return area is None or area.deviation > 0 or _chance_to_fit(area, job.goal) > 0

    # A tool that follows the constraint gives another area at another request.
    candidates = viable if job.space.follows_constraint else list(filter(may_fit, viable))
    return sorted(candidates, key=gain_per_cost, reverse=True)


def _broken_traits(
    strategies: Sequence[Strategy], seen: Sequence[Observation], routed: Counter[str]
) -> set[str]:
    """Return the traits with which several strategies broke the tool, and none has routed."""
    # A trial that has an area failed through its design, as by not fitting.
    broke = {each.trial.strategy for each in seen if each.fmax_mhz is None and each.area is None}
    counts = Counter(trait for each in strategies if each.name in broke for trait in each.traits)
    proven = {trait for each in strategies if routed[each.name] for trait in each.traits}
    return {trait for trait, count in counts.items() if count >= _BREAKS_OF_A_TRAIT} - proven


def _prior_gain(strategy: Strategy, goal: Goal) -> float:
    """Return the gain expected before any result. It is 0 for all if area does not count."""
    if goal.measure == "fmax-per-area" or goal.area_limit:
        return strategy.gain - strategy.growth
    return 0


def within_limit(seen: Observation, goal: Goal) -> bool:
    return goal.area_limit is None or (seen.area is not None and seen.area <= goal.area_limit)


def _score(seen: Observation, goal: Goal) -> float | None:
    if not seen.fmax_mhz or not within_limit(seen, goal):
        return None
    if goal.measure == "fmax-per-area" and seen.area:
        return math.log(seen.fmax_mhz / seen.area)
    return math.log(seen.fmax_mhz)


def _areas(strategies: Sequence[Strategy], seen: Sequence[Observation]) -> dict[str, Forecast]:
    """Return each strategy's log area: the least seen of its netlist, else a forecast."""
    by_name = {strategy.name: strategy for strategy in strategies}
    known: dict[str, float] = {}
    levels: dict[str, float] = {}
    for each in seen:
        if each.area and (strategy := by_name.get(each.trial.strategy)):
            netlist = netlist_of(strategy)
            known[netlist] = min(math.log(each.area), known.get(netlist, math.inf))
            levels[netlist] = known[netlist] - math.log1p(strategy.growth)
    if not known:
        return {}
    level = fmean(levels.values())
    return {
        strategy.name: Forecast(known[netlist_of(strategy)], 0)
        if netlist_of(strategy) in known
        else Forecast(level + math.log1p(strategy.growth), _AREA_SPREAD)
        for strategy in strategies
    }


def _chance_to_fit(area: Forecast | None, goal: Goal) -> float:
    if goal.area_limit is None or area is None:
        return 1
    limit = math.log(goal.area_limit)
    if area.deviation == 0:
        return float(area.mean <= limit)
    return NormalDist(area.mean, area.deviation).cdf(limit)
