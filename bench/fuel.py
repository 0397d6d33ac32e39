"""Holds each built-in probe to a budget of fuel on generated repositories. Fuel, unlike time, is the same on every run.

Usage: fuel.py BINARY [--update]. `--update` sets each budget a quarter above today's use, for a new compiler's sake.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import ecosystems

import monorepo

BUDGETS = Path(__file__).with_name("fuel.json")
PACKAGES = 500


def fuel(binary: str, repo: Path) -> dict[str, int]:
    """By probe, for those that ran."""
    with tempfile.TemporaryDirectory() as home:
        command = [binary, "gather", str(repo), "--out", home, "--no-cache", "--no-exec", "--strict"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={"HOME": home})
        probes = json.loads(next(Path(home).glob("runs/*.json")).read_text())["probes"]
    return {probe["name"]: probe["fuel"] for probe in probes if probe["exit_status"] == "ok"}


def measure(binary: str) -> dict[str, int]:
    used: dict[str, int] = {}
    with tempfile.TemporaryDirectory() as scratch:
        repo = Path(scratch, "monorepo")
        for name in monorepo.FORMATS:
            monorepo.write(repo, 0.1, name)
            used |= fuel(binary, repo)
            used[f"node_manifest {name}"] = used.pop("node_manifest")
        for probe, name, write in ecosystems.formats():
            repo = Path(tempfile.mkdtemp(dir=scratch))
            write(repo, PACKAGES)
            used[f"{probe} {name}"] = fuel(binary, repo)[probe]
    built_in = {folder.parent.name for folder in BUDGETS.parent.parent.glob("probes/*/component.rs")}
    if idle := built_in - {name.split()[0] for name in used}:
        sys.exit(f"error: no generated repository gives {', '.join(sorted(idle))} anything to do")
    return dict(sorted(used.items()))


def main() -> int:
    used = measure(sys.argv[1])
    if sys.argv[2:] == ["--update"]:
        BUDGETS.write_text(json.dumps({name: round(cost * 5 // 4, -4) for name, cost in used.items()}, indent=2) + "\n")
    budgets: dict[str, int] = json.loads(BUDGETS.read_text())
    over = [name for name, cost in used.items() if cost > budgets.get(name, 0)]
    for name, cost in used.items():
        print(f"{name:40} {cost:>12,} of {budgets.get(name, 0):>12,} fuel{'  OVER BUDGET' if name in over else ''}")
    return 1 if over else 0


if __name__ == "__main__":
    sys.exit(main())
