"""Keeps Python from importing the user's checkout in place of the worktree.

codegenie puts this folder on PYTHONPATH. What an editable install finds in the checkout is taken from
the same place in the worktree. A copy that was installed from the checkout can't be imported.
"""

import os
import sys
from importlib.machinery import PathFinder

CHECKOUT = os.environ.get("CODEGENIE_CHECKOUT")
WORKTREE = os.environ.get("CODEGENIE_WORKTREE")


def moved(path):
    """The same place in the worktree, or None if `path` is not in the checkout."""
    for form in (os.path.abspath(path), os.path.realpath(path)):
        if (form + os.sep).startswith(CHECKOUT + os.sep):
            return WORKTREE + form[len(CHECKOUT) :]
    return None


def is_environment(path):
    """Packages of others may lie in the checkout, in a virtualenv."""
    return bool({"site-packages", "dist-packages"} & set(path.split(os.sep)))


def copied_files(folder):
    """The files in `folder` that were installed from the checkout, and not as links to it."""
    for name in os.listdir(folder) if os.path.isdir(folder) else []:
        info = os.path.join(folder, name)
        if name.endswith(".dist-info") and is_copy(os.path.join(info, "direct_url.json")):
            with open(os.path.join(info, "RECORD"), encoding="utf-8") as record:
                yield from (os.path.join(folder, line.split(",")[0]) for line in record)


def is_copy(origin_file):
    if not os.path.isfile(origin_file):
        return False
    import json
    from urllib.parse import unquote

    with open(origin_file, encoding="utf-8") as file:
        origin = json.load(file)
    url = origin.get("url", "")
    is_editable = origin.get("dir_info", {}).get("editable")
    return url.startswith("file://") and not is_editable and moved(unquote(url[len("file://") :])) is not None


class Guard:
    """Asks the other finders, and corrects what they find."""

    def __init__(self, copies):
        self.copies = copies

    def find_spec(self, name, path=None, target=None):
        later = sys.meta_path[sys.meta_path.index(self) + 1 :] if self in sys.meta_path else []
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next((spec for spec in specs if spec), None)
        if spec is None:
            return None
        if spec.origin in self.copies:
            raise ImportError(f"{name} was installed from your checkout, and is not the code under test", name=name)
        places = [spec.origin] if spec.has_location else list(spec.submodule_search_locations or [])
        place = next((moved(one) for one in places if not is_environment(one) and moved(one)), None)
        if place is None:
            return spec
        if not spec.has_location:
            spec.submodule_search_locations = [moved(one) or one for one in places]
            return spec
        if not os.path.exists(place):
            raise ModuleNotFoundError(f"No module named {name!r} in the worktree", name=name)
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, place)


def guard():
    sys.path[:] = [entry if is_environment(entry) else moved(entry) or entry for entry in sys.path]
    copies = set().union(*(copied_files(entry) for entry in sys.path if is_environment(entry)))
    sys.meta_path.insert(0, Guard(copies))


def run_the_hidden_one():
    """This module hides any other of its name."""
    own = os.path.dirname(__file__)
    spec = PathFinder.find_spec(__name__, [entry for entry in sys.path if entry != own])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if CHECKOUT and WORKTREE:
    guard()
run_the_hidden_one()
