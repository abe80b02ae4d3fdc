import shlex
import subprocess

import pytest

from xbench.api import ToolFailure, ToolSettings
from xbench_flows.ghdl.tool import GET_GHDL, GHDL, check_converts_correctly


def program(path):
    path.parent.mkdir(parents=True)
    path.write_text("#!/bin/sh\n")
    path.chmod(0o755)
    return str(path)


def test_a_setting_comes_before_the_fetched_one_and_that_before_path(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert GHDL.find(ToolSettings()) is None
    system = program(tmp_path / "bin/ghdl")
    assert GHDL.find(ToolSettings()).argv == (system,)
    fetched = program(tmp_path / "data/xbench/ghdl/bin/ghdl")
    assert GHDL.find(ToolSettings()).argv == (fetched,)
    assert GHDL.find(ToolSettings(path=system)).argv == (system,)


def test_only_version_5_and_later_may_convert():
    for version in ("5.0.1", "6.0.0-dev", "10.1"):
        check_converts_correctly(version)
    for version in ("0.37", "2.0.0", "4.1.0", None):
        with pytest.raises(ToolFailure, match="not trusted"):
            check_converts_correctly(version)


def test_the_hint_and_the_script_both_reach_the_installer(root, tmp_path):
    assert GHDL.hint.endswith(GET_GHDL)
    for command in (shlex.split(GET_GHDL), [root / "scripts/get-ghdl"]):
        done = subprocess.run([*command, "--help"], cwd=tmp_path, capture_output=True, check=True)
        assert b"xbench/ghdl" in b"".join(done.stdout.split())
