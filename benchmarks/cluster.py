"""xbench on a real Dask scheduler, with worker processes in separate folders.

python benchmarks/cluster.py survival   a sweep that loses a worker, against the local one
python benchmarks/cluster.py scaling    two workers against one, on the real tools; numbers of
                                        seeds may follow
python benchmarks/cluster.py slots      a simulation: 64 slots, 10,000 steps that sleep for 2 s
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from xbench import api
from xbench.engine.engine import Engine, Trace
from xbench_plugins.dask.executor import DaskExecutor
from xbench_plugins.dask.settings import ClusterSettings

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from support.clusters import Cluster  # noqa: E402
from support.studies import wait_until, write_study  # noqa: E402

TRIALS = 12
SEEDS = (4, 12)
# As docs/guide/clusters.md starts Dask.
QUIET_DASK = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "500ms",
}
SLOTS, STEPS, SLEEP_S = 64, 10_000, 2


def start(folder: Path, name: str, *args: object) -> subprocess.Popen[bytes]:
    """With a cache and a store of its own."""
    return subprocess.Popen(
        [sys.executable, "-m", "xbench", *map(str, args), "--results", str(folder / name)],
        env=os.environ | {"XBENCH_CACHE": str(folder / f"{name}-cache")},
        stdout=subprocess.PIPE,
    )


def finish(process: subprocess.Popen[bytes]) -> str:
    output, _ = process.communicate()
    assert process.returncode == 0
    return output.decode()


def trials(folder: Path, name: str) -> list[list[str]]:
    """Without their CPU times."""
    table = finish(start(folder, name, "report", "--table", "trials", "--format", "csv"))
    return [line.split(",")[:7] for line in table.splitlines()]


def survival(folder: Path) -> None:
    manifest = write_study(folder / "design", parameters={"WIDTH": 48})
    sweep = ("sweep", "--fmax", manifest, "--trials", TRIALS)
    finish(start(folder, "local", *sweep))
    with closing(Cluster(folder / "cluster")) as cluster:
        doomed, _ = cluster.add_worker("a"), cluster.add_worker("b")
        client = start(folder, "spread", *sweep, "--cluster", cluster.address)
        wait_until(lambda: len(list(folder.glob("spread/records/*/*/*.json"))) >= TRIALS // 2, 900)
        wait_until(lambda: any(folder.glob("cluster/a/cache/work/*/*/build")))
        doomed.kill()
        finish(client)
    local, spread = trials(folder, "local"), trials(folder, "spread")
    print(f"{len(local) - 1} local trials, {len(spread) - 1} on the cluster")
    assert local == spread
    print("with one of two workers killed halfway, the trials and figures are the same")


def scaling(folder: Path) -> None:
    """A short run also shows the client's start-up, and a last step that runs alone."""
    os.environ.update(QUIET_DASK)
    for seeds in map(int, sys.argv[2:] or SEEDS):
        one, two = (seconds_with(count, seeds, folder / f"{seeds}-{count}") for count in (1, 2))
        print(f"{seeds} seeds: {one / two:.2f} times the trials per hour (target: 1.8)")


def seconds_with(workers: int, seeds: int, folder: Path) -> float:
    """Also print where the machine's time went."""
    run = ("run", ROOT / "designs" / "fir", "--seeds", seeds)
    with closing(Cluster(folder / "cluster")) as cluster:
        for worker in range(workers):
            cluster.add_worker(str(worker))
        started, before = time.perf_counter(), cpu_seconds(cluster)
        finish(start(folder, "results", *run, "--cluster", cluster.address))
        seconds = time.perf_counter() - started
        used = {name: now - before[name] for name, now in cpu_seconds(cluster).items()}
    used["other programs"] = used.pop("busy") - sum(used[n] for n in ("tools", "client", "Dask"))
    shares = ", ".join(f"{name} {cpu_s:.1f}" for name, cpu_s in used.items())
    print(f"{workers} worker(s): {seconds:.1f} s, load {os.getloadavg()[0]:.1f}; CPU-s: {shares}")
    return seconds


def cpu_seconds(cluster: Cluster) -> dict[str, float]:
    times = [psutil.Process(process.pid).cpu_times() for process in cluster.processes]
    machine = psutil.cpu_times()
    return {
        "tools": sum(each.children_user + each.children_system for each in times),
        "client": sum(os.times()[2:4]),
        "Dask": sum(each.user + each.system for each in times),
        "idle": machine.idle,
        "busy": machine.user + machine.nice + machine.system,
    }


def slots(folder: Path) -> None:
    with closing(Cluster(folder / "cluster")) as cluster:
        for name in "ab":
            cluster.add_worker(name, threads=SLOTS // 2)
        seconds, memory = asyncio.run(sleep_on(cluster.address, api.Cache(folder / "cache")))
    busy = STEPS * SLEEP_S / (SLOTS * seconds)
    print(f"simulation: {STEPS:,} steps of {SLEEP_S} s on {SLOTS} slots took {seconds:.0f} s")
    print(f"slots busy: {busy:.1%} (target: 90%)")
    print("client memory at each tenth of the steps, MiB:", *(size >> 20 for size in memory))


async def sleep_on(address: str, cache: api.Cache) -> tuple[float, list[int]]:
    found = api.Installation(argv=("sleep",), version="any")
    sleep = api.Tool(name="sleep", find=lambda _: found, hint="")
    numbers, memory = iter(range(1, STEPS + 1)), []
    executor = DaskExecutor(ClusterSettings(address=address), cache, print)

    async def feed(engine: Engine) -> None:
        for number in numbers:
            step = api.Step(name="sleep", tool=sleep, args=(str(SLEEP_S),), env={"N": str(number)})
            await engine.drive(api.run(step), Trace("simulation"))
            if number % (STEPS // 10) == 0:
                memory.append(psutil.Process().memory_info().rss)

    async with Engine(cache, executor=executor) as engine:
        started = time.perf_counter()
        await asyncio.gather(*(feed(engine) for _ in range(2 * SLOTS)))
        return time.perf_counter() - started, memory


if __name__ == "__main__":
    parts = {part.__name__: part for part in (survival, scaling, slots)}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        parts[sys.argv[1]](Path(scratch))
