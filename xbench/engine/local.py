"""The default executor: a thread per running tool, on this machine."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from typing import TypeVar

from ..interfaces.executor import Announce, Call, Completed, Executor
from ..model.tool import Installation, Tool, ToolSettings
from .cache import Cache
from .tool_runner import ToolRunner

T = TypeVar("T")

_SPARE_THREADS = 16
"""Threads for finding tools, which takes no slot."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class LocalExecutor(Executor):
    """Runs tools on this machine, `jobs` at once. The default is one for each usable core."""

    def __init__(self, cache: Cache, jobs: int | None = None) -> None:
        self._slots = jobs or usable_cores()
        self._runner = ToolRunner(cache)
        self._threads = ThreadPoolExecutor(self._slots + _SPARE_THREADS)

    @property
    def slots(self) -> int:
        return self._slots

    async def locate(self, tool: Tool, settings: ToolSettings) -> Installation:
        return await self._in_thread(lambda stop: self._runner.locate(tool, settings, stop))

    async def prepare(self, tool: Tool, settings: ToolSettings, announce: Announce) -> None:
        loop = asyncio.get_running_loop()

        def tell(message: str) -> None:
            loop.call_soon_threadsafe(announce, message)

        await self._in_thread(lambda stop: self._runner.warm_up(tool, settings, stop, tell))

    async def execute(self, call: Call) -> Completed:
        return await self._in_thread(lambda stop: self._runner.execute(call, stop))

    async def close(self) -> None:
        self._threads.shutdown()
        self._runner.close()

    async def _in_thread(self, work: Callable[[Event], T]) -> T:
        stop = Event()
        running = asyncio.get_running_loop().run_in_executor(self._threads, work, stop)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            stop.set()
            # The slot is not free until the tool has really gone.
            with suppress(Exception):
                await running
            raise
