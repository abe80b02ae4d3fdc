"""Turns a variant's jobs into records. A failure becomes a record too, and stops nothing else."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ..engine.engine import Engine
from ..engine.git import Commits
from ..engine.scheduling import SharedWork
from ..engine.trace import Trace
from ..interfaces.elaborator import Elaborator
from ..interfaces.flow import Flow
from ..interfaces.harness import Harness
from ..interfaces.registry import load_plugin
from ..model import statuses
from ..model.base import fingerprint, stable_fingerprint
from ..model.bugs import internal_error
from ..model.checks import Check
from ..model.design import Design
from ..model.errors import InputError, ReportError, StorageError, ToolFailure, XbenchError
from ..model.job import FlowJob, HarnessJob
from ..model.outcome import MEMORY_NEEDED, Fault, Findings, Outcome
from ..model.plan import Plan
from ..model.record import SIMULATION, Pointer, Provenance, Record
from ..model.settings import Settings
from ..model.tool import Tool
from ..model.variant import Variant
from ..store.files import Store
from .conversion import judged_by_vectors
from .memo import JobMemo
from .storing import fault_of_point, store_record, write_attachments

Finished = Callable[[Record, Pointer, Trace], None]


class Runner:
    """Runs jobs, and stores each record as soon as it is made. A cancelled job leaves none."""

    def __init__(self, engine: Engine, store: Store, on_finished: Finished | None = None) -> None:
        store.check_writable()
        self.engine = engine
        self.store = store
        self.on_finished = on_finished
        self._commits = Commits(store.folder)
        self._simulations = SharedWork[Record](remember=True)

    async def simulate(self, variant: Variant) -> Record:
        """Verify and time a variant that has a harness. It happens once, however often asked."""
        # Made here, not in the shared task, so that it ranks with the variant's other jobs.
        trace = trace_for(variant, SIMULATION)
        return await self._simulations.join(variant.name, lambda: self._simulate(variant, trace))

    async def implement(self, variant: Variant, job: FlowJob, trace: Trace | None = None) -> Record:
        flow: Flow = load_plugin("flows", job.target.flow)
        trace = trace or trace_for(variant, job.target.name, job.target.corner)
        versions: dict[str, str] = {}
        try:
            versions = await self.versions(job)
            outcome = await self._check_conversion(variant, flow, job, trace)
        except StorageError:
            raise
        except XbenchError as error:
            outcome = Outcome(fault=Fault.of(error))
        notes, series = outcome.notes, series_of(job, versions)
        if outcome.fault and outcome.fault.blames_design:
            # The vectors are no part of a series, so their verdict must not outlive them in it.
            series = fingerprint(series, outcome.fault.status)[:16]
        if outcome.fault is None:
            built = await self._outcome(flow, job, lambda: flow.plan(job), trace)
            outcome = built.model_copy(update={"details": built.details | outcome.details})
        # Designs are ranked together whatever their language; the evidence names the converter.
        for tool in _converters(flow, job):
            versions.pop(tool.name, None)
        record = Record(
            kind="implementation",
            target=job.target.name,
            corner=job.target.corner,
            series=series,
            device=job.target.device,
            tool=flow.tool,
            basis=outcome.basis or flow.basis,
            on_pins=flow.on_pins(job),
            area_metric=job.target.area_metric,
            trial=job.trial,
            versions=versions,
            **self._common(variant, outcome, trace, notes),
        )
        return self._store_record(record, variant, trace, flow)

    async def execute(self, variant: Variant, job: FlowJob) -> Record:
        """Verify and time a variant's program on one CPU."""
        cpu: Flow = load_plugin("flows", job.target.flow)
        trace = trace_for(variant, job.target.name)
        outcome = await self._outcome(cpu, job, lambda: cpu.plan(job), trace)
        fields = self._common(variant, outcome, trace, ())
        found = (outcome.operations, job.target.device, outcome.details.get(MEMORY_NEEDED))
        record = Record(
            kind="program",
            target=job.target.name,
            series=_own_series(variant, trace, fields, *found),
            device=job.target.device,
            tool=cpu.tool,
            versions={name: version for name, version in trace.versions.items() if version},
            **fields,
        )
        return self._store_record(record, variant, trace, cpu)

    async def versions(self, job: FlowJob) -> dict[str, str]:
        """Return the versions of the tools that all trials need. A missing one is a
        `ToolFailure`."""
        flow: Flow = load_plugin("flows", job.target.flow)
        tools = (*flow.tools, *_converters(flow, job))
        found = {tool.name: await self.engine.installed(tool) for tool in tools}
        return {name: each.version or "" for name, each in found.items()} | flow.data_versions(job)

    async def _simulate(self, variant: Variant, trace: Trace) -> Record:
        harness: Harness = load_plugin("harnesses", variant.harness)
        job = variant.simulation
        assert job is not None
        if minutes := harness.cpu_minutes(job.settings):
            trace.cpu_limit_s = 60 * minutes
        outcome = await self._outcome(harness, job, lambda: harness.plan(job), trace)
        if minutes and (fault := outcome.fault) and fault.status == statuses.TIMEOUT:
            cause = f"{fault.cause} If the tests do end, raise harness.cpu_minutes."
            outcome = outcome.model_copy(
                update={"fault": fault.model_copy(update={"cause": cause})}
            )
        fields = self._common(variant, outcome, trace, ())
        record = Record(
            kind="simulation",
            target=SIMULATION,
            series=_own_series(variant, trace, fields, job.digest),
            versions={name: version for name, version in trace.versions.items() if version},
            tool=variant.harness or "",
            own_workloads=not (outcome.timings or harness.has_messages(job.settings)),
            **fields,
        )
        return self._store_record(record, variant, trace)

    async def _check_conversion(
        self, variant: Variant, flow: Flow, job: FlowJob, trace: Trace
    ) -> Outcome:
        """Hold the Verilog converted from VHDL against the VHDL, and against the vectors."""
        if not flow.converts_vhdl or "vhdl" not in job.design.languages:
            return Outcome()
        elaborator: Elaborator = load_plugin("elaborators")
        # All targets and trials share the verdict.
        shared = HarnessJob(design=job.design, settings=Settings())
        plan = partial(elaborator.check_conversion, job.design)
        checked = await self._outcome(elaborator, shared, plan, trace)
        if checked.fault:
            return checked
        if variant.harness and load_plugin("harnesses", variant.harness).drives_converted_vhdl:
            simulation = await self.simulate(variant)
            return judged_by_vectors(checked, simulation)
        return checked

    async def _outcome(
        self,
        plugin: object,
        job: FlowJob | HarnessJob,
        plan: Callable[[], Plan[Outcome]],
        trace: Trace,
    ) -> Outcome:
        memo = JobMemo(self.engine, plugin, job)
        if outcome := await memo.recall(trace):
            return outcome
        # Asked now, since the user may edit or commit while the tools run.
        self._commit_of(job.design)
        try:
            outcome = await self.engine.drive(plan(), trace)
        except StorageError:
            raise
        except Exception as error:
            outcome = Outcome(fault=Fault.of(self._as_failure(placed(error, job), trace)))
        memo.remember(outcome, trace)
        return outcome

    def _as_failure(self, error: Exception, trace: Trace) -> XbenchError:
        if isinstance(error, ReportError):
            # The report came from a step, and would be just as unreadable from the cache.
            for key in list(trace.evidence)[-1:]:
                self.engine.cache.drop_step(key)
            return ToolFailure(statuses.BAD_REPORT, str(error))
        if isinstance(error, XbenchError):
            return error
        if isinstance(error, OSError):
            return ToolFailure(
                statuses.CACHE_ERROR,
                f"the build cache at {self.engine.cache.folder} failed: {error.strerror}. "
                "Free some space or move XBENCH_CACHE, and run again.",
            )
        return internal_error(error)

    def _common(
        self,
        variant: Variant,
        outcome: Outcome,
        trace: Trace,
        notes: tuple[str, ...],
    ) -> dict[str, Any]:
        outcome = write_attachments(self.store, variant.name, outcome)
        fault = outcome.fault and fault_of_point(outcome.fault, variant.about)
        found = map(variant.design.with_user_paths, (*outcome.notes, *notes))
        patches = [line for diff in variant.design.patches for line in diff.split("\n")]
        return {name: getattr(outcome, name) for name in Findings.model_fields} | {
            "variant": variant.name,
            "digest": variant.design.digest,
            "details": outcome.details | ({"patches": patches} if patches else {}),
            "evidence": tuple(trace.evidence.values()),
            "notes": tuple(dict.fromkeys((*variant.notes, *found))),
            "fault": fault and _in_user_terms(fault, variant.design),
            "checks": tuple(_in_user_terms(check, variant.design) for check in outcome.checks),
        }

    def _commit_of(self, design: Design) -> tuple[str | None, bool | None]:
        return self._commits.of(list(map(Path, design.origins.values())))

    def _store_record(
        self, record: Record, variant: Variant, trace: Trace, flow: Flow | None = None
    ) -> Record:
        # An unchanged rerun stores nothing, and need not ask git.
        current = self.store.pointer(record.variant, record.target, record.corner)
        is_unchanged = current and current.series == record.series and self.store.holds(record)
        commit, dirty = (None, None) if is_unchanged else self._commit_of(variant.design)
        harness = variant.simulation if flow is None else None
        record = record.with_provenance(
            Provenance(
                flow_revision=flow.revision if flow else None,
                harness=harness.digest if harness else None,
                commit=commit,
                dirty=dirty,
            )
        )
        pointer = store_record(self.store, record, variant.about)
        if self.on_finished:
            self.on_finished(record, pointer, trace)
        return record


