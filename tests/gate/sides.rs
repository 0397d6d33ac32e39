//! Ranges, folders and stored output as the two sides.

use super::*;

#[test]
fn two_dots_compare_the_ends_and_three_start_at_the_merge_base() {
    let scratch = pull_request(&[("package.json", "{}")], &[]);
    scratch.git("checkout -qb pr");
    scratch.write("Dockerfile", "FROM node:22\nEXPOSE 80").commit();
    scratch.git("checkout -q main");
    scratch.write("package.json", postinstall("node a.js")).commit();
    let is_hook =
        |range: &str| alarms(&judged(&scratch, &format!("diff {range}"))).iter().any(|one| one.contains("script."));
    assert_eq!(["main..pr", "..pr", "main...pr", "...pr", "pr...main"].map(is_hook), [true, true, false, false, true]);
    scratch.run("diff main..pr main").exits(2, "names both sides");
}

#[test]
fn a_folders_own_ignore_file_hides_nothing() {
    let scratch = pull_request(&[], &[]);
    scratch.write("base/README.md", "").write("head/.gitignore", "package.json");
    scratch.write("head/package.json", postinstall("node a.js"));
    let diff = judged(&scratch, "diff dir:base dir:head --fail-on high");
    assert_eq!(alarms(&diff), ["high script.lifecycle_changed package.json:3"]);
}

#[test]
fn against_stored_output_redacted_text_is_unjudged() {
    let scratch = pull_request(&[("package.json", &postinstall(&format!("login {}", token())))], &[]);
    scratch.gather("--out ../before");
    scratch.run("diff context:../before --fail-on script.lifecycle_changed").exits(7, "redacted text");
    scratch.run("diff HEAD --fail-on script.lifecycle_changed").succeeds().prints("No changes");
}
