"""Runs clusters/dask_shards.py with these arguments on two local workers, and kills one in the middle of a shard."""

import subprocess
import sys
import time
from pathlib import Path

import psutil
from distributed import Client, LocalCluster


def main():
    script = Path(__file__).parents[2] / "clusters" / "dask_shards.py"
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        victim = psutil.Process(min(client.run(lambda: psutil.Process().pid).values()))
        recipe = subprocess.Popen([sys.executable, script, *sys.argv[1:], "--scheduler", cluster.scheduler_address])
        while recipe.poll() is None and not victim.children():
            time.sleep(0.02)
        if recipe.poll() is None:
            victim.kill()
            print("killed a busy worker")
        return recipe.wait()


if __name__ == "__main__":
    sys.exit(main())
