"""The `anneal` strategy with the real tools: it may move cells, and change nothing else."""

import json
import re

import pytest

from support import placements
from support.open_flows import MIXER, build, job_for, top_of, values
from support.own_placers import ZOO, assert_swaps_only_alike, built_with, output, route_again
from support.plans import drive
from xbench.api import Blob, InputError, ToolSettings, Trial
from xbench_flows.caveats import ANNEALED, NOT_ANNEALED
from xbench_flows.nextpnr.anneal.checkpoint import read_design

pytestmark = pytest.mark.tools

families = pytest.mark.parametrize("target", ["ecp5", "ice40"])

ROUNDS = """
module top (input clk, input load, input [31:0] d, output reg [31:0] s);
  function [31:0] round(input [31:0] x);
    round = x ^ (~{x[0], x[31:1]} & {x[6:0], x[31:7]}) ^ {x[18:0], x[31:19]};
  endfunction
  always @(posedge clk) s <= load ? d : round(round(round(s)));
endmodule
"""


def annealed(design, target, seed=1, **settings):
    return built_with("anneal", design, target, seed, **settings)


def places_apart(blob):
    """The design's cells and nets without their places, and those."""
    (module,) = read_design(blob.text())["modules"].values()
    places = {}
    for name, cell in module["cells"].items():
        attributes = cell["attributes"]
        places[name] = attributes.pop("BEL", None) or attributes.pop("NEXTPNR_BEL")
        attributes.pop("BEL_STRENGTH", None)
        cell["connections"] = {pin: bits or ["x"] for pin, bits in cell["connections"].items()}
    return (module["cells"], module["netnames"], module["ports"]), places


def timing_model(sdf):
    """Each wire between cells, and the worst figure of each path and check within one."""
    wires = set(re.findall(r"INTERCONNECT (\S+ \S+)", sdf))
    delays = {
        (block.partition("\n")[0], what): int(ps)
        for block in sdf.split("(INSTANCE ")
        for what, ps in re.findall(r"\(((?:IOPATH|SETUPHOLD) .*?) \(-?\d+:-?\d+:(-?\d+)\)", block)
    }
    return wires, delays


@pytest.fixture(scope="module", params=["ecp5", "ice40"])
def zoo(request):
    design = top_of(ZOO, clock="clk.a")
    return request.param, design, *annealed(design, request.param)


def test_every_kind_of_cell_is_placed_legally_and_keeps_its_area(zoo):
    target, design, outcome, _ = zoo
    found, stock = values(outcome), values(build(design, target))
    assert found.pop("fmax_mhz") > 0.9 * stock.pop("fmax_mhz")
    assert found == stock
    assert (found["brams"], found["dsps"]) == (1, target == "ecp5")
    assert ANNEALED.note() in outcome.notes
    assert outcome.details["critical path"]


def test_only_the_places_change(zoo):
    *_, steps = zoo
    design, before = places_apart(output(steps["place"], "placed.json"))
    same, after = places_apart(output(steps["anneal"], "netlist.json"))
    assert same == design
    assert len(set(after.values())) == len(after)
    assert sum(before[name] != after[name] for name in after) > len(after) / 2


def test_nextpnr_times_every_path_again_and_none_more_kindly(zoo):
    target, *_, steps = zoo
    netlist = output(steps["anneal"], "netlist.json")
    again = route_again(target, steps["route"], netlist, "--sdf", "again.sdf")
    wires, delays = timing_model(output(steps["place"], "placed.sdf").text())
    wires_again, delays_again = timing_model(again.output("again.sdf").text())
    assert wires_again == wires
    assert delays_again.keys() == delays.keys()
    changed = {key for key in delays if delays_again[key] != delays[key]}
    assert all(delays_again[key] > delays[key] and "CCU2" in key[0] for key in changed)
    assert min(len(wires), len(delays)) > 500


def test_the_router_swaps_only_inputs_that_are_alike(zoo):
    target, *_, steps = zoo
    assert_swaps_only_alike(target, steps["route"], output(steps["anneal"], "netlist.json"))


