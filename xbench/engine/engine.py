"""Drives plans: answers each request from the cache, or through the executor."""

import asyncio
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Self, TypeVar, cast

from ..interfaces.executor import Call, Completed, Executor, Limits
from ..model.base import fingerprint
from ..model.errors import ToolFailure, XbenchError
from ..model.plan import Plan, Together
from ..model.step import Step, StepResult
from ..model.tool import Installation, Tool, ToolSettings
from .cache import Cache
from .changes import what_changed
from .local import LocalExecutor
from .scheduling import SharedWork, Slots
from .seats import licence_seat
from .trace import Listener, Trace
from .verdict import check_result, is_repeatable, result_of

T = TypeVar("T")

__all__ = ["Engine", "Trace"]


class Engine:
    def __init__(
        self,
        cache: Cache,
        *,
        jobs: int | None = None,
        timeout_s: float | None = None,
        memory_bytes: int | None = None,
        tools: Mapping[str, ToolSettings] | None = None,
        native: bool = False,
        listener: Listener | None = None,
        executor: Executor | None = None,
    ) -> None:
        self.cache = cache
        self.executor = executor or LocalExecutor(cache, jobs)
        self.listener = listener or Listener()
        self._most_jobs = jobs
        self._timeout_s = timeout_s
        self._memory_bytes = memory_bytes
        self._tools = tools or {}
        self._native = native
        self._slots = Slots(lambda: self.jobs)
        self._tool_slots: dict[str, Slots] = {}
        self._installations = SharedWork[Installation](remember=True)
        self._preparations = SharedWork[None](remember=True)
        self._steps = SharedWork[tuple[Completed, bool]]()

    async def __aenter__(self) -> Self:
        try:
            await self.executor.start()
        except BaseException:
            await self.executor.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.executor.close()

    @property
    def jobs(self) -> int:
        """How many steps can run at once. On a cluster this changes as workers come and go."""
        return min(self.executor.slots, self._most_jobs or sys.maxsize)

    def settings(self, tool: Tool) -> ToolSettings:
        settings = self._tools.get(tool.name) or ToolSettings()
        return settings.model_copy(update={"native": True}) if self._native else settings

    async def installed(self, tool: Tool) -> Installation:
        return await self._installations.join(
            tool.name, lambda: self.executor.locate(tool, self.settings(tool))
        )

    async def drive(self, plan: Plan[T], trace: Trace) -> T:
        try:
            request = next(plan)
            while True:
                try:
                    answer = await self._answer(request, trace)
                except XbenchError as error:
                    request = plan.throw(error)
                else:
                    request = plan.send(answer)
        except StopIteration as end:
            return cast(T, end.value)
        finally:
            plan.close()

    async def _answer(self, request: Step | Tool | Together, trace: Trace) -> object:
        if isinstance(request, Step):
            return await self._run(request, trace)
        if isinstance(request, Tool):
            trace.versions[request.name] = None
            found = await self.installed(request)
            trace.versions[request.name] = found.version
            return found
        branches = [asyncio.create_task(self.drive(plan, trace)) for plan in request.plans]
        await asyncio.gather(*branches, return_exceptions=True)
        return [branch.result() for branch in branches]

    async def _run(self, step: Step, trace: Trace) -> StepResult:
        version = cast(Installation, await self._answer(step.tool, trace)).version or ""
        key = fingerprint(
            step.tool.name,
            version,
            step.args,
            step.env,
            {name: blob.sha256 for name, blob in step.inputs.items()},
            step.outputs,
            *filter(None, [step.stdout]),
        )
        settings = self.settings(step.tool)
        call = Call(
            tool=step.tool,
            settings=settings,
            version=version,
            args=step.args,
            inputs=step.inputs,
            outputs=step.outputs,
            stdout=step.stdout,
            env=step.env,
            limits=Limits(
                self._timeout_s, trace.cpu_limit_s, settings.memory or self._memory_bytes
            ),
        )
        done, cached = await self._steps.join(
            key, lambda: self._load_or_execute(key, step, call, trace)
        )
        result = result_of(step, call, done, cached)
        trace.add(key, step, result)
        try:
            check_result(step, call, done, result)
        except ToolFailure:
            trace.had_tool_failure = True
            if cached:  # An earlier release took it for the design's fault.
                self.cache.drop_step(key)
            raise
        return result

    async def _load_or_execute(
        self, key: str, step: Step, call: Call, trace: Trace
    ) -> tuple[Completed, bool]:
        if cached := self.cache.load_step(key):
            return cached, True
        async with self._slot_for(call, trace.rank):
            # In the slot, or a later job's long step would take it during the warm-up.
            await self._preparations.join(
                step.tool.name,
                lambda: self.executor.prepare(step.tool, call.settings, self.listener.announce),
            )
            # Another process may have made it while this one waited.
            if cached := self.cache.load_step(key):
                return cached, True
            reason = what_changed(self.cache, trace, step, call.version)
            self.listener.step_started(key, trace.label, step.name, reason)
            try:
                done = await self.executor.execute(call)
            finally:
                self.listener.step_ended(key)
        if is_repeatable(step, call, done):
            self.cache.save_step(key, done)
        return done, False

    @asynccontextmanager
    async def _slot_for(self, call: Call, rank: int) -> AsyncIterator[None]:
        """Hold a tool slot, a licence seat and, last so that waiting blocks no other tool, a
        slot."""
        tool, seats = call.tool, call.settings.seats

        def capacity() -> int:
            return min(self.executor.slots_for(tool), seats or sys.maxsize)

        async with (
            self._tool_slots.setdefault(tool.name, Slots(capacity)).take(rank),
            licence_seat(self.cache, tool.name, seats),
            self._slots.take(rank),
        ):
            yield
