"""Writes Gradle builds of any size."""

from collections.abc import Callable, Iterable
from pathlib import Path


def write_script(file: Path, notations: Iterable[str]) -> None:
    lines = "".join(f"    implementation({notation})\n" for notation in notations)
    file.write_text(f"dependencies {{\n{lines}}}\n")


def gradle_lock(folder: Path, count: int) -> None:
    """Every tenth package is direct."""
    lines = (f"test.example:lib-{n}:1.{n}=compileClasspath,runtimeClasspath\n" for n in range(count))
    (folder / "gradle.lockfile").write_text("".join(lines))
    write_script(folder / "build.gradle", (f"'test.example:lib-{n}:1.+'" for n in range(0, count, 10)))


def gradle_catalog(folder: Path, count: int) -> None:
    """Every tenth library is used."""
    versions = "".join(f'v{n} = "1.{n}"\n' for n in range(count))
    libraries = "".join(f'lib{n} = {{ module = "test.example:lib-{n}", version.ref = "v{n}" }}\n' for n in range(count))
    (folder / "gradle").mkdir(exist_ok=True)
    (folder / "gradle/libs.versions.toml").write_text(f"[versions]\n{versions}\n[libraries]\n{libraries}")
    write_script(folder / "build.gradle.kts", (f"libs.lib{n}" for n in range(0, count, 10)))


def gradle_script(folder: Path, count: int) -> None:
    write_script(folder / "build.gradle.kts", (f'"test.example:lib-{n}:1.{n}"' for n in range(count)))


FORMATS: dict[str, Callable[[Path, int], None]] = {
    "gradle_lock": gradle_lock,
    "gradle_catalog": gradle_catalog,
    "gradle_script": gradle_script,
}
