"""Writes a monorepo of a given size, with the same bytes every time.

Usage: monorepo.py FOLDER SCALE FORMAT. Scale 1 is 20,000 files, 200 members and a lockfile of 4.5 MB.
Running it again on the same folder and scale replaces only the lockfile.
"""

import base64
import hashlib
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

DECLARED = 10
FILES_PER_MEMBER = 100


@dataclass(frozen=True)
class Package:
    """One of `count` packages. It needs up to three later ones, so that all are reached."""

    index: int
    count: int

    @property
    def name(self) -> str:
        return f"@scope-{self.index % 40}/part-{self.index}" if self.index % 3 == 0 else f"package-{self.index}"

    @property
    def version(self) -> str:
        return f"{self.index % 7 + 1}.{self.index % 23}.{self.index % 5}"

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def digest(self) -> bytes:
        return hashlib.sha512(self.id.encode()).digest()

    @property
    def integrity(self) -> str:
        return "sha512-" + base64.b64encode(self.digest).decode()

    @property
    def address(self) -> str:
        return f"https://registry.example.test/{self.name}/-/{self.name.split('/')[-1]}-{self.version}.tgz"

    @property
    def needs(self) -> list["Package"]:
        later = {self.index + 1, self.index * 2 + 2, self.index + 97}
        return [Package(index, self.count) for index in sorted(later) if index < self.count]


Members = dict[str, list[Package]]


def ranges(packages: list[Package]) -> dict[str, str]:
    return {package.name: f"^{package.version}" for package in packages}


def npm(packages: list[Package], members: Members) -> str:
    entries: dict[str, object] = {folder: {"dependencies": ranges(needs)} for folder, needs in members.items()}
    for one in packages:
        entries[f"node_modules/{one.name}"] = {
            "version": one.version,
            "resolved": one.address,
            "integrity": one.integrity,
            "license": "MIT",
            "dependencies": ranges(one.needs),
        }
    return json.dumps({"lockfileVersion": 3, "packages": entries}, indent=2)


def pnpm(packages: list[Package], members: Members) -> str:
    lines = ["lockfileVersion: '9.0'", "importers:"]
    for folder, needs in members.items():
        lines += [f"  {folder}:", "    dependencies:"]
        lines += [f"      '{n.name}':\n        specifier: ^{n.version}\n        version: {n.version}" for n in needs]
    lines.append("packages:")
    for one in packages:
        lines.append(f"  '{one.id}':\n    resolution: {{integrity: {one.integrity}}}\n    engines: {{node: '>=18'}}\n")
    lines.append("snapshots:")
    for one in packages:
        lines += [f"  '{one.id}':", "    dependencies:", *(f"      '{n.name}': {n.version}" for n in one.needs), ""]
    return "\n".join(lines)


def yarn_classic(packages: list[Package], _: Members) -> str:
    lines = ["# yarn lockfile v1", ""]
    for one in packages:
        lines += [f'"{one.name}@^{one.version}":', f'  version "{one.version}"']
        lines += [f'  resolved "{one.address}#{one.digest.hex()[:40]}"', f"  integrity {one.integrity}"]
        lines += ["  dependencies:", *(f'    "{n.name}" "^{n.version}"' for n in one.needs), ""]
    return "\n".join(lines)


def yarn_berry(packages: list[Package], _: Members) -> str:
    lines = ["__metadata:", "  version: 8", ""]
    for one in packages:
        lines += [f'"{one.name}@npm:^{one.version}":', f"  version: {one.version}"]
        lines += [f'  resolution: "{one.name}@npm:{one.version}"', "  dependencies:"]
        lines += [f'    "{n.name}": "npm:^{n.version}"' for n in one.needs]
        lines += [f"  checksum: 10c0/{one.digest.hex()}", "  languageName: node", "  linkType: hard", ""]
    return "\n".join(lines)


def bun(packages: list[Package], _: Members) -> str:
    entries = (
        f'    "{one.name}": {json.dumps([one.id, "", {"dependencies": ranges(one.needs)}, one.integrity])},\n\n'
        for one in packages
    )
    return '{\n  "lockfileVersion": 1,\n  "packages": {\n' + "".join(entries) + "  }\n}\n"


FORMATS: dict[str, tuple[str, Callable[[list[Package], Members], str]]] = {
    "npm": ("package-lock.json", npm),
    "pnpm": ("pnpm-lock.yaml", pnpm),
    "yarn-classic": ("yarn.lock", yarn_classic),
    "yarn-berry": ("yarn.lock", yarn_berry),
    "bun": ("bun.lock", bun),
}


def other_files(number: int) -> dict[str, str]:
    """Gives every probe work in proportion to the number of members."""
    pod = f"kind: Pod\napiVersion: v1\nmetadata:\n  name: p{number}\nspec:\n  containers:\n    - image: i{number}\n"
    workflow = f"on: push\njobs:\n  unit:\n    steps:\n      - uses: a/b@v1\n      - run: npm test -w m{number}\n"
    return {
        f".github/workflows/m{number}.yml": workflow,
        f"services/s{number}/Dockerfile": "FROM node:22 AS build\nRUN npm ci\nFROM build\nEXPOSE 80\n",
        f"services/s{number}/pod.yaml": pod,
        f"services/s{number}/requirements.txt": "flask==3.0.0\nrequests>=2,<3\n",
        f"services/s{number}/go.sum": "example.test/a v1.0.0 h1:a\n" * 100,
    }


def write_tree(folder: Path, members: Members) -> None:
    files = {"package.json": json.dumps({"name": "root", "workspaces": ["packages/*"], "scripts": {"test": "vitest"}})}
    for number, (member, needs) in enumerate(members.items()):
        manifest = {"name": f"m{number}", "scripts": {"build": "tsc -b", "test": "vitest run"}}
        files[f"{member}/package.json"] = json.dumps(manifest | {"dependencies": ranges(needs)}, indent=2)
        for index in range(1, FILES_PER_MEMBER):
            files[f"{member}/src/area{index % 10}/file{index}{'.test' if index % 5 == 0 else ''}.ts"] = ""
        files |= other_files(number) if number % 10 == 0 else {}
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def write(folder: Path, scale: float, lockfile_format: str) -> None:
    members = {
        f"packages/m{number}": [Package(number * 3 + index, 0) for index in range(DECLARED)]
        for number in range(round(200 * scale))
    }
    if not folder.exists():
        write_tree(folder, members)
    for name, _ in FORMATS.values():
        (folder / name).unlink(missing_ok=True)
    name, render = FORMATS[lockfile_format]
    count, text = round(10_000 * scale), ""
    for _attempt in range(2):
        count = round(count * 4_500_000 * scale / len(text)) if text else count
        text = render([Package(index, count) for index in range(count)], members)
    (folder / name).write_text(text)


if __name__ == "__main__":
    write(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3])
