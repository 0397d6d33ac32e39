"""Writes healthy Maven projects with a given number of packages."""

from collections.abc import Callable, Iterable
from pathlib import Path

PARENT = "<parent><groupId>test.example</groupId><artifactId>root</artifactId><version>1</version></parent>"


def dependencies(numbers: Iterable[int], *, versioned: bool) -> str:
    def entry(n: int) -> str:
        version = f"<version>${{v{n}}}</version>" if versioned else ""
        name = f"<groupId>test.example.g{n % 50}</groupId><artifactId>a{n}</artifactId>"
        return f"<dependency>{name}{version}</dependency>\n"

    return f"<dependencies>\n{''.join(map(entry, numbers))}</dependencies>\n"


def write_root(folder: Path, count: int, body: str) -> None:
    properties = "".join(f"<v{n}>1.{n}.0</v{n}>\n" for n in range(count))
    (folder / "pom.xml").write_text(
        "<project><groupId>test.example</groupId><artifactId>root</artifactId><version>1</version>\n"
        f"<properties>\n{properties}</properties>\n{body}</project>\n"
    )


def pom(folder: Path, count: int) -> None:
    """One POM, whose versions are properties."""
    write_root(folder, count, dependencies(range(count), versioned=True))


def modules(folder: Path, count: int) -> None:
    """A parent that manages every version, and a module for each twenty packages."""
    managed = dependencies(range(count), versioned=True)
    write_root(folder, count, f"<dependencyManagement>{managed}</dependencyManagement>")
    for start in range(0, count, 20):
        module = folder / f"m{start}"
        module.mkdir()
        needs = dependencies(range(start, min(start + 20, count)), versioned=False)
        (module / "pom.xml").write_text(f"<project>{PARENT}<artifactId>m{start}</artifactId>\n{needs}</project>\n")


FORMATS: dict[str, Callable[[Path, int], None]] = {"pom": pom, "maven-modules": modules}