def test_nextpnr_refuses_a_placement_that_breaks_a_rule(zoo):
    target, *_, steps = zoo
    design = json.loads(output(steps["anneal"], "netlist.json").read())
    (module,) = design["modules"].values()
    by_tile = {}
    for cell in module["cells"].values():
        if cell["connections"].get("CLK"):
            edge = cell["parameters"].get("NEG_CLK", cell["parameters"].get("CLKMUX", ""))
            falls = edge.endswith(("1", "INV"))
            tile = cell["attributes"]["BEL"].rpartition("/")[0]
            by_tile.setdefault((falls, tile), []).append(cell["attributes"])
    one, *_ = by_tile[full := max(by_tile, key=lambda key: len(by_tile[key]))]
    other = next(cells[0] for (falls, _), cells in by_tile.items() if falls != full[0])
    one["BEL"], other["BEL"] = other["BEL"], one["BEL"]
    refused = route_again(target, steps["route"], Blob.of(json.dumps(design)))
    assert refused.exit_code != 0
    assert "is not valid for cell" in refused.log.text()


@families
def test_it_beats_nextpnrs_own_placement_and_places_once_for_all_seeds(target):
    (one, first), (two, second) = (annealed(ROUNDS, target, seed) for seed in (1, 2))
    stock = [build(ROUNDS, target, trial=Trial(seed=seed)) for seed in (1, 2)]
    mhz = [values(outcome)["fmax_mhz"] for outcome in (one, two, *stock)]
    assert min(mhz[:2]) > max(mhz[2:])
    assert [name for name in first if first[name].key != second[name].key] == ["anneal", "route"]


@pytest.mark.parametrize(
    ("target", "device"),
    [("ecp5", "LFE5UM5G-45F-8MG285C"), ("ice40", "iCE40UP5K-SG48"), ("ice40", "iCE40LP384-QN32")],
)
def test_other_parts(target, device):
    outcome, _ = annealed(MIXER, target, device=device)
    stock = build(MIXER, target, device=device)
    assert values(outcome)["fmax_mhz"] == pytest.approx(values(stock)["fmax_mhz"], rel=0.25)


def test_a_native_nextpnr(need):
    need("nextpnr-ice40")
    # Versions before 0.7 cannot read a placed carry chain back, and this design has none.
    flow, job = job_for(ROUNDS, "ice40", trial=Trial(strategy="anneal"))
    outcome = drive(flow.plan(job), tools={"nextpnr-ice40": ToolSettings(native=True)})
    stock = build(ROUNDS, "ice40")
    assert values(outcome)["fmax_mhz"] == pytest.approx(values(stock)["fmax_mhz"], rel=0.25)


@families
def test_a_design_of_one_flip_flop(target):
    text = "module top (input clk, output reg q); always @(posedge clk) q <= ~q; endmodule"
    outcome, _ = annealed(text, target)
    assert values(outcome)["fmax_mhz"] > 300


def test_cells_that_the_design_pins_stay():
    text = """module top (input clk, d, output q);
      wire between;
      (* BEL = "X1/Y1/lc0" *) SB_DFF first (.C(clk), .D(d), .Q(between));
      (* BEL = "X30/Y30/lc0" *) SB_DFF second (.C(clk), .D(between), .Q(q));
    endmodule"""
    outcome, steps = annealed(text, "ice40")
    _, places = places_apart(output(steps["anneal"], "netlist.json"))
    assert {"X1/Y1/lc0", "X30/Y30/lc0"} < set(places.values())
    assert values(outcome)["fmax_mhz"] < 250


def test_a_clock_that_gates_itself_is_timed_but_not_annealed():
    text = """module top (input clk, d, output reg q, stop);
      wire gated = clk & ~stop;
      always @(posedge gated) stop <= d;
      always @(posedge clk) q <= q ^ d;
    endmodule"""
    outcome, _ = annealed(text, "ice40")
    stock = build(text, "ice40")
    assert values(outcome) == values(stock)
    assert outcome.notes == (*stock.notes, NOT_ANNEALED.note(what="several clocks"))


def test_a_seed_gives_the_places_that_stored_trials_got():
    assert placements.annealed_digest() == placements.DIGEST


@families
def test_no_anneal_keeps_it_out_of_the_search(target):
    flow, job = job_for(MIXER, target, no_anneal=True)
    names = [strategy.name for strategy in flow.search_space(job).strategies]
    assert names[:1] == ["default"] and "flow3+static" in names
    assert not any(re.search("anneal|refine|reshape", name) for name in names)
    with pytest.raises(InputError, match="`no_anneal` forbids"):
        flow.check(job.model_copy(update={"trial": Trial(strategy="flow3+anneal")}))
