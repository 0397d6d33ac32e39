"""Writes healthy Go projects of any size."""

import base64
import hashlib
from collections.abc import Callable
from pathlib import Path

PACKAGES_PER_MODULE = 20


def write_module(folder: Path, name: str, numbers: range) -> None:
    """One package in five is direct, and one in ten is replaced."""
    requirements, replacements, sums = [], [], []
    for number in numbers:
        module = f"example.test/owner/module{number}"
        requirements.append(f"\t{module} v1.0.0{' // indirect' if number % 5 else ''}\n")
        version = "v1.0.0" if number % 10 else "v1.0.1"
        if version != "v1.0.0":
            replacements.append(f"replace {module} => {module} {version}\n")
        digest = base64.b64encode(hashlib.sha256(module.encode()).digest()).decode()
        sums.append(f"{module} {version} h1:{digest}\n{module} {version}/go.mod h1:{digest}\n")
    folder.mkdir(parents=True, exist_ok=True)
    text = f"module example.test/{name}\n\ngo 1.22\n\nrequire (\n{''.join(requirements)})\n\n{''.join(replacements)}"
    (folder / "go.mod").write_text(text)
    (folder / "go.sum").write_text("".join(sums))


def go_mod(folder: Path, packages: int) -> None:
    write_module(folder, "app", range(packages))


def go_work(folder: Path, packages: int) -> None:
    uses = []
    for start in range(0, packages, PACKAGES_PER_MODULE):
        name = f"part{start}"
        write_module(folder / name, name, range(start, min(start + PACKAGES_PER_MODULE, packages)))
        uses.append(f"\t./{name}\n")
    (folder / "go.work").write_text(f"go 1.22\n\nuse (\n{''.join(uses)})\n")


FORMATS: dict[str, Callable[[Path, int], None]] = {"go.mod": go_mod, "go.work": go_work}
