//! `gather --rev`

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

/// Writes a tree from lines as `git ls-tree` prints them, which git doesn't check.
fn tree(scratch: &Scratch, entries: &str) -> String {
    let mut git = scratch
        .command("git")
        .args(["mktree", "--missing"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    git.stdin.take().unwrap().write_all(entries.as_bytes()).unwrap();
    String::from_utf8(git.wait_with_output().unwrap().stdout).unwrap().trim().to_owned()
}

#[test]
fn a_revision_gives_what_its_checkout_does_from_any_kind_of_clone() {
    for (name, format) in FIXTURES.into_iter().zip(["sha1", "sha256"].into_iter().cycle()) {
        let scratch = Scratch::fixture(name);
        scratch
            .write("node_modules/a/package.json", "{")
            .link("linked/package.json", "../package.json")
            .link("yarn.lock", "/nowhere");
        scratch.git(&format!("init -q --object-format {format}"));
        let commit = scratch.commit();
        let checked_out = scratch.gather("").0;
        scratch.git("tag -a one -m one");
        scratch.write("package.json", "later").commit();
        scratch.write("Dockerfile", "FROM uncommitted");
        scratch.git("clone -q --bare . ../bare/shop");
        scratch.git(&format!("clone -q --depth 2 --no-checkout file://{} ../shallow/shop", scratch.repo.display()));
        scratch.git("worktree add -q ../linked/shop");
        for place in [
            ". --rev one",
            &format!(". --rev {commit:.8}"),
            "../bare/shop --rev main~",
            "../shallow/shop --rev origin/main^",
            "../linked/shop --rev @~1",
        ] {
            assert_eq!(scratch.gather(&format!("{place} --no-cache")).0, checked_out, "{name}: {place}");
        }
    }
}

#[test]
#[ignore = "needs git 2.45 or later"]
fn refs_in_a_reftable_lead_where_git_says() {
    for format in ["sha1", "sha256"] {
        let scratch = Scratch::empty();
        scratch.git(&format!("init -q --ref-format reftable --object-format {format}"));
        scratch.commit();
        // Enough to fill several blocks.
        for number in 0..150 {
            scratch.git(&format!("branch {number}-of-many"));
        }
        for step in ["tag -a one -m one", "branch gone", "pack-refs", "branch -D gone", "worktree add -q ../linked"] {
            scratch.git(step);
        }
        let commit = scratch.commit();
        let found = |flags: &str| scratch.gather(flags).0["repo"]["git_commit"].clone();
        assert_eq!([found(""), found("../linked")], [commit.clone(), scratch.git("rev-parse linked")]);
        for name in ["@", "HEAD~", "main", "heads/main^", "one", "99-of-many", &commit[..8]] {
            assert_eq!(found(&format!("--rev {name}")), scratch.git(&format!("rev-parse {name}^{{commit}}")), "{name}");
        }
        scratch.run("diff one...main").succeeds();
        scratch.run("diff gone").exits(1, "`gone` is no commit");
        scratch.run("diff main@{1}").exits(1, "reftable");
    }
}

#[test]
fn a_subfolder_is_read_at_the_revision_even_if_it_poses_as_a_repository() {
    let scratch = Scratch::empty();
    scratch
        .write("api/Dockerfile", "FROM a")
        .write("api/HEAD", "ref: refs/heads/x")
        .write("api/objects/a", "")
        .write("api/refs/a", "")
        .commit();
    assert_eq!(
        scratch.write("api/Dockerfile", "FROM b").gather("api --rev HEAD").slice("dockerfile")["files"][0]["base_image"],
        "a"
    );
}

#[test]
fn no_hook_filter_or_replacement_has_a_say() {
    let scratch = Scratch::healthy();
    scratch.write(".gitattributes", "* filter=trap diff=trap").commit();
    let trap = scratch.program("../trap", &format!("touch {}", scratch.home.join("ran").display())).path("../trap");
    scratch.git(&format!(
        "replace {} {}",
        scratch.git("rev-parse HEAD:package.json"),
        scratch.git("rev-parse HEAD:main.js")
    ));
    for key in ["filter.trap.smudge", "filter.trap.process", "diff.trap.textconv", "core.fsmonitor", "core.sshCommand"]
    {
        scratch.git(&format!("config {key} {}", trap.display()));
    }
    scratch.git(&format!("config include.path {}", scratch.path("../pipe").display()));
    scratch.pipe("../pipe").link(".git/hooks/post-checkout", &trap);
    assert_eq!(scratch.gather("--rev HEAD").slice("node_build_system")["commands"], json!({"build": "tsc"}));
    assert!(!scratch.home.join("ran").exists());
}

#[test]
fn submodules_missing_objects_and_forbidden_names_are_reported() {
    let scratch = Scratch::healthy();
    let commit = scratch.commit();
    let (absent, own) = ("1".repeat(40), scratch.git("ls-tree HEAD"));
    let extra = format!(
        "160000 commit {commit}\tlib\n100644 blob {absent}\tyarn.lock\n040000 tree {absent}\tweb\n100644 blob {absent}\t..\n"
    );
    let forged = scratch.git(&format!("commit-tree -m x {}", tree(&scratch, &format!("{own}\n{extra}"))));
    let document = scratch.gather(&format!("--rev {forged}"));
    let listed: Vec<_> = document
        .diagnostics()
        .iter()
        .filter(|one| one["probe"].is_null())
        .map(|one| json!([one["id"], one["path"]]))
        .collect();
    let expected = json!([
        ["git.entry_invalid", ".."],
        ["git.submodule_skipped", "lib"],
        ["git.object_missing", "web"],
        ["git.object_missing", "yarn.lock"]
    ]);
    assert_eq!(json!(listed), expected);
    document.diagnostic("yarn_lock.unreadable");
    document.assert_rest_intact();
}

#[test]
fn a_tree_that_multiplies_is_refused() {
    let scratch = Scratch::healthy();
    scratch.commit();
    let mut id = scratch.git("rev-parse HEAD^{tree}");
    for _ in 0..8 {
        id = tree(&scratch, &(0..100).map(|name| format!("040000 tree {id}\t{name:0200}\n")).collect::<String>());
    }
    scratch
        .run(&format!("gather --rev {}", scratch.git(&format!("commit-tree -m x {id}"))))
        .exits(1, "more than 2000000 files");
}

#[test]
fn a_git_directory_that_leads_elsewhere_or_would_block_needs_trust() {
    let scratch = Scratch::healthy();
    scratch.run("gather --rev HEAD").exits(1, "not in a git repository");
    scratch.commit();
    scratch.run("gather --rev HEAD~5").exits(1, "`HEAD~5` is no commit");
    scratch.git("clone -q --shared . ../borrower");
    scratch.run("gather ../borrower --rev HEAD").exits(1, "alternates");
    scratch.gather("../borrower --rev HEAD --trust-repo").assert_rest_intact();
    scratch.write(".git/commondir", "../../borrower/.git").run("gather --rev HEAD").exits(1, "another git directory");
    scratch.remove(".git/commondir").pipe(".git/objects/pack/pack-a.idx").run("gather --rev HEAD").exits(1, "a pipe");
}
