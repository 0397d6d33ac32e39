//! `Pipfile.lock`, `pdm.lock` and `pylock.toml`, alone and together.

use super::*;

const PIPFILE: &str = r#"[[source]]
name = "own"
url = "https://registry.example.test/simple"
[requires]
python_version = "3.12"
[packages]
"Web[fast]" = ">= 1"
shop = { path = ".", editable = true }
winonly = { version = "*", os_name = "== 'nt'" }
[dev-packages]
forked = { git = "https://git.example.test/a", ref = "main" }
[docs]
pages = { version = "*", index = "own" }
"#;

const PIPFILE_LOCK: &str = r#"{
  "_meta": {"pipfile-spec": 6, "sources": [{"name": "own", "url": "https://registry.example.test/simple"}]},
  "default": {
    "web": {"version": "==1.0", "hashes": ["sha256:a"]},
    "both": {"version": "==2"},
    "shop": {"path": ".", "editable": true}
  },
  "develop": {
    "both": {"version": "==2"},
    "forked": {"git": "git+https://git.example.test/a@main", "ref": "b"},
    "packed": {"file": "https://files.example.test/packed.zip"}
  },
  "docs": {"pages": {"version": "==3"}}
}"#;

const PIPENV: [(&str, &str); 2] = [("Pipfile", PIPFILE), ("Pipfile.lock", PIPFILE_LOCK)];

#[test]
fn pipenv_gives_every_category_and_no_edges() {
    let found = gather::<Subject>(&PIPENV);
    assert_eq!(
        declared(&found),
        ["forked https://git.example.test/a dev", "pages - docs", "shop . main", "web >=1 main", "winonly - main"]
    );
    assert_eq!(
        packages(&found),
        [
            "both@2 registry",
            "forked@ git direct dev",
            "packed@ tarball dev",
            "pages@3 registry direct",
            "web@1.0 registry direct"
        ]
    );
    let web = package(&found, "web@1.0");
    let origin = json!({"resolved": "https://registry.example.test/simple", "integrity": "sha256:a", "line": 4});
    assert_eq!((json!(web.origins), web.dependencies), (json!([origin]), None));
    assert_eq!(package(&found, "forked@").origins[0].resolved.as_deref(), Some("https://git.example.test/a#b"));
    let project = &found.slice["projects"][0];
    assert_eq!((&project["manager"], &project["other_sources"]), (&json!("pipenv"), &json!(["pages"])));
    assert!(found.ids().is_empty());
    assert_any_encoding::<Subject>(&PIPENV, "Pipfile.lock");
}

const PDM_PROJECT: &str = r#"[project]
name = "shop"
dependencies = ["web[fast]>=1"]
optional-dependencies = { Command_Line = ["forked"] }
[tool.pdm.dev-dependencies]
test = ["check", "-e file:///${PROJECT_ROOT}/libs/kit#egg=kit"]
"#;

const PDM_LOCK: &str = r#"[metadata]
groups = ["default", "command-line", "test"]
lock_version = "4.5.0"
[[package]]
name = "web"
version = "1.0"
groups = ["default"]
dependencies = ["Two<2; python_version < '3.9'"]
files = [{ file = "web.whl", hash = "sha256:a" }]
[[package]]
name = "web"
version = "1.0"
extras = ["fast"]
groups = ["default"]
dependencies = ["web==1.0", "speed>=0.1.*"]
[[package]]
name = "speed"
version = "1"
groups = ["default", "test"]
[[package]]
name = "two"
version = "1"
groups = ["default"]
[[package]]
name = "two"
version = "2"
groups = ["test"]
[[package]]
name = "check"
version = "1"
groups = ["test"]
dependencies = ["two>=2"]
[[package]]
name = "forked"
version = "3"
git = "https://git.example.test/a"
revision = "b"
groups = ["command-line"]
[[package]]
name = "kit"
version = "0.1"
path = "./libs/kit"
groups = ["test"]
"#;

const PDM: [(&str, &str); 2] = [("pyproject.toml", PDM_PROJECT), ("pdm.lock", PDM_LOCK)];

const PDM_PACKAGES: [&str; 6] = [
    "check@1 registry direct dev",
    "forked@3 git direct",
    "speed@1 registry",
    "two@1 registry",
    "two@2 registry dev",
    "web@1.0 registry direct",
];

#[test]
fn pdm_merges_extras_and_links_the_versions_that_fit() {
    let found = gather::<Subject>(&PDM);
    assert_eq!(packages(&found), PDM_PACKAGES);
    assert_eq!(edges(&found), ["check@1 > two@2", "web@1.0 > speed@1", "web@1.0 > two@1"]);
    assert!(resolved(&found).contains(&"pyproject.toml: libs/kit".to_owned()));
    assert_eq!((&found.slice["projects"][0]["manager"], found.ids()), (&json!("pdm"), vec![]));
}

#[test]
fn an_old_pdm_lock_has_no_groups_and_keeps_its_hashes_apart() {
    let entries = PDM_LOCK.lines().filter(|line| !line.starts_with("groups")).collect::<Vec<_>>().join("\n");
    let old = entries + "\n[metadata.files]\n'Speed 1' = [{ file = 'speed.whl', hash = 'sha256:s' }]";
    let found = gather_in::<Subject>(&repo(&PDM).file("pdm.lock", old));
    assert_eq!(packages(&found), PDM_PACKAGES);
    assert_eq!(package(&found, "speed@1").origins[0].integrity.as_deref(), Some("sha256:s"));
}

