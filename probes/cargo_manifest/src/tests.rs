mod staleness;

use codegenie_probe_common::testing::*;
use codegenie_sdk::testing::Gathered;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::CargoManifest as Subject;

const REGISTRY: &str = "sparse+https://registry.example.test/";
const GIT: &str = "git+https://git.example.test/oar?branch=a%2Fb#c0ffee";

/// A lockfile of `("name version", source, references)`, six lines for each after the first.
fn lock(listings: &[(&str, &str, &[&str])]) -> String {
    let mut text = "version = 4\n".to_owned();
    for (id, source, references) in listings {
        let (name, version) = id.split_once(' ').unwrap();
        let source = if source.is_empty() { String::new() } else { format!("source = '{source}'") };
        text += &format!(
            "[[package]]\nname = '{name}'\nversion = '{version}'\n{source}\ndependencies = {references:?}\n\n"
        );
    }
    text
}

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\n{rest}")
}

fn project<'a>(found: &'a Gathered, folder: &str) -> &'a Value {
    found.raw["projects"].as_array().unwrap().iter().find(|project| project["path"] == folder).unwrap()
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|one| one[field].as_str().unwrap_or("-")).collect()
}

/// `name@version`, then `direct`, and `dev` or `dev?` if that is unknown.
fn packages(found: &Gathered, folder: &str) -> Vec<String> {
    let line = |one: &Value| {
        let direct = if one["direct"] == true { " direct" } else { "" };
        let dev = one["dev"].as_bool().map_or(" dev?", |dev| if dev { " dev" } else { "" });
        format!("{}@{}{direct}{dev}", one["name"], one["version"]).replace('"', "")
    };
    project(found, folder)["packages"].as_array().unwrap().iter().map(line).collect()
}

fn diagnostics(found: &Gathered) -> Vec<(&str, Option<u32>)> {
    found.diagnostics.iter().map(|one| (one.id.as_str(), one.place.line)).collect()
}

const ROOT: &str = r#"[workspace]
members = ["crates/*", "fixtures/rig"]
exclude = ["crates/apart"]
package.license = "MIT/Apache-2.0"
[workspace.dependencies]
old_rope = { package = "rope", version = "0.7" }
hull = { path = "hull" }
"#;

const BOAT: &str = r#"[package]
name = "boat"
license.workspace = true
[dependencies]
rope = { version = "1", optional = true, registry = "yard" }
hull.workspace = true
apart = { path = "../apart" }
[target.'cfg(unix)'.dev-dependencies]
old_rope.workspace = true
"#;

fn workspace_lock() -> String {
    lock(&[
        ("apart 0.0.0", "", &["nail"]),
        ("boat 0.0.0", "", &["apart", "hull", "rope 0.7.1", "rope 1.2.0"]),
        ("hemp 1.0.0", REGISTRY, &[]),
        ("hull 0.0.0", "", &["tar"]),
        ("nail 1.0.0", REGISTRY, &[]),
        ("rig 0.0.0", "", &[]),
        ("rope 0.7.1", REGISTRY, &["hemp"]),
        ("rope 1.2.0", REGISTRY, &[]),
        ("tar 2.0.0", REGISTRY, &[]),
    ])
}

fn workspace_with(changed: &[(&str, &str)]) -> Gathered {
    let lockfile = workspace_lock();
    let files = [
        ("Cargo.toml", ROOT),
        ("Cargo.lock", &lockfile),
        ("crates/boat/Cargo.toml", BOAT),
        ("crates/apart/Cargo.toml", &manifest("apart", "[dependencies]\nnail = '1'")),
        ("hull/Cargo.toml", &manifest("hull", "[build-dependencies]\ntar = '2'")),
        ("fixtures/rig/Cargo.toml", &manifest("rig", "")),
        ("fixtures/broken/Cargo.toml", "["),
        ("vendor/tar/Cargo.toml", &manifest("tar", "")),
    ];
    gather::<Subject>(&[&files, changed].concat())
}

