"""Small VHDL designs, and running what they convert to."""

import subprocess

from support.plans import design_of, drive
from xbench.model.tool import ToolSettings
from xbench_flows.ghdl.convert import to_verilog
from xbench_flows.ghdl.tool import GHDL
from xbench_flows.yosys.verilog import literal

IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;"


def has_ghdl():
    return GHDL.find(ToolSettings()) is not None


def entity(name, ports, body, generics="", declarations="", context=""):
    """Its context is on line 1, its header on 2, `declarations` on 3, and `body` starts on 4."""
    generic = f"generic ({generics});" if generics else ""
    port = f"port ({ports});" if ports else ""
    return (
        f"{IEEE} {context}\nentity {name} is {generic} {port} end;\n"
        f"architecture rtl of {name} is {declarations} begin\n{body}\nend;\n"
    )


def convert(top, files, **fields):
    return drive(to_verilog(design_of(top, files, **fields)))


def run_verilog(folder, design, bench):
    """What `bench`, the inside of a module, prints. `DUT` in it is the top with its parameters."""
    values = ", ".join(f".{name}({literal(value)})" for name, value in design.parameters.items())
    bench = bench.replace("DUT", design.top + (f" #({values})" if values else ""))
    (folder / "src").mkdir(exist_ok=True)
    for file in design.files:
        (folder / file.name).write_bytes(file.content.read())
    (folder / "bench.v").write_text(f"module bench; {bench} endmodule\n")
    names = [source.name for source in design.sources]
    for command in (["iverilog", "-s", "bench", "bench.v", *names], ["vvp", "-n", "a.out"]):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.split()
