"""A machine with only Python, where the ziglang wheel stands in for the compilers."""

import pytest

from support import placements, toy
from xbench.api import ToolSettings
from xbench_flows.cxxrtl.compiler import COMPILER

pytestmark = pytest.mark.tools

API = "#define CRYPTO_BYTES 4\n"
HASH = """
int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long length) {
    unsigned sum = 1;
    while (length--) sum = sum * 33 + *in++;
    for (int i = 0; i < 4; i++) out[i] = sum >> (24 - 8 * i);
    return 0;
}
"""


def test_a_core_is_verified_against_c_with_nothing_on_path(monkeypatch, tmp_path):
    """The first run on a machine also builds zig's C++ library, which zig then keeps."""
    (tmp_path / "api.h").write_text(API)
    (tmp_path / "hash.c").write_text(HASH)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert COMPILER.find(ToolSettings()).version.endswith("+zig")
    outcome = toy.examine(simulator="cxxrtl", reference=str(tmp_path), sizes=(16,))
    assert (outcome.verified, outcome.fault) == (True, None)
    assert ("hash", 16) in toy.cycles(outcome)


def test_our_own_placers_give_the_same_places_under_zig(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert placements.annealed_digest() == placements.DIGEST
    assert placements.refined_digest(reshapes=True) == placements.REFINED_DIGESTS[True]
