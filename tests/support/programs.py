"""Running programs through the real command, and reading their records."""

import subprocess
import sys

from xbench.store.files import Store


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def records(folder):
    """By variant and target."""
    found = (each.best for each in Store(folder / "results").current())
    return {(record.variant, record.target): record for record in found}


def run_programs(folder, *args, code=0):
    """For fixtures that many tests share."""
    command = [sys.executable, "-m", "xbench", "run", "--only", "sim", *map(str, args)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == code and "Traceback" not in done.stderr, done.stderr
    return records(folder)


def operation(record, name, size=None):
    assert record.status == "ok", record.fault
    (found,) = (each for each in record.operations if (each.name, each.size) == (name, size))
    return found
