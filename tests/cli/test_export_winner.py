import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.boards import BLINK, PCF, PORTS, placing
from support.plans import rows
from support.programs import write
from support.vhdl import entity, has_ghdl
from xbench_flows.shared.pin_formats import LPF

pytestmark = pytest.mark.tools

MANIFEST = """\
name = "blink"  # the design
top = "top"
sources = ["top.v"]

# On the board.
[targets.board]
base = "ice40"
device = "up5k"  # as the Makefile has it
constraints = ["pins.pcf"]
"""


@pytest.fixture
def project(tmp_path):
    return write(tmp_path, {"design.toml": MANIFEST, "top.v": BLINK, "pins.pcf": PCF})


def assert_rebuilds(folder, bitstream, unpacker):
    """The family's unpacker takes the bitstream, and the script makes it again."""
    unpack = Path(sys.executable).with_name(f"yowasp-{unpacker}")
    subprocess.run([unpack, bitstream, "../unpacked.txt"], cwd=folder, check=True)
    assert ".device" in (folder.parent / "unpacked.txt").read_text()
    names = json.loads((folder / "winner.json").read_text())["builds"][0]["files"]
    exported = {name: (folder / name).read_bytes() for name in names}
    for name in names:
        (folder / name).unlink()
    moved = folder.rename(folder.with_name("moved away"))
    subprocess.run(["sh", moved / "run.sh"], env={"PATH": "/usr/bin:/bin"}, check=True)
    assert bitstream in names and {name: (moved / name).read_bytes() for name in names} == exported


def test_the_best_stored_trial_leaves_with_its_bitstream(project, xbench):
    xbench("run", "--target", "board", "--seeds", 3)
    trials = rows(xbench("report", "--table", "trials", "--format", "csv").stdout)
    best = max(trials, key=lambda row: (float(row["fmax_mhz"]), -int(row["seed"])))
    # The packer's options move no figure, so the trials stay current.
    manifest = MANIFEST + 'packer_args = "-s"\n'
    (project / "design.toml").write_text(manifest)
    assert "outdated" not in xbench("report").stdout
    told = json.loads(xbench("export", "--target", "board", "--out", "out", "--json").stdout)
    assert "best of 3" in xbench("export", "--target", "board", "--out", "out").stdout
    assert told["builds"][0]["seed"] == int(best["seed"])
    (clock,) = json.loads((project / "out/route.json").read_text())["fmax"].values()
    assert clock["achieved"] == pytest.approx(float(best["fmax_mhz"]), abs=0.01)
    assert "SB_LUT4" in (project / "out/netlist.v").read_text()
    assert (project / "design.toml").read_text() == manifest
    assert_rebuilds(project / "out", "bitstream.bin", "iceunpack")


def test_a_reshaped_winner_from_vhdl_is_rebuilt(tmp_path, xbench, need):
    need("GHDL 5", found=has_ghdl())
    source = entity(
        "top",
        "CLK, btn : in std_logic; led : out std_logic_vector(2 downto 1)",
        "n <= n + 1 when rising_edge(clk) and btn = '1'; led <= std_logic_vector(n(7 downto 6));",
        declarations='signal n : unsigned(7 downto 0) := x"00";',
    )
    manifest = 'name = "blink"\ntop = "top"\nsources = ["top.vhd"]\n'
    manifest += '[targets.ecp5]\nconstraints = "a.lpf"\npacker_args = "--compress"\n'
    pins = placing(LPF, PORTS, "G2 B11 B2 C2")
    write(tmp_path, {"design.toml": manifest, "top.vhd": source, "a.lpf": pins})
    xbench("export", "--strategy", "reshape", "--out", "out")
    assert "refiner" in (tmp_path / "out/run.sh").read_text()
    # Uncompressed, this part's has over 500 kB.
    assert (tmp_path / "out/bitstream.bit").stat().st_size < 200_000
    assert_rebuilds(tmp_path / "out", "bitstream.bit", "ecpunpack")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pinning_keeps_the_rest_of_the_manifest(project, xbench, newline):
    manifest = project / "design.toml"
    manifest.write_bytes(MANIFEST.replace("\n", newline).encode())
    xbench("export", "--target", "board", "--seed", 2, "--pin")
    pinned = MANIFEST + 'strategy = "default"\nseed = 2\n'
    assert manifest.read_bytes() == pinned.replace("\n", newline).encode()
    assert "outdated" not in xbench("report").stdout


def test_each_variant_is_pinned_in_its_own_table(project, xbench):
    (project / "design.toml").write_text(MANIFEST + "\n[variants.a]\n[variants.b]  # mine\n")
    xbench("export", "--target", "board", "--variant", "a", "--seed", 2, "--pin")
    told = json.loads(xbench("export", "--target", "board", "--json").stdout)
    assert [(each["variant"], each["seed"]) for each in told["builds"]] == [
        ("blink-a", 2),
        ("blink-b", 1),
    ]
    assert (project / "export/blink-b.board/bitstream.bin").is_file()
    assert "[variants.b]  # mine" in (project / "design.toml").read_text()


@pytest.mark.parametrize("for_all_targets", [False, True])
def test_an_edited_pin_file_outdates_the_results_and_their_export(project, xbench, for_all_targets):
    if for_all_targets:
        own = MANIFEST.replace("constraints", "# constraints")
        (project / "design.toml").write_text('device = "up5k"\nconstraints = "pins.pcf"\n' + own)
    xbench("run", "--target", "board")
    xbench("export", "--target", "board")
    before = (project / "export/bitstream.bin").read_bytes()
    (project / "pins.pcf").write_text(PCF.replace(" 10", " 2"))
    assert "constraint files have changed" in " ".join(xbench("report").stdout.split())
    assert "no stored trial is current" in xbench("export", "--target", "board").stdout
    assert (project / "export/bitstream.bin").read_bytes() != before
    assert "outdated" not in xbench("report").stdout


def test_an_edited_export_is_not_replaced(project, xbench):
    xbench("export", "--target", "board")
    script = project / "export/run.sh"
    script.write_text(script.read_text() + "# mine\n")
    assert "of your own" in xbench("export", "--target", "board", code=2).stderr
    assert script.read_text().endswith("# mine\n")


def test_figures_on_pins_stand_apart(project, xbench):
    free = '[targets.free]\nbase = "ice40"\ndevice = "up5k"\n'
    (project / "design.toml").write_text(MANIFEST + free)
    xbench("run", "--target", "board", "--target", "free")
    table = rows(xbench("report", "--table", "implementation", "--format", "csv").stdout)
    marks = {row["target"]: (row["basis"], "real-pins" in row["caveats"]) for row in table}
    assert marks == {"board": ("real pins", True), "free": ("routed", False)}
    xbench("export", "--target", "free")
    assert (project / "export/netlist.json").is_file() and not list(project.glob("export/*.bin"))

    (project / "design.toml").write_text(MANIFEST.replace("constraints", "# constraints"))
    xbench("run", "--target", "board", "--results", "bare")
    assert "not compared" in xbench("compare", "results", "--results", "bare", code=None).stdout


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"up5k"', '"up5k-tq144"', "design.toml:8: [targets.board] iCE40UP5K-TQ144: nextpnr knows"),
        ('"ice40"\ndevice = "up5k"', '"ecp5"\ndevice = "25k-CABGA756"', "design.toml:8: "),
    ],
)
def test_a_part_that_nextpnr_lacks_names_its_line(project, xbench, old, new, words):
    manifest = MANIFEST.replace(old, new).replace("constraints", "# constraints")
    (project / "design.toml").write_text(manifest)
    assert words in xbench("run", "--target", "board", code=2).stderr
