"""Shows how cost grows with ten times the packages, and ten times the projects. It passes or fails nothing.

Usage: scale.py BINARY
"""

import sys
import tempfile
from pathlib import Path

import ecosystems
import projects
from fuel import fuel

USUAL_PACKAGES = 2000
USUAL_PROJECTS = 650


def more_packages(binary: str) -> None:
    print(f"Fuel for {USUAL_PACKAGES:,} packages, and for ten times as many")
    for probe, name, write in ecosystems.formats():
        costs = []
        for count in (USUAL_PACKAGES, USUAL_PACKAGES * 10):
            with tempfile.TemporaryDirectory() as repo:
                write(Path(repo), count)
                costs.append(fuel(binary, Path(repo))[probe])
        small, large = costs
        print(f"{probe:18} {name:24} {small / 1e6:6.0f} M, then {large / small:4.1f} times that", flush=True)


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
