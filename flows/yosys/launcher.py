"""Starts a YoWASP wheel's program: `launcher.py PACKAGE PROGRAM CACHE_FOLDER [ARGUMENTS]`.

The wheels have no settings, so this adjusts the names that their runtime uses. It runs for every
call of a tool, and so imports nothing of xbench.
"""

import gc
import hashlib
import os
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any


def deepen_stack(wasmtime: Any) -> None:
    """Yosys's XAIGER writer recurses along a path, and a 32-bit divider's exhausts the stack."""
    configure = wasmtime.Config.__init__

    def with_stack(config: Any) -> None:
        configure(config)
        config.max_wasm_stack = 2 << 20  # The most that wasmtime's Python API allows.

    wasmtime.Config.__init__ = with_stack
    threading.stack_size(16 << 20)


def digest_of(program: Path, cache: Path) -> str:
    """Return the SHA-1 that names the program's compiled form. It is noted once for each file."""
    stat = program.stat()
    note = cache / f"xbench-{program.name}-{stat.st_size}-{stat.st_mtime_ns}.sha1"
    with suppress(OSError, ValueError):
        if len(digest := note.read_text()) == 40:
            return digest
    digest = hashlib.sha1(program.read_bytes()).hexdigest()
    with suppress(OSError):
        note.write_text(digest)
    return digest


def read_only_to_compile(wasmtime: Any, runtime: Any, program: Path, digest: str) -> None:
    """The runtime reads and hashes all 75 MB of Yosys in each call: a third of a short one.

    It gets the digest as the content, so a runtime that hashes in another way still tells
    versions apart.
    """
    read, compile_, stand_in = Path.read_bytes, wasmtime.Module.__init__, digest.encode()
    known = SimpleNamespace(hexdigest=lambda: digest)

    def read_bytes(path: Path) -> bytes:
        return stand_in if path == program else read(path)

    def sha1(content: bytes) -> object:
        return known if content is stand_in else hashlib.sha1(content)

    def compile_program(module: Any, engine: Any, content: bytes) -> None:
        compile_(module, engine, read(program) if content is stand_in else content)

    Path.read_bytes = read_bytes  # type: ignore[method-assign, assignment]
    runtime.hashlib = SimpleNamespace(**vars(hashlib) | {"sha1": sha1})
    wasmtime.Module.__init__ = compile_program


def main(package: str, program: str, cache: str, *arguments: str) -> None:
    gc.disable()
    wasmtime, runtime, wheel = map(import_module, ("wasmtime", "yowasp_runtime", package))
    deepen_stack(wasmtime)
    if (file := Path(wheel.__path__[0], f"{program}.wasm")).is_file():
        read_only_to_compile(wasmtime, runtime, file, digest_of(file, Path(cache)))
    code = getattr(wheel, f"run_{program.replace('-', '_')}")(list(arguments))
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code or 0)  # An orderly end would only free memory.


if __name__ == "__main__":
    main(*sys.argv[1:])
