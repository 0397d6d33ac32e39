"""Writes Composer projects of any size."""

import json
from collections.abc import Callable
from pathlib import Path


def composer_lock(folder: Path, count: int) -> None:
    """Each package needs the next two, and every tenth is direct."""
    packages = [
        {
            "name": f"acme/lib-{n}",
            "version": f"v1.{n}.0",
            "dist": {"type": "zip", "url": f"https://registry.example.test/lib-{n}.zip", "shasum": f"{n:040x}"},
            "require": {f"acme/lib-{need}": "^1.0" for need in range(n + 1, min(n + 3, count))},
            "notification-url": "https://registry.example.test/downloads/",
            "license": ["MIT"],
        }
        for n in range(count)
    ]
    manifest = {"require": {f"acme/lib-{n}": "^1.0" for n in range(0, count, 10)}}
    (folder / "composer.lock").write_text(json.dumps({"packages": packages, "packages-dev": []}, indent=4))
    (folder / "composer.json").write_text(json.dumps(manifest, indent=4))


def composer_json(folder: Path, count: int) -> None:
    manifest = {"require": {f"acme/lib-{n}": f"1.{n}.0" for n in range(count)}}
    (folder / "composer.json").write_text(json.dumps(manifest, indent=4))


FORMATS: dict[str, Callable[[Path, int], None]] = {"composer_lock": composer_lock, "composer_json": composer_json}
