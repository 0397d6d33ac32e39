//! Specs that build on each other, and specs that have been merged.

use super::*;

const THEN: &str = "codegenie/then";

fn with_two_specs() -> Project {
    let project = Project::new();
    project.write("docs/specs/then.md", "# Then double it\n");
    project
}

fn merged(how: &str, commit: &str) -> Project {
    let project = Project::new();
    project.model([write("sum.js", RIGHT)]).implement("--no-reflect").succeeds();
    project.write("other.txt", "").commit();
    project.git(&format!("merge -q --no-commit {how} {BRANCH}"));
    project.git(&format!("commit -q {commit}"));
    project
}

#[track_caller]
fn assert_passed_over(project: &Project) {
    project.model([]).implement("--no-reflect").succeeds().prints("its branch is merged");
    assert!(project.asked().is_empty());
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn each_spec_of_a_stack_builds_on_the_one_before_and_its_pull_request_targets_that() {
    let project = with_two_specs();
    project.implement("--stack --dry-run").succeeds().prints(&format!("{THEN} starts at {BRANCH}"));
    project.model([write("sum.js", RIGHT), say("Done."), write("double.js", "")]);
    project.implement("--stack --push-pr --no-reflect").exits(0, "all specs: tokens").prints("then.md: passed");

    assert_eq!(project.remote(&format!("rev-parse {THEN}^")), project.remote(&format!("rev-parse {BRANCH}")));
    let created = project.forge_calls().into_iter().filter(|words| words[2] == "create");
    let bases: Vec<String> = created.map(|words| words[words.len() - 2..].join(" ")).collect();
    assert_eq!(bases, ["--base main".to_owned(), format!("--base {BRANCH}")]);
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn nothing_is_stacked_on_a_spec_that_failed() {
    let project = with_two_specs();
    project.model([write("sum.js", WRONG)]);
    project.implement("--stack --verify-passes 0").exits(1, "not started, since it builds on `docs/specs/sum.md`");
    assert_eq!((project.git(&format!("branch --list {THEN}")).as_str(), project.asked().len()), ("", 2));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_stack_that_is_run_again_pays_only_for_what_changed_and_carries_that_upwards() {
    let project = with_two_specs();
    project.model([write("sum.js", RIGHT), say("Done."), write("double.js", "")]);
    project.implement("--stack --no-reflect").succeeds();
    project.write("docs/specs/sum.md", "# Add `sum`\n\nAnd say how it is used.\n");
    project.model([write("usage.js", "")]).implement("--stack --no-reflect").exits(0, "then: it is already built");
    assert_eq!(project.asked().len(), 2);
    assert_eq!(project.git(&format!("diff --name-only {BRANCH} {THEN}")), "double.js");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_stacked_branch_is_not_pushed_before_the_one_below_it() {
    let project = with_two_specs();
    project.model([write("sum.js", RIGHT), say("Done."), write("double.js", "")]);
    project.implement("--stack --no-reflect").succeeds();
    project.model([]).implement("docs/specs/then.md --push-pr").exits(1, "that origin doesn't have");
    assert!(project.asked().is_empty() && project.remote("branch --list codegenie/*").is_empty());
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_merged_spec_whose_branch_is_gone_is_passed_over_until_it_changes() {
    for how in ["--no-ff", "--squash"] {
        let project = merged(how, "--no-edit");
        project.git(&format!("branch -D {BRANCH}"));
        // A fresh clone has nothing but the history.
        std::fs::remove_dir_all(project.state()).unwrap();
        assert_passed_over(&project);
        project.write("docs/specs/sum.md", "# Add `sum`\r\n\r\nAdd two numbers.\r\n");
        assert_passed_over(&project);

        project.write("docs/specs/sum.md", "# Add `sum`\n\nAnd say how it is used.\n");
        project.model([write("usage.js", "")]).implement("--no-reflect").succeeds().prints("sum.md: passed");
        assert_eq!(project.changed(), "usage.js");
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_squash_that_dropped_the_message_is_known_where_the_run_was_made() {
    let project = merged("--squash", "-m Squashed");
    project.git(&format!("branch -D {BRANCH}"));
    assert_passed_over(&project);
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_changed_spec_is_not_passed_over_for_its_old_merged_branch() {
    let project = merged("--no-ff", "--no-edit");
    project.write("docs/specs/sum.md", "# Add `sum` of many\n");
    project.implement("").exits(1, "is merged, and the spec has changed since");
}
