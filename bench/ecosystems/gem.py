"""Writes Bundler projects of any size."""

from collections.abc import Callable
from pathlib import Path


def gemfile_lock(folder: Path, count: int) -> None:
    """Each gem needs the next two, and every tenth is direct."""
    direct = range(0, count, 10)
    lines = ["GEM", "  remote: https://registry.example.test/", "  specs:"]
    for n in range(count):
        lines.append(f"    gem-{n} (1.{n}.0)")
        lines += [f"      gem-{need} (~> 1.0)" for need in range(n + 1, min(n + 3, count))]
    lines += ["", "DEPENDENCIES", *(f"  gem-{n} (~> 1.0)" for n in direct)]
    lines += ["", "CHECKSUMS", *(f"  gem-{n} (1.{n}.0) sha256={n:064x}" for n in range(count))]
    (folder / "Gemfile.lock").write_text("\n".join(lines) + "\n")
    (folder / "Gemfile").write_text("".join(f'gem "gem-{n}", "~> 1.0"\n' for n in direct))


FORMATS: dict[str, Callable[[Path, int], None]] = {"gemfile_lock": gemfile_lock}
