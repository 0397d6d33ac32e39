"""Reads the licence that a package.json, pyproject.toml or Cargo.toml declares."""

import posixpath
import tomllib
from dataclasses import dataclass

import codegenie
import texts
from codegenie import Refusal, Report

SUBJECTS = {"package.json": "package_json", "pyproject.toml": "pyproject", "Cargo.toml": "cargo_toml"}
"""The first half of a diagnostic's id, by the name of the manifest."""

# tomllib is pure Python, so one huge file could use up the fuel of the whole probe.
MAX_TOML_BYTES = 500_000


@dataclass(frozen=True)
class Declaration:
    """What one manifest says. Paths start at the root of the repository."""

    path: str
    license: str | None
    license_file: str | None = None


def read_all(paths: list[str], report: Report) -> list[Declaration]:
    """One declaration for each manifest that can be read."""
    documents: dict[str, object] = {}
    for path in paths:
        try:
            documents[path] = codegenie.read_json(path) if path.endswith(".json") else _read_toml(path)
        except Refusal as refusal:
            report.refused(SUBJECTS[posixpath.basename(path)], path, refusal)

    found = []
    for path, document in documents.items():
        match posixpath.basename(path):
            case "package.json":
                found.append(_npm(path, document))
            case "pyproject.toml":
                found.append(_python(path, document))
            case _:
                found.append(_cargo(path, documents, report))
    return found


def _read_toml(path: str) -> object:
    try:
        return tomllib.loads(codegenie.read_text(path, MAX_TOML_BYTES))
    except tomllib.TOMLDecodeError as error:
        raise Refusal("malformed", f"it is not valid TOML: {error.msg}", error.lineno) from None
    except ValueError as error:
        raise Refusal("malformed", f"it is not valid TOML: {error}") from None
    except RecursionError:
        raise Refusal("depth_cap_exceeded", "it nests too deeply") from None


def _npm(path: str, package: object) -> Declaration:
    declared = _get(package, "license") or _get(package, "licenses")
    choices = declared if isinstance(declared, list) else [declared]
    names = [_text(choice) or _text(_get(choice, "type")) for choice in choices]
    # npm's replacement for the old list is an expression that offers the choice.
    return Declaration(path, " OR ".join(filter(None, names)) or None)


def _python(path: str, pyproject: object) -> Declaration:
    declared = _get(pyproject, "project", "license") or _get(pyproject, "tool", "poetry", "license")
    name = _text(declared) or _text(_get(declared, "text"))
    # `text` is meant for the whole licence, though most projects put its name there.
    if name and "\n" in name:
        name = texts.identify(name)
    return Declaration(path, name, _beside(path, _get(declared, "file")))


def _cargo(path: str, documents: dict[str, object], report: Report) -> Declaration:
    def field(key: str) -> tuple[str, object]:
        """The manifest that sets a field, and its value."""
        if _get(documents[path], "package") is None:
            return path, _get(documents[path], "workspace", "package", key)
        value = _get(documents[path], "package", key)
        if _get(value, "workspace") is not True:
            return path, value
        root = _workspace_root(path, documents)
        value = _get(documents.get(root), "workspace", "package", key)
        if value is None:
            report.warn("cargo_toml.not_inherited", f"it inherits `{key}`, but no workspace sets that", path)
            report.lower("medium")
        return root, value

    _, name = field("license")
    return Declaration(path, _text(name), _beside(*field("license-file")))


def _workspace_root(path: str, documents: dict[str, object]) -> str:
    """The manifest that a crate names as its workspace, or else the nearest that has one, or else the topmost."""
    if named := _text(_get(documents[path], "package", "workspace")):
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), named, "Cargo.toml"))
    while "/" in path and _get(documents.get(path), "workspace") is None:
        path = posixpath.join(posixpath.dirname(posixpath.dirname(path)), "Cargo.toml")
    return path


def _beside(manifest: str, value: object) -> str | None:
    relative = _text(value)
    return relative and posixpath.normpath(posixpath.join(posixpath.dirname(manifest), relative))


def _get(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: object) -> str | None:
    return (value.strip() or None) if isinstance(value, str) else None