def placed(error: Exception, job: FlowJob | HarnessJob) -> Exception:
    """Return a tool's refusal of a setting with the place of that setting, if it names none."""
    if type(error) is not InputError or not isinstance(job, FlowJob):
        return error
    place = None if re.match(r"[^:]+:\d+: ", str(error)) else job.place_named_by(str(error))
    return InputError(f"{place}: {error}") if place else error


def label_of(*words: str) -> str:
    return " ".join(filter(None, words))


def trace_for(variant: Variant, *what: str) -> Trace:
    return Trace(label_of(variant.name, *what), origins=variant.design.origins)


def _own_series(variant: Variant, trace: Trace, fields: dict[str, Any], *more: object) -> str:
    """Return the series of a job that has no trials. Each distinct result has its own."""
    found = [fields[name] for name in ("timings", "notes", "verified", "fault")]
    found += fields["checks"]
    return stable_fingerprint(variant.design.digest, sorted(trace.evidence), found, *more)[:16]


def series_of(job: FlowJob, versions: dict[str, str]) -> str:
    """Return a hash of everything but the trial. Results that share it may be compared."""
    parts = [job.design.digest, job.design.clock, job.target, job.options, versions]
    if job.harness:
        parts.append(job.harness.settings)
    if (revision := load_plugin("flows", job.target.flow).revision) != 1:
        parts.append(revision)
    return stable_fingerprint(*parts)[:16]


def _converters(flow: Flow, job: FlowJob) -> tuple[Tool, ...]:
    converts = flow.converts_vhdl and "vhdl" in job.design.languages
    return load_plugin("elaborators").converters if converts else ()


def _in_user_terms(found: Fault | Check, design: Design) -> Fault | Check:
    texts = {name: text for name, text in found if name in ("cause", "detail", "log")}
    return found.model_copy(update={n: design.with_user_paths(t) for n, t in texts.items()})
