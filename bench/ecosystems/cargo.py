"""Writes healthy Cargo workspaces of any size."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

SOURCE = "registry+https://registry.example.test/index"
PACKAGES_PER_MEMBER = 20


def shares(packages: int) -> dict[str, range]:
    """The packages that each member needs."""
    starts = range(0, packages, PACKAGES_PER_MEMBER)
    return {f"member{start}": range(start, min(start + PACKAGES_PER_MEMBER, packages)) for start in starts}


def cargo_toml(folder: Path, packages: int) -> None:
    """Each member inherits its pins from the workspace, and half are for development."""
    for name, numbers in shares(packages).items():
        lines = [f"crate{number}.workspace = true\n" for number in numbers]
        half = len(lines) // 2
        sections = f"[dependencies]\n{''.join(lines[:half])}\n[dev-dependencies]\n{''.join(lines[half:])}"
        member = folder / "crates" / name
        member.mkdir(parents=True, exist_ok=True)
        (member / "Cargo.toml").write_text(f'[package]\nname = "{name}"\nversion = "1.0.0"\n\n{sections}')
    pins = "".join(f'crate{number} = "=1.0.0"\n' for number in range(packages))
    (folder / "Cargo.toml").write_text(f'[workspace]\nmembers = ["crates/*"]\n\n[workspace.dependencies]\n{pins}')


def write_locked(folder: Path, packages: int, version: int) -> None:
    cargo_toml(folder, packages)

    def reference(number: int) -> str:
        return f"crate{number} 1.0.0 ({SOURCE})" if version == 1 else f"crate{number}"

    def listing(name: str, needs: range) -> str:
        references = json.dumps([reference(number) for number in needs])
        return f'\n[[package]]\nname = "{name}"\nversion = "1.0.0"\ndependencies = {references}\n'

    parts = [] if version == 1 else [f"version = {version}\n"]
    parts += [listing(name, numbers) for name, numbers in shares(packages).items()]
    metadata = ["\n[metadata]\n"]
    for number in range(packages):
        parts.append(listing(f"crate{number}", range(max(number - 3, 0), number)) + f'source = "{SOURCE}"\n')
        digest = hashlib.sha256(str(number).encode()).hexdigest()
        if version == 1:
            metadata.append(f'"checksum {reference(number)}" = "{digest}"\n')
        else:
            parts.append(f'checksum = "{digest}"\n')
    (folder / "Cargo.lock").write_text("".join(parts + metadata if version == 1 else parts))


FORMATS: dict[str, Callable[[Path, int], None]] = {
    "Cargo.lock": lambda folder, packages: write_locked(folder, packages, 4),
    "Cargo.lock-v1": lambda folder, packages: write_locked(folder, packages, 1),
    "Cargo.toml": cargo_toml,
}
