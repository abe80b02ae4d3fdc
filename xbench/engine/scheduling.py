"""Taking turns at a limited resource, and sharing one piece of work between its askers."""

import asyncio
import heapq
import itertools
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Slots:
    """A semaphore that serves the lowest rank first, so that jobs finish one after another."""

    def __init__(self, capacity: Callable[[], int]) -> None:
        self._capacity = capacity
        self._busy = 0
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []
        self._arrivals = itertools.count()
        self._recheck: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def take(self, rank: int) -> AsyncIterator[None]:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (rank, next(self._arrivals), turn))
        self._admit()
        try:
            await turn
            yield
        finally:
            if turn.done() and not turn.cancelled():
                self._busy -= 1
                # A moment later, so that the job which just finished a step can ask for its next.
                asyncio.get_running_loop().call_later(0.002, self._admit)

    def _admit(self) -> None:
        while self._waiting and self._busy < self._capacity():
            *_, turn = heapq.heappop(self._waiting)
            if not turn.done():
                self._busy += 1
                turn.set_result(None)
        if self._recheck:
            self._recheck.cancel()
        if self._waiting:
            # A cluster can grow while nothing finishes.
            self._recheck = asyncio.get_running_loop().call_later(0.5, self._admit)


@dataclass
class _Flight(Generic[T]):
    task: asyncio.Task[T]
    askers: int = 0


class SharedWork(Generic[T]):
    """Work under one key runs once for all who ask meanwhile, and stops when none is left."""

    def __init__(self, *, remember: bool = False) -> None:
        self._remember = remember
        self._flights: dict[object, _Flight[T]] = {}

    async def join(self, key: object, start: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if key not in self._flights:
            self._flights[key] = _Flight(asyncio.create_task(start()))
        flight = self._flights[key]
        flight.askers += 1
        try:
            return await asyncio.shield(flight.task)
        finally:
            flight.askers -= 1
            if flight.askers == 0 and not (self._remember and flight.task.done()):
                del self._flights[key]
                if flight.task.cancel():
                    await asyncio.gather(flight.task, return_exceptions=True)


async def all_of(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Like `asyncio.gather`, but the first error ends the others before it is raised."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in jobs]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]
