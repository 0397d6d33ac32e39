//! How the built-in probes' findings become changes. Each probe's own tests cover the files that a rule reads.

use super::*;

const REGISTRY: &str = "registry=https://registry.example.test/\n";
const INJECTION: &str = "run: echo ${{ github.event.issue.title }}";

#[test]
fn a_setting_that_is_new_changed_or_gone_is_a_change() {
    for (old, new, expected) in [
        ("", REGISTRY, &["high package.registry_set .npmrc:1"][..]),
        (REGISTRY, "registry=https://other.example.test/\n", &["high package.registry_set .npmrc:1"]),
        ("ignore-scripts=true\n", "", &["high script.ignore_scripts .npmrc:1"]),
        ("registry=http://registry.example.test/\n", REGISTRY, &[]),
        (REGISTRY, &format!("fund=false\n{REGISTRY}"), &[]),
    ] {
        assert_eq!(edit(".npmrc", old, new), expected, "{new}");
    }
}

#[test]
fn only_the_built_in_probe_reads_an_npmrc_and_it_shows_no_token() {
    let secret = "plainword42";
    let npmrc =
        format!("registry=https://me:{secret}@registry.example.test/\n//registry.example.test/:_authToken={secret}\n");
    let scratch = pull_request(&[("package.json", "{}")], &[(".npmrc", &npmrc)]);
    for line in ["gather --format json --verbose", "diff HEAD --format json"] {
        scratch.assert_hidden(&scratch.run(line).succeeds().prints("registry.example.test"), secret);
    }
    scratch.misfit("relay .npmrc .npmrc", json!({"reads": [".npmrc"]}));
    scratch.gather("--probe ../misfit.wasm").diagnostic("probe.read_refused");
}

#[test]
fn an_edit_to_a_file_that_runs_on_install_is_a_change() {
    let editing =
        |file: &str| verdict(&[("package.json", &postinstall("node a.js")), (file, "a()")], &[(file, "a()\nb()")]);
    assert_eq!(editing("a.js"), ["medium script.file_run a.js:2"]);
    assert_eq!(editing(".pnpmfile.cjs"), ["high script.hook_file .pnpmfile.cjs:2"]);
    assert_eq!(editing("b.js"), NOTHING);
}

#[test]
fn a_wrapper_may_be_bumped_and_not_swapped() {
    const FILE: &str = "gradle/wrapper/gradle-wrapper.properties";
    const JAR: &str = "gradle/wrapper/gradle-wrapper.jar";
    let from =
        |host: &str, version: &str| format!("distributionUrl=https\\://{host}.example.test/gradle-{version}-bin.zip\n");
    let old = from("dist", "8.1");
    let base = [(FILE, old.as_str()), (JAR, "a")];
    assert_eq!(verdict(&base, &[(FILE, &from("dist", "8.2")), (JAR, "b")]), NOTHING);
    assert_eq!(verdict(&base, &[(FILE, &from("other", "8.1"))]), [format!("high package.wrapper_source {FILE}:1")]);
    assert_eq!(verdict(&base, &[(JAR, "b")]), [format!("high package.wrapper_changed {JAR}:1")]);
}

#[test]
fn a_finding_that_moves_with_its_job_is_milder_than_a_second_one() {
    let old = workflow("issues", INJECTION);
    let renamed = old.replace("unit:", "tests:");
    assert_eq!(edit(WORKFLOW, &old, &renamed), [format!("medium ci.template_injection {WORKFLOW}:6")]);
    let twice = format!("{old}      - {INJECTION}\n");
    assert_eq!(edit(WORKFLOW, &old, &twice), [format!("high ci.template_injection {WORKFLOW}:7")]);
}

#[test]
fn a_lost_pin_is_high_and_a_bumped_tag_low() {
    let [one, other] = ["a", "b"].map(|digit| format!("acme/send@{}", digit.repeat(40)));
    for (old, new, expected) in [
        (&*one, "acme/send@v1", Some("high ci.action_unpinned")),
        (&one, &other, Some("medium ci.action_changed")),
        ("acme/send@v1", "acne/send@v1", Some("medium ci.action_unpinned")),
        ("acme/send@v1", "acme/send@v2", None),
        ("acme/send@v1", &one, Some("medium ci.action_changed")),
    ] {
        let at = |place: String| Vec::from_iter(expected.map(|expected| format!("{expected} {place}")));
        let [was, is] = [old, new].map(|uses| workflow("push", &format!("uses: {uses}")));
        assert_eq!(edit(WORKFLOW, &was, &is), at(format!("{WORKFLOW}:6")), "{new}");
        let [was, is] = [old, new].map(|uses| format!("runs:\n  using: composite\n  steps:\n    - uses: {uses}\n"));
        assert_eq!(edit("action.yml", &was, &is), at("action.yml:4".to_owned()), "{new}");
    }
}

#[test]
fn an_image_may_be_bumped_but_not_swapped_or_unpinned() {
    let pinned = format!("FROM node:20@sha256:{}", "a".repeat(64));
    assert_eq!(edit("Dockerfile", "FROM node:20", "FROM node:22"), NOTHING);
    assert_eq!(edit("Dockerfile", "FROM node:20", "FROM other/node:20"), ["medium image.changed Dockerfile:1"]);
    assert_eq!(edit("Dockerfile", &pinned, "FROM node:20"), ["medium image.changed Dockerfile:1"]);
    assert_eq!(edit("Dockerfile", "FROM a", "FROM a\nUSER root"), ["medium image.root_user Dockerfile:2"]);
}

#[test]
fn gather_shows_a_standing_workflow_finding_with_its_help() {
    let scratch = pull_request(&[(WORKFLOW, &workflow("issues", INJECTION)), (".npmrc", REGISTRY)], &[]);
    let summary = scratch.run("gather").succeeds().prints(&format!("high: {WORKFLOW}:6"));
    assert!(!summary.stdout.contains("package.registry_set"));
    let log = scratch.run("gather --format sarif").succeeds().json();
    let rules = items(&log["runs"][0]["tool"]["driver"]["rules"]);
    let rule = rules.iter().find(|rule| rule["id"] == "ci.template_injection").unwrap();
    assert!(rule["help"]["text"].as_str().unwrap().contains("`env:`") && rule["fullDescription"]["text"].is_string());
}
