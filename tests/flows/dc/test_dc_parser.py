import pytest

from support.stand_ins import read, values
from xbench.api import ReportError

STARS = "*" * 40


def report(kind, body, design="top"):
    date = "Mon Jan  6 10:00:00 2025"
    header = f"Report : {kind}\nDesign : {design}\nVersion: T-1\nDate   : {date}"
    return f"{STARS}\n{header}\n{STARS}\n{body}"


AREA = report("area", "Total cell area:   55.5\nTotal area:   undefined\n")
POWER = report(
    "power",
    "Time Units = 1ps\nTotal Dynamic Power = 900.0 uW (100%)\nCell Leakage Power = 100000.0 nW\n",
)


def timing(slack="slack (MET)  20.00", kind="timing"):
    edges = "  clock clk (rise edge)  0.00  0.00\n  clock clk (rise edge)  500.00  500.00\n"
    return report(kind, f"  Startpoint: a\n{edges}  {slack}\n")


def test_one_file_with_every_report_in_picoseconds():
    text = AREA + timing() + POWER
    reading = read("dc", all=text)
    assert values(reading) == {"area_um2": 55.5, "power_mw": 1, "period_ns": 0.5, "wns_ns": 0.02}
    cited = reading.metrics["wns_ns"].sources[0]
    assert text.split("\n")[cited.line - 1].strip() == cited.text == "slack (MET)  20.00"


def test_a_violation_too_small_to_print_is_no_pass():
    slack = "slack (VIOLATED: increase significant digits)  0.00"
    assert read("dc", t=timing(slack)).timing_met is False


def test_hold_is_kept_apart_from_setup():
    hold = timing("slack (VIOLATED)  -0.10", "timing\n        -delay min")
    reading = read("dc", t=timing(), h=hold)
    assert (values(reading)["wns_ns"], values(reading)["whs_ns"]) == (20, -0.1)
    assert reading.timing_met is False


def test_an_unconstrained_path_has_no_slack():
    reading = read("dc", t=report("timing", "  Startpoint: a\n  (Path is unconstrained)\n"))
    assert (reading.metrics, reading.timing_met) == ({}, None)


@pytest.mark.parametrize("other", [AREA.replace("55.5", "55.6"), AREA.replace(": top", ": other")])
def test_two_runs_are_not_one(other):
    with pytest.raises(ReportError, match="different runs"):
        read("dc", a=AREA, b=other)


def test_one_report_may_list_setup_and_hold_paths():
    paths = "".join(
        f"  Startpoint: a\n  Path Type: {delay}\n  slack (MET)  {slack}\n"
        for delay, slack in (("min", "0.05"), ("max", "2.00"))
    )
    text = report("timing\n        -delay min_max", paths)
    reading = read("dc", t=text)
    assert values(reading) == {"wns_ns": 2, "whs_ns": 0.05}
    assert reading.metrics["wns_ns"].sources[0].line == text.count("\n")
