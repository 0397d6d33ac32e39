"""Times gather beside the peers that are on PATH, and prints ratios. It passes or fails nothing.

Usage: run.py BINARY NATIVE [REPOS]. REPOS is a folder of repositories; without it, small monorepos are generated.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Cost, median, run

from monorepo import FORMATS

BINARY, NATIVE = (str(Path(argument).resolve()) for argument in sys.argv[1:3])
ROUNDS = 7
# Each is told to stay off the network.
PEERS = {
    "rg": ["rg", "--files", "--hidden"],
    "trivy": [
        *["trivy", "fs", "--quiet", "--format=cyclonedx", "--include-dev-deps", "--cache-backend=memory"],
        *["--offline-scan", "--disable-telemetry", "--skip-version-check", "--skip-db-update"],
    ],
    "osv-scanner": [
        *["osv-scanner", "scan", "source", "--recursive", "--offline", "--no-resolve", "--no-ignore"],
        *["--no-call-analysis=all", "--all-packages", "--format=json", "--verbosity=error"],
    ],
    "syft": ["syft", "scan", "--quiet", "--output=cyclonedx-json"],
}


def generate(folder: Path, scale: float, lockfile_format: str) -> Path:
    # In a child, since a process's peak memory starts at that of its parent.
    script = Path(__file__).with_name("monorepo.py")
    subprocess.run([sys.executable, script, folder, str(scale), lockfile_format], check=True)
    return folder


def gather(repo: Path, home: Path) -> list[str]:
    return [BINARY, "gather", str(repo), "--out", str(home / "out")]


def beside_peers(repo: Path) -> dict[str, Cost]:
    """The commands take turns, so that a slow moment of the machine hits all alike."""
    costs: dict[str, list[Cost]] = {}
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as home:
            peers = {name: [*command, str(repo)] for name, command in PEERS.items() if shutil.which(name)}
            for name, command in (dict.fromkeys(["first", "warm"], gather(repo, Path(home))) | peers).items():
                costs.setdefault(name, []).append(run(command, Path(home)))
    row = {name: median(values) for name, values in costs.items()}
    print(f"{repo.name:28}", *(f"{name} {cost} " for name, cost in row.items()), flush=True)
    return row


def compare_with_peers(repos: list[Path]) -> None:
    rows = [beside_peers(repo) for repo in repos]
    for peer in [name for name in PEERS if name in rows[0]]:
        ours, slower, faster = ("warm", "warm", peer) if peer == "rg" else ("first", peer, "first")
        ratio = statistics.geometric_mean(row[slower].milliseconds / row[faster].milliseconds for row in rows)
        memory = max(row[ours].megabytes / row[peer].megabytes for row in rows)
        print(f"{slower} takes {ratio:.2f} times as long as {faster}")
        # A process starts with the peak memory of this script, which is more than rg needs.
        if peer != "rg":
            print(f"our peak memory is at most {memory:.2f} of {peer}'s")


def two_sides(repos: list[Path], scratch: Path) -> None:
    """Each repository becomes one commit, which is compared with itself."""
    ratios = []
    for repo in repos:
        bare = scratch / f"{repo.name}.git"
        subprocess.run(["git", "init", "--quiet", "--bare", bare], check=True)
        settings = ["-c", "user.name=a", "-c", "user.email=a@example.test", "-c", "core.safecrlf=false"]
        for words in (["add", "--all"], ["commit", "--quiet", "--message=all"], ["gc", "--quiet"]):
            subprocess.run(["git", f"--git-dir={bare}", f"--work-tree={repo}", *settings, *words], check=True)
        commands = [[*gather(bare, scratch), "--rev=HEAD"], [BINARY, "diff", "HEAD", "HEAD", f"--repo={bare}"]]
        rounds = [[run([*command, "--no-cache"], scratch) for command in commands] for _ in range(ROUNDS)]
        one, both = (median(list(costs)) for costs in zip(*rounds, strict=True))
        ratios.append(both.milliseconds / one.milliseconds)
    print(f"a diff in which nothing changed takes {statistics.geometric_mean(ratios):.2f} times as long as one side")


def scale_up(scratch: Path) -> None:
    print("\nA monorepo, then ten times that; and node_manifest on the first, in the sandbox and natively")
    for name in FORMATS:
        costs, repos = [], [generate(scratch / f"scale-{scale}", scale, name) for scale in (1, 10)]
        for repo in repos:
            command = [*gather(repo, scratch), "--no-cache", "--strict"]
            costs.append(median([run(command, scratch) for _ in range(3)]))
        fuel = node_manifest(scratch)["fuel"]
        run([*gather(repos[0], scratch), "--no-cache", "--only", "node_manifest"], scratch)
        sandboxed, native = node_manifest(scratch)["wall_clock_ms"], float(subprocess.check_output([NATIVE, repos[0]]))
        small, large = costs
        print(
            f"{name:13} {small}, then {large}, {fuel / 1e9:.1f} G fuel:",
            f"{large.milliseconds / small.milliseconds:4.1f} times the time, {large.megabytes / small.megabytes:4.1f}",
            f"times the memory; {sandboxed} ms against {native:.0f} ms, {sandboxed / native:.1f} times",
            flush=True,
        )


def node_manifest(home: Path) -> dict[str, int]:
    record = json.loads(max(home.glob("out/runs/*.json")).read_text())
    found: dict[str, int] = next(probe for probe in record["probes"] if probe["name"] == "node_manifest")
    return found


def in_one_process(repos: list[Path], scratch: Path) -> None:
    print("\nMany repositories in one process, with no cache")
    for count in (100, 1000):
        (scratch / "list").write_text("\n".join(str(repos[index % len(repos)]) for index in range(count)))
        cost = run([BINARY, "gather", f"--from={scratch}/list", f"--out={scratch}/many", "--no-cache"], scratch)
        print(f"{count:5}: {cost}, {count * 1000 / cost.milliseconds:.0f} a second", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if len(sys.argv) > 3:
            repos = sorted(repo for repo in Path(sys.argv[3]).iterdir() if repo.is_dir())
        else:
            repos = [generate(scratch / name, 0.1, name) for name in FORMATS]
        compare_with_peers(repos)
        two_sides(repos, scratch)
        scale_up(scratch)
        in_one_process(repos, scratch)


if __name__ == "__main__":
    main()
