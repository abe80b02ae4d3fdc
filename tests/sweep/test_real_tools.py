"""Sweeps with the real Yosys and nextpnr, on a small design."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from support.plans import rows

pytestmark = pytest.mark.tools

SUM = """
module sum (input clk, input reset, input enable, input [9:0] a, b, output reg [9:0] y);
  reg [3:0] count;
  always @(posedge clk)
    if (reset) begin y <= 0; count <= 0; end
    else if (enable) begin
      y <= (a & {10{^b}}) == y ? ~y : (y ^ {b[4:0], b[9:5]}) + (a | {10{&count}});
      count <= count + (a < b);
    end
endmodule
"""


@pytest.fixture
def sweep(tmp_path, xbench):
    (tmp_path / "sum.v").write_text(SUM)
    (tmp_path / "design.toml").write_text('name = "sum"\ntop = "sum"\nsources = ["sum.v"]\n')

    def call(*args, target="ice40", code=0):
        done = xbench("sweep", "--fmax", "--json", "--target", target, "-j", 1, *args, code=code)
        return json.loads(done.stdout)[0]

    return call


def test_the_winner_is_what_report_shows_and_is_rebuilt_exactly(sweep, xbench, tmp_path):
    found = sweep("--trials", 4, target="ecp5")
    assert "reshape" in found["best"]["strategy"]
    assert len({trial["strategy"] for trial in found["trials"]}) == 4
    assert len({trial["fmax_mhz"] for trial in found["trials"]}) > 1
    table = ("report", "--table", "implementation", "--format", "csv")
    (shown,) = rows(xbench(*table).stdout)
    assert float(shown["fmax_mhz"]) == pytest.approx(found["best"]["fmax_mhz"], abs=0.005)
    assert int(shown["luts"]) == found["best"]["luts"]
    rerun = shlex.split(found["rerun"])[1:]
    xbench(*rerun, "--results", "again", env={"XBENCH_CACHE": tmp_path / "empty"})
    (again,) = rows(xbench(*table, "--results", "again").stdout)
    assert (again["fmax_mhz"], again["luts"]) == (shown["fmax_mhz"], shown["luts"])


def test_slack_guides_a_synthesis_that_follows_the_constraint(sweep):
    found = sweep("--strategy", "timed", "--frequency", 20, "--trials", 6, "--window", 1)
    loose, *_ = trials = found["trials"]
    assert found["search"] == "slack"
    assert found["best"]["fmax_mhz"] > 1.05 * loose["fmax_mhz"]
    missed = [trial["fmax_mhz"] < trial["frequency"] for trial in trials]
    assert not missed[0]
    assert any(missed[:-1])
    assert len({trial["strategy"] for trial in trials}) > 1


def test_a_design_that_does_not_compile_ends_the_search(sweep, tmp_path):
    (tmp_path / "sum.v").write_text(SUM.replace("endmodule", "end module"))
    found = sweep(code=1)
    assert found["status"] == "compile-error"
    assert len(found["trials"]) <= 4


def test_a_design_with_no_fmax_ends_the_search(sweep, tmp_path):
    (tmp_path / "sum.v").write_text(
        "module sum (input a, b, output y); MULT18X18D m (.A0(a), .SOURCEA(b), .P0(y)); endmodule"
    )
    found = sweep(code=1, target="ecp5")
    assert (found["status"], found["best"]) == ("ok", None)
    assert len(found["trials"]) <= 4


BENCH = """
module bench;
  reg clk = 0, reset = 1, enable = 1;
  reg [9:0] a = 0, b = 0;
  wire [9:0] y, expected;
  integer cycle;
  sum dut (.clk(clk), .reset(reset), .enable(enable), .a(a), .b(b), .y(y));
  reference model (clk, reset, enable, a, b, expected);
  initial begin
    for (cycle = 0; cycle < 400; cycle = cycle + 1) begin
      #1 clk = 1;
      #1 clk = 0;
      if (y !== expected) $display("XBENCH FAIL cycle %0d", cycle);
      {a, b, enable} = $random;
      reset = cycle % 97 == 96;
    end
    $display("XBENCH PASS");
    $finish;
  end
endmodule
""" + SUM.replace("module sum", "module reference")


@pytest.fixture
def with_bench(sweep, tmp_path, need):
    need("iverilog")
    (tmp_path / "bench.v").write_text(BENCH)
    with (tmp_path / "design.toml").open("a") as manifest:
        manifest.write('[harness]\nkind = "testbench"\nsources = ["bench.v"]\ntop = "bench"\n')
    return sweep


@pytest.mark.parametrize(
    ("target", "strategy"),
    [
        ("ecp5", "balance+short-carry+soft-reset+narrow+no-bram"),
        ("ecp5", "deep+soft-enable"),
        ("ice40", "flow3+soft-adders+few-enables+static"),
    ],
)
def test_every_change_keeps_the_function(with_bench, target, strategy):
    found = with_bench("--trials", 1, "--strategy", strategy, target=target)
    assert (found["best"]["strategy"], found["netlist"]) == (strategy, "passes the vectors")


def test_a_netlist_that_differs_from_its_source_is_struck_out(with_bench, tmp_path):
    # Synthesis drops the delay, which outlasts the testbench.
    late = "reg late = 0; always @(reset) late <= #9999 reset;\n  always"
    (tmp_path / "sum.v").write_text(SUM.replace("always", late).replace("y <= 0;", "y <= late;"))
    assert with_bench("--trials", 1, code=1)["status"] == "netlist-mismatch"


def test_memory_that_was_never_written_fails_no_vectors(xbench, tmp_path):
    shutil.copytree(Path(__file__).parent / "fifo", tmp_path, dirs_exist_ok=True)
    done = xbench("sweep", "--fmax", "--target", "ecp5", "--trials", 1)
    assert "passes the vectors" in done.stdout
