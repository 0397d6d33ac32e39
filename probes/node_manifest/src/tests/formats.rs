//! What is peculiar to each lockfile format. What they share is in `round_trip`.

use proptest::prelude::*;

use super::*;

const NPM_1: &str = r#"{"lockfileVersion": 1, "dependencies": {
  "short": {"version": "npm:@x/real@2.0.0", "requires": {"inner": "1"}, "dependencies": {"inner": {"version": "1.0.0", "bundled": true}}},
  "forked": {"version": "github:team/forked#abc"},
  "packed": {"version": "https://files.example.test/packed-3.0.0.tgz"},
  "near": {"version": "file:near", "requires": {"inner": "2"}, "dependencies": {"inner": {"version": "2.0.0"}}}
}}"#;

#[test]
fn npm_1_writes_aliases_and_references_as_versions() {
    let found =
        locked(&json!({"dependencies": {"short": "npm:@x/real@2", "near": "file:near"}}), "package-lock.json", NPM_1);
    assert_eq!(
        packages(&found),
        [
            "@x/real@2.0.0 direct > inner@1.0.0",
            "forked@github:team/forked#abc git dev",
            "inner@1.0.0",
            "inner@2.0.0",
            "packed@3.0.0 tarball dev"
        ]
    );
    assert_eq!(found.raw["projects"][0]["local_folders"], json!([{"path": "near", "dependencies": ["inner@2.0.0"]}]));
    assert!(found.slice["primary"]["install_scripts"].is_null());
}

const NPM_3: &str = r#"{"lockfileVersion": 3, "packages": {
  "": {},
  "node_modules/api": {"link": true, "resolved": "libs/api"},
  "libs/api": {"dependencies": {"twice": "1"}},
  "libs/api/node_modules/twice": {"version": "1.0.0", "resolved": "https://other.example.test/twice/-/twice-1.0.0.tgz", "integrity": "b"},
  "node_modules/twice": {"version": "1.0.0", "resolved": "https://registry.example.test/twice/-/twice-1.0.0.tgz", "integrity": "a", "license": [1]},
  "node_modules/short": {"name": "real", "version": "1.0.0", "hasInstallScript": true, "peerDependencies": {"twice": "1"}},
  "node_modules/packed": {"version": "1.0.0", "resolved": "https://files.example.test/packed-1.0.0.tgz"}
}}"#;

