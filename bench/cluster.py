"""Syncs local remotes on Temporal and PostgreSQL, beside the embedded run. It passes or fails nothing.

Usage: cluster.py FOLDER [REPOS]. FOLDER has both binaries. Half of REPOS are synced both ways, and then all
on the workers: by default, 10,000.
"""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fleet import FEW, MOVED, THIRD, VARIANTS, Fleet

DEV = Path(__file__).resolve().parent.parent / "cluster/dev"
# What Temporal allows one run by default. It warns at a fifth of each.
MAX_EVENTS, MAX_HISTORY_BYTES = 51_200, 50 * 2**20


def free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def processor_seconds() -> float:
    """Of all children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Cluster:
    """Its programs are started for one measurement, since a process's time is known when it ends."""

    def __init__(self, binary: Path, home: Path) -> None:
        self.binary = binary
        self.home = home
        self.database_port, self.temporal_port = free_port(), free_port()
        self.store = f"postgres://codegenie:codegenie@127.0.0.1:{self.database_port}/postgres"
        self.address = f"127.0.0.1:{self.temporal_port}"
        self.flags = [f"--store={self.store}"]
        self.seconds: dict[str, float] = {}

    @contextmanager
    def running(self, name: str, ready: str, *command: str | Path) -> Iterator[None]:
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.home)}
        with tempfile.NamedTemporaryFile() as log:
            child = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            try:
                while ready not in Path(log.name).read_text():
                    if child.poll() is not None:
                        sys.exit(f"error: {name} did not start: {Path(log.name).read_text()}")
                    time.sleep(0.1)
                yield
            finally:
                before = processor_seconds()
                child.send_signal(signal.SIGINT)
                child.wait()
                self.seconds[name] = self.seconds.get(name, 0) + processor_seconds() - before

    @contextmanager
    def up(self) -> Iterator[None]:
        self.seconds = {}
        with ExitStack() as stack:
            for name, ready, port in (
                ("postgres", "ready to accept connections", self.database_port),
                ("temporal", "Server: ", self.temporal_port),
            ):
                stack.enter_context(self.running(name, ready, DEV / name, self.home / name, port))
            for number in range(2):
                flags = [*self.flags, f"--temporal={self.address}", f"--mirrors={self.home}/mirrors-{number}"]
                stack.enter_context(self.running("workers", "Serving", self.binary, "worker", *flags))
            yield

    def temporal(self, *words: str) -> bytes:
        return subprocess.check_output(["temporal", "workflow", *words, "--address", self.address, "--output=json"])

    def histories(self) -> str:
        runs = json.loads(self.temporal("list"))
        events, size = (max(int(run[key]) for run in runs) for key in ("historyLength", "historySizeBytes"))
        shares = f"{events / MAX_EVENTS:.0%} and {size / MAX_HISTORY_BYTES:.1%} of Temporal's limits"
        return f"the longest of {len(runs)} histories has {events} events and {size / 1e3:.0f} kB: {shares}"

    def megabytes(self) -> float:
        size = subprocess.check_output(["psql", "-Atc", "SELECT pg_database_size('postgres')", self.store])
        return int(size) / 1e6


def compare(
    what: str, size: int, alone: Fleet, shared: Fleet, cluster: Cluster, prepare: Callable[[Fleet], None]
) -> None:
    """Prints the milliseconds that a sync takes for each repository."""
    prepare(alone)
    before = processor_seconds()
    embedded = alone.run("sync", "--no-cache").milliseconds / size
    processor = (processor_seconds() - before) * 1000 / size
    with cluster.up():
        prepare(shared)
        spread = shared.run("sync", f"--temporal={cluster.address}").milliseconds / size
    parts = ", ".join(f"{name} {seconds * 1000 / size:.1f}" for name, seconds in cluster.seconds.items())
    print(f"  {what}: embedded {embedded:.1f} ms (processor {processor:.1f})", end="; ")
    print(f"two workers {spread:.1f} ms (processor: {parts}), {spread / embedded:.2f} times", flush=True)


def main() -> None:
    binaries = Path(sys.argv[1]).resolve()
    size = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
    half = size // 2
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        cluster = Cluster(binaries / "codegenie-fleet", home)
        alone = Fleet([str(binaries / "codegenie"), "fleet"], home / "alone")
        shared = Fleet([str(cluster.binary), *cluster.flags], home / "shared")
        print(f"\nA sync of {half} repositories, for each")
        compare("the first", half, alone, shared, cluster, lambda fleet: fleet.grow(half))
        compare(f"after {MOVED} moved", half, alone, shared, cluster, lambda fleet: fleet.move(VARIANTS))

        with cluster.up():
            print(f"  {cluster.histories()}", flush=True)
            shared.grow(size)
            shared.run("sync", f"--temporal={cluster.address}")
            print(f"Then of {size}, on PostgreSQL")
            shared.time_answers()
            counts = [shared.count("find", "results", asked) for asked in (FEW, THIRD)]
            print(f"  {counts[0]} have {FEW}, and {counts[1]} {THIRD}; the store has {cluster.megabytes():.0f} MB")


if __name__ == "__main__":
    main()
