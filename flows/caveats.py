"""The caveats that the flows state."""

from xbench.api import Caveat

# Why there is no Fmax.
NO_CLOCK = Caveat("no-clock", "No Fmax: the design has no clock.")
NO_FMAX = Caveat("no-fmax", "No Fmax: {reason}")
FMAX_WITHHELD = Caveat("fmax-withheld", "Fmax is withheld, since {reason}")

# What an Fmax leaves out.
PORTS_UNTIMED = Caveat(
    "ports-untimed", "Only paths between its own registers are timed, not those at its ports."
)
PORTS_PARTLY_TIMED = Caveat(
    "ports-partly-timed", "Paths at its ports are timed only where your constraints name them."
)
PORT_ROUTES_MISSING = Caveat(
    "port-routes-missing",
    "Out of context, nets at ports with no HD.PARTPIN_LOCS are not routed, so Vivado calls "
    "their timing inaccurate (Route 35-198).",
)
CLOCK_SOURCE_MISSING = Caveat(
    "clock-source-missing",
    "A clock has no HD.CLK_SRC, so its delay and skew are not modelled, and Vivado says that "
    "the timing may be inaccurate (Route 35-197).",
)
FMAX_RESTRICTED = Caveat(
    "fmax-restricted",
    "Fmax is Quartus's Restricted Fmax ({reason}). The logic alone reaches {mhz:g} MHz.",
)
PADS_UNTIMED = Caveat(
    "pads-untimed", "Paths to and from the I/O cells on these ports are not in Fmax: {ports}."
)
CELLS_UNTIMED = Caveat("cells-untimed", "nextpnr does not time {what}: {cells}.")
CELLS_BOUNDED = Caveat(
    "cells-bounded", "nextpnr does not time {what}: {cells}. Fmax allows for that by {bound}."
)
PATHS_ADDED = Caveat(
    "paths-added",
    "nextpnr lacks some delays of this family, and says {mhz:g} MHz for '{clock}' without the "
    "paths through them. Fmax includes those paths.",
)
SLOWEST_CLOCK = Caveat(
    "slowest-clock",
    "Fmax is that of '{clock}', the slowest of {count} clocks. The clocks table has them all, "
    "and the paths between them.",
)
GATE_UNTIMED = Caveat(
    "gate-untimed",
    "Fmax leaves out the skew that a gate adds to {clocks}, and the timing of its enable.",
)
CROSSING_HOLD = Caveat(
    "crossing-hold", "A path between two related clocks fails a hold check, at any frequency."
)
CLOCK_MISSED = Caveat("clock-missed", "'{clock}' runs at {mhz:g} MHz, but reaches {fmax:g} MHz.")
CROSSING_SETUP = Caveat(
    "crossing-setup", "Setup fails on paths that no clock's Fmax covers, as those between clocks."
)
OTHER_CLOCKS = Caveat(
    "other-clocks",
    "Fmax is that of '{clock}'. It says nothing of {others}, or of paths between clocks.",
)
CLOCKS_UNTIMED = Caveat("clocks-untimed", "No path is timed within these clocks: {clocks}.")
UNCONSTRAINED = Caveat(
    "unconstrained", "Registers with no constrained clock are not timed. The tool reports {found}."
)
RIPPLE_CLOCK = Caveat(
    "ripple-clock", "Some registers take their clock from other registers, and are not timed."
)
LOOPS_CUT = Caveat(
    "loops-cut", "The design has combinational loops, which the timing analysis cuts."
)
ABOVE_RATING = Caveat(
    "above-rating",
    "Fmax is the logic's limit. The device's clocks are rated to {mhz} MHz at most, "
    "which nextpnr does not check.",
)

# Real pins.
REAL_PINS = Caveat(
    "real-pins",
    "Built on its board's pins, with no port registers: Fmax leaves out the paths from and to "
    "the pins.",
)
PORTS_UNPLACED = Caveat(
    "ports-unplaced",
    "The pin file gives no pin to {ports}, so the tool chose. Check before you load a board.",
)
PINS_UNUSED = Caveat("pins-unused", "The pin file names ports that the design lacks: {names}.")
BEYOND_DATA_SHEET = Caveat(
    "beyond-data-sheet", "It fits the die, but not the part as it is sold: it needs {needs}."
)

# How an Fmax came about.
REGISTERS_REMOVED = Caveat(
    "registers-removed",
    "Synthesis removed every register, as unused or constant. Fmax is that of the logic that is "
    "left, from inputs to outputs.",
)
NOT_ANNEALED = Caveat(
    "not-annealed", "Placed by nextpnr alone, since the annealer cannot time {what}."
)
ANNEALED = Caveat("annealed", "Placed by xbench's annealer, then routed and timed by nextpnr.")
REFINED = Caveat("refined", "Placed and routed by xbench, then checked and timed by nextpnr.")
RESHAPED = Caveat(
    "reshaped",
    "xbench mapped logic anew and may have moved registers across it; every cycle stays. "
    "Yosys's netlist had {luts:,} LUTs and {ffs:,} flip-flops.",
)
DEFAULT_FREQUENCY = Caveat(
    "default-frequency",
    "Built for {mhz:g} MHz. The tool tries only as hard as it is asked to: "
    "set `frequency`, or run 'xbench sweep --fmax'.",
)
FREQUENCY_MISSED = Caveat("frequency-missed", "It misses the {mhz:g} MHz that was asked for.")
PERIOD_OVERRIDDEN = Caveat(
    "period-overridden", "Your constraints, or a PLL, set the timed period to {ns:g} ns."
)
PREFERENCES_DROPPED = Caveat(
    "preferences-dropped", "Map dropped {count} of the preferences, for semantic errors."
)
ENGINE_FAILED = Caveat("engine-failed", "{engine} failed ({status}): {cause}")

