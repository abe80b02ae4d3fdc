"""Synthesis for an FPGA family: the step, its area figures and what `explain` shows of it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from xbench.api import (
    EQUIVALENCE,
    LOGIC,
    Blob,
    Design,
    DesignFailure,
    Elaboration,
    Fault,
    Figure,
    Note,
    Outcome,
    Plan,
    Report,
    Settings,
    Source,
    Step,
    StepResult,
    Templates,
    fingerprint,
    metrics,
    run,
    statuses,
)

from .. import caveats
from ..elaborate.elaborator import read_design
from ..ghdl.vendor_cells import vendor_packages
from . import problems, stat
from .before_mapping import clock_wires
from .cells import INFERRED, Cells
from .diagnosis import refuse_exhausted_stack
from .frontend import Frontend
from .logic import logic_of
from .memory_styles import MEMORY_STYLES, with_feasible_styles
from .module_area import area_per_module
from .netlist import Netlist, load_netlist
from .primitives import primitive_names
from .tool import YOSYS

WRAPPER, INSTANCE = "xbench_boundary", "xbench_dut"
LOG, FLIP_FLOPS, RENAMED = "synthesize.log", "flip-flops.txt", "renamed.txt"
BEFORE_MAPPING = (
    *problems.CHECKS,
    "tee -q -o gates.txt printattrs t:$_* t:$lut t:$_*DFF* %d",
    # LUT mapping drops the names of many registers, which the netlist check needs.
    f"tee -q -o {FLIP_FLOPS} dump t:*FF* t:FD* %u %co1:+[Q] %co1:+$_NOT_[A] c:* %i A:top %i",
)
"""Commands that every synthesis runs just ahead of LUT mapping. They change nothing."""
BEFORE_CHECK = (f"tee -q -o {RENAMED} debug autoname",)
"""For a pass whose `check` label begins with `autoname`: the same, with the new names listed."""

_TEMPLATES = Templates(__file__)
_RESOURCES = {"luts": "LUTs", "ffs": "flip-flops", "brams": "block RAMs", "dsps": "DSP blocks"}


class SynthesisOptions(Settings):
    no_bram: bool = False
    """Build memories from LUTs and flip-flops."""
    no_dsp: bool = False
    """Build multipliers from LUTs."""


def elaborate_for(cells: Cells, design: Design) -> Plan[tuple[Elaboration, Frontend]]:
    """Elaborate the design, with the family's primitives only if it instantiates some."""
    primitives = yield from primitive_names(cells.library)
    try:
        elaboration = yield from read_design(design, primitives=primitives)
        return elaboration, Frontend(elaboration.design)
    except DesignFailure as failure:
        if failure.status != statuses.MISSING_MODULE and not vendor_packages(design):
            raise
    elaboration = yield from read_design(design, cells.library, cells.clock_pins, primitives)
    return elaboration, Frontend(elaboration.design, cells.library)


