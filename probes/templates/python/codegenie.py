"""Everything that a codegenie probe needs in Python, over the bindings of `wit/probe.wit`.

Import modules at the top of a file. The component is a snapshot taken after those imports, and has no
file system from which to load another.
"""

import codecs
import json
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, ParamSpec, Required, TypedDict, TypeVar

import wit_world
from componentize_py_types import Err
from wit_world.imports import context, repo, types

MAX_BYTES = 10_000_000
"""The size past which a file is refused, unless the caller gives another."""

Confidence = Literal["high", "medium", "low"]

_P = ParamSpec("_P")
_T = TypeVar("_T")

_KINDS = {
    "not_found",
    "not_granted",
    "not_a_file",
    "symlink_refused",
    "size_cap_exceeded",
    "depth_cap_exceeded",
    "malformed",
    "unreadable",
}
_CONFIDENCES: list[Confidence] = ["low", "medium", "high"]
_FRAMES_SHOWN = 4


class Origin(TypedDict, total=False):
    """One listing of a package."""

    resolved: str
    integrity: str
    line: int
    file: str


class Package(TypedDict, total=False):
    """A locked package. What is left out is unknown, which is not `False`."""

    name: Required[str]
    version: Required[str]
    source: Literal["registry", "tarball", "git"]
    direct: bool
    dev: bool
    origins: list[Origin]
    dependencies: list[str]
    install_script: bool
    native: bool
    license: str


class Project(TypedDict, total=False):
    """A folder and its packages. codegenie's `schema/graph.schema.json` describes each key."""

    path: Required[str]
    lockfile: str
    files: list[str]
    packages: list[Package]
    importers: list[Mapping[str, object]]
    local_folders: list[Mapping[str, object]]
    overrides: list[Mapping[str, object]]
    other_sources: list[str]


