//! Output that the first release stored still opens whole. `fixtures/first_release` has that output, and its repository.

use serde_json::{Value, json};

use crate::support::*;

/// The repository, with its stored output in `../output`.
fn stored() -> Scratch {
    let scratch = Scratch::fixture("first_release/shop");
    let output = project("fixtures/first_release/output");
    for file in files_below(&output) {
        scratch
            .write(scratch.path("../output").join(file.strip_prefix(&output).unwrap()), std::fs::read(&file).unwrap());
    }
    scratch
}

#[test]
fn why_gives_the_same_answers_and_says_what_was_not_noted() {
    let scratch = stored();
    for name in ["bcrypt", "leaf", "flask"] {
        let old = scratch.run(&format!("why {name} --format json --context ../output")).exits(0, "gather again").json();
        assert_eq!(old["results"], scratch.run(&format!("why {name} --format json")).json()["results"]);
        assert!(old["results"][0]["provenance"]["manifest_path"].is_string());
        assert_eq!(old["not_read"], json!(["mix.lock"]));
    }
}

#[test]
fn what_it_could_not_report_is_unjudged_and_nothing_is_new() {
    let diff = stored().run("diff context:../output --fail-on low --format json").succeeds().json();
    assert_eq!(diff["changes"], json!([]));
    let mut paths: Vec<&Value> = items(&diff["unjudged"]).iter().map(|one| &one["path"]).collect();
    paths.sort_by_key(|path| path.as_str());
    paths.dedup();
    assert_eq!(paths, [".", "mix.exs", "rebar.lock"]);
}

#[test]
fn what_it_did_report_is_still_judged() {
    let scratch = stored();
    scratch.write("mix.lock", "other").run("diff context:../output --fail-on high").exits(7, "coverage.lost");
    let lock = scratch
        .read("package-lock.json")
        .replace(r#""version": "2.0.0""#, r#""version": "2.0.0", "hasInstallScript": true"#);
    scratch
        .write("package-lock.json", lock)
        .run("diff context:../output")
        .prints("package.install_script_added (high)\n  leaf@2.0.0");
}

#[test]
fn it_verifies_and_keeps_to_the_published_schema() {
    let scratch = stored();
    scratch.run("audit verify ../output").succeeds();
    assert_valid(
        &scratch.run("schema").json(),
        &serde_yaml::from_str(&scratch.read("../output/repo-context.yaml")).unwrap(),
    );
}

#[test]
fn a_field_that_it_lacked_is_not_required() {
    let scratch = Scratch::fixture("node_monorepo_turbo");
    scratch.write("Dockerfile", "FROM a").gather("");
    let mut document: Value = serde_yaml::from_str(&scratch.read(DOCUMENT)).unwrap();
    for list in ["/probes/dockerfile/dockerfiles/files/0", "/probes/deployment/deployment/workloads/0"] {
        document.pointer_mut(list).unwrap().as_object_mut().unwrap().remove("purpose").unwrap();
    }
    assert_valid(&scratch.run("schema").json(), &document);
}
