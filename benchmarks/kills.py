"""Kills `xbench run` outright at random moments, on the real tools, and checks what is left.

python benchmarks/kills.py [KILLS]

After each kill the store must open with no warning, every earlier record must be unchanged, no
tool may still run, and no step that had finished may have run again. When a study gets to its
end, its table must equal that of a run that was never disturbed; then a new one starts.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from xbench.store.files import Store

VARIANTS = 6
LATEST_KILL = 4
"""In multiples of a cached run's time, so that on any machine most kills hit real work."""
COUNTER = """\
module counter #(parameter WIDTH = 8) (input clk, output reg [WIDTH-1:0] count);
  always @(posedge clk) count <= count + 1;
endmodule
"""


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir()
        (folder / "counter.v").write_text(COUNTER)
        variants = "".join(f"variants.w{n}.parameters.WIDTH = {n + 4}\n" for n in range(VARIANTS))
        (folder / "design.toml").write_text(f'name = "c"\nsources = ["counter.v"]\n{variants}')
        self.records: dict[Path, bytes] = {}
        self.steps: dict[Path, int] = {}

    def start(self, *args: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [sys.executable, "-m", "xbench", *args],
            cwd=self.folder,
            env=os.environ | {"XBENCH_CACHE": str(self.folder / "cache")},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self) -> subprocess.Popen[str]:
        return self.start("run", "--target", "ice40", "--seeds", "3", "--jobs", "2")

    def trials(self) -> list[str]:
        """Without their CPU times."""
        table = self.start("report", "--table", "trials", "--format", "csv").communicate()[0]
        return [",".join(line.split(",")[:7]) for line in table.splitlines()]

    def check(self, errors: str) -> list[str]:
        faults = re.findall(r"^(?:error|warning|Traceback).*", errors, re.MULTILINE)
        Store(self.folder / "results", faults.append).current()
        records = {
            path: path.read_bytes() for path in self.folder.glob("results/records/*/*/*.json")
        }
        faults += [
            f"{path} changed" for path, old in self.records.items() if records.get(path) != old
        ]
        # A step that ran again would have replaced its entry with a new file.
        steps = {path: path.stat().st_ino for path in self.folder.glob("cache/steps/*.json")}
        faults += [
            f"{path} ran again" for path, old in self.steps.items() if steps.get(path) != old
        ]
        self.records, self.steps = records, steps
        deadline = time.monotonic() + 10
        while self.running_tools() and time.monotonic() < deadline:
            time.sleep(0.05)
        return faults + [f"process {pid} outlived the kill" for pid in self.running_tools()]

    def running_tools(self) -> list[int]:
        folders = ((each.pid, each.info["cwd"] or "") for each in psutil.process_iter(["cwd"]))
        return [pid for pid, folder in folders if folder.startswith(f"{self.folder}/cache/")]


def main() -> int:
    wanted = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    chance, faults, kills, finished = random.Random(1), list[str](), 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(Path(scratch, "undisturbed"))
        study.run().communicate()
        started = time.monotonic()
        study.run().communicate()
        latest_s = LATEST_KILL * (time.monotonic() - started)
        expected = study.trials()
        assert len(expected) == 1 + 3 * VARIANTS, expected
        study = Study(Path(scratch, "0"))
        while True:
            process = study.run()
            with suppress(subprocess.TimeoutExpired):
                process.wait(chance.uniform(0, latest_s) if kills < wanted else None)
            process.kill()
            faults += study.check(process.communicate()[1])
            if process.returncode < 0:
                kills += 1
                continue
            finished += 1
            if study.trials() != expected:
                faults.append(f"study {finished} ended with other figures")
            if kills >= wanted:
                break
            study = Study(Path(scratch, str(finished)))
    print(*faults, f"{kills} kills over {finished} studies; {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
