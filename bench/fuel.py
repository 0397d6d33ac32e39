"""Holds each built-in probe to a budget of fuel on a generated repository. Fuel, unlike time, is the same on every run.

Usage: fuel.py BINARY [--update]. `--update` sets each budget a quarter above today's use, for a new compiler's sake.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import monorepo

BUDGETS = Path(__file__).with_name("fuel.json")


def measure(binary: str) -> dict[str, int]:
    used = {}
    with tempfile.TemporaryDirectory() as scratch:
        repo = Path(scratch, "repo")
        for lockfile_format in monorepo.FORMATS:
            monorepo.write(repo, 0.1, lockfile_format)
            out = Path(scratch, lockfile_format)
            command = [binary, "gather", str(repo), "--out", str(out), "--no-cache", "--no-exec", "--strict"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={"HOME": scratch})
            for probe in json.loads(next(out.glob("runs/*.json")).read_text())["probes"]:
                if probe["exit_status"] != "ok":
                    sys.exit(f"error: the generated repository gives {probe['name']} nothing to do")
                used[probe["name"] + (f" {lockfile_format}" if probe["name"] == "node_manifest" else "")] = probe[
                    "fuel"
                ]
    return dict(sorted(used.items()))


def main() -> int:
    used = measure(sys.argv[1])
    if sys.argv[2:] == ["--update"]:
        BUDGETS.write_text(json.dumps({name: round(fuel * 5 // 4, -4) for name, fuel in used.items()}, indent=2) + "\n")
    budgets: dict[str, int] = json.loads(BUDGETS.read_text())
    over = [name for name, fuel in used.items() if fuel > budgets.get(name, 0)]
    for name, fuel in used.items():
        print(f"{name:28} {fuel:>12,} of {budgets.get(name, 0):>12,} fuel{'  OVER BUDGET' if name in over else ''}")
    return 1 if over else 0


if __name__ == "__main__":
    sys.exit(main())
