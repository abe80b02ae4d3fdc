from support.plans import design_of
from support.stand_ins import COUNTER, build, own_file, values


def assigned(stand_ins):
    return {call[2]: call[3] for call in stand_ins.calls("set_global_assignment")}


def test_settings_reach_the_project(stand_ins):
    design = design_of("top", {"top.v": COUNTER}, parameters={"WIDTH": 9}, defines={"A": "8'hF"})
    own = own_file("own.sdc", "get_ports marker")
    build("quartus", design, {"seed": 7}, threads=2, no_bram=True, constraints=[own])
    expected = {"FAMILY": "Cyclone 10 LP", "SEED": "7", "NUM_PARALLEL_PROCESSORS": "2"}
    expected |= {"VERILOG_MACRO": "A=8'hF", "AUTO_RAM_RECOGNITION": "OFF"}
    assert expected.items() <= assigned(stand_ins).items()
    assert stand_ins.calls("set_parameter") == [["set_parameter", "-name", "WIDTH", "9"]]
    assert stand_ins.calls("port") == [["port", "clk"], ["port", "marker"]]
    assert stand_ins.calls("set_instance_assignment") == []


def test_vhdl_is_read_as_2008_into_its_library(stand_ins):
    entity = "entity top is port (clk : in bit); end;"
    design = design_of("top", {"top.vhd": entity}, clock="clk")
    source = design.sources[0].model_copy(update={"library": "own"})
    build("quartus", design.model_copy(update={"sources": (source,)}))
    assert assigned(stand_ins)["VHDL_INPUT_VERSION"] == "VHDL_2008"
    (call,) = stand_ins.calls("set_global_assignment", "-name", "VHDL_FILE")
    assert call[3:] == ["src/top.vhd", "-library", "own"]


def test_too_many_ports_become_virtual_but_never_the_clock(stand_ins):
    stand_ins.behave("wide")
    outcome = build("quartus")
    virtual = [call[-1] for call in stand_ins.calls("set_instance_assignment")]
    assert virtual == [f"d[{bit}]" for bit in range(600)]
    assert [call[2] for call in stand_ins.calls("execute_module")] == ["map", "map", "fit", "sta"]
    assert any("600 port bits are virtual pins" in note for note in outcome.notes)


def test_pro_has_its_own_synthesis_and_alms_without_the_pins(stand_ins):
    stand_ins.behave("wide", "pro")
    outcome = build("quartus", device="10CX220YF780E5G")
    assert values(outcome)["alms"] == 1234 - 300
    assert any('area_metric = "alms"' in note for note in outcome.notes)
