"""Stores that a release wrote open whole in every later one. Never regenerate these folders."""

from pathlib import Path

from support.plans import rows


def test_format_1_opens_whole(xbench):
    store = Path(__file__).parent / "format-1"
    done = xbench("report", "--results", store, "--table", "throughput", "--format", "csv")
    long = rows(done.stdout)[0]
    assert (long["variant"], long["cycles"], long["verified"]) == ("tinyjambu-x32", "34", "yes")
    assert round(float(long["mbps"]), 1) == 156.6 and not done.stderr
    assert "166.42 MHz" in xbench("explain", "--results", store, "fmax").stdout


def test_format_2_opens_whole(xbench):
    store = Path(__file__).parent / "format-2"
    done = xbench("report", "--results", store, "--table", "extensions", "--format", "csv")
    (row,) = rows(done.stdout)
    figures = (row["kernel_cycles"], row["encrypt_1024"], row["luts"], row["verified"])
    assert figures == ("1104", "171461", "2980", "yes") and not done.stderr
    assert "BARREL_SHIFTER=1" in xbench("explain", "--results", store, "opt32").stdout
