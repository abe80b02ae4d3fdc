import pytest

from support.vhdl import has_ghdl, run_verilog


@pytest.fixture
def ghdl(need):
    need("GHDL 5", found=has_ghdl())


@pytest.fixture
def outputs(ghdl, need, tmp_path):
    """`outputs(design, q=8)`: the values of these outputs of a design that needs no stimulus."""
    need("iverilog")

    def read(design, **widths):
        wires = " ".join(f"wire [{width - 1}:0] {name};" for name, width in widths.items())
        ports = ", ".join(f".{name}({name})" for name in widths)
        shown = " ".join(f'$display("%0d", {name});' for name in widths)
        bench = f"{wires} DUT dut({ports}); initial begin #1 {shown} end"
        return [
            int(word) if word.isdecimal() else word for word in run_verilog(tmp_path, design, bench)
        ]

    return read
