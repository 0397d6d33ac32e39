"""Writes healthy .NET projects with a given number of packages."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path


def write_items(file: Path, items: Iterable[str]) -> None:
    file.write_text("<Project><ItemGroup>\n" + "\n".join(items) + "\n</ItemGroup></Project>\n")


def lockfile(folder: Path, count: int) -> None:
    """A lockfile in which every tenth package is direct, and each needs the next two."""
    entries = {
        f"Example.P{n}": {
            **({"type": "Transitive"} if n % 10 else {"type": "Direct", "requested": f"[1.{n}.0, )"}),
            "resolved": f"1.{n}.0",
            "contentHash": base64.b64encode(hashlib.sha512(str(n).encode()).digest()).decode(),
            "dependencies": {f"Example.P{m}": f"1.{m}.0" for m in range(n + 1, min(n + 3, count))},
        }
        for n in range(count)
    }
    lock = {"version": 1, "dependencies": {"net8.0": entries}}
    (folder / "packages.lock.json").write_text(json.dumps(lock, indent=2))
    direct = (f'<PackageReference Include="Example.P{n}" Version="1.{n}.0" />' for n in range(0, count, 10))
    write_items(folder / "App.csproj", direct)


def central_versions(folder: Path, count: int) -> None:
    """One file with every version, and a project for each twenty packages."""
    versions = (f'<PackageVersion Include="Example.P{n}" Version="1.{n}.0" />' for n in range(count))
    write_items(folder / "Directory.Packages.props", versions)
    for start in range(0, count, 20):
        project = folder / f"p{start}"
        project.mkdir()
        numbers = range(start, min(start + 20, count))
        write_items(project / f"P{start}.csproj", (f'<PackageReference Include="Example.P{n}" />' for n in numbers))


def packages_config(folder: Path, count: int) -> None:
    """A flat list."""
    entries = "".join(f'<package id="Example.P{n}" version="1.{n}.0" />\n' for n in range(count))
    (folder / "packages.config").write_text(f"<packages>\n{entries}</packages>\n")


FORMATS: dict[str, Callable[[Path, int], None]] = {
    "nuget-lock": lockfile,
    "nuget-central": central_versions,
    "packages-config": packages_config,
}
