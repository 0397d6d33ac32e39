mod compiled;
mod hashed;
mod lockfiles;
mod manifests;
mod staleness;
mod tools;

use codegenie_facts::graph::{Dependency, Package, Project};
use codegenie_probe_common::testing::*;
use codegenie_sdk::Confidence;
use serde_json::json;

use crate::PythonManifest as Subject;

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::PythonManifests>("python_manifest");
}

type Found = codegenie_sdk::testing::Gathered;

/// `name specifier group` for each dependency of the first project.
fn declared(found: &Found) -> Vec<String> {
    let line = |one: &serde_json::Value| {
        ["name", "specifier", "group"].map(|field| one[field].as_str().unwrap_or("-")).join(" ")
    };
    found.slice["projects"][0]["dependencies"].as_array().unwrap().iter().map(line).collect()
}

/// `name@version source`, then `direct` and `dev` where they hold.
fn packages(found: &Found) -> Vec<String> {
    let line = |one: &serde_json::Value| {
        let flags: String =
            ["direct", "dev"].iter().filter(|flag| one[flag] == true).map(|flag| format!(" {flag}")).collect();
        format!("{}@{} {}{flags}", one["name"], one["version"], one["source"]).replace('"', "")
    };
    found.raw["projects"][0]["packages"].as_array().unwrap().iter().map(line).collect()
}

fn graph(found: &Found) -> Project {
    serde_json::from_value(found.raw["projects"][0].clone()).unwrap()
}

fn package(found: &Found, id: &str) -> Package {
    graph(found).packages.into_iter().find(|package| package.id() == id).unwrap()
}

/// `name@version > name@version` for each edge.
fn edges(found: &Found) -> Vec<String> {
    let of = |from: &Package| from.known_dependencies().iter().map(|to| format!("{} > {to}", from.id())).collect();
    graph(found).packages.iter().flat_map::<Vec<_>, _>(of).collect()
}

/// `file: target` for each dependency of the first importer; one that nothing resolves has a `?`.
fn resolved(found: &Found) -> Vec<String> {
    let dependencies = graph(found).importers.remove(0).dependencies.into_iter();
    let line =
        |one: Dependency| format!("{}: {}", one.file.unwrap(), one.resolved.or(one.local).unwrap_or(one.name + "?"));
    dependencies.map(line).collect()
}

/// Asserts that `damaged`, as `file` beside `others`, leaves a healthy project as it is, and refers to no missing package.
fn assert_contained(others: &[(&str, &str)], file: &str, damaged: Vec<u8>) {
    let healthy = repo(&[("requirements.txt", "good")]);
    let repo = others.iter().fold(healthy, |repo, (name, text)| repo.file(&format!("a/{name}"), text));
    let found = gather_in::<Subject>(&repo.file(&format!("a/{file}"), damaged));
    assert_eq!(declared(&found), ["good - main"]);
    for project in serde_json::from_value::<Vec<Project>>(found.raw["projects"].clone()).unwrap() {
        let ids: Vec<String> = project.packages.iter().map(Package::id).collect();
        let declared = project.importers.iter().flat_map(|one| &one.dependencies).flat_map(|one| &one.resolved);
        for id in project.packages.iter().flat_map(Package::known_dependencies).chain(declared) {
            assert!(ids.contains(id), "{id}");
        }
    }
}

const REQUIREMENTS: &str = "--index-url https://registry.example.test
-r deps/requirements-base.txt
--constraint=requirements-pins.txt
Web_Loom[fast] >= 1.0, <2 \\
    --hash=sha256:aa  # why
bare ; python_version < '3.9'
linked @ https://files.example.test/a.zip#sha256=b ; os_name == 'nt'
-e git+https://git.example.test/a.git#egg=Forked
-e .
./vendor/kit
";

const REQUIREMENTS_FILES: [(&str, &str); 3] = [
    ("requirements.txt", REQUIREMENTS),
    ("deps/requirements-base.txt", "-r ../requirements.txt\nbase==1"),
    ("requirements-pins.txt", "pinned==1"),
];

#[test]
fn requirements_files_give_bare_specifiers() {
    let found = gather::<Subject>(&REQUIREMENTS_FILES);
    let expected = [
        "bare - main",
        "base ==1 main",
        "forked git+https://git.example.test/a.git main",
        "linked https://files.example.test/a.zip#sha256=b main",
        "web-loom >=1.0,<2 main",
    ];
    assert_eq!((declared(&found), found.ids()), (expected.map(String::from).to_vec(), vec![]));
    assert_eq!(
        (found.slice["projects"].as_array().map(Vec::len), &found.slice["projects"][0]["manager"]),
        (Some(1), &json!("pip"))
    );
    assert_any_encoding::<Subject>(&REQUIREMENTS_FILES, "requirements.txt");
}

#[test]
fn a_bad_line_costs_only_itself() {
    for (line, id) in [
        ("a=1", "requirements.malformed"),
        ("a-[b]", "requirements.malformed"),
        ("a[b.]", "requirements.malformed"),
        ("-r gone.txt", "requirements.include_unresolved"),
        ("https://files.example.test/a.whl", "requirements.unnamed"),
    ] {
        let found = gather::<Subject>(&[("requirements.txt", &format!("good\n{line}\n"))]);
        assert_eq!(
            (found.ids(), found.diagnostics[0].place.line, declared(&found)),
            (vec![id], Some(2), vec!["good - main".to_owned()]),
            "{line}"
        );
    }
}

