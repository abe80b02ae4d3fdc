"""Test folders import these into their conftest.py."""

import pytest

from . import StandIns


@pytest.fixture
def stand_ins(tmp_path, need, monkeypatch):
    return StandIns(tmp_path / "stand-ins", need("tclsh"), monkeypatch)
