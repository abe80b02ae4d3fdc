"""Puts the refiner's cells, places and routes into nextpnr's packed design."""

from .layout import Laid, Layout
from .packed import LUT_PINS, NO_NET, Entry, Kind, Packed, connect, copied

_PREFIX = "xbench_dut."
_MUX_PINS = ("M", "F1", "FXA", "FXB", "OFX")
# nextpnr's router may still take such a wire, for what is left to it.
_WEAK = 1


def repack(packed: Packed, layout: Layout) -> None:
    old, cells, luts = packed.module["cells"], {}, dict[str, Entry]()
    for laid in layout.cells:
        if laid.kind in (Kind.MUX5, Kind.MUX6):
            continue
        name = packed.parts[laid.origin].cell.name if laid.origin >= 0 else ""
        entry = copied(old[name]) if name else _new_lut()
        cells[_PREFIX + laid.new_name if laid.new_name else name] = entry
        entry["attributes"]["NEXTPNR_BEL"] = laid.place
        if laid.kind in (Kind.LUT, Kind.CARRY):
            _set_lut(entry, laid)
            luts[laid.place] = entry
        elif laid.kind == Kind.FLIP_FLOP:
            _set_flip_flop(entry, laid)
    for laid in layout.cells:
        if laid.kind in (Kind.MUX5, Kind.MUX6):
            _add_mux(luts[laid.place], laid)
    packed.module["cells"] = cells
    _add_routes(packed, layout)


def _new_lut() -> Entry:
    return {
        "type": "TRELLIS_COMB",
        "parameters": {"MODE": "LOGIC"},
        "attributes": {"BEL_STRENGTH": ""},
        "port_directions": {},
        "connections": {},
    }


def _set_lut(entry: Entry, laid: Laid) -> None:
    for pin in _MUX_PINS:
        entry["connections"].pop(pin, None)
        entry["port_directions"].pop(pin, None)
    for pin, net in zip(LUT_PINS, laid.nets, strict=False):
        connect(entry, pin, net)
    connect(entry, "F", laid.nets[-1], "output")
    entry["parameters"]["INITVAL"] = f"{laid.content:016b}"


def _add_mux(lut: Entry, laid: Laid) -> None:
    select, low, high, _, output = laid.nets
    connect(lut, "M", select)
    connect(lut, "OFX", output, "output")
    if laid.kind == Kind.MUX5:
        # The LUT's own output stays within the cell.
        connect(lut, "F", NO_NET, "output")
        connect(lut, "F1", high)
    else:
        connect(lut, "FXA", low)
        connect(lut, "FXB", high)


def _set_flip_flop(entry: Entry, laid: Laid) -> None:
    for pin in ("DI", "M"):
        entry["connections"].pop(pin, None)
        entry["port_directions"].pop(pin, None)
    connect(entry, "DI" if laid.is_fed_directly else "M", laid.nets[0])
    connect(entry, "Q", laid.nets[-1], "output")
    entry["parameters"]["SD"] = "1 " if laid.is_fed_directly else "0 "
    entry["parameters"]["REGSET"] = "SET" if laid.content else "RESET"


def _add_routes(packed: Packed, layout: Layout) -> None:
    names = packed.module["netnames"]
    by_net = {net["bits"][0]: net for net in names.values() if len(net["bits"]) == 1}
    for net in sorted({*layout.routes, *(laid.nets[-1] for laid in layout.cells)} - {NO_NET}):
        if net not in by_net:
            by_net[net] = names[f"$reshaped${net}"] = {"bits": [net], "attributes": {}}
    for net, wires in layout.routes.items():
        by_net[net]["attributes"]["ROUTING"] = ";".join(f"{wire};{_WEAK}" for wire in wires)
