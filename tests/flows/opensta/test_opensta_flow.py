import re

import pytest

from support.asic import COUNTER, library_file, mapped_once, outcome_of, without_cells
from support.stand_ins import values
from support.studies import write_study
from xbench.api import DesignFailure, InputError

pytestmark = pytest.mark.usefixtures("sta")

_NUMBER = r"-?\d[\d.]*(?:e[-+]?\d+)?"


def rescaled(text):
    """The same cells in ps, pW and fF, so the numbers of each are a thousand times as large."""
    text = text.replace('"1ns"', '"1ps"').replace('"1nW"', '"1pW"').replace("(1,pf)", "(1,ff)")
    # A table's energy is in the unit of capacitance × volts², so it grows alike.
    scaled = r"(?:index_\d|values) *\([^)]*\)|\w*(?:capacitance|_power|_width)\w* : [\d.]*;"

    def thousandfold(statement):
        name, mark, rest = re.split(r"([(:])", statement[0], maxsplit=1)
        return name + mark + re.sub(_NUMBER, lambda n: f"{1000 * float(n[0]):.10g}", rest)

    return re.sub(scaled, thousandfold, text)


def test_other_units_give_the_same_figures(osu):
    plain = values(outcome_of(mapped_once()))
    other = values(outcome_of(mapped_once(liberty=[library_file(rescaled(osu.read_text()))])))
    assert other == pytest.approx(plain, rel=2e-3)
    assert plain["ffs"] == 8


def test_without_messages_the_activity_is_labelled_as_a_default():
    outcome = outcome_of(mapped_once())
    assert outcome.details["activity"] == "default"
    assert "default activity of 0.1 toggles per cycle: the design has no" in " ".join(outcome.notes)
    assert "estimates before layout" in " ".join(outcome.notes)
    assert not outcome.verified


def test_a_library_in_two_files_with_barred_cells(osu):
    text = osu.read_text()
    others = [name for name in re.findall(r"(?m)^cell \((\w+)\)", text) if name[:3] != "DFF"]
    flops = without_cells(text, *others).replace("library(osu018_stdcells)", "library(flops)")
    files = [library_file(without_cells(text, r"DFF\w+")), library_file(flops, "flops.lib")]
    flow, job = mapped_once(liberty=files, dont_use=["X*OR2X1", "OAI*"])
    cells = outcome_of((flow, job)).details["cells"]
    assert flow.device(job) == "osu018_stdcells+flops"
    assert cells["DFFPOSX1"] == 8
    assert [name for name in cells if re.match("XN?OR|OAI", name)] == []


def test_a_net_with_many_loads_is_buffered():
    wide = """module top (input clk, input load, input [255:0] in, output reg [255:0] out);
        reg loading;
        always @(posedge clk) begin loading <= load; if (loading) out <= in; end
    endmodule"""
    # With no buffers, the one flip-flop that drives 256 multiplexers takes over 4 ns.
    assert values(outcome_of(mapped_once(wide)))["period_ns"] < 1.3


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("always @* if (a) q = d;", "cannot be mapped to cells.lib: D latches"),
        ("always @* q = a ? d : 1'bz;", "cannot map a three-state driver"),
        ("always @(posedge clk, posedge a) if (a) q <= 0; else q <= d;", "cells.lib: .*async"),
    ],
)
def test_a_cell_that_cannot_be_mapped(osu, body, words):
    design = f"module top (input clk, a, d, output reg q);\n{body}\nendmodule\n"
    library = library_file(without_cells(osu.read_text(), "DFFSR", "LATCH"))
    with pytest.raises(DesignFailure, match=words) as failure:
        outcome_of(mapped_once(design, liberty=[library]))
    assert failure.value.status == "unmapped-cell"


def test_a_cell_with_no_area_is_not_counted_as_free():
    latch = "module top (input a, d, output reg q); always @* if (a) q = d; endmodule"
    with pytest.raises(DesignFailure, match="the cell LATCH, which has no area"):
        outcome_of(mapped_once(latch))


def test_a_library_with_no_voltage_gives_no_power_of_zero(osu):
    text = re.sub(r"(?s)  operating_conditions.*?: typical;", "", osu.read_text())
    with pytest.raises(InputError, match=r"no dynamic power with cells\.lib"):
        outcome_of(mapped_once(COUNTER, liberty=[library_file(text)]))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "mine.lib does not exist"),
        (".subckt nand2 a b y\n", "mine.lib is not a Liberty file"),
        ("library (x) {\n cell (a) {\n", "mine.lib:2: the file is cut short"),
    ],
)
def test_a_missing_or_broken_library_is_bad_input(xbench, tmp_path, content, words):
    write_study(tmp_path)
    if content:
        (tmp_path / "mine.lib").write_text(content)
    done = xbench("run", "--target", "asic", env={"XBENCH_LIBERTY": "mine.lib"}, code=2)
    assert words in done.stderr


def test_with_no_library_the_install_line_is_shown(monkeypatch):
    monkeypatch.setattr("xbench_flows.opensta.flow.open_library", lambda: None)
    flow, job = mapped_once()
    with pytest.raises(Exception, match=r"XBENCH_LIBERTY.* -m xbench_flows.opensta.install") as e:
        flow.data_versions(job)
    assert (e.value.status, e.value.exit_code) == ("tool-missing", 3)


def test_two_libraries_of_one_name_differ_in_their_version(osu):
    changed = library_file(osu.read_text().replace("area : 96", "area : 90"))
    (flow, job), (_, other) = mapped_once(), mapped_once(liberty=[changed])
    assert flow.device(job) == flow.device(other) == "osu018_stdcells"
    assert flow.data_versions(job) != flow.data_versions(other)
