import pytest

from support.plans import design_of, drive
from support.vhdl import convert, entity
from xbench.api import DesignFailure, elaborate
from xbench_flows.ghdl.convert import to_verilog

pytestmark = pytest.mark.usefixtures("ghdl")

BYTE = "q : out std_logic_vector(7 downto 0)"
ADDER = entity(
    "Adder",
    "Sum : out unsigned(Width - 1 downto 0); A : in unsigned(Width - 1 downto 0)",
    'Sum <= unsigned(signed(A) + Step) when Enabled and Mode = "add" '
    "else A xor resize(Mask, Width);",
    'Width : positive := 4; Step : integer := 1; Enabled : boolean := true; Mode : string := "add";'
    'Mask : unsigned(3 downto 0) := x"0"',
)


def test_vhdl_passes_typed_values_to_verilog_spelled_in_another_case(outputs):
    verilog = """module leaf #(parameter offset = 0, name = "", gain = 0.0, used = 0, key = 0)
        (output [7:0] result);
        assign result = offset < 0 && name == "a\\"b" && gain == 2.5 && used ? key + offset : 0;
        endmodule"""
    component = """component LEAF is
        generic (OFFSET : integer; NAME : string; GAIN : real;
                 USED : boolean; KEY : unsigned(7 downto 0));
        port (RESULT : out std_logic_vector(7 downto 0)); end component;"""
    body = 'u : LEAF generic map (-N, "a""b", 2.5, true, x"30") port map (q);'
    files = {
        "leaf.v": verilog,
        "top.vhd": entity("top", BYTE, body, "N : integer := 1", component),
    }
    design, _ = convert("top", files, parameters={"N": 6})
    assert outputs(design, q=8) == [42]


def test_a_component_that_nothing_defines_is_named_with_its_line():
    component = f"component laef is port ({BYTE}); end component;"
    files = {
        "leaf.v": "module leaf(output [7:0] q); endmodule",
        "top.vhd": entity("top", BYTE, "u : laef port map (q);", declarations=component),
    }
    with pytest.raises(DesignFailure, match=r"top.vhd:4: .*'laef' is bound to nothing.*'leaf'"):
        convert("top", files)
    design, _ = drive(to_verilog(design_of("top", files), primitives=True))
    assert "laef u (" in design.sources[0].content.text()


def test_a_generic_with_no_meaning_in_verilog_is_refused():
    component = f"component leaf is generic (T : time := 1 ns); port ({BYTE}); end component;"
    files = {
        "leaf.v": "module leaf #(parameter T = 1) (output [7:0] q); endmodule",
        "top.vhd": entity("top", BYTE, "u : leaf port map (q);", declarations=component),
    }
    with pytest.raises(DesignFailure, match=r"top.vhd:4: the generic T has the type time"):
        convert("top", files)


TOP = """module top #(parameter N = 6)
    (output [3:0] a, output [7:0] b, output [N-1:0] c, output [3:0] d, e);
    adder plain (a, 4'd2);
    adder #(.WIDTH(8), .step(-N / 2)) named (.a(8'd100), .sum(b));
    adder #(N, N + 1) in_order (c, {N{1'b0}});
    adder #(.mode("xor"), .mask(4'b1001)) text (.a(4'd3), .sum(d));
    adder #(.enabled(0), .mask(5)) flag (.a(4'd3), .sum(e));
    endmodule"""


@pytest.mark.parametrize("suffix", ["v", "sv"])
def test_verilog_sets_generics_per_instance(outputs, suffix):
    files = {"adder.vhd": ADDER, f"top.{suffix}": TOP}
    found = drive(elaborate(design_of("top", files, parameters={"N": 10})))
    assert [port.width for port in found.ports] == [4, 8, 10, 4, 4]
    assert outputs(found.design, a=4, b=8, c=10, d=4, e=4) == [3, 95, 11, 10, 6]


def test_values_cross_the_boundary_again_and_again(outputs):
    def through(name, inner):
        component = f"component {inner} is generic (K : integer); port ({BYTE}); end component;"
        body = f"u : {inner} generic map (K + 1) port map (q);"
        return entity(name, BYTE, body, "K : integer := 0", component)

    files = {
        "a.vhd": through("a", "b"),
        "b.v": "module b #(parameter K = 0) (output [7:0] q); c #(K * 2) u (q); endmodule",
        "c.vhd": through("c", "d"),
        "d.v": "module d #(parameter K = 0) (output [7:0] q); adder #(8, K) u (q, 8'd1); endmodule",
        "adder.vhd": ADDER,
    }
    design, _ = convert("a", files, parameters={"K": 19})
    assert outputs(design, q=8) == [42]


def test_an_entity_may_serve_both_languages(outputs):
    files = {
        "one.vhd": entity("one", "q : out std_logic", "q <= '1';"),
        "inverse.v": "module inverse(output q); wire w; one u (w); assign q = ~w; endmodule",
        "top.vhd": entity(
            "top",
            "a, b : out std_logic",
            "u : entity work.one port map (a); v : inverse port map (b);",
            declarations="component inverse is port (q : out std_logic); end component;",
        ),
    }
    assert outputs(convert("top", files)[0], a=1, b=1) == [1, 0]


@pytest.mark.parametrize(
    ("generics", "ports", "instance", "message"),
    [
        ("", "en : in std_logic := '1'; q : out std_logic", "u (.q(q))", "en of leaf is left open"),
        ("G : real := 1.0", "q : out std_logic", "#(.G(2)) u (.q(q))", "cannot set the generic G"),
        ("", "r : in work.p.pair; q : out std_logic", "u (.r(2'b0), .q(q))", "record port"),
    ],
)
def test_what_cannot_cross_is_refused(generics, ports, instance, message):
    files = {
        "p.vhd": "package p is type pair is record a, b : bit; end record; end;",
        "leaf.vhd": entity("leaf", ports, "q <= '1';", generics),
        "top.v": f"module top(output q);\n leaf {instance};\nendmodule",
    }
    with pytest.raises(DesignFailure, match=f"top.v:2: .*{message}"):
        convert("top", files)
