"""Writes a healthy project of any size, in each format but Node's."""

from collections.abc import Callable, Iterator
from pathlib import Path

from . import cargo, composer, gem, go, gradle, maven, nuget, python


def formats() -> Iterator[tuple[str, str, Callable[[Path, int], None]]]:
    """Each probe's name, with each of its formats and what writes that."""
    for module in (cargo, composer, gem, go, gradle, maven, nuget, python):
        probe = module.__name__.rpartition(".")[2] + "_manifest"
        for name, write in module.FORMATS.items():
            yield probe, name, write
