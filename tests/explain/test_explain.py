from xbench.model.outcome import Timing
from xbench.model.record import About, Record
from xbench.model.report import Figure
from xbench.runner.filing import file_record
from xbench.store.files import Store


def test_each_corner_explains_its_throughput_with_its_own_clock(xbench, tmp_path):
    def add(**fields):
        record = Record(variant="v", digest="d", series=fields.get("corner", "sim"), **fields)
        file_record(Store(tmp_path / "results"), record, About(algorithm="A"))

    timing = Timing(workload="pt", size=16, cycles=64)
    add(kind="simulation", target="sim", verified=True, timings=[timing])
    for corner, mhz in (("fast", 500), ("slow", 3)):
        add(
            kind="implementation",
            target="t",
            corner=corner,
            metrics={"fmax_mhz": Figure(value=mhz)},
        )
    text = xbench("explain", "v", "throughput").stdout
    fast, slow = text.partition("v: t fast")[2].split("v: t slow")
    assert ["pt", "16", "128", "64", "1000"] in [line.split() for line in fast.splitlines()]
    assert ["pt", "16", "128", "64", "6"] in [line.split() for line in slow.splitlines()]
