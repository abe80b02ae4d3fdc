"""Synthesis whose netlist is held against the source, as another front end reads it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from xbench.api import (
    EQUIVALENCE,
    Blob,
    Design,
    DesignFailure,
    Elaboration,
    Failure,
    Note,
    Plan,
    Source,
    attempt,
    elaborate,
    statuses,
)

from .. import caveats
from ..elaborate.removed_logic import naming_removed_logic
from ..yosys.cells import Cells
from ..yosys.frontend import READ_SLANG, Frontend
from ..yosys.misreadings import refuse_undefined_size
from ..yosys.synthesis import Synthesis, elaborate_for
from .expansion import expanded
from .hints import hints_for, hints_for_readings
from .model.miter import Hints
from .steps import Comparison, clause, compare, reading

Synthesizer = Callable[[Elaboration, Frontend], Plan[Synthesis]]

_ENOUGH = 0.5
"""The share of the outputs, and of the registers, that the stimulus must reach."""
_CASE_DIRECTIVE = re.compile(rb"\b(?:full|parallel)_case\b")


def checked_synthesis(
    family: str, cells: Cells, design: Design, synthesize: Synthesizer
) -> Plan[tuple[Elaboration, Synthesis]]:
    """Return a synthesis whose notes and details say how its netlist was checked.

    Raise `DesignFailure` if the netlist does not behave as the source does.
    """

    def build(design: Design) -> Plan[_Build]:
        elaboration, frontend = yield from elaborate_for(cells, design)
        synthesis = yield from naming_removed_logic(synthesize(elaboration, frontend), elaboration)
        return _Build(elaboration, synthesis, hints_for(family, elaboration.clocks, synthesis))

    try:
        built = yield from build(design)
    except DesignFailure as failure:
        if failure.status != statuses.EMPTY or "systemverilog" in design.languages:
            raise
        # A misreading can leave nothing, and so no netlist to check.
        retried = yield from attempt(build(design.model_copy(update={"reader": READ_SLANG})))
        if isinstance(retried, Failure):
            raise failure from None
        built = retried
    frontend = built.synthesis.frontend
    reader, other = frontend.reader, frontend.other_reader
    second = yield from built.against(frontend.second)
    if not second.unread and not second.mismatch:
        if second.suspect and _has_case_directives(frontend.design):
            # They leave unreached states open, and only the reader that built it knows which.
            own = yield from built.against(frontend)
            _refuse_mismatch(own, reader)
            second = replace(second, suspect=own.suspect)
        return built.marked(other, second)

    own = yield from built.against(frontend)
    _refuse_mismatch(own, reader)
    if second.unread:
        refuse_undefined_size(second.unread)
        doubt = caveats.ONE_READER.note(reader=reader, other=other, why=second.unread)
        return built.marked(reader, own, doubt)
    if own.unread or own.unchecked:
        _refuse_mismatch(second, other)

    # The netlist is true to one reading, so the front ends differ. slang keeps to the standard.
    if reader != READ_SLANG:
        if _has_case_directives(design) and (yield from _directives_explain(frontend, built.hints)):
            return built.marked(reader, own, caveats.CASE_DIRECTIVE.note(how=second.mismatch))
        try:
            built = yield from build(design.model_copy(update={"reader": READ_SLANG}))
        except DesignFailure as failure:
            raise DesignFailure(
                statuses.NETLIST_MISMATCH,
                f"Yosys's front ends read the source differently. Built with {reader}, "
                f"{second.mismatch}. With {other} it cannot be built: {failure.cause}",
                stage=EQUIVALENCE,
            ) from failure
        own = yield from built.against(built.synthesis.frontend)
        _refuse_mismatch(own, READ_SLANG)
    doubt = caveats.READERS_DIFFER.note(built=reader, other=other, difference=second.mismatch)
    return built.marked(READ_SLANG, own, doubt)


def checked_change(family: str, elaboration: Elaboration, changed: Synthesis) -> Plan[Synthesis]:
    """Check a netlist that xbench has changed. Raise `DesignFailure` unless it passes."""
    renewed = (caveats.NETLIST_SUSPECT, caveats.CELLS_UNCHECKED, caveats.LITTLE_CHECKED)
    notes = tuple(note for note in changed.notes if Note.of(note).code not in renewed)
    hints = hints_for(family, elaboration.clocks, changed)
    built, frontend = _Build(elaboration, replace(changed, notes=notes), hints), changed.frontend
    reader, found = frontend.other_reader, (yield from built.against(frontend.second))
    if found.unread or found.mismatch or found.suspect:
        reader, found = frontend.reader, (yield from built.against(frontend))
    why = found.mismatch or found.unread or found.unchecked
    if found.suspect and caveats.NETLIST_SUSPECT not in changed.codes:
        why = why or f"in some states {found.suspect} differs from the source's"
    if why:
        raise DesignFailure(
            statuses.NETLIST_MISMATCH,
            f"the netlist fails its check after xbench changed it: {why}. Try another `strategy`.",
            stage=EQUIVALENCE,
        )
    return built.marked(reader, found)[1]


def checked_elaboration(design: Design) -> Plan[Elaboration]:
    """Return the elaboration by the front end to trust, for a flow whose cells have no models.

    The two readings are held against each other, so a fault of synthesis goes unseen.
    """
    elaboration = yield from elaborate(design)
    frontend = Frontend(elaboration.design)
    reader, other = frontend.reader, frontend.other_reader
    found = yield from _compare_readings(frontend, hints_for_readings(elaboration.clocks))
    if found.mismatch:
        elaboration = yield from elaborate(design.model_copy(update={"reader": READ_SLANG}))
        doubt = caveats.READERS_DIFFER.note(built=reader, other=other, difference=found.mismatch)
    elif why := found.unread or found.unchecked:
        refuse_undefined_size(why)
        doubt = caveats.EQUIVALENCE_UNCHECKED.note(why=why)
    else:
        return elaboration
    return elaboration.model_copy(update={"notes": (*elaboration.notes, doubt)})


@dataclass(frozen=True)
class _Build:
    elaboration: Elaboration
    synthesis: Synthesis
    hints: Hints

    def against(self, frontend: Frontend) -> Plan[Comparison]:
        return _compare(frontend, self.synthesis.design, self.hints, self.synthesis.cells)

    def marked(self, reader: str, found: Comparison, *doubts: str) -> tuple[Elaboration, Synthesis]:
        """Return the build with what a comparison that found no mismatch says of it."""
        notes, details = [*self.synthesis.notes, *doubts], {}
        reach = "{:,} of {:,} output bits and {:,} of {:,} register bits".format(
            *found.outputs, *found.registers
        )
        if why := found.unchecked or found.unread:
            notes.append(caveats.EQUIVALENCE_UNCHECKED.note(why=why))
        else:
            details[EQUIVALENCE] = (
                f"The netlist's outputs were those of the source, as {reader} reads it, in "
                f"{found.lanes} lanes of {found.steps:,} cycles of seeded random inputs. "
                f"These exercised {reach}."
            )
            if found.boxes:
                details[EQUIVALENCE] += (
                    f" It did not simulate {', '.join(found.boxes)}: their inputs were compared, "
                    "their outputs were random, and their parameters are unchecked."
                )
        if found.suspect:
            notes.append(caveats.NETLIST_SUSPECT.note(signal=found.suspect))
        if found.unmodelled:
            notes.append(caveats.CELLS_UNCHECKED.note(cells=", ".join(found.unmodelled)))
        if any(reached < _ENOUGH * total for reached, total in (found.outputs, found.registers)):
            notes.append(caveats.LITTLE_CHECKED.note(reach=reach))
        return self.elaboration, replace(self.synthesis, notes=tuple(notes), details=details)


def _compare(
    frontend: Frontend, netlist: Blob, hints: Hints, cells: Cells | None = None
) -> Plan[Comparison]:
    source = yield from attempt(reading(frontend))
    if isinstance(source, Failure):
        return Comparison(unread=clause(source))

    def compared(source: Blob, netlist: Blob) -> Plan[Comparison]:
        if cells:
            netlist = yield from expanded(cells, netlist)
            source = (yield from expanded(cells, source)) if frontend.library else source
        return (yield from compare(source, netlist, hints))

    found = yield from attempt(compared(source, netlist))
    return Comparison(unchecked=clause(found)) if isinstance(found, Failure) else found


def _has_case_directives(design: Design) -> bool:
    return any(_CASE_DIRECTIVE.search(file.content.read()) for file in design.files)


def _directives_explain(frontend: Frontend, hints: Hints) -> Plan[bool]:
    """Return whether the front ends agree without `full_case` and `parallel_case`.

    These tell synthesis to depart from the language, and only read_verilog obeys all of them.
    """

    def without(file: Source) -> Source:
        text = _CASE_DIRECTIVE.sub(b"no_directive", file.content.read())
        return file.model_copy(update={"content": Blob.of(text)})

    design = frontend.design
    files = {name: tuple(map(without, getattr(design, name))) for name in ("sources", "support")}
    plain = design.model_copy(update=files)
    as_read = hints_for_readings(tuple(hints["clocks"]), hints["family"])
    found = yield from _compare_readings(replace(frontend, design=plain), as_read)
    return not found.mismatch


def _compare_readings(frontend: Frontend, hints: Hints) -> Plan[Comparison]:
    first = yield from reading(frontend)
    return (yield from _compare(frontend.second, first, hints))


def _refuse_mismatch(found: Comparison, reader: str) -> None:
    if found.mismatch:
        raise DesignFailure(
            statuses.NETLIST_MISMATCH,
            f"the netlist does not behave as the source that {reader} read: {found.mismatch}. "
            "Synthesis changed the design, so there is no figure. Write that logic another way, "
            "or try another `strategy` or version of Yosys.",
            stage=EQUIVALENCE,
        )