#[test]
fn a_workspaces_manifests_say_what_is_direct_and_what_ships() {
    let found = workspace_with(&[]);
    assert_eq!(
        packages(&found, "."),
        ["hemp@1.0.0 dev", "nail@1.0.0", "rope@0.7.1 direct dev", "rope@1.2.0 direct", "tar@2.0.0 direct"]
    );
    let project = project(&found, ".");
    assert_eq!(each(&project["importers"], "path"), [".", "crates/boat", "fixtures/rig", "hull"]);
    let boat = &project["importers"][1];
    assert_eq!(boat["license"], "MIT OR Apache-2.0");
    assert_eq!(each(&boat["dependencies"], "type"), ["optional", "runtime", "runtime", "dev"]);
    assert_eq!(each(&boat["dependencies"], "local"), ["-", "hull", "crates/apart", "-"]);
    assert_eq!(project["local_folders"], json!([{"path": "crates/apart", "dependencies": ["nail@1.0.0"]}]));
    assert_eq!(project["other_sources"], json!(["rope"]));
    assert_eq!(project["files"].as_array().unwrap().len(), 5);
    assert_eq!(each(&found.raw["projects"], "path"), ["."]);
    assert_eq!(found.raw["other_files"], json!(["crates/apart/Cargo.toml"]));
    assert_eq!(diagnostics(&found), []);
}

#[test]
fn what_a_path_dependency_declares_and_nothing_locks_is_a_project_of_its_own() {
    let apart = manifest("apart", "[dependencies]\nnail = '1'\n[dev-dependencies]\nsaw = '3'");
    let found = workspace_with(&[("crates/apart/Cargo.toml", &apart)]);
    assert_eq!(each(&project(&found, "crates/apart")["importers"][0]["dependencies"], "name"), ["saw"]);
}

#[test]
fn a_wildcard_matches_a_hidden_folder() {
    let found = gather::<Subject>(&[
        (".tools/Cargo.toml", "[workspace]\nmembers = ['./*']"),
        (".tools/.saw/Cargo.toml", &manifest("saw", "")),
    ]);
    assert_eq!(each(&project(&found, ".tools")["importers"], "path"), [".tools", ".tools/.saw"]);
}

#[test]
fn a_member_may_lie_outside_its_workspace_or_have_a_lockfile_of_its_own() {
    let found = gather::<Subject>(&[
        ("root/Cargo.toml", "[workspace]\nmembers = ['../side']\ndependencies.tar = '=2.0.0'"),
        ("side/Cargo.toml", &manifest("side", "workspace = '../root'\n[dependencies]\ntar.workspace = true")),
        ("side/Cargo.lock", &lock(&[("side 0.0.0", "", &["tar"]), ("tar 2.0.0", REGISTRY, &[])])),
    ]);
    assert_eq!(project(&found, "root")["files"], json!(["Cargo.toml", "../side/Cargo.toml"]));
    assert_eq!(packages(&found, "root"), ["tar@2.0.0 direct"]);
    assert_eq!(packages(&found, "side"), ["tar@2.0.0 direct"]);
}

#[test]
fn copies_from_two_sources_are_one_package_and_are_walked_apart() {
    let declared = "[dependencies]\noar = { git = 'https://git.example.test/oar.git', branch = 'a/b' }
        [dev-dependencies]\nstable = { package = 'oar', version = '1' }";
    let lockfile = lock(&[
        (
            "app 0.0.0",
            "",
            &["oar 1.0.0 (git+https://git.example.test/oar?branch=a%2Fb)", &format!("oar 1.0.0 ({REGISTRY})")],
        ),
        ("ash 1.0.0", REGISTRY, &[]),
        ("elm 1.0.0", REGISTRY, &[]),
        ("oar 1.0.0", GIT, &["ash"]),
        ("oar 1.0.0", REGISTRY, &["elm"]),
    ]);
    let found = gather::<Subject>(&[("Cargo.toml", &manifest("app", declared)), ("Cargo.lock", &lockfile)]);
    assert_eq!(packages(&found, "."), ["ash@1.0.0", "elm@1.0.0 dev", "oar@1.0.0 direct"]);
    let oar = &project(&found, ".")["packages"][2];
    assert_eq!(oar["source"], "git");
    assert_eq!(
        each(&oar["origins"], "resolved"),
        ["https://git.example.test/oar#c0ffee", "https://registry.example.test/"]
    );
    assert_eq!(oar["dependencies"], json!(["ash@1.0.0", "elm@1.0.0"]));
}

