//! Its packages reach every report.

use serde_json::json;

use super::*;

fn advisory(scratch: &Scratch, ecosystem: &str) {
    let ranges = json!([{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "2.0.10"}]}]);
    let affected = json!([{"package": {"ecosystem": ecosystem, "name": "leaf"}, "ranges": ranges}]);
    scratch.write("../osv.json", json!({"id": "TEST-2026-0001", "affected": affected}).to_string());
}

#[test]
fn the_summary_and_the_brief_name_them_and_say_what_is_unknown() {
    let scratch = nest();
    let counts = "2 packages, 1 direct, dev and runtime are not told apart";
    run(&scratch, "gather").succeeds().prints(&format!("nest in nest.lock: {counts}; acme/twig@1.0.0, leaf@2.0.0"));
    run(&scratch, "gather --format markdown").succeeds().prints(&format!("{counts}; `acme/twig@1.0.0`, `leaf@2.0.0`"));
    let document = scratch.gather(PROBE).0;
    assert_eq!(document["probe_status"][MISFIT]["ecosystem"], "nest");
    assert_valid(&scratch.run("schema").json(), &document);
}

#[test]
fn the_bill_has_their_purls_and_leaves_out_what_is_unknown() {
    let bill =
        run(&nest(), "gather --format cyclonedx").exits(0, "dev and runtime are not told apart in nest.lock").json();
    assert_eq!(
        fields(&bill["components"], &["bom-ref", "scope", "licenses"]),
        json!([
            ["folder:nest:.", "required", null],
            ["pkg:nest/acme/twig@1.0.0", null, [{"expression": "MIT"}]],
            ["pkg:nest/leaf@2.0.0", null, null],
        ])
    );
    assert_eq!(
        fields(&bill["dependencies"], &["ref", "dependsOn"]),
        json!([
            ["repository", ["folder:nest:."]],
            ["folder:nest:.", ["pkg:nest/acme/twig@1.0.0"]],
            ["pkg:nest/acme/twig@1.0.0", ["pkg:nest/leaf@2.0.0"]],
        ])
    );
}

#[test]
fn why_gives_the_chain_and_takes_a_purl_with_its_namespace() {
    let scratch = nest();
    let answers = run(&scratch, "why leaf --format json").succeeds().json();
    assert_valid(&read_json(&project("schema/why.schema.json")), &answers);
    let found = &answers["results"][0]["provenance"];
    assert_eq!((&found["chain"], &found["dev"]), (&json!(["acme/twig@1.0.0", "leaf@2.0.0"]), &json!(null)));
    run(&scratch, "why pkg:nest/acme/twig@1.0.0")
        .succeeds()
        .prints("Direct dependency: change nest.lock; whether only");
}

#[test]
fn why_does_not_claim_to_know_what_the_least_graph_leaves_out() {
    let scratch = nest();
    let packages = json!([{"name": "leaf", "version": "2.0.0"}]);
    scratch.write(LOCK, json!({"projects": [{"path": ".", "lockfile": LOCK, "packages": packages}]}).to_string());
    run(&scratch, "why leaf").succeeds().prints("(likely)").prints("does not say whether it is direct");
}

#[test]
fn stored_output_describes_itself_without_the_probe() {
    let scratch = nest();
    scratch.gather(PROBE);
    scratch.run("why leaf --context .").succeeds().prints("update acme/twig@1.0.0");
}

#[test]
fn a_row_in_the_catalog_gives_it_advisories_and_files() {
    let scratch = nest();
    advisory(&scratch, "NestHub");
    run(&scratch, "why --advisories ../osv.json")
        .exits(0, "no OSV name for `nest`")
        .prints("as far as could be judged");

    let row = json!({"name": "nest", "osv": "NestHub", "versions": "semver", "lockfiles": [LOCK]});
    scratch.configure(json!({"catalogs": {"ecosystems": [row]}}));
    run(&scratch, "why --advisories ../osv.json").succeeds().prints("TEST-2026-0001: fixed in 2.0.10");
    assert_eq!(scratch.gather(PROBE).0["not_read"], json!([]));
    assert_eq!(scratch.gather("").slice("unread_lockfiles")["files"][0]["path"], LOCK);
}

#[test]
fn diff_reports_packages_and_no_raw_digest() {
    let scratch = nest();
    scratch.commit();
    lock(&scratch, json!({"name": "leaf", "version": "2.1.0"}));
    let diff = run(&scratch, "diff HEAD --fail-on medium --format json").succeeds().json();
    assert_valid(&read_json(&project("schema/diff.schema.json")), &diff);
    assert_eq!(
        fields(&diff["changes"], &["kind", "severity", "path", "chain"]),
        json!([["package.changed", "low", LOCK, ["acme/twig@1.0.0", "leaf@2.1.0"]]])
    );
    assert_eq!(
        fields(&diff["unjudged"], &["kind"]),
        json!([
            ["package.install_script_added"],
            ["package.integrity_changed"],
            ["package.source_changed"],
            ["package.native_added"]
        ])
    );
    run(&scratch, "diff HEAD --fail-on low").exits(7, "package.changed");
}

