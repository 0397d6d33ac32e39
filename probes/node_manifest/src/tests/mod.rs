mod formats;
mod pnpm;
mod round_trip;
mod staleness;
mod yarn_extensions;
mod yarn_text;

use codegenie_probe_common::testing::*;
use codegenie_sdk::Confidence;
use codegenie_sdk::testing::Gathered;
use serde_json::{Value, json};

use crate::NodeManifest as Subject;

fn locked(manifest: &Value, lockfile: &str, text: &str) -> Gathered {
    gather::<Subject>(&[("package.json", &manifest.to_string()), (lockfile, text)])
}

/// One line for each package: its id, its source unless a registry, its flags, then `>` and its dependencies.
fn packages(found: &Gathered) -> Vec<String> {
    let line = |one: &Value| {
        let id = format!("{}@{}", one["name"].as_str().unwrap(), one["version"].as_str().unwrap());
        let source = one["source"].as_str().filter(|source| *source != "registry");
        let flags = ["direct", "dev"].into_iter().filter(|flag| one[flag] == true);
        let edges: Vec<&str> = one["dependencies"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        [id.as_str()]
            .into_iter()
            .chain(source)
            .chain(flags)
            .chain((!edges.is_empty()).then_some(">"))
            .chain(edges)
            .collect::<Vec<_>>()
            .join(" ")
    };
    found.raw["projects"][0]["packages"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::Manifests>("node_manifest");
}

#[test]
fn old_and_odd_field_shapes_are_read_as_npm_reads_them() {
    let manifest = r#"{"engines": ["node 8"], "bundledDependencies": true, "dependencies": {"a": "1", "b": "1", "a": "2", "c": 3}, "devDependencies": []}"#;
    let found = gather::<Subject>(&[("package.json", manifest)]);
    let primary = &found.slice["primary"];
    assert_eq!((&primary["declared_engines"], &primary["bundled_dependencies"]), (&json!({}), &json!(["a", "b"])));
    assert_eq!(
        (&primary["direct_dependencies"], &primary["lockfile"], found.ids()),
        (&json!({"runtime": 2, "dev": 0}), &json!(null), vec![])
    );
}

#[test]
fn members_are_importers_even_without_a_lockfile() {
    let found = gather::<Subject>(&[
        (
            "package.json",
            r#"{"workspaces": ["libs/*"], "dependencies": {"kit": "*", "near": "file:near", "bcrypt": "5"}}"#,
        ),
        ("libs/kit/package.json", r#"{"name": "kit", "scripts": {"postinstall": "x"}}"#),
    ]);
    let importers = &found.raw["projects"][0]["importers"];
    assert_eq!(
        importers[1],
        json!({"path": "libs/kit", "name": "kit", "scripts": {"postinstall": "x"}, "dependencies": []})
    );
    assert_eq!(
        [0, 1, 2].map(|index| &importers[0]["dependencies"][index]["local"]),
        [&json!(null), &json!("libs/kit"), &json!("near")]
    );
    assert_eq!(found.ids(), ["native_modules.not_locked"]);
}

#[test]
fn native_modules_are_every_locked_version_and_suspects_name_their_evidence() {
    let lock = json!({"lockfileVersion": 3, "packages": {
        "node_modules/bcrypt": {"version": "5.0.0", "dependencies": {"nan": "2"}},
        "node_modules/gears": {"version": "1.0.0", "dependencies": {"nan": "2", "bcrypt": "4"}},
        "node_modules/gears/node_modules/bcrypt": {"version": "4.0.0"},
        "node_modules/nan": {"version": "2.0.0"},
        "node_modules/node-gyp": {"version": "9.0.0"},
        "node_modules/npm": {"version": "9.0.0", "dependencies": {"node-gyp": "9"}},
    }});
    let found = locked(&json!({"dependencies": {"gears": "1"}}), "package-lock.json", &lock.to_string());
    let native = &found.slice["primary"]["native_modules"];
    assert_eq!(
        [0, 1].map(|index| (&native["packages"][index]["version"], &native["packages"][index]["dev"])),
        [(&json!("4.0.0"), &json!(false)), (&json!("5.0.0"), &json!(true))]
    );
    assert_eq!(
        (&native["suspected"], &native["detected"]),
        (&json!([{"name": "gears", "version": "1.0.0", "evidence": ["nan"]}]), &json!(true))
    );
}

#[test]
fn a_lockfile_that_cannot_be_trusted_says_so() {
    let npm = |version, entry| json!({"lockfileVersion": version, "packages": {"node_modules/a": entry}}).to_string();
    let pnpm =
        "lockfileVersion: '9.0'\nimporters: {.: {dependencies: {a: {version: 1.0.0}}}}\npackages: {a@1.0.0: {}}\n";
    for (file, text, id) in [
        ("package-lock.json", npm(9, json!({"version": "1.0.0"})), "npm_lock.unknown_version"),
        ("package-lock.json", npm(3, json!({"version": "2.0.0"})), "lockfile.out_of_date"),
        ("package-lock.json", npm(3, json!({"optional": true})), "lockfile.out_of_date"),
        ("package-lock.json", r#"{"lockfileVersion": 3, "packages": []}"#.to_owned(), "npm_lock.malformed"),
        ("package-lock.json", "{}".to_owned(), "npm_lock.malformed"),
        ("pnpm-lock.yaml", pnpm.to_owned(), "pnpm_lock.incomplete"),
        ("pnpm-lock.yaml", pnpm.replace("9.0", "12.0") + "snapshots: {a@1.0.0: {}}", "pnpm_lock.unknown_version"),
        ("pnpm-lock.yaml", String::new(), "pnpm_lock.malformed"),
        (
            "yarn.lock",
            "a@^1:\n  version \"1.0.0\"\n  dependencies:\n    gone \"1\"\n".to_owned(),
            "yarn_lock.incomplete",
        ),
        ("yarn.lock", "a@^1:\n".to_owned(), "yarn_lock.malformed"),
        ("yarn.lock", "__metadata: {version: 8}\na@npm:^1: {version: 1.0.0}".to_owned(), "yarn_lock.malformed"),
        ("bun.lock", r#"{"lockfileVersion": 1, "packages": {"a": []}}"#.to_owned(), "bun_lock.malformed"),
        ("bun.lockb", String::new(), "bun_lock.binary_unparsed"),
    ] {
        let found = locked(&json!({"dependencies": {"a": "^1"}}), file, &text);
        assert_eq!((found.ids(), found.confidence), (vec![id], Confidence::Low), "{text}");
        let unread = id.ends_with("malformed") || id.ends_with("unparsed");
        assert_eq!(found.slice["primary"]["lockfile"]["package_count"].is_null(), unread);
    }
}

#[test]
fn a_lockfile_that_lost_is_reported() {
    let found = gather::<Subject>(&[("package.json", "{}"), ("yarn.lock", ""), ("package-lock.json", "broken")]);
    assert_eq!(
        (found.ids(), &found.slice["primary"]["lockfile"]["name"]),
        (vec!["lockfile.multi_present"], &json!("yarn.lock"))
    );
}

#[test]
fn what_a_first_version_npm_lockfile_nests_in_a_folder_belongs_to_that_member() {
    let lock = json!({"lockfileVersion": 1, "dependencies": {
        "ms": {"version": "2.0.0"},
        "api": {"version": "file:api", "requires": {"ms": "1"}, "dependencies": {"ms": {"version": "1.0.0"}}},
    }});
    let found = gather::<Subject>(&[
        ("package.json", r#"{"workspaces": ["api"], "devDependencies": {"ms": "2"}}"#),
        ("api/package.json", r#"{"name": "api", "dependencies": {"ms": "1"}}"#),
        ("package-lock.json", &lock.to_string()),
    ]);
    assert_eq!((packages(&found).join(", ").as_str(), found.ids()), ("ms@1.0.0 direct, ms@2.0.0 direct dev", vec![]));
}

#[test]
fn a_name_declared_twice_resolves_by_the_range_that_yarn_locked() {
    let manifest = json!({"dependencies": {"a": "^1"}, "devDependencies": {"a": "^1.2"}});
    let commit = "0123456789".repeat(4);
    let lock = format!("a@^1.2:\n  version \"1.2.0\"\n  resolved \"https://git.example.test/acme/a#{commit}\"\n");
    assert_eq!(packages(&locked(&manifest, "yarn.lock", &lock)), ["a@1.2.0 git direct"]);
}

#[test]
fn a_berry_package_is_what_its_resolution_fetches() {
    let lock = "__metadata:\n  version: 8\n\"a@npm:^1\":\n  version: 1.0.0\n  resolution: \"a@npm:1.6.6\"\n";
    assert_eq!(packages(&locked(&json!({"dependencies": {"a": "^1"}}), "yarn.lock", lock)), ["a@1.6.6 direct"]);
}

#[test]
fn what_an_extension_adds_in_a_fourth_version_npm_lockfile_is_a_dependency() {
    let lock = json!({"lockfileVersion": 4, "packages": {
        "": {"packageExtensionsHash": "sha512-a", "npmExtensionHash": "sha512-b"},
        "node_modules/a": {
            "version": "1.0.0",
            "dependencies": {"b": "1"},
            "packageExtensionsApplied": {"selector": "a", "dependencies": ["b"]},
        },
        "node_modules/b": {"version": "1.0.0", "patched": {"path": "patches/b.patch", "integrity": "sha512-c"}},
    }});
    let found = locked(&json!({"dependencies": {"a": "^1"}}), "package-lock.json", &lock.to_string());
    assert_eq!((packages(&found).join(", ").as_str(), found.ids()), ("a@1.0.0 direct > b@1.0.0, b@1.0.0", vec![]));
}

#[test]
fn a_nested_override_in_a_third_version_bun_lockfile_is_a_nested_package() {
    let lock = json!({"lockfileVersion": 3, "overrides": {"a": {"b": "2.0.0"}}, "packages": {
        "a": ["a@1.0.0", "", {"dependencies": {"b": "1"}}, "sha512-a"],
        "b": ["b@1.0.0", "", {}, "sha512-b"],
        "a/b": ["b@2.0.0", "", {}, "sha512-c"],
    }});
    let found = locked(&json!({"dependencies": {"a": "^1", "b": "^1"}}), "bun.lock", &lock.to_string());
    assert_eq!(packages(&found), ["a@1.0.0 direct > b@2.0.0", "b@1.0.0 direct", "b@2.0.0"]);
    assert!(found.diagnostics.is_empty());
}
