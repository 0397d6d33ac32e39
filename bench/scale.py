"""Shows how cost grows with ten times the packages, and ten times the projects. It passes or fails nothing.

Usage: scale.py BINARY
"""

import multiprocessing
import sys
import tempfile
from pathlib import Path

import ecosystems
import projects
from fuel import fuel
from measure import median, run

USUAL_PACKAGES = 2000
USUAL_PROJECTS = 650


def more_packages(binary: str) -> None:
    print(f"The cost of {USUAL_PACKAGES:,} packages, and of ten times as many")
    for probe, name, write in ecosystems.formats():
        fuels, costs = [], []
        for count in (USUAL_PACKAGES, USUAL_PACKAGES * 10):
            with tempfile.TemporaryDirectory() as repo, tempfile.TemporaryDirectory() as home:
                # In a child, since a process's peak memory starts at that of its parent.
                writer = multiprocessing.get_context("fork").Process(target=write, args=(Path(repo), count))
                writer.start()
                writer.join()
                fuels.append(fuel(binary, Path(repo))[probe])
                command = [binary, "gather", repo, "--no-cache", "--out", home]
                costs.append(median([run(command, Path(home)) for _ in range(3)]))
        small, large = costs
        print(
            f"{probe:18} {name:24} {fuels[0] / 1e6:6.0f} M fuel, {small}, then {fuels[1] / fuels[0]:4.1f},",
            f"{large.milliseconds / small.milliseconds:4.1f} and {large.megabytes / small.megabytes:4.1f} times those",
            flush=True,
        )


def more_projects(binary: str) -> None:
    print(f"Fuel for {USUAL_PROJECTS:,} projects, and for ten times as many, in the probe where it grows most")
    for name, files in projects.SHAPES.items():
        costs = []
        for count in (USUAL_PROJECTS, USUAL_PROJECTS * 10):
            with tempfile.TemporaryDirectory() as repo:
                projects.write(Path(repo), files(count))
                costs.append(fuel(binary, Path(repo)))
        small, large = costs
        growth, probe = max((large[probe] / cost, probe) for probe, cost in small.items())
        print(f"{probe:18} {name:24} {small[probe] / 1e6:6.0f} M, then {growth:4.1f} times that", flush=True)


def main() -> None:
    more_packages(sys.argv[1])
    more_projects(sys.argv[1])


if __name__ == "__main__":
    main()
