import pytest

from support.plans import design_of, drive
from support.vhdl import entity
from xbench.api import WAVEFORM, DesignFailure, InputError
from xbench_flows.ghdl.simulator import SIMULATOR

pytestmark = pytest.mark.usefixtures("ghdl")

DOUBLER = entity("doubler", "d : in integer; q : out integer", "q <= 2 * d;")


def bench(ending="wait;"):
    body = f"""dut : entity work.doubler port map (N, q);
        process begin wait for 1 ns; report "got " & integer'image(q); {ending} end process;"""
    return entity("bench", "", body, "N : positive := 1", "signal q : integer;")


def simulate(text, waveform=False, **fields):
    design = design_of("bench", {"bench.vhd": text, "doubler.vhd": DOUBLER}, **fields)
    return drive(SIMULATOR.run_testbench(design, waveform=waveform))


def test_a_testbench_runs_with_its_generics_in_any_file_order():
    result = simulate(bench(), parameters={"n": 21}, waveform=True)
    assert result.exit_code == 0
    assert "got 42" in result.log.text()
    assert "$enddefinitions" in result.output(WAVEFORM).text()


def test_a_testbench_that_stops_by_a_failure_keeps_its_log():
    result = simulate(bench('assert false report "stop" severity failure;'))
    assert result.exit_code != 0
    assert "got 2" in result.log.text()


def test_an_error_names_its_line():
    with pytest.raises(DesignFailure, match=r'bench.vhd:5: no declaration for "nothing"'):
        simulate(bench("nothing;"))


@pytest.mark.parametrize("parameters", [{"M": 1}, {"N": 0}])
def test_a_wrong_generic_is_an_input_error(parameters):
    with pytest.raises(InputError, match="parameter"):
        simulate(bench(), parameters=parameters)


def test_verilog_is_refused():
    design = design_of("bench", {"bench.vhd": bench(), "doubler.v": "module doubler; endmodule"})
    with pytest.raises(InputError, match=r"rtl/doubler.v is not VHDL"):
        drive(SIMULATOR.run_testbench(design))