#[test]
fn a_patch_by_a_folder_is_no_package_and_passes_on_what_ships() {
    let declared = "[dependencies]\noar = '1'\n[patch.yard]\nash = { path = 'forks/ash' }";
    let lockfile = lock(&[
        ("app 0.0.0", "", &["oar"]),
        ("ash 1.0.0", "", &["elm"]),
        ("elm 1.0.0", REGISTRY, &[]),
        ("oar 1.0.0", REGISTRY, &["ash"]),
    ]) + "[[patch.unused]]\nname = 'idle'\nversion = '1.0.0'";
    let found = gather::<Subject>(&[("Cargo.toml", &manifest("app", declared)), ("Cargo.lock", &lockfile)]);
    assert_eq!(packages(&found, "."), ["elm@1.0.0", "oar@1.0.0 direct"]);
    assert_eq!(each(&project(&found, ".")["local_folders"], "path"), ["forks/ash"]);
    assert_eq!(each(&project(&found, ".")["overrides"], "specifier"), ["file:forks/ash"]);
}

const FIRST_VERSION: &str = r#"[root]
name = "app"
version = "0.1.0"
dependencies = ["oar 1.0.0 (registry+https://registry.example.test)"]
[[package]]
name = "ash"
version = "2.0.0"
source = "registry+https://registry.example.test"
[[package]]
name = "oar"
version = "1.0.0"
source = "registry+https://registry.example.test"
replace = "oar 1.0.0 (git+https://git.example.test/oar)"
[[package]]
name = "oar"
version = "1.0.0"
source = "git+https://git.example.test/oar#c0ffee"
dependencies = ["ash 2.0.0 (registry+https://registry.example.test)"]
[metadata]
"checksum ash 2.0.0 (registry+https://registry.example.test)" = "abcd"
"checksum oar 1.0.0 (git+https://git.example.test/oar)" = "<none>"
"#;

#[test]
fn the_first_version_has_a_root_replacements_and_checksums_at_the_end() {
    let found = gather::<Subject>(&[
        ("Cargo.toml", &manifest("app", "[dependencies]\noar = '1'")),
        ("Cargo.lock", FIRST_VERSION),
    ]);
    assert_eq!(packages(&found, "."), ["ash@2.0.0", "oar@1.0.0 direct"]);
    let listed = &project(&found, ".")["packages"];
    assert_eq!(
        listed[0]["origins"],
        json!([{"resolved": "https://registry.example.test", "integrity": "sha256:abcd", "line": 6}])
    );
    assert_eq!(each(&listed[1]["origins"], "integrity"), ["-", "-"]);
    assert_eq!(diagnostics(&found), []);
}

#[test]
fn without_a_lockfile_only_a_pin_is_a_package() {
    let declared = "[dependencies]\na = '1.2.3'\nb = '=1.2'\nalias = { package = 'c', version = '^2' }
        [dev-dependencies]\nd = '= 1.0.0-rc.1'";
    let found = gather::<Subject>(&[("Cargo.toml", &manifest("app", declared))]);
    assert_eq!(packages(&found, "."), ["d@1.0.0-rc.1 direct dev"]);
    let project = project(&found, ".");
    assert_eq!(each(&project["importers"][0]["dependencies"], "name"), ["a", "b", "c", "d"]);
    assert_eq!(project["packages"][0]["origins"][0]["line"], 8);
    assert!(project["lockfile"].is_null());
}

