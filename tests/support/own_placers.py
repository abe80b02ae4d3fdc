"""What the tests of the annealer and of the refiner share."""

import re

from support.open_flows import MIXER, build, job_for
from support.plans import drive
from xbench.api import Cache, Step, Trial, run
from xbench.engine.trace import Trace
from xbench_flows.nextpnr.anneal.checkpoint import read_design

# Every kind of cell, and of flip-flop, that limits what may share a tile.
ZOO = r"""
module top (input \clk.a , arst, srst, input [3:0] en, input [7:0] d, e, input [5:0] a,
            inout pad, output reg [7:0] q, output reg [15:0] p, output [7:0] y, output reg pick);
  wire clk = \clk.a ;
  (* ram_style = "block" *) reg [7:0] block [0:63];
  reg [1:0] small_ram [0:15];
  (* remark = "a \"quoted\": \"text\"" *) reg [1:0] read;
  reg [19:0] \sum(1) ;
  reg [31:0] history;
  reg [3:0] falling, cleared, counted;
  always @(posedge clk) begin
    if (en[0]) block[a] <= d; else q <= block[a];
    if (en[1]) small_ram[a[3:0]] <= d[1:0];
    read <= small_ram[e[3:0]] ^ d[1:0];
    p <= d * e;
    if (srst) \sum(1) <= 0; else if (en[2]) \sum(1) <= \sum(1) + {d, e};
    if (en[3]) history <= {history[30:0], pad};
    pick <= history[a[4:0]];
  end
  always @(negedge clk) falling <= d[3:0];
  always @(posedge clk or posedge arst) if (arst) cleared <= 0; else cleared <= falling ^ e[3:0];
  always @(posedge clk) counted <= counted + 1;
  assign y = {cleared, counted} ^ \sum(1) [19:12] ^ read;
  assign pad = en[0] ? pick : 1'bz;
endmodule
"""


def built_with(strategy, design, target="ecp5", seed=1, **settings):
    trace = Trace("test")
    outcome = build(design, target, trace, trial=Trial(strategy=strategy, seed=seed), **settings)
    return outcome, {step.step: step for step in trace.evidence.values()}


def output(step, name):
    return Cache.default().blob(step.outputs[name])


def route_again(target, step, netlist, *flags):
    flow, _ = job_for(MIXER, target)
    again = Step(
        name="route",
        tool=flow.tools[1],
        args=(*step.command.split()[1:], *flags),
        inputs={"netlist.json": netlist},
        outputs=("again.*", "route.json"),
        diagnose=lambda result: None,
    )
    return drive(run(again))


def swapped_inputs(module):
    """For each LUT input that the router swapped: its cell's mode, and the two pins' numbers."""
    modes = {}
    for cell in module["cells"].values():
        place, settings = cell["attributes"]["NEXTPNR_BEL"], cell["parameters"]
        modes[place] = settings.get("MODE", "CARRY" * ("1" in settings.get("CARRY_ENABLE", "")))
    routing = ";".join(net["attributes"]["ROUTING"] for net in module["netnames"].values())
    pattern = r";([^;]+)/0_0_([A-D])(\d)->0_0_([A-D])\d_SLICE"
    for tile, one, lane, other in re.findall(pattern, routing):
        site = f"SLICE{'ABCD'[int(lane) // 2]}.K{int(lane) % 2}"
        yield modes.get(f"{tile}/{site}"), {"ABCD".index(one), "ABCD".index(other)}
    pattern = r";(X\d+/Y\d+)/[^;]*lutff_(\d).in_(\d)\.->[^;]*in_(\d)_lut"
    for tile, lane, one, other in re.findall(pattern, routing):
        yield modes.get(f"{tile}/lc{lane}"), {int(one), int(other)}


def assert_swaps_only_alike(target, step, netlist):
    again = route_again(target, step, netlist, "--write", "again.json")
    (module,) = read_design(again.output("again.json").text())["modules"].values()
    alike = {"CCU2": ({0, 1}, {2, 3}), "DPRAM": (), "RAMW_BLOCK": (), "CARRY": ({1, 2},)}
    limited = [(mode, pins) for mode, pins in swapped_inputs(module) if mode in alike]
    assert len(limited) > 20
    assert [each for each in limited if len(each[1]) > 1 and each[1] not in alike[each[0]]] == []
