"""Gives Xeda's netlist the flip-flops that xbench puts on every port but the clock.

python port_registers.py CPU_LOG CLOCK NEXTPNR_ARGUMENTS...
"""

import json
import re
import sys
import time
from pathlib import Path
from typing import Any


def register_ports(module: dict[str, Any], clock_name: str) -> None:
    clock = module["ports"].pop(clock_name)
    links = [bits for cell in module["cells"].values() for bits in cell["connections"].values()]
    links += [port["bits"] for port in module["ports"].values() if port["direction"] == "output"]
    used = {bit for bits in links for bit in bits}
    for name, port in module["ports"].items():
        for index, bit in enumerate(port["bits"]):
            if bit not in used:
                continue
            # An input's register holds its value; an output's drives nothing.
            pins = {"CLK": clock["bits"], "LSR": ["0"], "DI": [bit]}
            pins |= {"Q": [bit]} if port["direction"] == "input" else {}
            module["cells"][f"port${name}${index}"] = {
                "type": "TRELLIS_FF",
                "parameters": {"GSR": "DISABLED", "CEMUX": "1 ", "CLKMUX": "CLK"},
                "port_directions": {pin: "output" if pin == "Q" else "input" for pin in pins},
                "connections": pins,
            }
    module["ports"] = {clock_name: clock}


def main(log: str, clock: str, *arguments: str) -> None:
    if named := re.search(r"--json[=\n](.+)", "\n".join(arguments)):
        path = Path(named[1])
        netlist = json.loads(path.read_text())
        (top,) = (each for each in netlist["modules"].values() if "top" in each["attributes"])
        register_ports(top, clock)
        path.write_text(json.dumps(netlist))
        with Path(log).open("a") as file:
            print(time.process_time(), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
