"""The Yosys and nextpnr settings that a search chooses among. docs/sweep-strategies.md has why.

A strategy is named `default`, or by its changes joined with `+`, as in `balance+no-bram`.
"""

from dataclasses import dataclass

from xbench.api import STOCK, InputError, SearchSpace, Strategy, unknown


@dataclass(frozen=True)
class Change:
    """One departure from the stock settings. The figures are estimates for the search."""

    abc_script: str = ""
    synth_flags: tuple[str, ...] = ()
    before: tuple[str, str] | None = None
    """A label of the synthesis pass, and a command to run ahead of it."""
    pnr_flags: tuple[str, ...] = ()
    gain: float = 0.0
    growth: float = 0.0
    cost: float = 1.0

    @property
    def changes_netlist(self) -> bool:
        return bool(self.abc_script or self.synth_flags or self.before)


_MAP = "&if {W} {D} {R}"
_BALANCE = "&st; &sopb -C 16 -R 1"
_TIMED = "timed"
_LABELS = ("map_gates", "map_ffs", "map_luts")

_SHARED = {
    "balance": Change(f"&scorr; &sweep; {_BALANCE}; {_BALANCE}; &st; &dch -f; {_MAP}; &mfs"),
    "no-bram": Change(synth_flags=("-nobram",)),
    "static": Change(pnr_flags=("--placer", "static"), cost=1.8),
    _TIMED: Change(),
}
_CHANGES = {"ecp5": _SHARED, "ice40": _SHARED}
_SEARCHED = {"ecp5": ("balance", "no-bram", "static"), "ice40": ("balance", "no-bram", "static")}
_SYNTHESIS_COST = 0.5


@dataclass(frozen=True)
class Recipe:
    changes: dict[str, Change]

    @property
    def name(self) -> str:
        """The one spelling of this strategy."""
        return "+".join(self.changes) or STOCK

    @property
    def follows_constraint(self) -> bool:
        """Whether the requested frequency reaches the tools at all."""
        return _TIMED in self.changes

    def synthesis(self, command: str, mhz: float | None) -> list[str]:
        """The Yosys commands that stand for `command`, such as `synth_ecp5 -top fir`."""
        changes = self.changes.values()
        command = " ".join([command, *(flag for each in changes for flag in each.synth_flags)])
        lines = [
            f'scratchpad -set abc9.script "+{each.abc_script.replace(" ", ",")}"'
            for each in changes
            if each.abc_script
        ]
        if self.follows_constraint and mhz:
            # ABC knows no placement; routing takes about the other half of the period.
            lines.append(f"scratchpad -set abc9.D {round(1e6 / mhz / 2)}")
        start = ""
        for label in _LABELS:
            if added := [c.before[1] for c in changes if c.before and c.before[0] == label]:
                lines += [f"{command} -run {start}:{label}", *added]
                start = label
        return [*lines, f"{command} -run {start}:" if start else command]

    def pnr_flags(self, mhz: float | None) -> tuple[str, ...]:
        flags = tuple(flag for each in self.changes.values() for flag in each.pnr_flags)
        return (*flags, "--freq", f"{mhz:g}") if self.follows_constraint and mhz else flags


def recipe(family: str, name: str) -> Recipe:
    known = _CHANGES[family]
    parts = [part for part in map(str.strip, name.lower().split("+")) if part != STOCK]
    for part in parts:
        if part not in known:
            raise InputError(unknown(f"{family} strategy", part, [STOCK, *known]))
    changes = {part: change for part, change in known.items() if part in parts}
    scripts = [part for part, change in changes.items() if change.abc_script]
    if len(scripts) > 1:
        raise InputError(f"the strategy '{name}' has two ABC scripts: keep one of {scripts}.")
    return Recipe(changes)


def search_space(family: str, pinned: str = STOCK) -> SearchSpace:
    """Pinning a `timed` strategy makes every strategy follow the constraint."""
    timed = recipe(family, pinned).follows_constraint
    names = [f"{name}+{_TIMED}" if timed else name for name in (STOCK, *_SEARCHED[family])]
    recipes = {each.name: each for each in (recipe(family, name) for name in (*names, pinned))}
    return SearchSpace(
        follows_constraint=timed, strategies=tuple(map(_strategy, recipes.values()))
    )


def _strategy(chosen: Recipe) -> Strategy:
    changes = chosen.changes
    cost = 1.0
    for change in changes.values():
        cost *= change.cost
    return Strategy(
        name=chosen.name,
        cost=cost,
        synthesis=Recipe({name: c for name, c in changes.items() if c.changes_netlist}).name,
        synthesis_cost=_SYNTHESIS_COST,
        gain=sum(change.gain for change in changes.values()),
        growth=sum(change.growth for change in changes.values()),
        traits=tuple(changes),
    )