const PYPROJECT: &str = r#"[build-system]
requires = ["builder"]
[project]
name = "Shop"
requires-python = ">=3.11"
dependencies = ["web[fast] (>=1)", "kit"]
optional-dependencies.cli = ["forked"]
[dependency-groups]
test = ["web[debug]", {include-group = "other"}]
[tool.uv.workspace]
members = ["libs/*"]
exclude = ["libs/apart"]
"#;

const UV_LOCK: &str = r#"version = 1
[[package]]
name = "kit"
source = { editable = "libs/kit" }
[[package]]
name = "web"
version = "1.0"
source = { registry = "https://registry.example.test" }
dependencies = [{ name = "two", version = "1" }]
optional-dependencies = { fast = [{ name = "speed" }], debug = [{ name = "trace" }] }
wheels = [{ url = "https://registry.example.test/web.whl", hash = "sha256:a" }]
[[package]]
name = "two"
version = "1"
[[package]]
name = "two"
version = "2"
[[package]]
name = "speed"
version = "1"
[[package]]
name = "trace"
version = "1"
[[package]]
name = "forked"
version = "1"
source = { git = "https://git.example.test/a#b" }
"#;

const UV_FILES: [(&str, &str); 5] = [
    ("pyproject.toml", PYPROJECT),
    ("uv.lock", UV_LOCK),
    ("libs/kit/pyproject.toml", "[project]\nname = 'kit'\ndependencies = ['speed']"),
    ("libs/apart/pyproject.toml", "[project]\nname = 'apart'"),
    ("docs/pyproject.toml", "[tool.ruff]"),
];

#[test]
fn a_uv_workspace_is_one_project_and_only_the_extras_in_use_are_runtime() {
    let found = gather::<Subject>(&UV_FILES);
    assert_eq!(declared(&found), ["forked - cli", "kit - main", "speed - main", "web - test", "web >=1 main"]);
    assert_eq!(
        packages(&found),
        [
            "forked@1 git direct",
            "speed@1 registry direct",
            "trace@1 registry dev",
            "two@1 registry",
            "two@2 registry dev",
            "web@1.0 registry direct"
        ]
    );
    let projects = found.slice["projects"].as_array().unwrap();
    assert_eq!((projects.len(), &projects[1]["path"], found.ids()), (2, &json!("libs/apart"), vec![]));
    assert_eq!(projects[0]["lockfile"], json!({"name": "uv.lock", "version": "1", "package_count": 6}));
}

#[test]
fn a_lockfile_that_cannot_be_trusted_says_so() {
    for (from, to, id) in [
        ("version = 1\n", "version = 9\n", "uv_lock.unknown_version"),
        ("name = \"forked\"", "name = \"other\"", "lockfile.out_of_date"),
        ("name = \"trace\"\n", "name = \"other\"\n", "uv_lock.incomplete"),
        ("[[package]]", "[[package", "uv_lock.malformed"),
    ] {
        let found = gather_in::<Subject>(&repo(&UV_FILES).file("uv.lock", UV_LOCK.replacen(from, to, 1)));
        assert_eq!((found.ids(), found.confidence), (vec![id], Confidence::Low));
    }
    assert_eq!(gather_in::<Subject>(&repo(&UV_FILES).file("poetry.lock", "")).ids(), ["lockfile.multi_present"]);
}

const POETRY: &str = r#"[tool.poetry.dependencies]
python = "^3.9"
Web = { version = ">= 1, < 2", extras = ["fast"] }
forked = { git = "https://git.example.test/a", optional = true }
[tool.poetry.extras]
cli = ["Forked"]
[tool.poetry.group.lint.dependencies]
"Type.Check" = "*"
"#;

const POETRY_LOCK: &str = r#"[[package]]
name = "web"
version = "1.0"
dependencies = { Speed = { version = "*", optional = true }, type-check = { optional = true } }
extras = { fast = ["speed (>=1)"], typed = ["type-check"] }
[[package]]
name = "speed"
version = "1"
files = [{ file = "a.whl", hash = "sha256:a" }]
[[package]]
name = "Type_Check"
version = "2"
[[package]]
name = "forked"
version = "3"
source = { type = "git", url = "https://git.example.test/a", resolved_reference = "b" }
[metadata]
lock-version = "2.1"
"#;

#[test]
fn poetrys_own_tables_and_lockfile_are_read() {
    let found = gather::<Subject>(&[("pyproject.toml", POETRY), ("poetry.lock", POETRY_LOCK)]);
    assert_eq!(declared(&found), ["forked https://git.example.test/a cli", "type-check * lint", "web >=1,<2 main"]);
    assert_eq!(
        packages(&found),
        ["forked@3 git direct", "speed@1 registry", "type-check@2 registry direct dev", "web@1.0 registry direct"]
    );
    assert_eq!((&found.slice["projects"][0]["requires_python"], found.ids()), (&json!("^3.9"), vec![]));
}

proptest::proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn damaged_files_never_cost_a_healthy_project(a in mutated(REQUIREMENTS), b in mutated(PYPROJECT), c in mutated(UV_LOCK), d in mutated(POETRY_LOCK)) {
        let repo = repo(&[("requirements.txt", "good"), ("c/pyproject.toml", PYPROJECT), ("d/pyproject.toml", POETRY)]);
        let repo = repo.file("a/requirements.txt", a).file("b/pyproject.toml", b).file("c/uv.lock", c).file("d/poetry.lock", d);
        proptest::prop_assert_eq!(declared(&gather_in::<Subject>(&repo)), ["good - main"]);
    }
}