#[test]
fn npm_3_keeps_each_origin_and_takes_dev_from_the_manifests() {
    let found = gather::<Subject>(&[
        (
            "package.json",
            r#"{"workspaces": ["libs/*"], "peerDependencies": {"short": "*"}, "devDependencies": {"short": "npm:real", "packed": "https://files.example.test/packed-1.0.0.tgz"}}"#,
        ),
        ("libs/api/package.json", r#"{"dependencies": {"twice": "1"}}"#),
        ("package-lock.json", NPM_3),
    ]);
    assert_eq!(
        packages(&found),
        ["packed@1.0.0 tarball direct dev", "real@1.0.0 direct dev > twice@1.0.0", "twice@1.0.0 direct"]
    );
    let origins = &found.raw["projects"][0]["packages"][2]["origins"];
    assert_eq!(
        [0, 1].map(|index| (&origins[index]["integrity"], &origins[index]["line"])),
        [(&json!("b"), &json!(5)), (&json!("a"), &json!(6))]
    );
    assert_eq!((&found.slice["primary"]["install_scripts"], found.ids()), (&json!(["real@1.0.0"]), vec![]));
}

const PNPM_5: &str = "lockfileVersion: 5.4
dependencies: {a_b: 1.0.0_peer@2.0.0, short: /peer/2.0.0}
packages:
  /a_b/1.0.0_peer@2.0.0: {requiresBuild: true, dependencies: {forked: git.example.test/team/forked/abc}}
  /peer/2.0.0: {}
  git.example.test/team/forked/abc: {name: forked, version: 0.1.0, resolution: {repo: 'ssh://git.example.test/forked', commit: abc}}
";

#[test]
fn pnpm_5_starts_peers_only_after_the_version() {
    let found = locked(&json!({"dependencies": {"a_b": "1", "short": "npm:peer"}}), "pnpm-lock.yaml", PNPM_5);
    assert_eq!(packages(&found), ["a_b@1.0.0 direct > forked@0.1.0", "forked@0.1.0 git", "peer@2.0.0 direct"]);
    assert_eq!(found.slice["primary"]["install_scripts"], json!(["a_b@1.0.0"]));
}

const PNPM_9: &str = "---
lockfileVersion: '9.0'
importers: {.: {packageManagerDependencies: {pnpm: {version: 11.0.0}}}}
packages: {pnpm@11.0.0: {}}
snapshots: {pnpm@11.0.0: {}}
---
lockfileVersion: '9.0'
importers:
  .:
    dependencies: {ui: {version: 1.0.0(core@1.0.0(patch_hash=a))}, near: {version: 'file:near'}, beside: {version: 'link:beside'}}
    devDependencies: {old: {version: ui@1.0.0(core@2.0.0)}}
packages:
  ui@1.0.0: {}
  core@1.0.0: {resolution: {tarball: 'https://registry.example.test/core/-/core-1.0.0.tgz'}}
  core@2.0.0: {}
  near@file:near: {resolution: {directory: near}}
  packed@file:a.tgz: {version: 3.0.0, resolution: {tarball: 'file:a.tgz'}}
snapshots:
  ui@1.0.0(core@1.0.0(patch_hash=a)): {dependencies: {core: 1.0.0(patch_hash=a)}}
  ui@1.0.0(core@2.0.0): {dependencies: {core: 2.0.0}}
  core@1.0.0(patch_hash=a): {}
  core@2.0.0: {}
  near@file:near: {dependencies: {packed: 'file:a.tgz'}}
  packed@file:a.tgz: {}
";

#[test]
fn pnpm_9_is_walked_before_its_peer_variants_are_merged() {
    let manifest = json!({"dependencies": {"ui": "catalog:", "near": "file:near", "beside": "link:beside"}, "devDependencies": {"old": "npm:ui"}});
    let found = locked(&manifest, "pnpm-lock.yaml", PNPM_9);
    assert_eq!(
        packages(&found),
        ["core@1.0.0", "core@2.0.0 dev", "packed@3.0.0 tarball", "ui@1.0.0 direct > core@1.0.0 core@2.0.0"]
    );
    assert!(found.diagnostics.is_empty());
}

#[test]
fn pnpms_own_tools_are_never_the_projects_packages() {
    let only_tools = &PNPM_9[..PNPM_9.rfind("lockfileVersion").unwrap()];
    assert_eq!(locked(&json!({}), "pnpm-lock.yaml", only_tools).slice["primary"]["lockfile"]["package_count"], 0);
}

pub(super) const CLASSIC: &str = r#"# yarn lockfile v1

"@x/real@^2", "short@npm:@x/real@^2":
  version "2.0.0"
  resolved "https://registry.example.test/@x/real/-/real-2.0.0.tgz#a"
  integrity "sha1-a sha512-b"
  dependencies:
    forced "^1"
  optionalDependencies:
    absent "^1"

forced@3.0.0:
  version "3.0.0"

forked@team/forked#v1:
  version "0.1.0"
  resolved "https://code.example.test/team/forked/tar.gz/0123456789abcdef0123456789abcdef01234567"

"near@file:./libs/near":
  version "0.0.0"
  dependencies:
    forked team/forked#v1
"#;

#[test]
fn yarn_1_follows_aliases_resolutions_and_folders() {
    let found = gather::<Subject>(&[
        (
            "package.json",
            r#"{"workspaces": ["app"], "devDependencies": {"short": "npm:@x/real@^2"}, "resolutions": {"**/@x/real/forced": "3.0.0"}}"#,
        ),
        ("app/package.json", r#"{"dependencies": {"near": "file:../libs/near"}}"#),
        ("yarn.lock", CLASSIC),
    ]);
    assert_eq!(packages(&found), ["@x/real@2.0.0 direct dev > forced@3.0.0", "forced@3.0.0 dev", "forked@0.1.0 git"]);
    assert!(found.diagnostics.is_empty());
}

const BERRY: &str = r#"__metadata: {version: 8}
"app@workspace:.": {version: 0.0.0-use.local, resolution: "app@workspace:.", dependencies: {tool: "npm:^1"}}
"lib@patch:lib@npm%3A1.0.0#./a.patch::locator=app%40workspace%3A.":
  {version: 1.0.0, resolution: "lib@patch:lib@npm%3A1.0.0#./a.patch::hash=1", dependencies: {leaf: "npm:^1"}, checksum: b}
"lib@npm:1.0.0": {version: 1.0.0, resolution: "lib@npm:1.0.0::__archiveUrl=https%3A%2F%2Fregistry.example.test%2Flib", checksum: a}
"leaf@npm:^1": {version: 1.0.0, resolution: "leaf@npm:1.0.0"}
"leaf@npm:2.0.0": {version: 2.0.0, resolution: "leaf@npm:2.0.0"}
"tool@npm:^1": {version: 1.0.0, resolution: "tool@https://git.example.test/tool.git#commit=a", dependencies: {leaf: "npm:^1"}}
"near@portal:./near::locator=app%40workspace%3A.": {resolution: "near@portal:./near::locator=app%40workspace%3A."}
"#;

#[test]
fn berry_applies_resolutions_catalogs_and_patches() {
    let manifest = json!({
        "name": "app",
        "dependencies": {"lib": "^1", "near": "portal:./near"},
        "devDependencies": {"tool": "catalog:tools"},
        "resolutions": {"lib/leaf": "2.0.0", "lib@^1": "patch:lib@npm%3A1.0.0#./a.patch"},
    });
    let found = gather::<Subject>(&[
        ("package.json", &manifest.to_string()),
        ("yarn.lock", BERRY),
        (".yarnrc.yml", "catalogs: {tools: {tool: ^1}}"),
    ]);
    assert_eq!(
        packages(&found),
        ["leaf@1.0.0 dev", "leaf@2.0.0", "lib@1.0.0 direct > leaf@2.0.0", "tool@1.0.0 git direct dev > leaf@1.0.0"]
    );
    assert_eq!(found.raw["projects"][0]["packages"][2]["origins"][1]["resolved"], "https://registry.example.test/lib");
    assert!(found.diagnostics.is_empty());
}

const BUN: &str = r#"{"lockfileVersion": 1, "packages": {
  "@x/api": ["@x/api@workspace:api"],
  "@x/api/leaf": ["leaf@2.0.0", "", {"dependencies": {"bit": "1"}}, "sha512-a"],
  "@x/bit": ["@x/bit@9.0.0", "", {}],
  "bit": ["bit@1.0.0", "", {}],
  "leaf": ["leaf@1.0.0", "", {}],
  "forked": ["forked@github:team/forked#abc", {"peerDependencies": {"leaf": "1"}}, "team-forked-abc"],
}}"#;

