import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """One build cache for the whole run, and none of the developer's own settings."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XBENCH_CACHE", os.environ.get("XBENCH_TEST_CACHE", str(base / "cache")))
        patch.setenv("XBENCH_CONFIG", str(base / "no-config.toml"))
        patch.setenv("XBENCH_DEBUG", "1")  # An internal error then shows as a traceback.
        for name in ("XBENCH_NATIVE", "XBENCH_SIMULATOR", "XBENCH_LIBERTY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    """The folder of public data files, which are not ours to commit."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data files in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def need():
    """`need("iverilog")`, or `need("GHDL 5", found=...)`: skips without it, but fails in CI."""

    def check(program, found=None):
        if found is None:
            found = shutil.which(program)
        if not found:
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop(f"{program} is not installed")
        return found

    return check


@pytest.fixture
def xbench(tmp_path):
    """Runs the real command in `tmp_path`, and checks its exit code (`code=None`: any)."""

    def call(*args, code=0, cwd=tmp_path, env=None):
        done = subprocess.run(
            [sys.executable, "-m", "xbench", *map(str, args)],
            cwd=cwd,
            env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
            check=False,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    return call
