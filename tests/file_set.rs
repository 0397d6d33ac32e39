//! Which files count, and which commit they belong to.

use crate::support::*;

/// The folders in which gather finds a Dockerfile.
fn seen(scratch: &Scratch, flags: &str) -> Vec<String> {
    let document = scratch.gather(flags);
    let files = document.slice("dockerfile")["files"].as_array().into_iter().flatten();
    files.map(|file| file["path"].as_str().unwrap().replace("/Dockerfile", "")).collect()
}

fn with_dockerfiles(folders: &[&str]) -> Scratch {
    let scratch = Scratch::empty();
    for folder in folders {
        scratch.write(format!("{folder}/Dockerfile"), "FROM a");
    }
    scratch
}

#[test]
fn in_a_work_tree_the_files_are_those_that_git_lists() {
    let scratch =
        with_dockerfiles(&["a", "a/skip", "a/skip/deep", "b/skip", "build", "build/forced", "local", "x1", "x2"]);
    scratch.write(".gitignore", "/build\nx*\n!x2\n").write("a/.gitignore", "skip/\r\n").git("init -q");
    scratch.write(".git/info/exclude", "local").git("add -f build/forced");
    let mut listed: Vec<_> = scratch
        .git("ls-files -co --exclude-standard *Dockerfile")
        .lines()
        .map(|file| file.replace("/Dockerfile", ""))
        .collect();
    listed.sort();
    assert_eq!(listed, ["a", "b/skip", "build/forced", "x2"]);
    assert_eq!(seen(&scratch, ""), listed);
    assert_eq!(seen(&scratch, "build"), ["forced"]);
    scratch.git("update-index --split-index");
    assert_eq!(seen(&scratch, ""), listed);
}

#[test]
fn outside_git_every_file_counts_but_installed_and_excluded_ones() {
    let scratch = with_dockerfiles(&["a", "b/c", "node_modules/d", "e/.venv"]);
    assert_eq!(seen(scratch.write(".gitignore", "a"), ""), ["a", "b/c"]);
    assert_eq!(seen(&scratch, "--exclude ./b/"), ["a"]);
}

#[test]
fn an_ignored_file_is_read_only_by_its_full_name() {
    let scratch = Scratch::healthy();
    scratch
        .write(".gitignore", "coverage\n.nvmrc")
        .write(".nvmrc", "20")
        .write("coverage/lcov.info", "SF:a\nDA:1,1\nend_of_record\n")
        .commit();
    let document = scratch.gather("");
    assert_eq!(document.slice("test_inventory")["coverage_data"]["totals"]["lines_hit"], 1);
    assert!(document.slice("node_build_system")["node_version_pinned"].is_null());
}

#[test]
fn the_commit_is_found_however_git_stores_it() {
    for format in ["sha1", "sha256"] {
        let scratch = Scratch::healthy();
        let found = |path: &str| scratch.gather(path).0["repo"]["git_commit"].clone();
        scratch.git(&format!("init -q --object-format {format}"));
        assert!(found("").is_null());
        let commit = scratch.commit();
        for step in ["status", "pack-refs --all", "worktree add -q ../linked", "checkout -q --detach"] {
            scratch.git(step);
            assert_eq!(found(""), commit, "{step}");
        }
        assert_eq!(found("../linked"), commit);
        assert_eq!(scratch.git("status --short"), "", "the output ignores itself");
    }
}

#[test]
fn a_submodule_is_a_repository_of_its_own() {
    let (outer, inner) = (with_dockerfiles(&["a"]), with_dockerfiles(&["b"]));
    let commit = inner.commit();
    outer.commit();
    outer.git(&format!("submodule -q add {} inner", inner.repo.display()));
    assert_eq!(seen(&outer, ""), ["a"]);
    assert_eq!(outer.gather("inner").0["repo"]["git_commit"], commit);
}

#[test]
fn a_sparse_submodule_has_its_own_commit() {
    let (outer, inner) = (with_dockerfiles(&["a"]), with_dockerfiles(&["b", "c"]));
    let commit = inner.commit();
    outer.commit();
    outer.git(&format!("submodule -q add {} inner", inner.repo.display()));
    outer.git("-C inner sparse-checkout set b");
    assert_eq!(outer.gather("inner").0["repo"]["git_commit"], commit);
    assert!(outer.write("inner/.git", "gitdir: ../.git").gather("inner").0["repo"]["git_commit"].is_null());
}

#[test]
fn what_a_sparse_checkout_lacks_is_named_and_is_no_removal() {
    let ways: [&[&str]; 4] = [
        &["sparse-checkout set a"],
        &["sparse-checkout set --sparse-index a"],
        &["sparse-checkout set --no-cone /a/"],
        &["config splitIndex.maxPercentChange 100", "update-index --split-index", "sparse-checkout set a"],
    ];
    for steps in ways {
        let scratch = with_dockerfiles(&["a", "b/c"]);
        scratch.write("a/requirements.txt", "six==1").write("b/requirements.txt", "flask==3").commit();
        for step in steps {
            scratch.git(step);
        }
        assert_eq!(seen(&scratch, ""), ["a"]);
        scratch.gather("").diagnostic("git.sparse_checkout");
        assert!(scratch.gather("--exclude b").diagnostics().is_empty(), "{steps:?}");
        assert_eq!(scratch.run("why flask --format json").json()["outcome"], "cannot_tell");
        scratch.run("diff HEAD --fail-on low").succeeds().prints("No changes");
        scratch.remove("a/requirements.txt").run("diff HEAD").succeeds().prints("package.removed");
    }
}

#[test]
fn what_a_partial_clone_lacks_on_both_sides_is_no_change() {
    let scratch = with_dockerfiles(&["a"]);
    scratch.write("a/package.json", "{}").write("a/package-lock.json", "{}").commit();
    scratch.git("config uploadpack.allowFilter true");
    scratch.git(&format!("clone -q --filter=blob:none --sparse file://{} ../part", scratch.repo.display()));
    scratch.run("diff HEAD --repo ../part --fail-on low").succeeds().prints("a/package-lock.json");
}

#[test]
fn a_separate_git_directory_serves_only_the_folder_that_it_tracks() {
    let scratch = Scratch::healthy();
    scratch.git("init -q --separate-git-dir ../store");
    let commit = scratch.commit();
    assert_eq!(scratch.gather("").0["repo"]["git_commit"], commit);
    scratch.run("diff HEAD").succeeds().prints("No changes");
    for file in [".git", "package.json"] {
        scratch.write(format!("../copy/{file}"), scratch.read(file));
    }
    scratch.gather("../copy").diagnostic("git.link_refused");
    scratch.run("gather ../copy --rev HEAD").exits(1, "points back");
}

#[test]
fn a_tree_that_two_threads_list_is_whole() {
    let scratch = Scratch::empty();
    for index in 0..300 {
        scratch.write(format!("{}/{}/{index}/main.js", index % 7, index % 11), "");
    }
    scratch.run("gather").succeeds().prints("300 files");
}
