//! What is not pushed without the user's leave.

use super::*;

const LEAKING: &str = "on: push\njobs:\n  a:\n    steps:\n      - run: echo ${{ secrets.DEPLOY }} | base64\n";

impl Project {
    fn has_pushed(&self) -> bool {
        !self.remote("branch --list codegenie/*").is_empty()
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn ci_files_and_code_owners_need_their_paths_allowed() {
    let project = Project::new();
    project.write("CODEOWNERS", "* @acme/owners\n").commit();
    project.model([write("sum.js", RIGHT), write(WORKFLOW, LEAKING), shell("rm CODEOWNERS")]);
    let run = project.implement("--push-pr --no-reflect").exits(7, "nothing is pushed without your leave");
    run.prints(&format!("needs `--allow-path`: `{WORKFLOW}`, `CODEOWNERS`"));
    project.model([]).implement("--push-pr --no-reflect --allow-path .github/**").exits(7, "").prints(": `CODEOWNERS`");
    assert!(!project.has_pushed() && project.forge_calls().is_empty());

    project.implement("--push-pr --no-reflect --allow-path .github/** --allow-path CODEOWNERS").succeeds();
    assert!(project.has_pushed() && !project.is_draft());
    assert!(project.asked().is_empty(), "the leave is for the change that the user has read");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_run_that_failed_pushes_them_no_sooner() {
    let project = Project::new();
    project.model([write("sum.js", WRONG), write(".gitlab-ci.yml", "a: {script: env}\n")]);
    project.implement("--push-pr").exits(1, "nothing is pushed without your leave");
    assert!(!project.has_pushed());
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn what_fails_the_gate_needs_its_id_accepted() {
    let project = Project::new();
    let manifest = json!({"name": "shop", "scripts": {"test": "node --test", "postinstall": "node sum.js"}});
    project.model([write("sum.js", RIGHT), write("package.json", &manifest.to_string())]);
    let run = project.implement("--push-pr --no-reflect").exits(7, "nothing is pushed").prints("postinstall");
    assert!(!project.has_pushed());

    let id = &run.stdout.split_once("`--accept ").unwrap().1[..16];
    project.run(&format!("diff main {BRANCH} --fail-on high --accept {id}")).succeeds();
    project.implement(&format!("--push-pr --no-reflect --accept {id}")).succeeds();
    assert!(project.has_pushed());
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_mistyped_leave_is_refused_before_the_model_is_asked() {
    let project = Project::new();
    project.implement("--accept all").exits(2, "`all` is not the id of a change");
    project.implement("--allow-path ./a").exits(1, "`--allow-path` is not valid");
    assert!(project.asked().is_empty());
}
