"""Both simulators behind the one contract, on a bench with no harness."""

import random
from itertools import combinations

import pytest

from support.plans import design_of, drive
from xbench.api import Bench, Blob, InputError, load_plugin
from xbench_flows.cxxrtl.model import model_of
from xbench_flows.cxxrtl.rising_edge import needs_only_rising_edges

BENCH = """
module xbench_bench (
    input clock, output reg done = 0,
    input [99:0] in_word, input in_left, output reg in_taken = 0,
    output reg [99:0] out_word = 0, output reg out_written = 0
);
    wire [99:0] result;
    `XBENCH_DESIGN core (.clk(clock), .a(in_word), .y(result));
    always @(posedge clock)
        {in_taken, out_written, out_word, done} <= {in_left, in_left, result, !in_left};
endmodule
"""
# Slices and concatenations that cross CXXRTL's 32-bit chunks, on both sides of an assignment.
SHUFFLE = """
package sizes;
    localparam int BITS = 100;
    typedef struct packed { logic [59:0] high; logic [39:0] low; } word_t;
endpackage
module shuffle #(parameter int STEP = 1)
    (input logic clk, input sizes::word_t a, output logic [99:0] y);
    logic [99:0] spread;
    for (genvar bit_at = 0; bit_at < sizes::BITS; bit_at++)
        assign spread[bit_at] = a[bit_at * STEP % 100];
    assign {y[30:0], y[99:67], y[66:31]} =
        ~{spread[64:0], spread[99:95], spread[94:65]} ^ {a.low, a.high};
endmodule
"""
WORDS = [random.Random(seed).getrandbits(100) for seed in range(50)]


def shuffled(word):
    spread = sum((word >> place * 7 % 100 & 1) << place for place in range(100))
    mixed = (~(spread << 35 | spread >> 65) ^ (word << 60 | word >> 40)) % 2**100
    return mixed >> 69 | (mixed >> 36 & 2**33 - 1) << 67 | (mixed & 2**36 - 1) << 31


def bench_of(design):
    return Bench(design=design, verilog=Blob.of(BENCH), streams={"in": 100}, logs={"out": 100})


def outputs(name, design, words):
    """One list for each state at power-up that the simulator offers."""
    simulation = drive(load_plugin("simulators", name).build(bench_of(design)))
    stream = Blob.of("".join(f"{word:025x}\n" for word in words))
    recordings = drive(simulation.run("test", {"in": stream}, simulation.power_ups))
    return [[int(line, 16) for line in each.logs["out"].split()] for each in recordings]


def module(body):
    ports = "input clk, input [99:0] a, output [99:0] y"
    return design_of("t", {"t.v": f"module t({ports});\n{body}\nendmodule\n"})


@pytest.fixture(params=["cxxrtl", "icarus"])
def name(request, need):
    if request.param == "icarus":
        need("iverilog")
    return request.param


def test_a_bench_gets_its_words_and_logs_the_right_ones(name):
    design = design_of("shuffle", {"shuffle.sv": SHUFFLE}, parameters={"STEP": 7})
    assert outputs(name, design, WORDS)[0] == list(map(shuffled, WORDS))


def test_a_bench_runs_the_code_that_synthesis_reads(name):
    design = module("""
        reg [99:0] sum; assign y = sum;
        always @* begin
            sum = a;
            // pragma translate_off
            sum = sum + 1;
            // pragma translate_on
            `ifdef __ICARUS__ sum = sum + 2; `endif
            `ifdef SYNTHESIS sum = sum + 4; `endif
            `ifdef YOSYS sum = sum + 8; `endif
        end
    """)
    assert outputs(name, design, [16, 32])[0] == [28, 44]


def test_a_three_state_bus_carries_the_driver_that_is_on(name):
    design = module("""
        assign y[7:0] = a[99:98] == 0 ? a[7:0] : 8'bz;
        assign y[7:0] = a[99:98] != 1 ? 8'bz : a[15:8];
        assign y[3:0] = a[99] ? a[19:16] : 4'bz;
        assign y[7:4] = a[99] ? a[23:20] : 4'bz;
        assign y[99:8] = 0;
    """)
    assert outputs(name, design, WORDS)[0] == [w >> 8 * min(w >> 98, 2) & 255 for w in WORDS]