@dataclass(frozen=True)
class Synthesis:
    frontend: Frontend
    cells: Cells
    result: StepResult
    statistics: stat.Statistics
    metrics: dict[str, Figure]
    logic: str | None
    notes: tuple[str, ...] = ()
    details: dict[str, Any] = field(default_factory=dict)
    """With `notes`, what a check of the netlist found."""

    @property
    def netlist(self) -> Netlist:
        return load_netlist(self.design)

    @property
    def design(self) -> Blob:
        """The netlist alone."""
        return self.result.output("design.json")

    @property
    def is_checked(self) -> bool:
        """Whether the netlist check has run, with a model of every cell."""
        return EQUIVALENCE in self.details and caveats.CELLS_UNCHECKED not in self.codes

    @property
    def codes(self) -> set[str | None]:
        """Those of its caveats."""
        return {Note.of(note).code for note in self.notes}

    def changed(self, design: Blob, table: Report) -> "Synthesis":
        """Return it with another netlist, whose cells `table` counts."""
        statistics = stat.read_text(table)
        outputs = {**self.result.outputs, "design.json": design}
        result = self.result.model_copy(update={"outputs": outputs})
        figures = self.cells.metrics(statistics)
        return replace(self, result=result, statistics=statistics, metrics=figures)

    @property
    def routable(self) -> Blob:
        """The netlist with its wrapper and its pads, if it has any."""
        return self.result.outputs.get(f"{WRAPPER}.json") or self.design

    @cached_property
    def clock_wires(self) -> dict[str, str]:
        """By flip-flop, the name that its clock had before LUT mapping."""
        dump, renamed = (
            self.result.outputs.get(name, Blob.of("")) for name in (FLIP_FLOPS, RENAMED)
        )
        return clock_wires(self.frontend.top, dump, renamed, self.cells.clock_pins.split(","))

    def excess(self, device: str, capacity: dict[str, int]) -> str:
        """Return what it needs more of than the device has, in words."""
        return " and ".join(
            f"{self.metrics[metric].value:,} {_RESOURCES[metric]} ({device} has {limit:,})"
            for metric, limit in capacity.items()
            if self.metrics[metric].value > limit
        )

    def overflow(self, device: str, capacity: dict[str, int]) -> Fault | None:
        if not (over := self.excess(device, capacity)):
            return None
        cause = f"the design does not fit: it needs {over}. Choose a larger device."
        return Fault(status=statuses.DOES_NOT_FIT, stage=self.result.name, cause=cause)

    def outcome(
        self,
        *,
        figures: dict[str, Figure] | None = None,
        details: dict[str, Any] | None = None,
        notes: Sequence[str] = (),
        fault: Fault | None = None,
    ) -> Outcome:
        """Return the area, with whatever the flow found after synthesis."""
        design, log = self.frontend.design, self.result.log.text()
        gates, luts = self.result.output("gates.txt"), self.metrics[metrics.LUTS].value
        modules = area_per_module(self.netlist, gates, self.cells, design.files, luts)
        warnings = design.with_user_paths("\n".join(problems.warnings_in(log)))
        sections: dict[str, Any] = {
            "area per module": modules,
            "cells": self.statistics.counts,
            "synthesis warnings": warnings.splitlines() or "none",
            "reader": self.frontend.reader,
            **self.details,
            LOGIC: self.logic,
        }
        # Yosys leaves an operator that it cannot map, such as a ** 2, as a cell of its own.
        if unmapped := [kind for kind in self.statistics.counts if re.match(r"\$[a-z]", kind)]:
            notes = (
                *notes,
                caveats.BLACK_BOXES.note(modules=f"the unmapped {', '.join(unmapped)}"),
            )
        return Outcome(
            metrics={**self.metrics, **(figures or {})},
            details={**(details or {}), **sections},
            notes=(*problems.driver_notes(log), *self.notes, *notes),
            fault=fault,
        )

    def wrap(self, netlist: Blob, wrapper: Blob, pads: Sequence[str]) -> Plan[Blob]:
        """Return a netlist of these cells inside the module `WRAPPER`, flattened."""
        script = _TEMPLATES.render(
            "wrap.ys.j2",
            library=self.cells.library,
            wrapper=WRAPPER,
            pads=pads,
            routable=f"{WRAPPER}.json",
        )
        result = yield from run(
            Step(
                name="wrap",
                tool=YOSYS,
                args=("-q", "-s", "wrap.ys"),
                inputs={"wrap.ys": script, "design.json": netlist, f"{WRAPPER}.v": wrapper},
                outputs=(f"{WRAPPER}.json",),
            )
        )
        return result.output(f"{WRAPPER}.json")

    def simulatable(self, top: str) -> Plan[Design | None]:
        """Return the netlist as plain Verilog; None if a cell has no model.

        `top` is the user's name for it, which differs if a primitive has that name too.
        """
        source = self.frontend.design
        own = top if source.top.rstrip("_") == top else source.top
        script = _TEMPLATES.render(
            "simulatable.ys.j2", cells=self.cells, top=source.top, own=own, inferred=INFERRED
        )
        inputs = {"netlist.ys": script, "design.json": self.design}
        if self.cells.lut:
            inputs["luts.v"] = _TEMPLATES.render("luts.v.j2", lut=self.cells.lut)
        result = yield from run(
            Step(
                name="netlist",
                tool=YOSYS,
                args=("-q", "-s", "netlist.ys"),
                inputs=inputs | self.cells.model_files,
                outputs=("netlist.v", "unmodelled.txt"),
            )
        )
        if result.output("unmodelled.txt").text().strip():
            return None
        netlist = Source(
            name="src/netlist.v",
            origin="the synthesized netlist",
            language="verilog",
            content=result.output("netlist.v"),
        )
        return Design(top=own, sources=(netlist,), clock=source.clock)


