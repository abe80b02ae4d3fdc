import shutil

import pytest

from support import toy

MANIFEST = """
name = "toy"
top = "toy"
sources = ["toy.v"]
[harness]
kind = "lwc"
simulator = "icarus"
operations = ["hash"]
"""


@pytest.fixture
def manifest(tmp_path, need):
    need("iverilog")
    for name in ("toy.v", "model.py"):
        shutil.copy(toy.FOLDER / name, tmp_path)
    return lambda keys: (tmp_path / "design.toml").write_text(MANIFEST + keys)


def test_vectors_follow_their_seed_are_not_overwritten_and_verify_the_core(
    manifest, xbench, tmp_path
):
    manifest('reference = "model.py"')
    assert xbench("vectors").stdout.split() == [f"vectors/{n}.txt" for n in ("pdi", "sdi", "do")]
    pdi = tmp_path / "vectors" / "pdi.txt"
    first = pdi.read_text()
    xbench("vectors", "--seed", 1)
    assert "--force" in xbench("vectors", "--seed", 2, code=2).stderr
    assert pdi.read_text() == first
    xbench("vectors", "--seed", 2, "--force")
    assert pdi.read_text() != first
    manifest('vectors = "vectors"')
    assert " yes " in xbench("run", "--only", "sim").stdout


def test_a_core_that_is_still_wrong_gets_its_vectors(manifest, xbench, tmp_path):
    manifest('reference = "model.py"\ntie = { mode = 13 }')
    assert "fails its checks" in xbench("vectors", "--out", "kat").stderr
    assert (tmp_path / "kat" / "do.txt").read_text().endswith("###EOF\n")


def test_without_a_reference_it_says_what_to_set(manifest, xbench):
    manifest("")
    assert "harness.reference" in xbench("vectors", code=2).stderr
