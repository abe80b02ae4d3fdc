"""Simulates a packed ECP5 design of LUTs, carry chains and flip-flops, between its port registers.

It follows Lattice's description of the cells, and shares no code with the refiner.
"""

import random
from functools import cache

from xbench_flows.nextpnr.anneal.checkpoint import read_design


def port_values(blob, cycles=150):
    """What the port registers hold in each cycle, under seeded random inputs."""
    (module,) = read_design(blob.text())["modules"].values()
    cells = module["cells"]
    wired = {
        name: {pin: bits[0] for pin, bits in cell["connections"].items() if bits}
        for name, cell in cells.items()
    }
    drivers = {
        pins[pin]: (name, pin)
        for name, pins in wired.items()
        for pin in ("F", "OFX", "FCO", "Q")
        if pin in pins
    }
    settings = {n: {k: v.strip() for k, v in c["parameters"].items()} for n, c in cells.items()}
    reset = {
        name: int(settings[name].get("REGSET") == "SET")
        for name, cell in cells.items()
        if cell["type"] == "TRELLIS_FF"
    }
    ports = sorted(name for name in reset if name.startswith("xbench$port"))
    state, chance, trace = dict(reset), random.Random(1), []

    def read(name, pin, unconnected=1):
        return level(*drivers[wired[name][pin]]) if pin in wired[name] else unconnected

    @cache
    def level(name, pin):
        if pin == "Q":
            return state[name]
        if pin == "OFX" and "FXA" in wired[name]:
            return read(name, "FXB" if read(name, "M") else "FXA")
        if pin == "OFX" and read(name, "M"):
            return read(name, "F1")
        content = int(settings[name]["INITVAL"], 2)
        row = sum(read(name, each) << bit for bit, each in enumerate("ABCD"))
        lut = content >> row & 1
        if settings[name].get("MODE") != "CCU2":
            return lut
        live = settings[name]["CCU2_INJECT1"] == "NO"
        if pin == "F":
            return lut ^ (live and read(name, "FCI", 0))
        return read(name, "FCI", 0) if lut else int(live and content >> (row & 3) & 1)

    def following(name):
        own = settings[name]
        if read(name, "LSR", 0) ^ (own.get("LSRMUX") == "INV"):
            return reset[name]
        if own["CEMUX"] != "1" and read(name, "CE") == (own["CEMUX"] == "INV"):
            return state[name]
        return read(name, "DI" if own["SD"] == "1" else "M")

    for _ in range(cycles):
        for name in ports:
            if wired[name].get("Q") == wired[name].get("M", ""):
                state[name] = int(chance.random() < 0.4)
        level.cache_clear()
        state = {name: following(name) for name in state}
        trace.append([state[name] for name in ports])
    return trace