def synthesize(
    frontend: Frontend,
    cells: Cells,
    commands: Sequence[str],
    options: SynthesisOptions,
    *,
    wrapper: Blob | None = None,
    pads: Sequence[str] = (),
    checks: Sequence[Callable[[StepResult], None]] = (),
    on_pins: bool = False,
) -> Plan[Synthesis]:
    """Run `commands`, which must include `BEFORE_MAPPING`, and count the cells.

    `wrapper` holds a module named `WRAPPER`. It is put around the finished netlist, after the cells
    are counted, and the two are written to `WRAPPER`.json. So is the netlist alone, if there are
    `pads`: commands that give its ports their I/O cells.
    """

    def diagnose(result: StepResult) -> None:
        for check in (*checks, problems.refuse_bad_wiring):
            check(result)
        if result.exit_code != 0:
            refuse_exhausted_stack(result)
            # The WebAssembly build prints nothing once ABC has run; only its log file goes on.
            log = result.outputs.get(LOG, result.log)
            frontend.diagnose(result.model_copy(update={"log": log}))
        # Yosys does not notice a failed write, and a netlist cut short must not be cached.
        for name, netlist in result.outputs.items():
            if name.endswith(".json") and not netlist.read().endswith(b"\n}\n"):
                raise result.crash(f"left {name} unfinished. Check that the disk is not full")

    def attempt(unstyled: Sequence[str]) -> Plan[StepResult]:
        script = _TEMPLATES.render(
            "synthesize.ys.j2",
            frontend=frontend.before_library() if on_pins else frontend,
            commands=commands,
            options=options,
            memory_styles=MEMORY_STYLES,
            unstyled=unstyled,
            wrapper=wrapper and WRAPPER,
            pads=pads,
            routable=f"{WRAPPER}.json",
        )
        inputs = {**frontend.inputs, "synthesize.ys": script}
        outputs = (
            "stat.txt",
            "design.json",
            "gates.txt",
            FLIP_FLOPS,
            RENAMED,
            f"{WRAPPER}.json",
            *problems.CHECK_OUTPUTS,
        )
        return run(
            Step(
                name="synthesize",
                tool=YOSYS,
                args=("-q", "-l", LOG, "-s", "synthesize.ys"),
                inputs={**inputs, f"{WRAPPER}.v": wrapper} if wrapper else inputs,
                outputs=(*outputs, LOG),
                diagnose=diagnose,
            )
        )

    result, notes = yield from with_feasible_styles(attempt)
    statistics = stat.read_text(result.report("stat.txt"))
    if not statistics.cells:
        problems.refuse_dropped_drivers(result)
        raise DesignFailure(
            statuses.EMPTY,
            f"synthesis reduced {frontend.top} to nothing: every output is constant, undriven or "
            "wired straight to an input. Check the top module, its parameters and its outputs.",
            stage=result.name,
            log="\n".join(problems.warnings_in(result.log.text())),
        )
    figures = cells.metrics(statistics)
    for option, metric in (("no_bram", metrics.BRAMS), ("no_dsp", metrics.DSPS)):
        if getattr(options, option) and figures[metric].value:
            raise DesignFailure(
                statuses.FORBIDDEN_CELL,
                f"the design instantiates {_RESOURCES[metric]}, which `{option}` forbids.",
                stage=result.name,
            )
    logic = yield from logic_of(frontend)
    return Synthesis(
        frontend,
        cells,
        result,
        statistics,
        figures,
        logic and fingerprint(logic, options)[:16],
        notes,
    )