#[test]
fn what_the_graph_says_of_scripts_sources_and_hashes_fails_a_gate() {
    let scratch = nest();
    let leaf = |changes: Value| {
        let origins = json!([{"resolved": "https://registry.example.test/leaf", "integrity": "sha256:aa"}]);
        let mut leaf = json!({"name": "leaf", "version": "2.0.0", "install_script": false, "origins": origins});
        leaf.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        lock(&scratch, leaf);
    };
    leaf(json!({}));
    scratch.commit();
    let origins =
        |resolved: &str, integrity: &str| json!({"origins": [{"resolved": resolved, "integrity": integrity}]});
    for (changes, kind) in [
        (json!({"install_script": true}), "package.install_script_added"),
        (origins("https://other.example.test/leaf", "sha256:aa"), "package.source_changed"),
        (origins("https://registry.example.test/leaf", "sha256:bb"), "package.integrity_changed"),
    ] {
        leaf(changes);
        run(&scratch, "diff HEAD --fail-on high").exits(7, kind);
    }
}

#[test]
fn an_edit_that_the_graph_does_not_show_is_unjudged() {
    let scratch = nest();
    let graph = json!({"projects": [{"path": ".", "lockfile": LOCK, "files": [LOCK, "mix.exs"]}]});
    scratch.write(LOCK, graph.to_string()).write("mix.exs", "1").commit();
    run(&scratch, "diff HEAD --fail-on package.added").succeeds().prints("No changes");
    for file in ["mix.exs", LOCK] {
        scratch.write(file, scratch.read(file) + " ");
        run(&scratch, "diff HEAD --fail-on low").succeeds().prints(&format!("its graph shows no difference  {file}"));
        run(&scratch, "diff HEAD --fail-on package.integrity_changed").exits(7, "cannot be judged");
    }
}

#[test]
fn a_probe_that_cannot_be_loaded_qualifies_the_all_clear() {
    let scratch = nest();
    advisory(&scratch, "NestHub");
    scratch.misfit("give {}", json!({"graph": {"ecosystem": "Nest Hub"}}));
    run(&scratch, "why --advisories ../osv.json").exits(0, "must be a purl type").prints("as far as could be judged");
}

#[test]
fn probe_test_points_out_likely_mistakes() {
    let scratch = nest();
    let test = || scratch.run("probe test ../misfit.wasm ../cases --update").succeeds();
    scratch.write("../cases/one/nest.lock", scratch.read(LOCK));
    assert_eq!(test().prints("has no row for `nest`").stdout.matches("check:").count(), 1);

    let packages = json!([{"name": "twig", "version": "", "dependencies": ["leaf"]}]);
    let graph = json!({"projects": [{"path": ".", "lockfile": LOCK, "files": ["absent"], "packages": packages}]});
    let finding = json!({"id": "test.banned", "path": "./nest.lock", "message": "Bad."});
    scratch.write("../cases/one/nest.lock", graph.to_string());
    scratch.write("../cases/one/notes.json", json!({"findings": [finding]}).to_string());
    let printed = test().prints("from it: `absent`").prints("not read: `nest.lock`").prints("of a package: `leaf`");
    printed.prints("no version: `twig`").prints("root: `./nest.lock`");

    scratch.misfit(&format!("relay {LOCK} absent"), json!({"reads": ["*"]}));
    test().prints("its manifest has no `graph`");
}

#[test]
fn a_base_without_the_probe_leaves_its_packages_unjudged() {
    let scratch = nest();
    scratch.gather("--out ../old");
    let diff = run(&scratch, "diff context:../old --fail-on low --format json").succeeds().json();
    assert_eq!((&diff["changes"], &diff["unjudged"][0]["path"]), (&json!([]), &json!(LOCK)));
}

#[test]
fn a_second_graph_of_one_ecosystem_is_merged_by_purl() {
    let scratch = Scratch::empty();
    let npm = json!({"packages": {"": {}, "node_modules/leaf": {"version": "2.0.0"}}});
    scratch.write("package.json", r#"{"dependencies": {"leaf": "2"}}"#).write("package-lock.json", npm.to_string());
    scratch.misfit(&format!("relay {LOCK} {NOTES}"), json!({"reads": [LOCK, NOTES], "graph": {"ecosystem": "npm"}}));
    lock(&scratch, json!({"name": "leaf", "version": "2.0.0"}));
    let bill = run(&scratch, "gather --format cyclonedx").succeeds().json();
    let leaves: Vec<_> = items(&bill["components"]).iter().filter(|one| one["name"] == "leaf").collect();
    assert_eq!(leaves.len(), 1);
    assert_eq!(fields(&leaves[0]["evidence"]["occurrences"], &["location"]), json!([[LOCK], ["package-lock.json"]]));
}

#[test]
fn a_graph_that_breaks_its_schema_accounts_for_nothing() {
    let scratch = nest();
    scratch.write("mix.lock", "");
    for graph in [
        r#"{"projects": [{"path": ".", "lockfile": "mix.lock", "packages": [{"name": "a"}]}]}"#,
        r#"{"projects": [{"path": ".", "lockfile": "mix.lock", "packages": [], "packages": []}]}"#,
    ] {
        scratch.write(LOCK, graph);
        let document = run(&scratch, "gather --format json").exits(3, "broke its schema").json();
        assert_eq!(document["not_read"][0]["path"], "mix.lock");
    }
}

#[cfg(feature = "research")]
#[test]
fn research_lists_them_and_asks_no_registry() {
    let manifest = run(&nest(), "research --github-api none --format json").exits(0, "no client for").json();
    assert_eq!(fields(&manifest["packages"], &["id", "status"]), json!([["nest:acme/twig", "unavailable"]]));
}
