"""Ends the tools of an xbench process that was killed outright.

Run as a script, it reads `+GROUP` and `-GROUP` lines until its parent's end of the pipe closes.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress


class Janitor:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def watch(self, group: int) -> None:
        self._send(f"+{group}\n")

    def release(self, group: int) -> None:
        self._send(f"-{group}\n")

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None

    def _send(self, line: str) -> None:
        with self._lock, suppress(BrokenPipeError):
            if self._process is None:
                self._process = subprocess.Popen(
                    [sys.executable, "-I", "-S", __file__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    bufsize=0,
                    start_new_session=True,
                )
            assert self._process.stdin
            self._process.stdin.write(line.encode())


def _serve() -> None:
    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line[0] == "+" else groups.discard)(int(line[1:]))
    for group in groups:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)


if __name__ == "__main__":
    _serve()
