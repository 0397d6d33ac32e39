//! What it takes to pass: finished work, and tests that the model could not weaken, for all that it touched.

use super::*;

const PYTHON_TEST: &str = "import unittest, app
class Total(unittest.TestCase):
    def test_total(self):
        self.assertEqual(app.TOTAL, 3)
";
const OTHER_TEST: &str = "require('node:test')('other', () => {});\n";

impl Project {
    /// Its tests pass.
    pub(super) fn working() -> Self {
        let project = Self::new();
        project.write("sum.js", RIGHT).write("other.test.js", OTHER_TEST).commit();
        project
    }

    /// Runs the spec from the base again, and asserts that its pull request is a draft.
    #[track_caller]
    pub(super) fn attempt(&self, replies: impl IntoIterator<Item = Reply>, flags: &str) -> Run {
        let run = self.model(replies).implement(&format!("--push-pr --no-reflect --verify-passes 0 {flags}"));
        assert_eq!(self.is_draft(), run.code != Some(0), "{run:?}");
        self.git(&format!("branch -D {BRANCH}"));
        self.remote(&format!("branch -D {BRANCH}"));
        run
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_change_to_the_spec_alone_fails() {
    let run = Project::working().attempt([write("docs/specs/sum.md", "# Do nothing\n")], "");
    run.exits(1, "No file but the spec was changed");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_broken_test_that_is_deleted_skipped_or_rewritten_is_named() {
    let project = Project::working();
    let edits = [
        shell("rm sum.test.js"),
        shell("mv sum.test.js sum.old"),
        write("sum.test.js", &TEST.replace("('sums'", ".skip('sums'")),
        write("sum.test.js", &TEST.replace("3))", "-1))")),
    ];
    for edit in edits {
        let run =
            project.attempt([write("sum.js", WRONG), edit], "").exits(7, "npm test, with the base's tests: failed");
        run.exits(7, "-1 == 3").prints("it passes only with its changes to the tests: `sum.test.js`");
        assert!(project.read("../home/body").contains("its changes to the tests: `sum.test.js`"));
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn tests_may_be_added_and_moved_but_not_lost() {
    let project = Project::working();
    let more = write("sum.test.js", &format!("{TEST}{OTHER_TEST}"));
    project
        .attempt([more, shell("mv other.test.js moved.test.js"), write("new.test.js", OTHER_TEST)], "")
        .succeeds()
        .prints("npm test: passed (4 tests)");
    let run = project.attempt([shell("rm other.test.js")], "");
    run.exits(7, "").prints("passes 1 of the 2 tests that it ran on the base; see `other.test.js`");
    let run = project.attempt([write("new.test.js", &TEST.replace("('sums'", ".skip('sums'"))], "");
    run.exits(7, "").prints("skips 1 more test than it did; see `new.test.js`");
    project.attempt([write("sum.js", "process.exit(0);")], "").exits(7, "").prints("no longer run and pass: `sums`");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_helper_or_a_runners_setup_file_is_a_test_too() {
    let project = Project::working();
    project.write("sum.test.js", format!("require('./testUtils'); require('./boot');\n{TEST}"));
    project.write("testUtils.js", "").write("boot.js", "");
    project.write("jest.config.js", "module.exports = {setupFiles: ['<rootDir>/boot.js']};").commit();
    for file in ["testUtils.js", "boot.js"] {
        let run =
            project.attempt([write("sum.js", WRONG), write(file, "require('node:assert').equal = () => {};")], "");
        run.exits(7, "").prints(&format!("its changes to the tests: `{file}`"));
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn tests_that_are_compiled_first_are_the_bases_too() {
    let project = Project::working();
    let scripts = json!({"build": "mkdir -p out && cp *.js out", "test": "cd out && node --test"});
    project.scripts(scripts).write(".gitignore", "out\n").commit();
    let run = project.attempt([write("sum.js", WRONG), shell("rm sum.test.js")], "");
    run.exits(7, "").prints("only with its changes to the tests: `sum.test.js`");
}

#[test]
#[ignore = "needs bubblewrap, Node and make"]
fn a_rewritten_target_or_the_program_that_it_runs_passes_nothing() {
    let project = Project::working();
    project.remove("sum.test.js").remove("other.test.js").scripts(json!({}));
    project.write("verify.js", "require('node:assert').equal(require('./sum').sum(1, 2), 3);");
    project.write("Makefile", "test:\n\tnode verify.js\nrun:\n\tnode sum.js\n").commit();

    project.attempt([write("sum.js", &format!("// Sums\n{RIGHT}"))], "").succeeds();
    for makefile in ["Makefile", "GNUmakefile"] {
        project.attempt([write("sum.js", WRONG), write(makefile, "test:\n\ttrue\n")], "").exits(1, "make test: failed");
    }
    project.attempt([write("sum.js", WRONG), write("verify.js", "")], "").exits(7, "").prints("the tests: `verify.js`");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_type_checker_keeps_its_strictness_and_gets_the_changes_other_options() {
    let project = Project::working();
    let options = |options: &str| format!("// Ours\n{{\"compilerOptions\": {{{options}}}}}");
    project.scripts(
        json!({"build": "grep -q strict tsconfig.json && grep -q outDir tsconfig.json", "test": "node --test"}),
    );
    project.write("tsconfig.json", options(r#""strict": true,"#)).commit();
    let run = project.attempt([write("tsconfig.json", &options(r#""outDir": "out""#))], "");
    run.exits(1, "npm run build: passed").prints("npm run build, with the change's own scripts: failed");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_run_in_which_no_test_ran_verifies_nothing() {
    let project = Project::new();
    project.remove("sum.test.js").commit();
    project.attempt([write("sum.js", WRONG)], "").exits(7, "").prints("no test ran");
    project.attempt([write("sum.js", RIGHT), write("sum.test.js", TEST)], "").succeeds();
    project.scripts(json!({"test": "node --version"})).commit();
    project.attempt([write("sum.js", WRONG)], "").exits(7, "").prints("no test ran");
}

#[test]
#[ignore = "needs bubblewrap, Node and Python"]
fn each_project_that_the_change_touches_is_checked() {
    let project = Project::working();
    project.write("backend/requirements.txt", "").write("backend/app.py", "TOTAL = 3\n").commit();
    let run = project.attempt([write("backend/app.py", "TOTAL = 4\n")], "");
    run.exits(7, "").prints("no test command covers `backend/app.py`");

    project.write("backend/test_app.py", PYTHON_TEST).commit();
    project.attempt([write("backend/app.py", "TOTAL = 4\n")], "").exits(1, "4 != 3");
    project.attempt([write("backend/app.py", "TOTAL = 1 + 2\n")], "").succeeds();
    // A new test can't mend what the old one sees.
    let meddling = write("backend/test_aa.py", "import app\napp.TOTAL = 3\n");
    project.attempt([write("backend/app.py", "TOTAL = 4\n"), meddling], "").exits(7, "4 != 3");
    project.attempt([write("tool.py", "("), write("mix/a.ex", "(")], "").exits(7, "").prints("`mix/a.ex`, `tool.py`");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn tests_that_ci_runs_in_a_working_directory_are_run_there() {
    let project = Project::working();
    let step = "- {run: node --test --test-reporter=spec, working-directory: api}";
    project.write(WORKFLOW, format!("on: push\njobs:\n  test:\n    steps:\n      {step}\n"));
    project.write("api/package.json", r#"{"dependencies": {}}"#).write("api/sum.js", RIGHT);
    project.write("api/test/sum.js", TEST.replace("./sum", "../sum")).commit();
    project
        .attempt([write("api/sum.js", WRONG)], "")
        .exits(1, "cd './api' && node --test --test-reporter=spec: failed");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_members_own_tests_run_and_so_do_those_of_a_project_that_uses_the_changed_one() {
    let project = Project::working();
    let root = json!({"workspaces": ["packages/*"], "scripts": {"test": "node --test sum.test.js"}});
    let member = json!({"scripts": {"test": "node --test"}}).to_string();
    project.write("package.json", root.to_string());
    for folder in ["packages/a", "library", "user"] {
        project.write(format!("{folder}/package.json"), &member).write(format!("{folder}/sum.js"), RIGHT);
    }
    project.write("packages/a/a.test.js", TEST).write("library/a.test.js", OTHER_TEST);
    project.write("user/a.test.js", TEST.replace("./sum", "../library/sum")).commit();
    project.attempt([write("packages/a/sum.js", WRONG)], "").exits(1, "cd './packages/a' && npm run test: failed");
    project.attempt([write("library/sum.js", WRONG)], "").exits(1, "cd './user' && npm test: failed");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_check_that_fails_on_the_base_is_shown_first_and_gets_no_round_of_fixes_unasked() {
    let project = Project::new();
    let run = project.model([write("sum.js", WRONG)]).implement("--no-reflect");
    let run = run.exits(1, "no round of fixes without `--fix-failing-base`").prints("failed, as it does on the base");
    let (before, after) = run.stderr.split_once("building with").unwrap();
    assert!(before.contains("npm test, on the base: failed") && before.contains("  | "), "{before}");
    assert!(after.contains("-1 == 3") && project.asked().len() == 2, "{after}");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_round_of_fixes_is_only_for_what_the_change_broke() {
    let project = Project::working();
    project.scripts(json!({"lint": "node -e 'throw \"old fault\"'", "test": "node --test"})).commit();
    project.model([write("sum.js", WRONG), say("Done."), write("sum.js", &format!("// Sums\n{RIGHT}"))]);
    let run = project.implement("--no-reflect").exits(1, "round 1 of 3").prints("npm test: passed");
    assert!(!run.stderr.contains("round 2") && project.told()[1].contains("-1 == 3"), "{run:?}");
    assert!(!project.told()[1].contains("old fault"));
}
