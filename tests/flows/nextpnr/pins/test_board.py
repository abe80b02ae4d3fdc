import json

import pytest

from support.boards import BLINK, PCF, PORTS, UP5K, pin_file, placing
from support.open_flows import build, job_for, values
from support.plans import drive
from xbench.api import InputError, Note, Trial
from xbench_flows.shared.pin_formats import LPF

pytestmark = pytest.mark.tools


def on_pins(pins, design=BLINK, **options):
    return build(design, "ice40", device=UP5K, constraints=[pin_file(pins)], **options)


def caveats(outcome):
    return {note.code: note.sentence for note in map(Note.of, outcome.notes)}


def test_it_is_built_on_its_pins_with_no_port_registers():
    flow, job = job_for(BLINK, "ice40", device=UP5K, constraints=[pin_file(PCF)])
    outcome = drive(flow.plan(job))
    assert values(outcome)["ffs"] == 8 and values(outcome)["fmax_mhz"] > 50
    assert set(caveats(outcome)) - {"above-rating"} == {"real-pins"}
    assert {"port": "led[2]", "pin": "37", "source": "pins.pcf:4"} in outcome.details["pins"]
    used = json.loads(drive(flow.products(job)).attachments["route.json"].read())["utilization"]
    assert used["SB_IO"]["used"] == 4
    # Eight counter bits, the start of the carry chain and a constant; a port would add one each.
    assert used["ICESTORM_LC"]["used"] <= 11


def test_a_stock_file_may_name_every_pin_of_the_board():
    stock = "".join(f"set_io gpio[{n}] {n}\n" for n in range(20)) + "set_io -nowarn spare 4\n"
    outcome = on_pins(stock + PCF)
    assert outcome.fault is None and "pins-unused" not in caveats(outcome)


def test_a_stray_name_in_a_designs_own_file_is_named():
    assert "reset (pins.pcf:5)" in caveats(on_pins(PCF + "set_io reset 2\n"))["pins-unused"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "btn",
            "bnt",
            "pins.pcf:2: top has no port 'bnt', and 'btn' has no pin. Did you mean 'btn'",
        ),
        ("btn", "-nowarn bttn", "pins.pcf:2: top has no port 'bttn'"),
        ("btn", "switch", "pins.pcf:2: top has no port 'switch'"),
        ("set_io btn 10\n", "", "pins.pcf: top's 'btn' has no pin. To give one, add a line"),
        (" 10", " 99", "pins.pcf:2: iCE40UP5K-SG48 has no I/O pin '99' for 'btn'"),
        (" 10", " 11", "pins.pcf:3: 'led[1]' is put on the pin 11, which 'btn' has (pins.pcf:2)"),
        ("set_io btn", "setio btn", "pins.pcf:2: nextpnr cannot read this"),
        (" btn 10", "", "pins.pcf:2: this statement lacks"),
    ],
)
def test_a_fault_in_the_pin_file_names_its_line(old, new, words):
    with pytest.raises(InputError) as raised:
        on_pins(PCF.replace(old, new))
    assert words in str(raised.value)


def test_a_misspelt_port_is_caught_where_nextpnr_would_pass_over_the_line():
    pins = placing(LPF, PORTS, "G2 B11 B2 C2").replace("led[2]", "leds[2]")
    with pytest.raises(InputError, match=r"a.lpf:4: .* 'leds\[2\]'.* Did you mean 'led\[2\]'"):
        build(BLINK, constraints=[pin_file(pins, "a.lpf")])


def test_nextpnr_may_be_told_to_choose_a_pin():
    outcome = on_pins(PCF.replace("set_io btn 10\n", ""), nextpnr_args="--pcf-allow-unconstrained")
    assert "no pin to btn" in caveats(outcome)["ports-unplaced"]


def test_an_input_that_nothing_reads_needs_no_pin():
    outcome = on_pins(PCF, BLINK.replace("input btn", "input btn, input spare"))
    assert "no pin to spare" in caveats(outcome)["ports-unplaced"]


@pytest.mark.parametrize(("own", "caveat"), [("anneal", "annealed"), ("reshape", "reshaped")])
def test_our_own_placers_keep_the_pins_and_their_frequency(own, caveat):
    pins = placing(LPF, PORTS, "G2 B11 B2 C2") + 'FREQUENCY PORT "clk" 25 MHZ;'
    pads = []
    for strategy in ("default", own):
        flow, job = job_for(
            BLINK, trial=Trial(strategy=strategy), constraints=[pin_file(pins, "a.lpf")]
        )
        tiles = drive(flow.products(job)).attachments["routed.config"].text().split(".tile ")
        pads.append({tile.split()[0] for tile in tiles if ".BASE_TYPE" in tile})
    assert pads[0] == pads[1] and len(pads[0]) >= 4
    outcome = drive(flow.plan(job))
    assert caveat in caveats(outcome) and outcome.clocks[0].required_mhz == 25


@pytest.mark.parametrize("key", ["synth_args", "nextpnr_args"])
def test_an_option_that_the_tool_refuses_is_bad_input(key):
    with pytest.raises(InputError, match=f"refuses `{key}` .--?bogus"):
        on_pins(PCF, **{key: "-bogus" if key == "synth_args" else "--bogus"})


def test_options_reach_the_tools():
    outcome = on_pins(PCF, synth_args="-nocarry", nextpnr_args="--freq 48 --timing-allow-fail -q")
    assert (
        "SB_CARRY" in on_pins(PCF).details["cells"] and "SB_CARRY" not in outcome.details["cells"]
    )
    assert outcome.clocks[0].required_mhz == 48
