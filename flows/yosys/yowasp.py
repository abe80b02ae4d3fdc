"""Finding a tool that comes as a YoWASP wheel, or the machine's own build of it."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from xbench.api import Installation, ToolSettings, WarmUp, find_program

_LAUNCHER = str(Path(__file__).with_name("launcher.py"))


def find_wheel_or_native(
    settings: ToolSettings, program: str, first_call: str = "", wheel: str = ""
) -> Installation | None:
    """Find a program. `first_call` says how long the wheel takes to compile itself, if long.

    `wheel` is the program that the wheel is named after, where it holds several.
    """
    if settings.native or settings.path or settings.prefix:
        return find_program(settings, program)
    from importlib import metadata

    from platformdirs import user_cache_dir

    package = f"yowasp_{wheel or program}".replace("-", "_")
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        return None
    cache = {**os.environ, **settings.env}.get("YOWASP_CACHE_DIR")
    cache_folder = Path(cache or user_cache_dir("YoWASP", appauthor=False)).absolute()
    warm_up = WarmUp(
        folder=cache_folder / package,
        witness=f"{program}.wasm/*",
        args=("--version",),
        message=f"compiling {program} for this machine (once; {first_call})",
    )
    return Installation(
        # -P keeps the launcher's neighbours off the import path.
        argv=(sys.executable, "-P", _LAUNCHER, package, program, str(warm_up.folder)),
        # The two builds give different netlists, so their versions must differ too.
        version=f"{metadata.version(package)}+yowasp",
        # Steps run in other folders, where a relative name would lead elsewhere.
        env={"YOWASP_CACHE_DIR": str(cache_folder)} if cache else {},
        home=Path(spec.origin).parent / "share",
        warm_up=warm_up if first_call else None,
    )
