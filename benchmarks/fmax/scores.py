"""Turns the measurements into the tables of docs/measurements/sweep.md."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, geometric_mean

from paths import LIMITS, RULE
from peer import stored_peer
from sweeps import STOCK, Bench, Point
from tables import markdown

_SAME_AREA = 1.05


@dataclass(frozen=True)
class Score:
    bench: Bench
    stock: Point
    search: list[Point]
    seeds: list[Point]

    @property
    def winner(self) -> Point:
        return max(self.search, key=lambda point: point.fmax_mhz)

    @property
    def same_area_mhz(self) -> float:
        return _best_mhz(each for each in self.search if each.luts <= _SAME_AREA * self.stock.luts)

    @property
    def stock_runs(self) -> float:
        return self.search[-1].end_cpu_s / self.stock.tool_cpu_s


def report(benches: list[Bench]) -> str:
    begun = [bench for bench in benches if bench.stored(STOCK)]
    if not begun:
        return "Nothing is measured yet."
    begun.sort(key=lambda bench: (bench.case.kind, bench.case.name))
    scores = [
        Score(bench, bench.stock(), search, seeds)
        for bench in begun
        if (search := bench.counted()) and (seeds := bench.baseline(search[-1].end_cpu_s))
    ]
    parts = [f"{len(scores)} of {len(benches)} designs are measured in full."]
    parts += [_gains(scores), _peer(scores)] if scores else []
    return "\n\n".join(filter(None, [*parts, _paths(begun, scores), RULE]))


def _best_mhz(points: Iterable[Point]) -> float:
    return max((point.fmax_mhz for point in points), default=0)


def _gains(scores: list[Score]) -> str:
    def gain(ratios: Iterable[float]) -> str:
        return f"{geometric_mean(ratios) - 1:+.1%}"

    def gains(group: list[Score]) -> list[str]:
        return [
            f"{geometric_mean(each.stock_runs for each in group):.1f}",
            gain(each.winner.fmax_mhz / each.stock.fmax_mhz for each in group),
            gain(each.winner.fmax_mhz / _best_mhz(each.seeds) for each in group),
        ]

    rows = [
        [
            score.bench.case.name,
            score.bench.case.kind,
            f"{score.stock.luts:.0f}",
            f"{score.stock.fmax_mhz:.1f}",
            f"{score.winner.fmax_mhz:.1f}",
            f"`{score.winner.strategy}` ({score.winner.luts:.0f})",
            f"{score.same_area_mhz:.1f}",
            f"{_best_mhz(score.seeds):.1f}",
            *gains([score]),
        ]
        for score in scores
    ]
    luts = gain(each.winner.luts / each.stock.luts for each in scores)
    same_area = gain(each.same_area_mhz / each.stock.fmax_mhz for each in scores)
    means = ["geometric mean", *[""] * 4, f"{luts} LUTs", same_area, "", *gains(scores)]
    heads = ["design", "class", "stock LUTs", "stock (MHz)", "search (MHz)", "winner (LUTs)"]
    heads += [f"within {_SAME_AREA - 1:.0%} of stock LUTs (MHz)", "`seeds` (MHz)"]
    heads += ["CPU (stock runs)", "over stock", "over `seeds`"]
    return markdown(heads, [*rows, [cell and f"**{cell}**" for cell in means]])


def _peer(scores: list[Score]) -> str:
    rows = []
    for score in scores:
        if peer := stored_peer(score.bench):
            early = (point for point in score.search if point.end_cpu_s <= peer.cpu_s / 10)
            times = [point.end_cpu_s for point in score.search if point.fmax_mhz >= peer.fmax_mhz]
            rows.append(
                [
                    score.bench.case.name,
                    f"{peer.fmax_mhz:.1f}",
                    str(peer.runs),
                    f"{peer.cpu_s:.0f}",
                    f"{mhz:.1f}" if (mhz := _best_mhz(early)) else "-",
                    f"{times[0]:.0f}" if times else "never",
                    f"1/{peer.cpu_s / times[0]:.1f}" if times else "-",
                ]
            )
    heads = ["design", "Xeda's best (MHz)", "its runs", "its CPU (s)"]
    heads += ["xbench in a tenth of that (MHz)", "xbench's CPU to match it (s)", "share"]
    return markdown(heads, rows) if rows else ""


def _paths(benches: list[Bench], scores: list[Score]) -> str:
    def cells(points: dict[str, Point], limit: str) -> list[str]:
        paths = {name: p.path for name, p in points.items() if p.path and p.path.limit == limit}
        return [
            ", ".join(f"{name} ({path.levels})" for name, path in paths.items()),
            f"{fmean(path.wire_share for path in paths.values()):.0%}" if paths else "",
        ]

    stock = {bench.case.name: bench.stock() for bench in benches}
    winners = {score.bench.case.name: score.winner for score in scores}
    return markdown(
        ["limited by", "stock (levels)", "wires' share", "winners (levels)", "wires' share"],
        [[limit, *cells(stock, limit), *cells(winners, limit)] for limit in LIMITS],
    )
