"""Counts the TODO markers in each Markdown file."""

import re

import codegenie
from codegenie import Refusal, Report, strict_object

MARKDOWN = ["**/*.md", "**/*.markdown"]
MARKER = re.compile(r"\bTODO\b")

MANIFEST = {
    "name": "example.template",
    "version": "0.1.0",
    "description": "Counts the TODO markers in each Markdown file",
    "slice": "template_slice",
    "schema": strict_object(
        total={"type": "integer", "minimum": 0},
        files={
            "description": "The files that have a marker.",
            "type": "array",
            "items": strict_object(path={"type": "string"}, count={"type": "integer", "minimum": 1}),
        },
    ),
    "applies_when": MARKDOWN,
    "reads": MARKDOWN,
}


def gather(report: Report) -> dict[str, object]:
    """Finds the facts. An exception loses all of them, so a bad file goes in the report."""
    counts: dict[str, int] = {}
    for path in codegenie.files(MARKDOWN):
        try:
            counts[path] = len(MARKER.findall(codegenie.read_text(path)))
        except Refusal as refusal:
            report.refused("markdown", path, refusal)
    return {
        "total": sum(counts.values()),
        "files": [{"path": path, "count": count} for path, count in counts.items() if count],
    }


WitWorld = codegenie.export(MANIFEST, gather)
