"""The Yosys and nextpnr settings that a search chooses among (docs/reference/strategies.md).

A strategy is named `default`, or by its changes joined with `+`, as in `balance+no-bram`.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xbench.api import STOCK, InputError, SearchSpace, Strategy, unknown


@dataclass(frozen=True)
class Change:
    """One departure from the stock settings. The figures are estimates for the search."""

    abc_script: str = ""
    """ABC's commands, or the name under which Yosys keeps a script of its own."""
    synth_flags: tuple[str, ...] = ()
    before: tuple[str, str] | None = None
    """A label of the synthesis pass, and a command to run ahead of it."""
    placer_flags: tuple[str, ...] = ()
    gain: float = 0.0
    growth: float = 0.0
    cost: float = 1.0
    swing: float | None = None
    needs: str | None = None
    needs_at_most: float | None = None

    @property
    def changes_netlist(self) -> bool:
        return bool(self.abc_script or self.synth_flags or self.before)


TIMED = "timed"
ANNEAL = "anneal"
REFINE = "refine"
RESHAPE = "reshape"
_LABELS = ("map_gates", "map_ffs", "map_regs", "map_luts", "map_cells", "check")
_SYNTHESIS_COST = 0.5
_FIRST_PLACEMENT_COST = 0.6

_MAP = "&if {W} {D} {R}"
_BALANCE = "&st; &sopb -C 16 -R 1"
_FLATTEN = "&st; &if -g -K 6"
BALANCED = f"&scorr; &sweep; {_BALANCE}; {_BALANCE}; &st; &dch -f; {_MAP}; &mfs"
DEEP = (
    f"&scorr; &sweep; &dc2; {_FLATTEN}; &dch -f; {_MAP}; &save; {_FLATTEN}; &dch -f; {_MAP}; "
    f"&save; {_FLATTEN}; &synch2; {_MAP}; &save; &load; &mfs"
)
FLOW3 = "abc9.script.flow3"
STATIC = ("--placer", "static")


@dataclass(frozen=True)
class Recipe:
    changes: dict[str, Change]

    @property
    def name(self) -> str:
        """The canonical spelling of this strategy."""
        return "+".join(self.changes) or STOCK

    @property
    def follows_constraint(self) -> bool:
        """Whether the requested frequency reaches the tools at all."""
        return TIMED in self.changes

    @property
    def anneals(self) -> bool:
        return ANNEAL in self.changes or self.refines

    @property
    def refines(self) -> bool:
        return REFINE in self.changes or self.reshapes

    @property
    def reshapes(self) -> bool:
        return RESHAPE in self.changes

    def synthesis(
        self,
        command: str,
        mhz: float | None,
        before: Mapping[str, Sequence[str]],
        map_ram: Sequence[str] = (),
    ) -> list[str]:
        """Return the Yosys commands that stand for `command`, such as `synth_ecp5 -top fir`.

        `before` has commands to run ahead of some of the pass's labels. `map_ram` replaces the
        pass's own commands of that label.
        """
        changes = self.changes.values()
        command = " ".join([command, *(flag for each in changes for flag in each.synth_flags)])
        lines = [_choose_script(each.abc_script) for each in changes if each.abc_script]
        if self.follows_constraint and mhz:
            # ABC knows no placement; routing takes about the other half of the period.
            lines.append(f"scratchpad -set abc9.D {round(1e6 / mhz / 2)}")
        start = ""
        if map_ram:
            lines += [f"{command} -run :map_ram", *map_ram]
            start = "map_ffram"
        for label in _LABELS:
            added = list(before.get(label, ()))
            added += [each.before[1] for each in changes if each.before and each.before[0] == label]
            if added:
                lines += [f"{command} -run {start}:{label}", *added]
                start = label
        return [*lines, f"{command} -run {start}:" if start else command]

    @property
    def placer_flags(self) -> tuple[str, ...]:
        return tuple(flag for each in self.changes.values() for flag in each.placer_flags)

    def request_flags(self, mhz: float | None) -> tuple[str, ...]:
        return ("--freq", f"{mhz:g}") if self.follows_constraint and mhz else ()


def _choose_script(script: str) -> str:
    if script.startswith("&"):
        return f'scratchpad -set abc9.script "+{script.replace(" ", ",")}"'
    return f"scratchpad -copy {script} abc9.script"


@dataclass(frozen=True)
class Strategies:
    family: str
    changes: dict[str, Change]
    """By name. Only a family with a fabric in anneal/fabrics.py can have `ANNEAL`, and
    only ECP5 `REFINE` and `RESHAPE`."""

    def recipe(self, name: str) -> Recipe:
        known = self.changes
        parts = [part for part in map(str.strip, name.lower().split("+")) if part != STOCK]
        for part in parts:
            if part not in known:
                raise InputError(unknown(f"{self.family} strategy", part, [STOCK, *known]))
        changes = {part: change for part, change in known.items() if part in parts}
        scripts = [part for part, change in changes.items() if change.abc_script]
        placers = [part for part in changes if part in (ANNEAL, REFINE, RESHAPE)]
        for kind, found in (("ABC scripts", scripts), ("placers of xbench's", placers)):
            if len(found) > 1:
                raise InputError(f"the strategy '{name}' has two {kind}: keep one of {found}.")
        return Recipe(changes)

    def search_space(self, pinned: str = STOCK, *, anneal: bool = True) -> SearchSpace:
        """Return each ABC script with at most one other change, annealed and not.

        If `pinned` is timed, so is every one.
        """
        known = self.changes
        scripts = [STOCK, *(name for name, change in known.items() if change.abc_script)]
        netlists = [name for name in known if known[name].changes_netlist and name not in scripts]
        placers = [name for name in known if known[name].placer_flags]
        own = RESHAPE if RESHAPE in known else ANNEAL
        annealed = [f"{name}+{own}" for name in (STOCK, *netlists) if anneal and own in known]
        annealed += [REFINE] if anneal and REFINE in known else []
        # A search opens with the first few, so with no annealer the changes that pay stand there.
        paying = [name for name in netlists if ANNEAL not in known and known[name].gain > 0]
        others = [*annealed, *paying, STOCK, *netlists, *placers]
        timed = self.recipe(pinned).follows_constraint
        first = TIMED if timed else STOCK
        names = [f"{script}+{other}+{first}" for other in others for script in scripts]
        listed = (self.recipe(name) for name in (first, *names, pinned))
        recipes = {each.name: each for each in listed}
        return SearchSpace(
            follows_constraint=timed,
            strategies=tuple(map(_strategy, recipes.values())),
            swings={name: change.swing for name, change in known.items() if change.swing},
        )


def _strategy(chosen: Recipe) -> Strategy:
    changes = chosen.changes
    of_netlist = {name: c for name, c in changes.items() if c.changes_netlist or name == RESHAPE}
    needy = next((change for change in changes.values() if change.needs), Change())
    return Strategy(
        name=chosen.name,
        cost=math.prod(change.cost for change in changes.values()),
        synthesis=Recipe(of_netlist).name,
        synthesis_cost=_SYNTHESIS_COST + _FIRST_PLACEMENT_COST * chosen.anneals,
        gain=sum(change.gain for change in changes.values()),
        growth=sum(change.growth for change in changes.values()),
        traits=tuple(changes),
        needs=needy.needs,
        needs_at_most=needy.needs_at_most,
    )
