import shutil
import subprocess

import pytest

from support.stores import core, save


@pytest.fixture
def commit(tmp_path):
    def git(*args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *identity, *args], cwd=tmp_path, check=True, capture_output=True)

    def call():
        git("init")
        git("add", ".")
        git("commit", "--no-gpg-sign", "-m", "Store results")

    return call


def test_a_regression_exits_1_unless_a_limit_allows_it(xbench, tmp_path):
    save(tmp_path / "base", core("a"))
    save(tmp_path / "results", core("a", 90))
    assert "FAIL" in xbench("compare", "base", "--junit", "out/gate.xml", code=1).stdout
    assert "<failure" in (tmp_path / "out" / "gate.xml").read_text()
    (tmp_path / "xbench.toml").write_text("[compare]\nfmax_percent = 12")
    assert "PASS" in xbench("compare", "base").stdout
    xbench("compare", "base", "--fmax-percent", "3%", code=1)


def test_part_of_a_store_can_be_compared(xbench, tmp_path):
    save(tmp_path / "base", core("a") + core("b"))
    save(tmp_path / "results", core("a")[:1])
    xbench("compare", "base", "--variant", "a", code=1)
    xbench("compare", "base", "--variant", "a", "--only", "sim")


def test_the_base_may_be_a_git_revision(xbench, tmp_path, commit):
    project = tmp_path / "my project"
    save(project / "results", core("a"))
    (tmp_path / ".gitattributes").write_text("*.json export-ignore\n")
    commit()
    xbench("compare", "HEAD", cwd=project)
    save(project / "results", core("a", 80, digest="d2"))
    assert "-20.0%" in xbench("compare", "HEAD", cwd=project, code=1).stdout
    save(project / "fresh", core("a"))
    xbench("compare", "HEAD", "--results", "fresh", cwd=project)
    xbench("compare", "HEAD:my project/results", "--results", project / "fresh")
    assert (
        "has no folder" in xbench("compare", "HEAD", "--results", project / "fresh", code=2).stderr
    )
    assert "neither a store" in xbench("compare", "HEAD~5", cwd=project, code=2).stderr


def test_a_missing_or_damaged_base_never_passes(xbench, tmp_path):
    save(tmp_path / "results", core("a"))
    assert "neither a store" in xbench("compare", "base", code=2).stderr
    (tmp_path / "base").mkdir()
    assert "not a store" in xbench("compare", "base", code=2).stderr
    shutil.copytree(tmp_path / "results", tmp_path / "base", dirs_exist_ok=True)
    (tmp_path / "base" / "current" / "a" / "sim.json").write_text("{")
    assert "sim.json" in xbench("compare", "base", code=2).stderr