# Area.
AREA_ESTIMATE = Caveat("area-estimate", "The area is an estimate from before {stage}.")
BLACK_BOXES = Caveat("black-boxes", "The area leaves out {modules}.")
LATCHES = Caveat("latches", "The design has latches: {count} of its flip-flops are used as such.")
UNDRIVEN = Caveat(
    "undriven", "Nothing drives {signals}; synthesis may have removed logic that reads it."
)
NO_CONTENTS = Caveat(
    "no-contents",
    "The ROM {memory} has no contents in {unset} of its {words} words; synthesis may have "
    "removed them, and logic that reads them.",
)
DRIVER_DROPPED = Caveat(
    "driver-dropped", "{signals} has more than one driver; synthesis kept only one of them."
)
RAM_MISSED = Caveat(
    "ram-missed",
    "'{memory}' is read after its blocking write at {place}, so Yosys builds it from flip-flops. "
    "For a RAM, write it with `<=`.",
)
STYLE_IGNORED = Caveat(
    "style-ignored",
    "The device cannot build {memories} as the kind of memory that an attribute asks for, "
    "so synthesis chose the kind.",
)
VIRTUAL_PINS = Caveat(
    "virtual-pins", "{count} port bits are virtual pins, which Quartus may count as logic."
)
SCAN_CHAIN = Caveat(
    "scan-chain",
    "Its ports outnumber the pins, so a scan chain drives them; the area leaves that out.",
)
SCAN_CHAIN_COUNTED = Caveat(
    "scan-chain-counted", "Its area includes the scan chain that stands in for its pins."
)
OTHER_AREA_METRIC = Caveat(
    "other-area-metric", 'For this part, set area_metric = "{metric}" in its target.'
)
UNKNOWN_CELLS = Caveat(
    "unknown-cells", "The cells are of no FPGA family that xbench knows, so no LUTs are counted."
)
LOG_UNREAD = Caveat(
    "log-unread", "{file} goes on with nextpnr's log; that is read only from its own file."
)

# Standard cells.
BEFORE_LAYOUT = Caveat(
    "before-layout", "ASIC figures are estimates before layout: no wires, clock tree or glitches."
)
DEFAULT_ACTIVITY = Caveat(
    "default-activity",
    "Power and energy rest on a default activity of {toggles:g} toggles per cycle: {reason}.",
)
POWER_DOUBLED = Caveat(
    "power-doubled",
    "OpenSTA 2.0 charges a cell's rising and its falling energy for each toggle, so internal "
    "power is up to twice the library's. Compare it only with figures of the same version.",
)
CLOCKS_MERGED = Caveat("clocks-merged", "The clocks {clocks} are timed as one.")
COMBINATIONAL = Caveat(
    "combinational", "It has no clock: the period is its delay from inputs to outputs."
)
TIME_UNIT_ASSUMED = Caveat(
    "time-unit-assumed",
    "Times are in the library's unit, taken as ns; only a power report names it.",
)

# How the sources were read.
PORTS_UNCHECKED = Caveat(
    "ports-unchecked", "The open tools cannot read it ({status}), so its ports are unchecked."
)
MAYBE_MISREAD = Caveat("maybe-misread", "{what} Yosys's other reader refuses the design.")
NOT_STANDARD = Caveat(
    "not-standard", "{what} It was built as read_verilog takes it; other tools may refuse it."
)
BRANCHES_EMPTIED = Caveat(
    "branches-emptied",
    "{file} is from the 2020 LWC package, whose unused branches GHDL rejects. "
    "Those for W = {widths} were emptied in the staged copy; the file itself is unchanged.",
)
VHDL_MENDED = Caveat(
    "vhdl-mended",
    "GHDL refuses {what} ({places}). That was rewritten to the same effect in the staged copy; "
    "the files themselves are unchanged.",
)
READ_BY_YOSYS = Caveat(
    "read-by-yosys", "Icarus rejects the sources ({why}), so it ran Yosys's reading of them."
)
TWO_STATE = Caveat(
    "two-state",
    "It ran in Verilator, which has no unknown bits: a register with no reset starts from 0.",
)
ATTRIBUTE_DROPPED = Caveat(
    "attribute-dropped",
    "{place}: the attribute {name} does not reach synthesis. Give it a literal value.",
)
CONVERSION_LITTLE_CHECKED = Caveat(
    "conversion-little-checked",
    "Random inputs checked little of the conversion of {entity} to Verilog: {reach}.",
)

# How far the netlist was checked against the source.
READERS_DIFFER = Caveat(
    "readers-differ",
    "Yosys's front ends read the source differently, and the figures are those of read_slang, "
    "which keeps to the standard. Built with {built} and held against {other}, {difference}.",
)
CASE_DIRECTIVE = Caveat(
    "case-directive",
    "A full_case or parallel_case directive makes the netlist differ from a simulation of the "
    "source: {how}.",
)
ONE_READER = Caveat(
    "one-reader",
    "The netlist is checked only against {reader}'s own reading, since {other} gives none: {why}.",
)
EQUIVALENCE_UNCHECKED = Caveat(
    "equivalence-unchecked", "The netlist is not checked against the source: {why}."
)
CELLS_UNCHECKED = Caveat(
    "cells-unchecked", "The netlist check has no model of {cells}, and passes over what that feeds."
)
LITTLE_CHECKED = Caveat(
    "little-checked", "The netlist check's random inputs exercised only {reach}."
)
NETLIST_SUSPECT = Caveat(
    "netlist-suspect",
    "In some states {signal} differs between the netlist and the source, though no run from "
    "power-up showed a wrong output.",
)