#[test]
fn bun_nests_by_name_and_a_scope_is_no_parent() {
    let found = gather::<Subject>(&[
        ("package.json", r#"{"workspaces": ["api"], "devDependencies": {"forked": "team/forked"}}"#),
        ("api/package.json", r#"{"name": "@x/api", "dependencies": {"leaf": "2"}}"#),
        ("bun.lock", BUN),
    ]);
    assert_eq!(
        packages(&found),
        [
            "@x/bit@9.0.0 dev",
            "bit@1.0.0",
            "forked@github:team/forked#abc git direct dev > leaf@1.0.0",
            "leaf@1.0.0 dev",
            "leaf@2.0.0 direct > bit@1.0.0"
        ]
    );
}

fn damaged_lockfile() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    let samples = [
        ("package-lock.json", NPM_1),
        ("package-lock.json", NPM_3),
        ("pnpm-lock.yaml", PNPM_5),
        ("pnpm-lock.yaml", PNPM_9),
        ("yarn.lock", CLASSIC),
        ("yarn.lock", BERRY),
        ("bun.lock", BUN),
    ];
    prop::sample::select(samples.to_vec()).prop_flat_map(|(path, text)| (Just(path), mutated(text)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, ..seeded() })]
    #[test]
    fn a_damaged_lockfile_gives_a_closed_graph_or_a_diagnostic((path, bytes) in damaged_lockfile()) {
        let found = gather_in::<Subject>(&repo(&[("package.json", "{}")]).file(path, bytes));
        prop_assert!(!found.slice["primary"]["lockfile"]["package_count"].is_null() || found.confidence == Confidence::Low);
        let all = found.raw["projects"][0]["packages"].as_array().unwrap();
        let ids: Vec<Value> = all.iter().map(|one| format!("{}@{}", one["name"].as_str().unwrap(), one["version"].as_str().unwrap()).into()).collect();
        prop_assert!(all.iter().flat_map(|one| one["dependencies"].as_array().unwrap()).all(|edge| ids.contains(edge)));
    }
}