class Refusal(Exception):
    """Why the host or a parser gave up on a file. A kind from a later release counts as `unreadable`."""

    def __init__(self, kind: str, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.kind = kind if kind in _KINDS else "unreadable"
        self.message = message
        self.line = line


def files(globs: Sequence[str]) -> list[str]:
    """The files that match any of the globs, sorted. Listing needs no grant."""
    return _ask(repo.files, [globs] if isinstance(globs, str) else list(globs))


def read(path: str, max_bytes: int = MAX_BYTES) -> bytes:
    """The bytes of a file that the manifest's `reads` covers. Raises `Refusal`."""
    return _ask(repo.read, path, max_bytes)


def read_text(path: str, max_bytes: int = MAX_BYTES) -> str:
    """A file as text, as `decode` gives it. Raises `Refusal`."""
    return decode(read(path, max_bytes))


def read_json(path: str, max_bytes: int = MAX_BYTES) -> Any:
    """The value of a standard JSON file. Raises `Refusal`."""
    return json.loads(_ask(repo.read_json, path, max_bytes))


def slice_of(probe: str) -> Any:
    """What a probe named in `requires` found; `None` unless it ran and succeeded."""
    return json.loads(context.slice(probe) or "null")


def catalog(name: str) -> list[Any]:
    """The entries of a catalog named in `catalogs`, with the user's additions."""
    text = context.catalog(name)
    if text is None:
        raise LookupError(f"there is no catalog `{name}` for this probe")
    return list(json.loads(text)["entries"])


def tool_version(tool: str) -> str | None:
    """What a program named in `tools` prints for `--version`."""
    return context.tool_version(tool)


def config() -> Any:
    """The settings that the user gave this probe; `{}` if there are none."""
    return json.loads(context.config())


def decode(data: bytes) -> str:
    """Decodes UTF-8, or UTF-16 that has a byte order mark, and makes every line end a line feed.

    It can't fail: a stray byte becomes U+FFFD.
    """
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # `bytes.decode` would import this codec on first use, which is too late.
        text, _ = codecs.utf_16_decode(data, "replace", True)
    else:
        text = data.removeprefix(codecs.BOM_UTF8).decode(errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def locked_by(lockfile: str, packages: Iterable[Package]) -> Project:
    """The project in the folder of `lockfile`, which is a path from the repository's root."""
    folder, _, name = lockfile.rpartition("/")
    return {"path": folder or ".", "lockfile": name, "packages": list(packages)}


def strict_object(**properties: object) -> dict[str, object]:
    """The JSON Schema of an object that has all of these properties and no others."""
    return {"type": "object", "additionalProperties": False, "required": list(properties), "properties": properties}


class Report:
    """A probe's account of its run. Confidence starts high and only falls."""

    def __init__(self) -> None:
        self._confidence: Confidence = "high"
        self._diagnostics: dict[tuple[str, int, str, str], types.Diagnostic] = {}
        self._raw: str | None = None
        self._projects: list[Project] = []
        self._findings: list[dict[str, object]] = []

    def warn(self, id: str, message: str, path: str | None = None, line: int | None = None) -> None:
        """Says that facts may mislead. An id is two lower-case words and a dot."""
        self._add(types.Diagnostic(types.Severity.WARNING, id, path, line, message))

    def error(self, id: str, message: str, path: str | None = None, line: int | None = None) -> None:
        """Says that facts were lost, which makes the confidence low."""
        self._add(types.Diagnostic(types.Severity.ERROR, id, path, line, message))
        self.lower("low")

    def refused(self, subject: str, path: str, refusal: Refusal) -> None:
        """Adds the error `<subject>.<kind>` for a file that could not be read."""
        self.error(f"{subject}.{refusal.kind}", refusal.message, path, refusal.line)

    def lower(self, confidence: Confidence) -> None:
        """Makes the confidence at most `confidence`."""
        self._confidence = min(self._confidence, confidence, key=_CONFIDENCES.index)

    def attach_raw(self, raw: object) -> None:
        """Sets the detail that is saved as `raw/<probe>.json`."""
        self._raw = _to_json(raw)

    def add_project(self, project: Project) -> None:
        """Adds a project to the graph, which becomes the raw artifact. The manifest must have `graph`."""
        self._projects.append(project)

    def add_finding(
        self, id: str, path: str, subject: str, message: str, *, line: int | None = None, value: str | None = None
    ) -> None:
        """Adds a finding of a kind in the manifest's `findings`. It is known by `id`, `path` and `subject`."""
        self._findings.append(
            {"id": id, "path": path, "line": line, "subject": subject, "message": message, "value": value}
        )

    def _add(self, diagnostic: types.Diagnostic) -> None:
        # Keyed, because several paths through a probe often meet the same bad file.
        self._diagnostics[diagnostic.path or "", diagnostic.line or 0, diagnostic.id, diagnostic.message] = diagnostic

    def _output(self, facts: object) -> types.Output:
        diagnostics = [self._diagnostics[key] for key in sorted(self._diagnostics)]
        if self._projects and self._raw is not None:
            raise ValueError("a graph is the raw artifact, so no other can be attached")
        raw = _to_json({"projects": self._projects}) if self._projects else self._raw
        extra = _to_json({"findings": self._findings}) if self._findings else None
        return types.Output(_to_json(facts), types.Confidence[self._confidence.upper()], diagnostics, raw, extra)


def export(
    manifest: Mapping[str, object], gather: Callable[[Report], Mapping[str, object] | None]
) -> type[wit_world.WitWorld]:
    """The component's exports. componentize-py looks for them under the name `WitWorld` in the main module.

    `gather` returns the slice, or nothing if the manifest has none.
    """

    class Exports(wit_world.WitWorld):
        def describe(self) -> str:
            return _to_json(manifest)

        def gather(self) -> types.Output:
            report = Report()
            try:
                return report._output(gather(report))
            except Exception as error:
                # Any exception but `Err` is a trap, which tells the user nothing.
                raise Err(_explain(error)) from None

    return Exports


def _ask(question: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
    try:
        return question(*args, **kwargs)
    except Err as error:
        raise Refusal(error.value.kind, error.value.message, error.value.line) from None


def _to_json(value: object) -> str:
    return json.dumps(value, allow_nan=False, separators=(",", ":"))


def _explain(error: Exception) -> str:
    # The standard formatter imports modules and opens source files, and neither works here.
    frames = [
        f"{frame.f_code.co_name} ({frame.f_code.co_filename.rpartition('/')[2]}:{line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return f"{type(error).__name__}: {error}; in {', from '.join(frames[::-1][:_FRAMES_SHOWN])}"
