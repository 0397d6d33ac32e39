"""Syncs a fleet of local remotes, and times its answers. It passes or fails nothing.

Usage: fleet.py BINARY [REPOS]. The fleet has a tenth of REPOS at first, and then all: by default, 10,000.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Cost, median, run

VARIANTS = 300
PACKAGES = 1000
DIRECT = 40
# Most of a project's packages are those that everyone has, in one of a few versions.
COMMON, UNCOMMON = 1500, 40_000
FEW, THIRD = "had-by-few", "had-by-a-third"
MOVED = 10


def project(variant: int) -> dict[str, str]:
    """The files of one commit. Each package is needed by an earlier one, so that chains are about four long."""
    chance = random.Random(variant)
    numbers = chance.sample(range(COMMON), 700) + chance.sample(range(COMMON, UNCOMMON), PACKAGES - 700)
    names = [f"package-{number}" for number in numbers] + [THIRD] * (variant % 3 == 0) + [FEW] * (variant == VARIANTS)
    needs: list[dict[str, str]] = [{} for _ in names]
    for index in range(DIRECT, len(names)):
        needs[chance.randrange(index // 2)][names[index]] = "*"
    manifest = {"name": "app", "dependencies": dict.fromkeys(names[:DIRECT], "*")}
    entries: dict[str, object] = {"": manifest}
    for name, own in zip(names, needs, strict=True):
        entries[f"node_modules/{name}"] = {"version": f"1.{chance.randrange(4)}.0", "dependencies": own}
    lockfile = {"lockfileVersion": 3, "packages": entries}
    return {"package.json": json.dumps(manifest), "package-lock.json": json.dumps(lockfile, indent=2)}


def fill(pool: Path) -> None:
    """Gives a bare repository a branch for each variant, and one more that has the rare package."""
    subprocess.run(["git", "init", "--quiet", "--bare", "--template=", pool], check=True)
    with subprocess.Popen(["git", "-C", pool, "fast-import", "--quiet"], stdin=subprocess.PIPE, text=True) as importer:
        assert importer.stdin
        for variant in range(VARIANTS + 1):
            importer.stdin.write(f"commit refs/heads/{variant}\ncommitter a <a@example.test> 0 +0000\ndata 0\n")
            for name, text in project(variant).items():
                importer.stdin.write(f"M 100644 inline {name}\ndata {len(text)}\n{text}\n")


def point(remote: Path, pool: Path, variant: int) -> None:
    """Makes or moves a remote. All share the objects of the pool, and each mirror gets a copy."""
    if not remote.exists():
        (remote / "refs/heads").mkdir(parents=True)
        (remote / "objects").symlink_to(pool / "objects")
        (remote / "HEAD").write_text("ref: refs/heads/main\n")
    (remote / "refs/heads/main").write_text((pool / f"refs/heads/{variant}").read_text())


class Fleet:
    def __init__(self, command: list[str], home: Path) -> None:
        self.command = command
        self.home = home
        self.pool = home / "pool"
        self.remotes: list[Path] = []
        fill(self.pool)

    def grow(self, size: int) -> None:
        added = [self.home / f"remotes/{number}" for number in range(len(self.remotes), size)]
        for remote in added:
            point(remote, self.pool, int(remote.name) % VARIANTS)
        self.remotes += added
        (self.home / "list").write_text("\n".join(map(str, added)))
        self.run("add", "--from", str(self.home / "list"))

    def run(self, *words: str) -> Cost:
        return run([*self.command, *words], self.home)

    def count(self, command: str, key: str, *words: str) -> int:
        line = [*self.command, command, *words, "--format=json"]
        printed = subprocess.check_output(line, env={"PATH": os.environ["PATH"], "HOME": str(self.home)})
        return len(json.loads(printed)[key])

    def move(self, variant: int) -> None:
        for remote in self.remotes[:MOVED]:
            point(remote, self.pool, variant)

    def time_answers(self) -> None:
        for asked in (FEW, THIRD):
            cost = median([self.run("find", asked, "--format=json") for _ in range(9)])
            print(f"  find {asked:16} {cost}", flush=True)


def main() -> None:
    size = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
    with tempfile.TemporaryDirectory() as folder:
        fleet = Fleet([str(Path(sys.argv[1]).resolve()), "fleet"], Path(folder))
        fleet.grow(size // 10)
        first = fleet.run("sync", "--no-cache")
        print(f"\nA fleet of {size // 10} repositories, each with {PACKAGES} packages")
        print(f"  first sync {first}", flush=True)
        fleet.move(VARIANTS - 1)
        gathered = fleet.count("sync", "gathered", "--no-cache")
        fleet.move(VARIANTS)
        again = fleet.run("sync", "--no-cache")
        share = again.milliseconds / first.milliseconds
        print(f"  after {MOVED} moved {again}: {gathered} gathered, in {share:.2f} of the time", flush=True)
        fleet.time_answers()

        fleet.grow(size)
        rest = fleet.run("sync", "--no-cache")
        print(f"Then of {size}\n  sync {rest}: {rest.megabytes / first.megabytes:.2f} times the memory", flush=True)
        fleet.time_answers()
        counts = [fleet.count("find", "results", asked) for asked in (FEW, THIRD)]
        store = next(fleet.home.rglob("fleet.sqlite")).stat().st_size
        print(f"  {counts[0]} have {FEW}, and {counts[1]} {THIRD}; the store has {store / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
