"""Programs' rows, and their join with the cores that ran them."""

import pytest

from support.stores import built, core, failure, on_core, pick, program, rows
from xbench.report.formats import render
from xbench.report.tables import table_kind
from xbench.report.view import View


def study():
    return [
        program("slow", "plain", 400, core=on_core("p")),
        program("quick", "plain", 300, kernel=90, core=on_core("p")),
        program("quick", "more", 100, kernel=20, core=on_core("x", "ext")),
        program("quick", "emulator", 50, unit="instructions"),
        program("another scheme", "plain", 10, core=on_core("p"), answers="other"),
        program("broken", "plain", 1, core=on_core("p"), fault=failure()),
        built("plain core", 100.0, 1000, digest="p"),
        built("extended core", 80.0, 1250, digest="x"),
        *core("dedicated", 50.0, 2000, algorithm="CIPHER"),
        *core("unrelated"),
    ]


def test_the_software_table_has_the_pinned_columns_and_sizes():
    found = rows("software", study(), {"variants": ["quick"], "targets": ["emulator"]})
    pinned = "variant target operation size count unit stack_bytes text_bytes verified"
    assert list(found[0])[:9] == pinned.split()
    assert pick(found, "size", "count", "unit", "text_bytes", operation="encrypt") == [
        (size, 50 * size, "instructions", 2000) for size in (16, 128, 1024)
    ]


def test_a_form_is_set_against_the_fastest_plain_program_of_its_scheme():
    (row,) = rows("extensions", study(), {"targets": ["more"]})
    assert (row["area"], row["area_overhead_percent"], row["fmax_mhz"]) == (1250, 25, 80)
    assert (row["kernel_cycles"], row["kernel_bytes"], row["decrypt_128"]) == (20, 64, 12800)
    gains = (row["baseline"], row["kernel_speed_up"], row["speed_up"], row["time_speed_up"])
    assert gains == ("quick", 4.5, 3, 2.4)


def test_instructions_and_failures_get_no_speed_up():
    found = rows("extensions", study())
    assert "emulator" not in pick(found, "target")
    assert pick(found, "speed_up", "verified", variant="broken") == [(None, "no")]
    assert pick(found, "speed_up", variant="slow") == [0.75]


def test_no_speed_up_is_given_across_levels_of_optimization():
    current = [program("a", "plain", 300, core=on_core("p"))]
    details = current[0].best.details | {"compiler": "zig -Os"}
    current.append(program("a", "more", 100, core=on_core("x", "ext"), details=details))
    assert pick(rows("extensions", current), "speed_up", "compiler") == [
        (1, None),
        (None, "zig -Os"),
    ]


def test_in_latex_the_wide_table_is_split_and_loses_no_figure():
    table = table_kind("extensions").build(View.of(study()))
    written = render({"extensions": table}, "latex").splitlines()
    first, second = (line for line in written if line.startswith("quick & more"))
    assert "& 1250 & 25.0 & 80.00 &" in first and "& 102400 &" in second


def test_a_filter_may_name_the_fpga_or_a_workload():
    assert len(rows("extensions", study(), {"targets": ["small"], "variants": ["quick"]})) == 2
    assert set(pick(rows("software", study(), {"workloads": ["ct"]}), "operation")) == {
        "decrypt",
        None,
    }


def test_cycles_meet_no_fmax_of_another_circuit():
    current = [each for each in study() if each.pointer.variant != "extended core"]
    current.append(built("extended core", 80.0, 1250, digest="before an edit"))
    (row,) = rows("extensions", current, {"targets": ["more"]})
    assert (row["area"], row["fmax_mhz"], row["time_speed_up"]) == (None, None, None)
    assert pick(rows("baselines", current), "mbps", target="more") == [None]


def test_software_extension_and_core_stand_side_by_side():
    found = rows("baselines", study())
    figures = ("kind", "cycles_per_byte", "instructions_per_byte", "mbps", "area")
    assert pick(found, *figures, variant="quick") == [
        ("software", 300, None, pytest.approx(800 / 300), 1000),
        ("extension", 100, None, 6.4, 1250),
        ("software", None, 50, None, None),
    ]
    per_byte = (50 + 1536) / 1536
    assert pick(found, *figures, variant="dedicated") == [
        ("dedicated core", pytest.approx(per_byte), None, pytest.approx(400 / per_byte), 2000)
    ]
    assert not {"broken", "unrelated"} & set(pick(found, "variant"))
    assert set(pick(rows("baselines", study(), {"sizes": ["16"]}), "size")) == {16}


@pytest.mark.parametrize("table", ["ranking", "cycles", "throughput", "implementation"])
def test_programs_stay_out_of_the_hardwares_tables(table):
    names = set(pick(rows(table, study()), "variant"))
    assert "dedicated" in names and not {"slow", "quick"} & names
