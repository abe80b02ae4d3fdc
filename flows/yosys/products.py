"""A synthesized netlist as files for other tools."""

from xbench.api import Blob, Plan, Step, run

from .synthesis import Synthesis
from .tool import YOSYS

JSON, VERILOG = "netlist.json", "netlist.v"


def netlist_files(synthesis: Synthesis) -> Plan[dict[str, Blob]]:
    """Return the design alone, in the family's cells."""
    netlist = synthesis.design
    step = Step(
        name="write Verilog",
        tool=YOSYS,
        args=("-q", "-p", f"read_json {JSON}; write_verilog -noattr {VERILOG}"),
        inputs={JSON: netlist},
        outputs=(VERILOG,),
    )
    return {JSON: netlist, VERILOG: (yield from run(step)).output(VERILOG)}
