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