#[test]
fn a_broken_lockfile_leaves_what_is_declared() {
    for (broken, line) in [
        ("version = 4\n<<<<<<< ours\n", 2),
        ("version = 4\n[[package]]\nname = 'a'", 2),
        ("version = 4\npackage = 1", 2),
        ("[[package]]\nname = 'a'\nversion = '1'\ndependencies = 'b'", 4),
        ("", 1),
    ] {
        let found = gather::<Subject>(&[
            ("Cargo.toml", &manifest("app", "[dependencies]\na = '=1.0.0'")),
            ("Cargo.lock", broken),
        ]);
        assert_eq!(diagnostics(&found), [("cargo_lock.malformed", Some(line))], "{broken}");
        assert_eq!(packages(&found, "."), ["a@1.0.0 direct"]);
        assert_eq!(project(&found, ".")["lockfile"], "Cargo.lock");
        assert_eq!(project(&found, ".")["files"], json!(["Cargo.toml"]));
    }
}

#[test]
fn what_a_broken_or_missing_manifest_needs_may_or_may_not_ship() {
    let found = workspace_with(&[("hull/Cargo.toml", &manifest("hull", "[dependencies]\ntar = 2"))]);
    assert_eq!(diagnostics(&found), [("cargo_toml.malformed", Some(4))]);
    assert_eq!(packages(&found, ".")[2..], ["rope@0.7.1 direct dev", "rope@1.2.0 direct", "tar@2.0.0 direct dev?"]);

    let found = gather::<Subject>(&[("Cargo.lock", FIRST_VERSION)]);
    assert_eq!(packages(&found, "."), ["ash@2.0.0 dev?", "oar@1.0.0 direct dev?"]);
}

#[test]
fn a_lockfile_that_lacks_a_declaration_or_a_package_is_out_of_date() {
    for (declared, names) in [("tar = '3'", "tar@3"), ("tar = '2'\npitch = '1'", "pitch@1")] {
        let found = workspace_with(&[("hull/Cargo.toml", &manifest("hull", &format!("[dependencies]\n{declared}")))]);
        assert_eq!(diagnostics(&found), [("lockfile.out_of_date", Some(21))]);
        assert_eq!(found.diagnostics[0].message, format!("it lacks what hull/Cargo.toml declares: {names}"));
    }
    let found = workspace_with(&[("Cargo.lock", &workspace_lock().replace("[\"hemp\"]", "[\"flax\"]"))]);
    assert_eq!(diagnostics(&found), [("lockfile.out_of_date", Some(42))]);
    assert_eq!(packages(&found, ".")[0], "hemp@1.0.0 dev?");
    assert!(project(&found, ".")["incomplete"].is_string());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damaged_files_never_cost_a_healthy_project(
        a in mutated(ROOT), b in mutated(BOAT), c in mutated(&workspace_lock()), d in mutated(FIRST_VERSION)
    ) {
        let repo = repo(&[("good/Cargo.toml", &manifest("app", "[dependencies]\noar = '1'")), ("good/Cargo.lock", FIRST_VERSION)]);
        let repo = repo.file("a/Cargo.toml", a).file("a/crates/boat/Cargo.toml", b).file("a/Cargo.lock", c).file("d/Cargo.lock", d);
        prop_assert_eq!(packages(&gather_in::<Subject>(&repo), "good"), ["ash@2.0.0", "oar@1.0.0 direct"]);
    }

    #[test]
    fn a_package_ships_if_a_normal_dependency_leads_to_it(next in prop::collection::vec(0..8usize, 8)) {
        let ids: Vec<String> = (0..8).map(|at| format!("p{at} 1.0.0")).collect();
        let edges: Vec<[&str; 1]> = next.iter().map(|&to| [ids[to].as_str()]).collect();
        let mut listings: Vec<(&str, &str, &[&str])> = vec![("app 0.0.0", "", &["p0", "p1"])];
        listings.extend(ids.iter().zip(&edges).map(|(id, edges)| (id.as_str(), REGISTRY, &edges[..])));
        let declared = manifest("app", "[dependencies]\np0 = '1'\n[dev-dependencies]\np1 = '1'");
        let found = gather::<Subject>(&[("Cargo.toml", &declared), ("Cargo.lock", &lock(&listings))]);
        let shipped: Vec<usize> = std::iter::successors(Some(0), |&at| Some(next[at])).take(8).collect();
        for at in 0..8 {
            prop_assert_eq!(&project(&found, ".")["packages"][at]["dev"], &json!(!shipped.contains(&at)));
        }
    }
}
