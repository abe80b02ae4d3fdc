"""A real Dask scheduler and real workers on loopback, each worker with a folder of its own."""

import json
import os
import subprocess
import sys

from support.studies import SHELL_FLOW, wait_until

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder, *options):
        self.folder = folder
        self.options = options
        self.processes = []
        found = folder / "scheduler" / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "scheduler", "--port", 0, "--scheduler-file", found
        )
        wait_until(lambda: found.exists() and found.read_text().rstrip().endswith("}"))
        self.address = json.loads(found.read_text())["address"]

    def add_worker(self, name, threads=1, **env):
        arguments = (self.address, "--no-nanny", "--nthreads", threads, "--local-directory", ".")
        worker = self._start(name, "worker", *arguments, WORKER=name, **env)
        wait_until(lambda: "Registered to" in (self.folder / name / "log").read_text())
        return worker

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, name, command, *arguments, **env):
        home = self.folder / name
        home.mkdir(parents=True)
        words = (*arguments, *LOOPBACK, *self.options)
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", f"distributed.cli.dask_{command}", *map(str, words)],
                cwd=home,
                env=os.environ
                | {"PYTHONPATH": SHELL_FLOW, "XBENCH_CACHE": str(home / "cache"), **env},
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process
