use codegenie_probe_common::testing::{gather, gather_in, mutated, repo, seeded};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

const LOCK: &str = include_str!("../../../fuzz/seeds/composer_lock");
const JSON: &str = include_str!("../../../fuzz/seeds/composer_json");

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn a_lockfile_gives_packages_edges_scopes_and_licences() {
    let found = gather::<ComposerManifest>(&[(LOCKFILE, LOCK), (MANIFEST, JSON)]);
    assert_eq!(found.diagnostics, []);
    let project = &found.raw["projects"][0];
    let packages = &project["packages"];
    assert_eq!(column(packages, "name"), json!(["farm/barn", "farm/bell", "farm/scale"]));
    assert_eq!(column(packages, "version"), json!(["v2.1.0", "dev-main", "1.4.2"]));
    assert_eq!(column(packages, "direct"), json!([true, false, true]));
    assert_eq!(column(packages, "dev"), json!([false, false, true]));
    assert_eq!(column(packages, "dependencies"), json!([["farm/bell@dev-main"], [], []]));
    assert_eq!(column(packages, "license"), json!(["MIT OR GPL-2.0-only", null, null]));
    assert_eq!(column(packages, "source"), json!(["registry", "git", null]));
    assert_eq!(column(packages, "install_script"), json!([false, false, true]));
    let archive = json!([{"resolved": "https://registry.example.test/barn.zip", "integrity": "sha1:aa11", "line": 4}]);
    assert_eq!(packages[0]["origins"], archive);
    assert_eq!(packages[1]["origins"][0]["resolved"], "https://git.example.test/bell.git#abc123");
    assert_eq!(project["local_folders"], json!([{"path": "parts/gate", "dependencies": ["farm/bell@dev-main"]}]));
    assert_eq!(column(&project["importers"][0]["dependencies"], "local"), json!([null, "parts/gate", null]));
    assert_eq!(project["importers"][0]["license"], "MIT");
    assert_eq!(project["files"], json!([LOCKFILE, MANIFEST]));
}

