import pytest

from support.stand_ins import made_up, read, values
from xbench.api import ReportError

NOT_MET = "Timing constraints are not met."


def area(**given):
    return made_up("vivado_header", "vivado_utilization", **given)


def timing(**given):
    return made_up("vivado_header", "vivado_timing", **{"command": "report_timing_summary"} | given)


@pytest.mark.parametrize(
    ("given", "mhz"),
    [
        ({}, 200),
        ({"setup": "5,000", "period": "10,000", "requirement": "10,000"}, 200),
        ({"setup": "-1.000", "requirement": "5.000", "verdict": NOT_MET}, 83.333),  # half a cycle
        ({"setup": "9.000", "min_period": "2.500"}, 400),  # pulse width is the limit
        ({"state": "", "clock_net": "estimated"}, 200),  # out of context, before 2022
        ({"state": "| Design State : Physopt postRoute"}, 200),
    ],
)
def test_the_estimate_from_slack(given, mhz):
    reading = read("vivado", t=timing(**given))
    assert (values(reading)["fmax_mhz"], reading.fmax_basis) == (mhz, "estimate")


@pytest.mark.parametrize(
    ("given", "reason", "met"),
    [
        ({"hold": "-0.020"}, "fails hold (-0.02 ns)", False),
        ({"hold": "-0.000"}, "fails hold", False),
        ({"pulse": "-0.300"}, "fails pulse width", False),
        ({"groups": "**async_default**  clk  clk  -0.200  -0.2  1  4  0.4"}, "recovery", False),
        ({"verdict": NOT_MET}, "fails another check", False),
        ({"setup": "inf", "hold": "inf"}, "times no path", None),
        ({"state": "| Design State : Fully Placed"}, "before routing", None),
        ({"state": "| Design State : Partially Routed"}, "before routing", None),
        ({"state": "", "net": "estimated"}, "before routing", None),
        ({"state": "", "net": "unplaced"}, "before routing", None),
        ({"state": "", "net": "unset", "clock_net": "unset"}, "does not show", None),
    ],
)
def test_no_fmax(given, reason, met):
    reading = read("vivado", t=timing(**given))
    assert "fmax_mhz" not in reading.metrics and reason in reading.no_fmax
    assert (reading.timing_met, reading.fault is not None) == (met, met is False)


def test_routing_errors_take_the_fmax_away():
    reading = read("vivado", a=area(), t=timing(), r=made_up("vivado_route", routed=88))
    assert (reading.fault.cause, values(reading)) == (
        "2 nets are not routed.",
        {"luts": 120, "ffs": 80, "brams": 0, "dsps": 0},
    )


def test_the_latest_stage_counts_and_an_early_one_is_an_estimate():
    early = area(state="| Design State : Synthesized", luts="1,500", brams="2.5")
    assert values(read("vivado", a=early, b=area()))["luts"] == 120
    alone = read("vivado", a=early)
    assert (alone.basis, values(alone)["luts"], values(alone)["brams"]) == ("estimate", 1500, 2.5)


def test_a_hierarchical_report_gives_its_top_row():
    table = (
        "Table of Contents\n---\n1. Utilization by Hierarchy\n\n1. Utilization by Hierarchy\n"
        "+---+\n| Instance | Module | Total LUTs | FFs | RAMB36 | RAMB18 | DSP Blocks |\n+---+\n"
        "| top | (top) | 40(0.5%) | 7 | 1 | 1 | 2 |\n|   part | part | 9 | 1 | 0 | 0 | 0 |\n+---+\n"
    )
    text = made_up("vivado_header", command="report_utilization -hierarchical") + table
    assert values(read("vivado", a=text)) == {"luts": 40, "ffs": 7, "brams": 1.5, "dsps": 2}


def test_a_report_may_end_with_an_unconstrained_paths_clock_pin():
    ending = "\n    SLICE_X1Y2          FDRE          r  b_reg[7]/C\n"
    assert "fmax_mhz" in read("vivado", t=timing() + ending).metrics


@pytest.mark.parametrize(
    "other",
    [
        {"top": "other"},
        {"version": "2021.1"},
        {"device": "7a35t-cpg236"},
        {"date": "Mon Jan  6 09:00:00 2025"},  # timed before it was placed
        {"date": "Mon Jun  2 10:00:00 2025"},
    ],
)
def test_two_runs_are_not_one(other):
    with pytest.raises(ReportError, match="different runs"):
        read("vivado", a=area(state="| Design State : Fully Placed"), t=timing(**other))


def test_a_missed_maximum_delay_is_cured_by_no_frequency():
    text = timing(setup="-1.000", verdict=NOT_MET).replace("(MET)", "(VIOLATED)")
    assert "fmax_mhz" in read("vivado", t=text).metrics
    bounded = text.replace("(clk rise@10.000ns - clk rise@0.000ns)", "(MaxDelay Path 10.000ns)")
    reading = read("vivado", t=bounded)
    assert "fmax_mhz" not in reading.metrics and "a maximum delay" in reading.no_fmax