@pytest.mark.tools
@pytest.mark.parametrize(
    "clock", ["wire slow = clk & !a[99];", "reg slow = 0; always @(posedge clk) slow <= !slow;"]
)
def test_cxxrtl_refuses_a_gated_or_derived_clock(clock):
    design = module(f"{clock} reg [99:0] q = 0; always @(posedge slow) q <= a; assign y = q;")
    with pytest.raises(InputError, match=r"derived clock \(slow\).*--simulator icarus"):
        outputs("cxxrtl", design, WORDS)


@pytest.mark.tools
@pytest.mark.parametrize(
    ("process", "is_enough"),
    [
        ("always @(posedge clk) if (a[0]) q <= a;", True),
        ("always @(posedge clk, posedge a[0]) if (a[0]) q <= 0; else q <= a;", False),
        ("always @(negedge clk) q <= a;", False),
        ("always @* if (a[0]) q = a;", False),
    ],
)
def test_falling_edges_are_skipped_only_where_nothing_happens_between(process, is_enough):
    bench = bench_of(module(f"reg [99:0] q; assign y = q; {process}"))
    assert needs_only_rising_edges(drive(model_of(bench)).text()) == is_enough


def test_initial_values_hold_from_every_power_up(name):
    design = module("""
        reg [7:0] declared = 8'h12, assigned, with_reset = 8'h56, halves = 8'h78, cells [0:1];
        initial {assigned, cells[0], cells[1]} = 24'h349abc;
        always @(posedge clk) if (a[9]) {declared, assigned, halves[3:0], cells[a[0]]} <= a[99:72];
        always @(posedge clk) if (a[8]) halves[7:4] <= a[99:96];
        always @(posedge clk or posedge a[7]) if (a[7]) with_reset <= 0; else if (a[9])
            with_reset <= a[99:92];
        assign y = {declared, assigned, with_reset, halves, cells[a[0]]};
    """)
    for words in outputs(name, design, [0, 1]):
        assert words == [0x123456789A, 0x12345678BC]


def test_slices_and_concatenations_are_right_at_every_chunk_boundary(name):
    spans = list(combinations((0, 1, 31, 32, 33, 64, 65, 96, 100), 2))
    # Each span moves to the top, behind it come the bits below it, and then those above it.
    moves = (
        ", ".join(f"a[{end - 1}:{start}]" for start, end in parts if start < end)
        for parts in (((low, high), (0, low), (high, 100)) for low, high in spans)
    )
    design = module(
        "reg [7:0] turn = 0; reg [99:0] moved; assign y = moved;\n"
        "always @(posedge clk) turn <= turn + 1;\n"
        "always @* case (turn)\n"
        + "".join(f"{turn}: moved = {{{move}}};\n" for turn, move in enumerate(moves))
        + "default: moved = 0; endcase"
    )
    expected = []
    for word, (low, high) in zip(WORDS, spans, strict=False):
        bits = f"{word:0100b}"
        above, span, below = bits[: 100 - high], bits[100 - high : 100 - low], bits[100 - low :]
        expected.append(int(span + below + above, 2))
    assert outputs(name, design, WORDS[: len(spans)])[0] == expected


@pytest.mark.tools
def test_a_huge_vector_is_split_and_a_large_model_is_cut_into_parts(monkeypatch):
    monkeypatch.setattr("xbench_flows.cxxrtl.parts._LARGE", 0)
    monkeypatch.setattr("xbench_flows.cxxrtl.parts._PART", 100)
    design = module(
        "reg [8199:0] line = 0; reg [99:0] ram [0:1]; wire [99:0] held = ram[line[0]];\n"
        "always @(posedge clk) begin line <= {line, a}; ram[a[0]] <= a; end\n"
        "assign y = line[8199:8100] ^ line[299:200] ^ held;"
    )
    found = outputs("cxxrtl", design, WORDS)[0]
    delayed = [0] * 3 + WORDS
    assert found == [old ^ last for old, last in zip(delayed, [0, *WORDS[:-1]], strict=False)]
