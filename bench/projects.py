"""Writes repositories of many small projects or members, in each ecosystem."""

import json
from collections.abc import Callable
from pathlib import Path

Files = dict[str, str]

PNPM_LOCK = "lockfileVersion: '9.0'\nimporters: {.: {}}\n"
GEMFILE_LOCK = "GEM\n  specs:\n    a (1)\n\nDEPENDENCIES\n  a\n"
POM = "<project><groupId>g</groupId><artifactId>{}</artifactId><version>1</version>{}</project>"
CSPROJ = '<Project><ItemGroup><PackageReference Include="A" Version="1.0.0" /></ItemGroup></Project>'


def folders(count: int) -> list[str]:
    return [f"parts/p{number}" for number in range(count)]


def each(count: int, files: Files) -> Files:
    """The same files in every folder, with that folder's name in place of `NAME`."""
    return {
        f"{folder}/{name}": text.replace("NAME", Path(folder).name)
        for folder in folders(count)
        for name, text in files.items()
    }


def npm_members(count: int) -> Files:
    member = json.dumps({"name": "NAME", "scripts": {"prepare": "node setup.js"}})
    root = json.dumps({"workspaces": folders(count)})
    return {"package.json": root} | each(count, {"package.json": member, "setup.js": ""})


def pnpm_lockfiles(count: int) -> Files:
    settings = f"sharedWorkspaceLockfile: false\npackages: {json.dumps(folders(count))}\n"
    root = {"package.json": "{}", "pnpm-lock.yaml": PNPM_LOCK, "pnpm-workspace.yaml": settings}
    return root | each(count, {"package.json": "{}", "pnpm-lock.yaml": PNPM_LOCK})


def node_workspaces(count: int) -> Files:
    files = {
        "package.json": json.dumps({"workspaces": ["libs/*"]}),
        "libs/a/package.json": "{}",
        "yarn.lock": "__metadata: {version: 8}\n",
        ".yarnrc.yml": "nodeLinker: pnp\n",
        "playwright.config.ts": "",
        "src/a.test.ts": "",
    }
    return each(count, files)


def uv_members(count: int) -> Files:
    root = f"[tool.uv.workspace]\nmembers = {json.dumps(folders(count))}\n"
    return {"pyproject.toml": root} | each(count, {"pyproject.toml": "[project]\nname = 'NAME'\n"})


def uv_workspaces(count: int) -> Files:
    root = "[tool.uv.workspace]\nmembers = ['libs/*']\n"
    return each(count, {"pyproject.toml": root, "libs/a/pyproject.toml": "[project]\nname = 'a'\n"})


def cargo_members(count: int) -> Files:
    root = f"[workspace]\nmembers = {json.dumps(folders(count))}\n"
    return {"Cargo.toml": root} | cargo_projects(count)


def cargo_projects(count: int) -> Files:
    return each(count, {"Cargo.toml": "[package]\nname = 'NAME'\n[dependencies]\na = '1'\n"})


def go_members(count: int) -> Files:
    uses = "".join(f"use ./{folder}\n" for folder in folders(count))
    module = "module example.test/NAME\ngo 1.22\nrequire example.test/a v1.0.0\n"
    return {"go.work": f"go 1.22\n{uses}"} | each(count, {"go.mod": module})


def maven_modules(count: int) -> Files:
    modules = "".join(f"<module>{folder}</module>" for folder in folders(count))
    parent = "<parent><groupId>g</groupId><artifactId>root</artifactId><version>1</version></parent>"
    root = POM.format("root", f"<modules>{modules}</modules>")
    return {"pom.xml": root} | each(count, {"pom.xml": POM.format("NAME", parent)})


def gradle_modules(count: int) -> Files:
    settings = "".join(f"include '{folder.replace('/', ':')}'\n" for folder in folders(count))
    script = "dependencies { implementation 'g:a:1'\n implementation project(':parts:p0') }\n"
    return {"settings.gradle": settings} | each(count, {"build.gradle": script})


def separate(files: Files) -> Callable[[int], Files]:
    return lambda count: each(count, files)


SHAPES: dict[str, Callable[[int], Files]] = {
    "npm members, listed": npm_members,
    "pnpm, a lockfile each": pnpm_lockfiles,
    "Yarn workspaces": node_workspaces,
    "requirements files": separate({"requirements.txt": "a==1\n", "requirements-dev.txt": "-c requirements.txt\nb\n"}),
    "uv members, listed": uv_members,
    "uv workspaces": uv_workspaces,
    "Cargo members, listed": cargo_members,
    "Cargo projects": cargo_projects,
    "Go modules, listed": go_members,
    "Maven modules, listed": maven_modules,
    "Gradle modules, listed": gradle_modules,
    "Gradle builds": separate({"settings.gradle": "", "build.gradle": "dependencies { implementation 'g:a:1' }\n"}),
    "Bundler projects": separate({"Gemfile": "gem 'a'\n", "Gemfile.lock": GEMFILE_LOCK}),
    "Composer projects": separate({"composer.json": json.dumps({"require": {"a/b": "1.0.0"}})}),
    "NuGet projects": separate({"app.csproj": CSPROJ}),
}


def write(repo: Path, files: Files) -> None:
    for name, text in files.items():
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_text(text)
