"""Lists the licence files and declared licences of a repository, and warns where a folder's two disagree."""

import posixpath
import re
from collections import defaultdict
from dataclasses import asdict

import codegenie
import declarations
import texts
from codegenie import Refusal, Report, strict_object

# Globs are case-sensitive, so they cast wide and `is_license_file` decides.
LICENSE_GLOBS = ["**/*[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*", "**/[Cc][Oo][Pp][Yy][Ii][Nn][Gg]*"]
MANIFEST_GLOBS = [f"**/{name}" for name in declarations.SUBJECTS]
LICENSE_NAME = re.compile(r"(?i:(mit-|un)?licen[cs]e|copying)([-.].+|_[A-Z].*)?")
PROSE_EXTENSION = re.compile(r"\.(md|markdown|txt|rst)$", re.IGNORECASE)
OTHER_EXTENSION = re.compile(r"\.[a-z][a-z0-9]*$")

MANIFEST = {
    "name": "example.licenses",
    "version": "0.1.0",
    "description": "Lists licence files and declared licences, and warns where they disagree",
    "slice": "licenses",
    "schema": strict_object(
        files={
            "type": "array",
            "items": strict_object(
                path={"type": "string"},
                spdx={"description": "Null unless the file holds one known licence.", "type": ["string", "null"]},
            ),
        },
        declarations={
            "type": "array",
            "items": strict_object(
                path={"type": "string"},
                license={"description": "As the manifest has it, which may not be SPDX.", "type": ["string", "null"]},
                license_file={"description": "The file that the manifest points to.", "type": ["string", "null"]},
            ),
        },
    ),
    "reads": LICENSE_GLOBS + MANIFEST_GLOBS,
    "catalogs": ["fixture_folders"],
}


def gather(report: Report) -> dict[str, object]:
    """Finds the facts."""
    recognised = {path: recognise(path, report) for path in real_files(LICENSE_GLOBS) if is_license_file(path)}
    declared = declarations.read_all(real_files(MANIFEST_GLOBS), report)
    warn_of_disagreements(recognised, declared, report)
    return {
        "files": [{"path": path, "spdx": spdx} for path, spdx in recognised.items()],
        "declarations": [asdict(declaration) for declaration in declared],
    }


def real_files(globs: list[str]) -> list[str]:
    """The files that match, without test data."""
    fixture_folders = {entry["name"] for entry in codegenie.catalog("fixture_folders")}
    return [path for path in codegenie.files(globs) if fixture_folders.isdisjoint(path.split("/")[:-1])]


def is_license_file(path: str) -> bool:
    """Tells `LICENSE-MIT.txt` and `COPYING.LESSER` from `license.ts`."""
    name = PROSE_EXTENSION.sub("", posixpath.basename(path))
    return bool(LICENSE_NAME.fullmatch(name)) and not OTHER_EXTENSION.search(name)


def recognise(path: str, report: Report) -> str | None:
    """The SPDX id of a licence file."""
    try:
        return texts.identify(codegenie.read_text(path))
    except Refusal as refusal:
        report.refused("license", path, refusal)
        return None


def warn_of_disagreements(
    recognised: dict[str, str | None], declared: list[declarations.Declaration], report: Report
) -> None:
    """Warns of each manifest that names none of the licences beside it."""
    by_folder: defaultdict[str, list[str]] = defaultdict(list)
    for path in recognised:
        by_folder[posixpath.dirname(path)].append(path)

    for declaration in declared:
        beside = by_folder[posixpath.dirname(declaration.path)]
        held = {recognised[path] for path in beside}
        named = texts.ids_in(declaration.license or "")
        # A file that wasn't recognised may well hold the declared licence.
        if named and held and None not in held and named.isdisjoint(held):
            files = " and ".join(f"{posixpath.basename(path)} is {recognised[path]}" for path in beside)
            report.warn("license.mismatch", f"it declares {declaration.license}, but {files}", declaration.path)


WitWorld = codegenie.export(MANIFEST, gather)
