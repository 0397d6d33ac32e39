//! The output folder, and its audit.

use std::os::unix::fs::PermissionsExt;

use crate::support::*;

const RAW: &str = ".codegenie/context/raw/node_manifest.json";

#[test]
fn verify_passes_after_any_number_of_honest_runs() {
    let scratch = Scratch::healthy();
    scratch.run("audit verify").exits(1, "run `codegenie gather` first");
    for flags in ["", "", "--only ci", "--no-cache"] {
        scratch.write(".nvmrc", flags).gather(flags);
        scratch.run("audit verify").succeeds();
    }
}

#[test]
fn verify_names_what_was_changed_removed_or_added() {
    let scratch = Scratch::healthy();
    for file in [DOCUMENT, RAW, ".codegenie/context/raw/extra.json"] {
        scratch.gather("");
        scratch.write(file, "{}").run("audit verify").exits(4, file);
    }
    scratch.gather("");
    scratch.remove(RAW).run("audit verify").exits(4, RAW);
}

#[test]
fn a_large_raw_artifact_is_written_again_whichever_byte_differs() {
    let scratch = Scratch::healthy();
    scratch.scripts(serde_json::json!({"long": "x".repeat(100_000)})).gather("");
    let whole = scratch.read(RAW);
    let start = &whole[..whole.len() - 1];
    assert!(start.len() > 100_000);
    for altered in [format!("{start} "), start.to_owned(), format!("{whole} "), whole.replacen('{', "[", 1)] {
        scratch.write(RAW, altered).gather("");
        assert!(scratch.read(RAW) == whole);
    }
}

#[test]
fn a_raw_artifact_goes_with_its_probe() {
    let scratch = Scratch::healthy();
    scratch.gather("");
    scratch.remove("package.json").gather("");
    assert!(!scratch.path(RAW).exists());
}

#[test]
fn output_and_cache_are_private() {
    let scratch = Scratch::healthy();
    scratch.gather("");
    let files = [files_below(&scratch.path(".codegenie")), files_below(&scratch.home)].concat();
    assert!(files.len() > 6 && files.iter().all(|file| file.metadata().unwrap().permissions().mode() & 0o077 == 0));
}

#[test]
fn out_writes_nothing_in_the_repository_and_does_not_count_itself() {
    let scratch = Scratch::healthy();
    let elsewhere = scratch.gather("--out ../facts");
    assert!(!scratch.path(".codegenie").exists());
    scratch.run("audit verify ../facts").succeeds();
    scratch.gather("--out facts");
    assert_eq!(scratch.gather("--out facts"), elsewhere);
}

#[test]
fn out_does_not_take_over_somebody_elses_raw_folder() {
    let scratch = Scratch::healthy();
    scratch.write("../data/raw/sales.json", "[]").run("gather --out ../data").exits(5, "sales.json");
    assert_eq!(scratch.read("../data/raw/sales.json"), "[]");
}

#[test]
fn runs_at_the_same_time_leave_one_whole_set() {
    let scratch = Scratch::healthy();
    std::thread::scope(|threads| {
        for flags in ["", "--only ci", "--no-cache", "--skip ci"] {
            threads.spawn(|| scratch.gather(flags));
        }
    });
    scratch.run("audit verify").succeeds();
}

#[test]
fn only_the_newest_audit_records_are_kept() {
    let scratch = Scratch::healthy();
    let runs = scratch.configure(serde_json::json!({"audit_records": 2})).path(CONTEXT).join("runs");
    scratch.gather("");
    let first = files_below(&runs).remove(0);
    scratch.write(runs.join("notes.json"), "");
    scratch.gather("");
    scratch.gather("");
    let kept = files_below(&runs);
    assert!(kept.len() == 3 && !kept.contains(&first) && kept[2].ends_with("notes.json"), "{kept:?}");
    scratch.run("audit verify").succeeds();
}
