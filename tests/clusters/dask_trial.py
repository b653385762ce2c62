"""Runs clusters/dask_shards.py with these arguments on two local workers, and kills a worker twice.

The first dies in the middle of a shard. The second dies with finished shards, which the recipe has not fetched yet.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from distributed import Client, LocalCluster

SCRIPT = Path(__file__).parents[2] / "clusters" / "dask_shards.py"


def wait_until(is_met: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not is_met():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def check_that_a_run_ends_with_its_worker() -> None:
    code = "import dask_shards; dask_shards.run_while_alive(['sleep', '200'])"
    worker = psutil.Popen([sys.executable, "-B", "-c", code], cwd=SCRIPT.parent)
    wait_until(lambda: {"sleep", "sh"} <= {child.name() for child in worker.children()})
    orphans = worker.children()
    worker.kill()
    wait_until(lambda: all(map(has_ended, orphans)))


def has_ended(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill_workers(cluster: LocalCluster, client: Client, recipe: psutil.Process, shards: int) -> None:
    def process_of(worker: str) -> psutil.Process:
        return psutil.Process(client.run(lambda: psutil.Process().pid, workers=[worker])[worker])

    def finished() -> int:
        return sum(task.state == "memory" for task in list(cluster.scheduler.tasks.values()))

    busy = process_of(min(cluster.scheduler.workers))
    wait_until(lambda: len(cluster.scheduler.tasks) == shards and busy.children())
    recipe.suspend()
    busy.kill()
    print("killed a busy worker")

    wait_until(lambda: finished() == shards)
    holders = [worker for worker in cluster.scheduler.workers.values() if worker.has_what]
    process_of(min(holders, key=lambda worker: len(worker.has_what)).address).kill()
    wait_until(lambda: finished() < shards)
    print("killed a worker with finished shards")
    recipe.resume()


def main() -> int:
    check_that_a_run_ends_with_its_worker()
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        recipe = subprocess.Popen([sys.executable, SCRIPT, *sys.argv[1:], "--scheduler", cluster.scheduler_address])
        try:
            kill_workers(cluster, client, psutil.Process(recipe.pid), shards=int(sys.argv[2]))
            return recipe.wait()
        finally:
            recipe.kill()


if __name__ == "__main__":
    sys.exit(main())
