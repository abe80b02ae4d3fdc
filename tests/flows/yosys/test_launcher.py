"""The launcher, on a wheel whose program only exits."""

import hashlib
import os
import subprocess
import sys

import wasmtime

from xbench_flows.yosys import launcher

PROGRAM = """(module
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (func (export "_start") (call $exit (i32.const %d))))"""
WHEEL = """import yowasp_runtime
def run_a_tool(argv):
    return yowasp_runtime.run_wasm(__package__, "a-tool.wasm", argv=["a-tool", *argv])
"""


def test_it_shares_the_wheels_compiled_program_and_notices_a_new_one(tmp_path):
    wheel, cache = tmp_path / "tiny", tmp_path / "cache" / "tiny"
    wheel.mkdir()
    cache.mkdir(parents=True)
    (wheel / "__init__.py").write_text(WHEEL)
    env = os.environ | {"PYTHONPATH": str(tmp_path), "YOWASP_CACHE_DIR": str(cache.parent)}
    env.pop("YOWASP_MOUNT", None)

    def install(code):
        (wheel / "a-tool.wasm").write_bytes(program := wasmtime.wat2wasm(PROGRAM % code))
        return cache / "a-tool.wasm" / hashlib.sha1(program).hexdigest()

    def call():
        command = [sys.executable, "-P", launcher.__file__, "tiny", "a-tool", cache]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        return done.returncode, "Preparing" in done.stderr

    compiled = install(7)
    assert [call(), call()] == [(7, True), (7, False)]
    assert compiled.is_file()
    install(9)
    assert call() == (9, True)
