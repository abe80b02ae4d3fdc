"""Licence seats, counted across all xbench processes that share a cache."""

import asyncio
import fcntl
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress

from ..model.base import fingerprint
from .cache import Cache, file_lock


@asynccontextmanager
async def licence_seat(cache: Cache, tool: str, seats: int | None) -> AsyncIterator[None]:
    with ExitStack() as held:
        while seats and not _take_one(held, cache, tool, seats):
            await asyncio.sleep(0.2)
        yield


def _take_one(held: ExitStack, cache: Cache, tool: str, seats: int) -> bool:
    for seat in range(seats):
        lock = cache.folder / "seats" / f"{fingerprint(tool)[:16]}-{seat}"
        with suppress(BlockingIOError):
            held.enter_context(file_lock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB))
            return True
    return False
