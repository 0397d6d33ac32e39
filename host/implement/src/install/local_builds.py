"""Builds again the packages of this virtualenv that come from folders, so that they hold the change.

`fetch` has the network, and puts what their builds need into $WHEELHOUSE. `rebuild` has none.
With `--others`, the package of the current folder is left to its manager.
"""

import glob
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from urllib.parse import unquote, urlparse

WHEELHOUSE = os.environ["WHEELHOUSE"]
LEGACY = {"requires": ["setuptools>=40.8.0", "wheel"], "build-backend": "setuptools.build_meta:__legacy__"}
ASK_BACKEND = """
import functools, importlib, json, sys
answer, name, hook = sys.argv[1:4]
sys.path[:0] = sys.argv[4:]
module, _, inner = name.partition(":")
backend = functools.reduce(getattr, filter(None, inner.split(".")), importlib.import_module(module))
with open(answer, "w") as file:
    json.dump(getattr(backend, hook, list)(), file)
"""


def run(*words, folder=None):
    code = subprocess.call([sys.executable, *words], cwd=folder)
    if code:
        sys.exit(code)


def pip(*words):
    run("-I", "-m", "pip", "--quiet", *words)


def local_packages():
    """Each one's folder, and whether it is editable."""
    packages = glob.escape(sysconfig.get_path("purelib"))
    found = {}
    for path in glob.glob(os.path.join(packages, "*.egg-link")):
        with open(path) as file:
            found[os.path.normpath(os.path.join(*file.read().splitlines()))] = True
    for path in glob.glob(os.path.join(packages, "*.dist-info", "direct_url.json")):
        with open(path) as file:
            origin = json.load(file)
        if "dir_info" in origin:
            found[unquote(urlparse(origin["url"]).path)] = origin["dir_info"].get("editable", False)
    is_left = lambda folder: "--others" in sys.argv and os.path.realpath(folder) == os.getcwd()
    return [(folder, is_editable) for folder, is_editable in sorted(found.items()) if not is_left(folder)]


def build_system(folder):
    try:
        import tomllib
    except ImportError:
        from pip._vendor import tomli as tomllib
    try:
        with open(os.path.join(folder, "pyproject.toml"), "rb") as file:
            return {**LEGACY, **tomllib.load(file).get("build-system", {})}
    except FileNotFoundError:
        return LEGACY


def fetch_build_requirements(folder, is_editable):
    system = build_system(folder)
    with tempfile.TemporaryDirectory() as tools:
        if system["requires"]:
            pip("wheel", "--wheel-dir", WHEELHOUSE, *system["requires"])
            pip("install", "--no-index", "--find-links", WHEELHOUSE, "--target", tools, *system["requires"])
        answer = os.path.join(tools, "answer.json")
        hook = "get_requires_for_build_" + ("editable" if is_editable else "wheel")
        run("-I", "-S", "-B", "-c", ASK_BACKEND, answer, system["build-backend"], hook, *system.get("backend-path", []), tools, folder=folder)
        with open(answer) as file:
            more = json.load(file)
    if more:
        pip("wheel", "--wheel-dir", WHEELHOUSE, *more)


def fetch():
    for folder, is_editable in local_packages():
        fetch_build_requirements(folder, is_editable)
    # A later install that may build nothing can still use these.
    cache = glob.escape(os.environ["PIP_CACHE_DIR"])
    for wheel in glob.glob(os.path.join(cache, "wheels", "**", "*.whl"), recursive=True):
        os.makedirs(os.path.join(WHEELHOUSE, "built"), exist_ok=True)
        shutil.copy(wheel, os.path.join(WHEELHOUSE, "built"))


def rebuild():
    for folder, is_editable in local_packages():
        pip("install", "--no-deps", "--force-reinstall", *(["--editable"] if is_editable else []), folder)


{"fetch": fetch, "rebuild": rebuild}[sys.argv[1]]()
