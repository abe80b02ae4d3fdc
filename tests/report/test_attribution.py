"""A figure that the named tools did not make alone says so, wherever it is shown."""

from dataclasses import replace

import pytest

from support.stores import built, on_core, program, trial, varied_study
from xbench.model.outcome import ATTRIBUTION
from xbench.report.drawing import files
from xbench.report.folder import charts
from xbench.report.formats import render
from xbench.report.sheet import notes_of
from xbench.report.tables import table_kinds
from xbench.report.view import ReportSettings, View
from xbench.report.wording import attributions

BY_HAND = {ATTRIBUTION: "Placed by hand"}
RESTS_ON_FMAX = {"fmax_mhz", "mbps", "mbps_per_area", "rank"}


def study_view(details):
    def attributed(record):
        is_build = record.kind == "implementation"
        return record.model_copy(update={"details": details}) if is_build else record

    current = [
        *varied_study(),
        program("fast", "cpu+", 40, algorithm="Pair", core=on_core("e", "extra")),
        built("extended", 60, 1900, "plain", digest="e"),
    ]
    current = [replace(each, records=tuple(map(attributed, each.records))) for each in current]
    return View.of(current, ReportSettings(area_limit=2000), None)


@pytest.mark.parametrize("details", [BY_HAND, {}])
def test_every_table_of_frequencies_names_it(details):
    view = study_view(details)
    tables = {name: kind.build(view) for name, kind in table_kinds().items()}
    timed = {
        name: table
        for name, table in tables.items()
        if table.rows and RESTS_ON_FMAX & {column.key for column in table.columns}
    }
    assert set(timed) > {"implementation", "throughput", "trials", "extensions", "baselines"}
    for name, table in timed.items():
        found = [note for note in notes_of(table) if note.startswith("Placed by hand: ")]
        assert len(found) == len(details), name
    assert ("Placed by hand" in render(timed, "latex")) == bool(details)
    assert "Placed by hand" not in render({"cycles": tables["cycles"]}, "text")


def test_every_plot_names_it():
    with files.house_style():
        drawn = {chart.name[0]: " ".join(chart.notes) for _, chart in charts(study_view(BY_HAND))}
    assert len(drawn) >= 10
    assert [name for name, notes in drawn.items() if "Placed by hand: " not in notes] == []


def test_it_names_only_the_builds_that_it_holds_for():
    records = [trial("a", details=BY_HAND), trial("b"), trial("c"), trial("c", details=BY_HAND)]
    assert attributions(records) == ["Placed by hand: a, c (some trials)."]
    assert attributions([records[0], trial("a", target="big")]) == ["Placed by hand: a on small."]
