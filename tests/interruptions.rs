//! Whatever stops a run, a reader gets a whole set of files or an error.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};

use crate::support::*;

const RAW: &str = ".codegenie/context/raw/node_manifest.json";

/// Gives the repository a state that shows in both the document and a larger raw artifact.
fn set_state(scratch: &Scratch, state: usize) {
    let packages: Value =
        (0..2000).map(|index| (format!("node_modules/p{index}"), json!({"version": "1.0.0"}))).collect();
    scratch
        .scripts(json!({"state": state.to_string()}))
        .write("package-lock.json", json!({"packages": packages}).to_string());
}

/// The state that readers accept, if they accept any.
fn accepted_state(scratch: &Scratch) -> Option<Value> {
    let document = Document(serde_yaml::from_str(&scratch.read(DOCUMENT)).unwrap());
    assert!(document.0["diagnostics"].is_array(), "the document has its end");
    let state = document.slice("node_build_system")["commands"]["state"].clone();
    let is_one_set = read_json(&scratch.path(RAW))["projects"][0]["importers"][0]["scripts"]["state"] == state;
    let accepts = ["audit verify", "diff context:. context:."].map(|reader| scratch.run(reader).code == Some(0));
    assert!(accepts[0] == accepts[1] && (is_one_set || !accepts[0]));
    accepts[0].then_some(state)
}

#[test]
fn a_kill_at_any_moment_leaves_no_cut_off_file_and_no_accepted_mix() {
    let scratch = Scratch::healthy();
    set_state(&scratch, 0);
    let started = Instant::now();
    scratch.gather("");
    let whole_run = started.elapsed();
    for moment in 1..=60 {
        set_state(&scratch, moment as usize);
        let mut child = scratch.codegenie("gather").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run * moment / 50);
        child.kill().and_then(|()| child.wait()).unwrap();
        accepted_state(&scratch);
    }
    scratch.gather("");
    assert_eq!(accepted_state(&scratch).unwrap(), "60");
}

#[test]
fn what_a_kill_between_two_renames_leaves_is_refused() {
    let scratch = Scratch::healthy();
    set_state(&scratch, 1);
    scratch.gather("");
    let old_document = scratch.read(DOCUMENT);
    set_state(&scratch, 2);
    scratch.gather("");
    scratch.write(DOCUMENT, old_document);
    assert_eq!(accepted_state(&scratch), None);
    fs::remove_dir_all(scratch.path(CONTEXT).join("runs")).unwrap();
    scratch.run("diff context:.").exits(1, "not the one that the document was written with");
}

#[test]
fn a_write_that_fails_or_dies_half_way_leaves_the_old_set() {
    let scratch = Scratch::healthy();
    set_state(&scratch, 1);
    scratch.gather("");
    set_state(&scratch, 2);
    // Past the limit on a file's size, a write kills the process or, with that signal ignored, fails as on a full disk.
    for (signal, code) in [("trap '' XFSZ", Some(1)), (":", None)] {
        let script = format!(r#"{signal}; ulimit -c 0; ulimit -f 100; exec "$0" gather"#);
        let run = Run::of(scratch.command("sh").args(["-c", &script, BINARY]).env("LLVM_PROFILE_FILE", "/dev/null"));
        assert!(
            run.code == code && (code.is_none() || run.stderr.contains("cannot write to `.codegenie/context`")),
            "{run:?}"
        );
        assert_eq!(accepted_state(&scratch).unwrap(), "1");
    }
    scratch.gather("");
    assert!(!scratch.path(CONTEXT).join(".incomplete").exists());
}

#[test]
fn a_read_only_repository_is_left_as_it_was() {
    let scratch = Scratch::healthy();
    scratch.commit();
    let state = || {
        files_below(&scratch.repo)
            .into_iter()
            .map(|file| (file.metadata().unwrap().modified().unwrap(), file))
            .collect::<Vec<_>>()
    };
    let (before, chmod) = (state(), |mode| Run::of(scratch.command("chmod").args(["-R", mode, "."])).succeeds());
    chmod("a-w");
    let runs = ["gather --out ../out", "gather --rev HEAD --out ../out", "diff HEAD", "audit verify ../out"]
        .map(|line| scratch.run(line).code);
    chmod("u+w");
    assert_eq!((runs, state()), ([Some(0); 4], before));
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_one_is_an_error() {
    let scratch = Scratch::healthy();
    scratch.write("../list", ".\n.").commit();
    for line in [
        "gather",
        "gather --format cyclonedx",
        "gather --from ../list",
        "diff HEAD",
        "schema",
        "completions bash",
        "probe list",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(Run::of(scratch.codegenie(line).stdout(writer)).succeeds().stderr, "", "{line}");
        if let Ok(full) = File::options().write(true).open("/dev/full") {
            Run::of(scratch.codegenie(line).stdout(full)).exits(1, "cannot write to stdout");
        }
    }
}
