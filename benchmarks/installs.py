"""Installs the committed tree from a wheel and from a git URL, and runs it far from the checkout.

python benchmarks/installs.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLINK = """\
module blink (input clk, output led);
  reg [23:0] count;
  always @(posedge clk) count <= count + 1;
  assign led = count[23];
endmodule
"""


def try_install(source: str, folder: Path) -> None:
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", source], check=True)
    (folder / "mine").mkdir()
    (folder / "mine" / "blink.v").write_text(BLINK)
    env = os.environ | {"XBENCH_CACHE": str(folder / "cache")}
    for command in ("init", "run", "run bundled:ascon --variant 128-x1", "report --plots"):
        print(f"$ xbench {command}", flush=True)
        xbench = [folder / "venv/bin/xbench", *command.split()]
        subprocess.run(xbench, cwd=folder / "mine", env=env, check=True)


def main() -> None:
    url = f"git+{ROOT.as_uri()}"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", name, url]
        subprocess.run(build, check=True)
        (wheel,) = scratch.glob("*.whl")
        for kind, source in (("wheel", str(wheel)), ("git", url)):
            print(f"== installed from {kind}", flush=True)
            try_install(source, scratch / kind)
    print("Both installs ran a bundled design and a user's own.")


if __name__ == "__main__":
    main()