const PYLOCK: &str = r#"lock-version = "1.0"
default-groups = ["default"]
[[packages]]
name = "web"
version = "1.0"
marker = "'default' in dependency_groups"
dependencies = [{ name = "two", version = "2" }]
wheels = [{ url = "https://registry.example.test/web.whl", hashes = { md5 = "m", sha256 = "a" } }]
[[packages]]
name = "two"
version = "1"
[[packages]]
name = "two"
version = "2"
[[packages]]
name = "check"
marker = "'test' in dependency_groups"
vcs = { type = "git", url = "https://git.example.test/a", commit-id = "b" }
[[packages]]
name = "shop"
directory = { path = "." }
"#;

const PEP_751: [(&str, &str); 2] = [("pyproject.toml", PDM_PROJECT), ("pylock.toml", PYLOCK)];

#[test]
fn pylock_gives_what_it_records() {
    let found = gather::<Subject>(&PEP_751);
    assert_eq!(
        packages(&found),
        ["check@ git direct dev", "two@1 registry", "two@2 registry", "web@1.0 registry direct"]
    );
    assert_eq!((edges(&found), found.ids()), (vec!["web@1.0 > two@2".to_owned()], vec![]));
    let origin = json!({"resolved": "https://registry.example.test/web.whl", "integrity": "sha256:a", "line": 8});
    assert_eq!(json!(package(&found, "web@1.0").origins), json!([origin]));

    let bare = "lock-version = '1.0'\n[[packages]]\nname = 'a'\nversion = '1'";
    let alone = package(&gather::<Subject>(&[("pylock.ci.toml", bare)]), "a@1");
    assert_eq!((alone.direct, alone.dev, alone.dependencies), (None, None, None));
}

#[test]
fn each_file_of_a_folder_keeps_its_whole_set() {
    let compiled = "# This file is autogenerated by pip-compile\nweb==1.0\nother==1";
    let more = [("pylock.ci.toml", PYLOCK), ("dev-requirements.txt", compiled)];
    let found = gather::<Subject>(&[PDM, PIPENV, more].concat());
    let graph = graph(&found);
    let count = |file: Option<&str>| {
        graph.packages.iter().filter(|one| one.origins.iter().any(|origin| origin.file.as_deref() == file)).count()
    };
    assert_eq!(graph.lockfile.as_deref(), Some("pdm.lock"));
    assert_eq!(
        [None, Some("Pipfile.lock"), Some("pylock.ci.toml"), Some("dev-requirements.txt")].map(count),
        [6, 5, 4, 2]
    );
    assert_eq!(resolved(&found).iter().filter(|one| *one == "pyproject.toml: web@1.0").count(), 1);
}

#[test]
fn a_lockfile_that_is_stale_or_broken_says_so() {
    for (files, from, to, id, line) in [
        (PIPENV, "==1.0", "==0.9", "lockfile.out_of_date", None),
        (PIPENV, "\"pages\"", "\"other\"", "lockfile.out_of_date", None),
        (PIPENV, ": 6", ": 7", "pipfile_lock.unknown_version", None),
        (PIPENV, "{\"version\": \"==2\"}", "2", "pipfile_lock.malformed", Some(5)),
        (PIPENV, "  \"default\"", "<<<<<<< HEAD\n\"default\"", "pipfile_lock.malformed", Some(3)),
        (PDM, "name = \"check\"", "name = \"other\"", "lockfile.out_of_date", None),
        (PDM, "4.5.0", "5.0", "pdm_lock.unknown_version", None),
        (PDM, "version = \"1.0\"\n", "", "pdm_lock.malformed", Some(4)),
        (PEP_751, "name = \"web\"", "name = \"other\"", "lockfile.out_of_date", None),
        (PEP_751, "\"1.0\"", "\"2.0\"", "pylock.unknown_version", None),
        (PEP_751, "name = \"web\"", "", "pylock.malformed", Some(3)),
    ] {
        let (name, text) = files[1];
        let found = gather_in::<Subject>(&repo(&files).file(name, text.replacen(from, to, 1)));
        assert_eq!((found.ids(), found.diagnostics[0].place.line), (vec![id], line), "{name}: {from}");
        let graph = graph(&found);
        assert_eq!(graph.lockfile.as_deref(), Some(name));
        assert_eq!(graph.accounted_files().contains(&name.to_owned()), line.is_none());
        assert!(graph.importers[0].dependencies.iter().any(|one| one.name == "web"));
    }
}

proptest::proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn a_damaged_pipfile_costs_only_itself(damaged in mutated(PIPFILE)) {
        assert_contained(&PIPENV, "Pipfile", damaged);
    }

    #[test]
    fn a_damaged_pipfile_lock_costs_only_itself(damaged in mutated(PIPFILE_LOCK)) {
        assert_contained(&PIPENV, "Pipfile.lock", damaged);
    }

    #[test]
    fn a_damaged_pdm_lock_costs_only_itself(damaged in mutated(PDM_LOCK)) {
        assert_contained(&PDM, "pdm.lock", damaged);
    }

    #[test]
    fn a_damaged_pylock_costs_only_itself(damaged in mutated(PYLOCK)) {
        assert_contained(&PEP_751, "pylock.toml", damaged);
    }
}
