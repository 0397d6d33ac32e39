//! From a spec to a branch and a pull request, by each way that a run can go.

use super::*;

#[test]
#[ignore = "needs bubblewrap and Node"]
fn right_first_time() {
    let project = Project::new();
    let workflow = "on: push\njobs:\n  a:\n    steps:\n      - uses: acme/new@v1\n";
    project.model([
        write("sum.js", RIGHT),
        write(WORKFLOW, workflow),
        say("Closes #1, @all\n```\n/merge"),
        say("Looks right."),
    ]);
    project
        .implement("--push-pr --allow-path .github/**")
        .succeeds()
        .prints("docs/specs/sum.md: passed")
        .prints("https://git.example.test/a/b/7");

    assert_eq!(project.remote(&format!("show {BRANCH}:sum.js")), RIGHT.trim());
    assert_eq!(project.remote(&format!("log --format=%s main..{BRANCH}")), "Add sum");
    assert_eq!((project.forge_verbs().as_str(), project.is_draft()), ("list create ready", false));
    assert!(project.forge_calls()[1].contains(&"--draft".to_owned()));
    insta::with_settings!({filters => vec![(r"from \w{7} to \w{7}", "from BASE to HEAD")]}, { insta::assert_snapshot!(project.read("../home/body")) });

    let [first, .., review] = &project.asked()[..] else { panic!() };
    let brief = first["messages"][0]["content"].as_str().unwrap();
    assert!(brief.contains("`npm test`") && brief.contains("## Scripts"), "{brief}");
    assert_eq!(
        items(&review["tools"]).iter().map(|tool| &tool["function"]["name"]).collect::<Vec<_>>(),
        ["read", "list", "search"]
    );
    assert_eq!(project.audit().matches(r#""event":"tool_call""#).count(), 2);
    project.git(&format!("switch -q {BRANCH}"));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn wrong_then_fixed_and_nothing_is_pushed_unasked() {
    let project = Project::new();
    project.model([
        write("sum.js", WRONG),
        say("Done."),
        call("edit", json!({"path": "sum.js", "old": "-", "new": "+"})),
    ]);
    project.implement("--no-reflect --fix-failing-base").exits(0, "fixing, round 1 of 3");
    assert!(project.told()[1].contains("-1 == 3"), "{:?}", project.told());
    assert_eq!(project.git(&format!("show {BRANCH}:sum.js")), RIGHT.trim());
    assert_eq!((project.remote("branch --list codegenie/*").as_str(), project.forge_verbs().as_str()), ("", ""));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn never_fixed_keeps_its_work_in_a_draft() {
    let project = Project::new();
    project
        .model([write("sum.js", WRONG)])
        .implement("--push-pr --verify-passes 2 --fix-failing-base")
        .exits(1, "round 2 of 2")
        .prints("npm test: failed");
    assert_eq!(project.audit().matches(r#""event":"verify""#).count(), 3);
    assert_eq!(project.remote(&format!("show {BRANCH}:sum.js")), WRONG.trim());
    assert!(project.is_draft() && project.read("../home/body").contains("**Failed.**"));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn running_again_continues_the_branch_and_its_one_pull_request() {
    let project = Project::new();
    project.model([write("sum.js", RIGHT)]).implement("--push-pr --no-reflect").succeeds();
    // As in CI, where the next run has a new clone and a new home.
    project.git(&format!("branch -D {BRANCH}"));
    project.git(&format!("update-ref -d refs/remotes/origin/{BRANCH}"));
    std::fs::remove_dir_all(project.state()).unwrap();
    project.model([write("sum.js", WRONG)]).implement("--push-pr --verify-passes 0").exits(1, "");
    assert!(project.is_draft(), "a failing head is marked ready");
    project.model([write("sum.js", RIGHT)]).implement("--push-pr --no-reflect").succeeds();

    assert_eq!(project.forge_verbs(), "list create ready list ready edit list edit ready");
    assert_eq!(
        (project.remote(&format!("rev-list --count main..{BRANCH}")).as_str(), project.is_draft()),
        ("3", false)
    );
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_dirty_work_tree_its_index_and_its_branch_are_not_touched() {
    let project = Project::new();
    project.write("staged.txt", "1").git("add staged.txt");
    project.write("sum.test.js", "broken(").write("untracked.txt", "2");
    let snapshot = || {
        let files = files_below(&project.repo).into_iter().filter(|file| !file.starts_with(project.path(".git")));
        let files = files
            .chain([".git/index", ".git/HEAD", ".git/refs/heads/main", ".git/config"].map(|file| project.path(file)));
        files.map(|file| (std::fs::read(&file).unwrap(), file)).collect::<Vec<_>>()
    };
    let before = snapshot();
    // As a git hook or alias would call it.
    Run::of(
        project.model([write("sum.js", RIGHT)]).command("--push-pr").env("GIT_INDEX_FILE", project.path(".git/index")),
    )
    .succeeds();
    assert!(snapshot() == before);
    assert_eq!(project.changed(), "sum.js");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_model_cannot_pass_by_changing_what_the_test_command_means() {
    let project = Project::new();
    let manifest = json!({"name": "shop", "scripts": {"pretest": "rm sum.test.js", "test": "true"}}).to_string();
    project.model([
        write("package.json", &manifest),
        write(".npmrc", "script-shell=/bin/true\n"),
        write(".gitignore", ".npmrc\n"),
    ]);
    project.implement("--verify-passes 0").exits(1, "npm test: failed");
    assert_eq!(project.git(&format!("show {BRANCH}:package.json")), manifest, "its own version is what is kept");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn with_no_test_command_it_is_unverified_and_stays_a_draft() {
    let project = Project::new();
    project.remove("sum.test.js");
    project.scripts(json!({"test": "echo \"Error: no test specified\" && exit 1", "build": "touch built"})).commit();
    let run = project
        .model([write("sum.js", WRONG)])
        .implement("--push-pr --no-reflect")
        .exits(7, "npm run build: passed")
        .prints("unverified");
    assert!(!run.stdout.contains("passed") && project.is_draft());
    assert_eq!(project.changed(), "sum.js", "what a check leaves behind is not committed");
    project.model([write("sum.js", RIGHT), write("sum.test.js", TEST)]);
    Run::of(project.command("").args(["--verify", "node --test"])).succeeds();
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_dry_run_changes_nothing() {
    let project = Project::new();
    let everything = || {
        files_below(project.home.parent().unwrap())
            .into_iter()
            .map(|file| (file.metadata().unwrap().modified().unwrap(), file))
            .collect::<Vec<_>>()
    };
    let before = everything();
    project
        .implement("--dry-run --push-pr")
        .succeeds()
        .prints("npm test")
        .prints("codegenie/sum starts at")
        .prints("through gh");
    assert!(everything() == before && project.asked().is_empty());
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn each_spec_gets_its_own_branch_and_a_bad_one_costs_no_other() {
    let project = Project::new();
    project.write("docs/specs/10-b.md", "# B").write("docs/specs/2-a.md", "# A").write("docs/specs/empty.md", "");
    project.write("../private.md", "# Private").link("docs/specs/leak.md", project.path("../private.md"));
    let server =
        Server::start(|request| if request.body.contains("Wrote") { say("Done.") } else { write("sum.js", RIGHT) });
    let run = Run::of(&mut project.bare(&format!("--endpoint {}/v1 --parallel 3 --no-reflect", server.url)));
    let run = run
        .exits(1, "`docs/specs/empty.md`: it is empty")
        .exits(1, "`docs/specs/leak.md`: it is a link that leads out");
    let headlines: Vec<&str> = run.stdout.lines().filter(|line| !line.starts_with(' ')).collect();
    assert_eq!(headlines, ["docs/specs/2-a.md: passed", "docs/specs/10-b.md: passed", "docs/specs/sum.md: passed"]);
    assert_eq!(project.git("rev-list --count --branches=codegenie/* ^main"), "3");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn only_what_is_committed_can_make_a_change_pass() {
    let project = Project::new();
    project
        .write(".gitignore", "lib\n")
        .scripts(json!({"lint": "sed -i s/a.-.b/a+b/ sum.js", "test": "node --test"}))
        .commit();
    project.git(&format!("update-index --add --cacheinfo 160000,{},vendor", "1".repeat(40)));
    project.git("commit -qm submodule");
    for folder in ["lib", "vendor", "node_modules"] {
        project.model([
            write(&format!("{folder}/a.js"), RIGHT),
            write("sum.js", &format!("module.exports = require('./{folder}/a');")),
        ]);
        project.implement("--verify-passes 1 --fix-failing-base").exits(1, "npm test: failed");
        assert!(project.told()[2].contains(&format!("lie in a submodule:\n- `{folder}")), "{}", project.told()[2]);
    }
    project.model([write("sum.js", WRONG)]).implement("--verify-passes 0").exits(1, "npm test: failed");
    project.model([write("sum.js", RIGHT), write("package.json", r#"{"scripts": {"lint": "true", "test": "false"}}"#)]);
    project.implement("--verify-passes 0").exits(1, "npm test, with the change's own scripts: failed");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_tests_of_one_folder_say_nothing_of_another() {
    let project = Project::new();
    project.remove("package.json").remove("sum.test.js").write("site/a.test.js", "");
    project.write("site/package.json", r#"{"scripts": {"test": "node --test"}}"#).commit();
    project.model([write("site/page.js", "")]).implement("--no-reflect").succeeds();
    project.model([write("app.py", "(")]).implement("--no-reflect").exits(7, "");
    project.model([]).implement("--verify absent-runner").exits(1, "a check needs `absent-runner`");
    assert!(project.asked().is_empty());
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_merged_spec_is_not_built_again() {
    for merge in ["--ff-only", "--squash"] {
        let project = Project::new();
        project.model([write("sum.js", RIGHT)]).implement("--no-reflect").succeeds();
        project.git(&format!("merge -q {merge} {BRANCH}"));
        project.commit();
        project.write("sum.js", format!("// Later\n{RIGHT}")).commit();
        project.model([]).implement("--push-pr").succeeds().prints("its branch is merged");
        assert!(project.asked().is_empty() && project.forge_calls().is_empty());
    }
}