#[test]
fn what_is_replaced_or_provided_is_named_unless_it_is_virtual() {
    let links = r#""replace": {"Farm/Loft": "self.version", "ext-hay": "*"},
        "provide": {"farm/door": "1.0", "farm/alarm-implementation": "1.0"}"#;
    let lock = format!(r#"{{"packages": [{{"name": "farm/barn", "version": "2.0", {links}}}]}}"#);
    let found = gather::<ComposerManifest>(&[(LOCKFILE, &lock), (MANIFEST, "{}")]);
    assert_eq!(found.raw["projects"][0]["packages"][0]["stands_for"], json!(["farm/door", "farm/loft"]));
    assert_eq!(found.raw["projects"][0]["importers"][0]["stands_for"], Value::Null);

    let found = gather::<ComposerManifest>(&[(MANIFEST, &format!(r#"{{"name": "own/farm", {links}}}"#))]);
    assert_eq!(found.raw["projects"][0]["importers"][0]["stands_for"], json!(["farm/door", "farm/loft"]));
}

#[test]
fn a_lockfile_alone_cannot_tell_what_is_direct() {
    let found = gather::<ComposerManifest>(&[(LOCKFILE, LOCK)]);
    assert_eq!(column(&found.raw["projects"][0]["packages"], "direct"), json!([null, null, null]));
}

#[test]
fn a_manifest_alone_gives_a_package_only_for_an_exact_version() {
    let found =
        gather::<ComposerManifest>(&[(MANIFEST, JSON), ("parts/gate/composer.json", r#"{"name": "own/gate"}"#)]);
    let project = &found.raw["projects"][0];
    assert_eq!(project["lockfile"], Value::Null);
    assert_eq!(
        column(&project["packages"], "origins"),
        json!([[{"resolved": null, "integrity": null, "line": 6, "file": MANIFEST}]])
    );
    let dependencies = &project["importers"][0]["dependencies"];
    assert_eq!(column(dependencies, "resolved"), json!([null, null, "farm/scale@1.4.2"]));
    assert_eq!(column(dependencies, "local"), json!([null, "parts/gate", null]));
}

#[test]
fn a_broken_file_costs_only_itself() {
    let conflict = LOCK.replacen("    {", "<<<<<<< HEAD\n    {", 1);
    for (text, line) in [(conflict.as_str(), 3), (&LOCK.replace(r#""version": "v2.1.0","#, ""), 4), ("{}", 1)] {
        let found = gather::<ComposerManifest>(&[(LOCKFILE, text), (MANIFEST, JSON)]);
        assert_eq!(found.ids(), ["composer_lock.malformed"]);
        assert_eq!(found.diagnostics[0].place.line, Some(line));
        let project = &found.raw["projects"][0];
        assert_eq!((&project["lockfile"], &project["files"]), (&json!(LOCKFILE), &json!([MANIFEST])));
        assert_eq!(column(&project["packages"], "name"), json!(["farm/scale"]));
    }
    let found = gather::<ComposerManifest>(&[(LOCKFILE, LOCK), (MANIFEST, "[]")]);
    assert_eq!(found.ids(), ["composer_json.malformed"]);
    assert_eq!(found.raw["projects"][0]["files"], json!([LOCKFILE]));
}

#[test]
fn a_stale_or_partial_lockfile_is_reported() {
    let manifest = JSON.replace("^2.0", "^3.0").replace("farm/scale", "farm/plough");
    let found = gather::<ComposerManifest>(&[(LOCKFILE, LOCK), (MANIFEST, &manifest)]);
    assert_eq!(found.ids(), ["lockfile.out_of_date"]);
    assert_eq!(found.diagnostics[0].message, "it does not meet what composer.json requires: farm/barn, farm/plough");
    let found = gather::<ComposerManifest>(&[(LOCKFILE, &LOCK.replace("provide", "suggest")), (MANIFEST, JSON)]);
    assert_eq!(found.ids(), ["composer_lock.incomplete"]);
}

#[test]
fn installed_packages_and_fixtures_make_no_project() {
    let files = [MANIFEST, "vendor/a/b/composer.json", "tests/fixtures/composer.json", "apps/vendor/composer.json"];
    let found = gather::<ComposerManifest>(&files.map(|file| (file, JSON)));
    assert_eq!(column(&found.raw["projects"], "path"), json!([".", "apps/vendor"]));
}

#[test]
fn constraints_follow_composer() {
    let cases = [
        ("^1.2", "v1.9.0", "2.0.0"),
        ("^0.3", "0.3.9", "0.4.0"),
        ("~1.2", "1.9", "1.1"),
        ("~1.2.3", "1.2.9", "1.3.0"),
        ("1.2.*@dev", "1.2.7", "1.3.0"),
        (">= 1.0, <1.5 || ^3", "3.1", "1.5.0"),
        ("1.2|1.4", "1.4.0", "1.4.1"),
    ];
    for (range, inside, outside) in cases {
        assert_eq!([inside, outside].map(|one| constraint::allows(range, one)), [Some(true), Some(false)], "{range}");
    }
    assert_eq!(["dev-main as 1.0", "1.0 - 2.0", "*"].map(|range| constraint::allows(range, "1.0")), [None; 3]);
    assert_eq!(["== v1.2", "1.0.0-RC1@RC"].map(constraint::exact), [Some("v1.2"), Some("1.0.0-RC1")]);
    assert_eq!(["1.x-dev", "1.0-dev", "dev-main", "1.*", "1 - 2", "1|2", ">=1"].map(constraint::exact), [None; 7]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_is_accounted_for_or_reported(bytes in prop_oneof![mutated(LOCK), mutated(JSON)], is_lock: bool) {
        let (file, id) = if is_lock { (LOCKFILE, "composer_lock.malformed") } else { (MANIFEST, "composer_json.malformed") };
        let found = gather_in::<ComposerManifest>(&repo(&[(LOCKFILE, LOCK), (MANIFEST, JSON)]).file(file, bytes));
        let is_accounted = found.raw["projects"][0]["files"].as_array().unwrap().contains(&json!(file));
        prop_assert_ne!(is_accounted, found.ids().contains(&id));
    }

    #[test]
    fn a_range_allows_its_own_lower_bound(operator in "(\\^|~|>=|==|)", version in "v?[0-9]{1,3}(\\.[0-9]{1,3}){0,3}") {
        prop_assert_eq!(constraint::allows(&format!("{operator}{version}"), &version), Some(true));
    }
}
