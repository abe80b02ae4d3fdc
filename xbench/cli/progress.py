"""Progress on standard error: a live list on a terminal, plain lines anywhere else."""

import os
import sys
import time
from typing import TYPE_CHECKING, NamedTuple

from ..engine.trace import Listener
from ..model.units import format_duration
from .messages import note

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

_MOST_SHOWN = 12


class _Running(NamedTuple):
    label: str
    step: str
    since: float


class Progress(Listener):
    def __init__(self) -> None:
        self.status = ""
        """A line that stays under the running steps, such as a count or the best so far."""
        self._on_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._running: dict[str, _Running] = {}
        self._spent_s: dict[str, float] = {}
        self._ends_at = 0.0
        self._live: Live | None = None

    def step_started(self, key: str, label: str, step: str, reason: str) -> None:
        line = f"{label}: {step}" + (f" ({reason})" if reason else "")
        self._running[key] = _Running(label, step, time.monotonic())
        if self._on_terminal:
            self._start_live()
        if reason or not self._on_terminal:
            self.announce(line)

    def step_ended(self, key: str) -> None:
        if ended := self._running.pop(key, None):
            before = self._spent_s.get(ended.label, 0)
            self._spent_s[ended.label] = before + time.monotonic() - ended.since

    def has_run(self, label: str) -> bool:
        """Return whether a step with this label has ended, and was not from the cache."""
        return label in self._spent_s

    def spent_s(self) -> dict[str, float]:
        """Return the time that each label's steps have run for, the running ones included."""
        spent, now = dict(self._spent_s), time.monotonic()
        for each in self._running.values():
            spent[each.label] = spent.get(each.label, 0) + now - each.since
        return spent

    def expect_end(self, seconds: float | None) -> None:
        self._ends_at = time.monotonic() + (seconds or 0)

    def with_time_left(self, text: str) -> str:
        if (left := self._ends_at - time.monotonic()) < 1:
            return text
        return f"{text}; about {format_duration(_rounded(left))} left"

    def announce(self, message: str) -> None:
        """Print a line above the live list, where it stays."""
        if self._live:
            self._live.console.print(message, markup=False, highlight=False, soft_wrap=True)
        else:
            note(message)

    def close(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _start_live(self) -> None:
        # Started by the first step that really runs, so a cached rerun never imports rich.
        if self._live is None:
            from rich.console import Console
            from rich.live import Live

            self._live = Live(
                console=Console(stderr=True, emoji=False),
                get_renderable=self._render,
                refresh_per_second=2,
                transient=True,
                redirect_stdout=False,
            )
            self._live.start()

    def _render(self) -> "RenderableType":
        from rich.text import Text

        running, now = list(self._running.values()), time.monotonic()
        shown = running[:_MOST_SHOWN]
        lines = [f"{now - since:5.0f} s  {label}: {step}" for label, step, since in shown]
        if len(running) > _MOST_SHOWN:
            lines.append(f"{'':9}and {len(running) - _MOST_SHOWN} more")
        text = "\n".join(filter(None, [*lines, self.with_time_left(self.status)]))
        return Text(text, style="dim", no_wrap=True, overflow="ellipsis")


def _rounded(seconds: float) -> int:
    """An estimate should not look exact."""
    unit = 1 if seconds < 10 else 5 if seconds < 60 else 30 if seconds < 300 else 60
    return round(seconds / unit) * unit
