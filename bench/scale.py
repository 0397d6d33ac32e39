"""Shows how each format's cost grows with ten times the packages. It passes or fails nothing.

Usage: scale.py BINARY
"""

import sys
import tempfile
from pathlib import Path

import ecosystems
from fuel import fuel

USUAL_PACKAGES = 2000


def main() -> None:
    print(f"Fuel for {USUAL_PACKAGES:,} packages, and for ten times as many")
    for probe, name, write in ecosystems.formats():
        costs = []
        for count in (USUAL_PACKAGES, USUAL_PACKAGES * 10):
            with tempfile.TemporaryDirectory() as repo:
                write(Path(repo), count)
                costs.append(fuel(sys.argv[1], Path(repo))[probe])
        small, large = costs
        print(f"{probe:18} {name:24} {small / 1e6:6.0f} M, then {large / small:4.1f} times that", flush=True)


if __name__ == "__main__":
    main()
