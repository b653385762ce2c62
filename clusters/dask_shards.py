#!/usr/bin/env python3
"""Plays a tournament's shards on a Dask cluster, and merges them.

The workers must see the config, its plugins and `ringside` (or $RINGSIDE) at the same paths as this script does.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from distributed import Client, as_completed, get_worker

RETRIES = 2


def play(command: list[str], shard: str) -> bytes:
    """Plays one shard on a worker's own disk. Dask may run a task twice, so it changes nothing but its result."""
    # The run then ends with a worker that is killed.
    tie = ["setpriv", "--pdeathsig", "TERM"] if shutil.which("setpriv") else []
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
        out = Path(folder, "shard.db")
        flags = ["--shard", shard, "--jobs", "1", "--out", str(out)]
        done = subprocess.run([*tie, *command, *flags], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        return out.read_bytes()


def gather(scheduler: str | None, command: list[str], shards: int, folder: Path) -> list[Path]:
    """Returns the files of the shards that could be played."""
    files: list[Path] = []
    with Client(scheduler) as client:
        names = (f"{index}/{shards}" for index in range(1, shards + 1))
        for future in as_completed([client.submit(play, command, name, retries=RETRIES) for name in names]):
            if future.status == "finished":
                files.append(folder / f"{len(files)}.db")
                files[-1].write_bytes(future.result())
                print(f"{len(files)} of {shards} shards done", file=sys.stderr)
            else:
                print(f"error: a shard failed: {future.exception()}", file=sys.stderr)
            future.release()
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("shards", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--scheduler", help="the scheduler's address (default: a cluster on this machine)")
    arguments = parser.parse_args()
    ringside, out = shutil.which(os.environ.get("RINGSIDE", "ringside")), arguments.out.absolute()
    if ringside is None:
        parser.error("ringside is not on the PATH; install it, or set RINGSIDE")

    # A dry run checks the config and OUT before anything is sent, and draws a seed if the config has none.
    command = [os.path.abspath(ringside), "run", str(arguments.config.absolute())]
    dry_run = ["--dry-run", "--format", "json", "--out", str(out)]
    try:
        command += ["--seed", str(json.loads(subprocess.check_output([*command, *dry_run]))["seed"])]
        subprocess.check_output([*command, *dry_run, "--shard", f"1/{arguments.shards}"])
    except subprocess.CalledProcessError as refusal:
        return refusal.returncode

    out.parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{out.name}.shards-", dir=out.parent))
    files = gather(arguments.scheduler, command, arguments.shards, folder)
    if files and subprocess.call([ringside, "merge", *files, "--out", out]) != 0:
        print(f"The shards are kept in {folder}", file=sys.stderr)
        return 1
    shutil.rmtree(folder)
    return 0 if len(files) == arguments.shards else 1


if __name__ == "__main__":
    sys.exit(main())
