#!/usr/bin/env python3
"""Plays a tournament's shards on a Dask cluster, and merges them.

The workers must see the config, its plugins and `ringside` (or $RINGSIDE) at the same paths as this script does.
"""

import argparse
import difflib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from distributed import Client, as_completed, get_worker

RETRIES = 2


def run_while_alive(command: list[str]) -> str:
    """Returns a command's output. A watcher ends it if this process is killed, since its pipe then closes unwritten."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as run:
        watcher = subprocess.Popen(["sh", "-c", 'read -r line || kill "$0"', str(run.pid)], stdin=subprocess.PIPE)
        output, errors = run.communicate()
        watcher.communicate(b"done\n")
    if run.returncode != 0:
        raise RuntimeError(errors)
    return output


def play(command: list[str], config: str, shard: str) -> bytes:
    """Plays one shard on a worker's own disk. Dask may run a task twice, so it changes nothing but its result."""
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
        out = Path(folder, "shard.db")
        played = run_while_alive([*command, "--shard", shard, "--jobs", "1", "--format", "config", "--out", str(out)])
        # A submission may build on one machine and be rejected on another, and such a shard could not be merged.
        if played != config:
            changes = "\n".join(difflib.unified_diff(config.splitlines(), played.splitlines(), lineterm=""))
            raise RuntimeError(f"{socket.gethostname()} played other players or settings than the rest:\n{changes}")
        return out.read_bytes()


def gather(scheduler: str | None, command: list[str], config: str, shards: int, folder: Path) -> list[Path]:
    """Returns the files of the shards that could be played."""
    files: list[Path] = []
    with Client(scheduler) as client:
        names = (f"{index}/{shards}" for index in range(1, shards + 1))
        futures = [client.submit(play, command, config, name, retries=RETRIES) for name in names]
        for future in as_completed(futures):
            try:
                # If its worker has died since it was finished, this waits while the shard is played again.
                shard = future.result()
            except Exception as error:  # noqa: BLE001 - It is whatever the task or Dask raised.
                print(f"error: a shard failed: {error}", file=sys.stderr)
            else:
                file = folder / f"{len(files)}.db"
                file.write_bytes(shard)
                files.append(file)
                print(f"{len(files)} of {shards} shards done", file=sys.stderr)
            future.release()
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("shards", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--scheduler", help="the scheduler's address (default: a cluster on this machine)")
    arguments = parser.parse_args()
    ringside = shutil.which(os.environ.get("RINGSIDE", "ringside"))
    out = arguments.out.absolute()
    if ringside is None:
        parser.error("ringside is not on the PATH; install it, or set RINGSIDE")
    if arguments.shards < 1:
        parser.error("there must be at least one shard")

    # Dry runs check the config and OUT before anything is sent, name any rejected submissions, and draw a seed if the
    # config has none.
    command = [os.path.abspath(ringside), "run", str(arguments.config.absolute())]
    dry_run = ["--dry-run", "--out", str(out)]
    try:
        config = subprocess.check_output([*command, *dry_run, "--format", "config"], encoding="utf-8")
        seed = re.findall(r"^seed = (\d+)", config, re.MULTILINE)[0]
        command += ["--seed", seed]
        subprocess.check_call([*command, *dry_run, "--shard", "1/1"], stdout=sys.stderr)
    except subprocess.CalledProcessError as refusal:
        return refusal.returncode

    out.parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{out.name}.shards-", dir=out.parent))
    files = gather(arguments.scheduler, command, config, arguments.shards, folder)
    if files and subprocess.call([ringside, "merge", *files, "--out", out]) != 0:
        print(f"The shards are kept in {folder}", file=sys.stderr)
        return 1
    shutil.rmtree(folder)
    return 0 if len(files) == arguments.shards else 1


if __name__ == "__main__":
    sys.exit(main())
