"""The C++ compiler: the machine's own, else the one in the `ziglang` wheel."""

import os
from importlib.util import find_spec
from pathlib import Path

from xbench.api import Installation, Tool, ToolSettings, WarmUp, find_program

FLAGS = (
    *("-std=c++17", "-O1", "-g0", "-s", "-w", "-DNDEBUG", "-DCXXRTL_NDEBUG"),
    # A concatenation nests one template per part.
    "-ftemplate-depth=20000",
    # A model is one huge function, in which GCC's alias analysis would take most of the time.
    "--param=sccvn-max-alias-queries-per-access=20",
    "--param=dse-max-alias-queries-per-store=8",
)
_CLANG_FLAGS = ("-fbracket-depth=4096",)


def _find(settings: ToolSettings) -> Installation | None:
    found = find_program(settings, "c++", "g++", "clang++")
    if found and "clang" in Path(found.argv[0]).resolve().name:
        return found.model_copy(update={"argv": (*found.argv, *_CLANG_FLAGS)})
    return found if found or settings.path else _zig(settings)


def _zig(settings: ToolSettings) -> Installation | None:
    from importlib import metadata

    from platformdirs import user_cache_dir

    spec = find_spec("ziglang")
    if spec is None or spec.origin is None:
        return None
    version = metadata.version("ziglang")
    chosen = {**os.environ, **settings.env}.get("ZIG_GLOBAL_CACHE_DIR")
    cache = Path(chosen or user_cache_dir("zig", appauthor=False)).absolute()
    return Installation(
        argv=(str(Path(spec.origin).with_name("zig")), "c++", "-mcpu=baseline", *_CLANG_FLAGS),
        version=f"{version}+zig",
        # Only its libraries are worth keeping; a design's objects go with the step's folder.
        env={"ZIG_GLOBAL_CACHE_DIR": str(cache), "ZIG_LOCAL_CACHE_DIR": "zig-cache"},
        warm_up=WarmUp(
            folder=cache,
            witness="o/*/libc++.a",
            args=(*FLAGS, "-o", "first", "first.cpp"),
            files={"first.cpp": '#include <iostream>\nint main() { std::cout << "ready"; }\n'},
            message="compiling zig's C++ library for this machine (once; about 70 s)",
        ),
    )


COMPILER = Tool(
    name="cxx", find=_find, hint="Run `pip install ziglang`, or put g++ or clang++ on PATH."
)
