//! A result is reused exactly while every answer that it got stays the same.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::*;

fn warm() -> Scratch {
    let scratch = Scratch::fixture("node_typescript_helm");
    scratch.gather("");
    scratch
}

fn entries(scratch: &Scratch) -> Vec<std::path::PathBuf> {
    files_below(&scratch.home.join(".cache/codegenie"))
}

#[test]
fn an_edit_reruns_only_the_probes_that_read_the_file() {
    let scratch = warm();
    assert_eq!(scratch.write("tsconfig.base.json", "{}").reruns(""), ["build_plan", "node_build_system"]);
    assert_eq!(scratch.write(WORKFLOW, "on: push").reruns(""), ["build_plan", "ci", "deployment"]);
    assert_eq!(scratch.write("src/total.ts", "// new").reruns(""), [""; 0]);
}

#[test]
fn an_edit_that_keeps_the_size_and_time_is_seen() {
    let scratch = Scratch::healthy();
    for version in ["18", "20"] {
        File::open(scratch.write(".nvmrc", version).path(".nvmrc"))
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
        assert_eq!(scratch.gather("").slice("node_build_system")["node_version_pinned"], version);
    }
}

#[test]
fn a_file_that_was_missing_is_seen_once_it_exists() {
    let scratch = Scratch::healthy();
    scratch
        .write("tsconfig.json", r#"{"extends": "./base.json"}"#)
        .gather("")
        .diagnostic("tsconfig.extends_unresolved");
    let document = scratch.write("base.json", r#"{"compilerOptions": {"strict": true}}"#).gather("");
    assert_eq!(document.slice("node_build_system")["typescript"]["resolved_compiler_options"], json!({"strict": true}));
}

#[test]
fn going_back_to_an_earlier_state_hits() {
    let scratch = warm();
    let before = scratch.read(".nvmrc");
    scratch.write(".nvmrc", "18").gather("");
    assert_eq!(scratch.write(".nvmrc", before).reruns(""), [""; 0]);
}

#[test]
fn other_limits_or_secret_shapes_miss() {
    let scratch = warm();
    assert_eq!(scratch.configure(json!({"probes": {"ci": {"limits": {"timeout_seconds": 99}}}})).reruns(""), ["ci"]);
    let shape = json!({"name": "codename", "keywords": ["orders"], "pattern": "orders"});
    scratch.configure(json!({"catalogs": {"secret_shapes": [shape]}})).gather("");
    assert!(!scratch.read(DOCUMENT).contains("orders"));
}

#[test]
fn a_damaged_entry_is_a_miss() {
    let scratch = warm();
    let (before, entries) = (scratch.read(DOCUMENT), entries(&scratch));
    for (index, entry) in entries.iter().enumerate() {
        let mut bytes = fs::read(entry).unwrap();
        let middle = bytes.len() / 2;
        if index % 2 == 0 {
            bytes.truncate(middle)
        } else {
            bytes[middle] ^= 1
        }
        fs::write(entry, bytes).unwrap();
    }
    assert_eq!((scratch.reruns("").len(), scratch.read(DOCUMENT)), (entries.len(), before));
}

#[test]
fn without_a_usable_default_cache_gather_runs_and_a_named_one_is_an_error() {
    let scratch = Scratch::healthy();
    scratch.write("../home/.cache", "").gather("").assert_rest_intact();
    scratch.run("gather --cache-dir ../home/.cache/x").exits(1, "as the cache");
}

#[test]
fn info_counts_gc_removes_the_unused_and_clear_only_what_is_ours() {
    let scratch = warm();
    scratch.run("cache info").succeeds().prints("holds 11 results");
    let long_ago = SystemTime::now() - Duration::from_secs(40 * 86_400);
    File::open(&entries(&scratch)[0]).unwrap().set_modified(long_ago).unwrap();
    scratch.run("cache gc").succeeds().prints("removed 1 result ");
    scratch
        .write("../home/.cache/codegenie/results/notes", "")
        .run("cache clear")
        .succeeds()
        .prints("removed 10 results");
    assert_eq!(entries(&scratch).len(), 1);
}

#[test]
fn nodes_version_is_remembered_until_its_file_changes_and_never_a_shims() {
    let scratch = Scratch::healthy();
    let source = r#"int puts(const char *); int system(const char *);
        int main(void) { return system("echo >> $HOME/asked") || puts(VERSION) < 0; }"#;
    let install = |version: &str| {
        scratch.write("../node/main.c", source).write("../node/bin/node", "");
        scratch.sh(&format!(r#"cd ../node && cc -DVERSION='"{version}"' main.c -o bin/node"#));
    };
    let gather = || {
        let mut command = scratch.codegenie("gather --format json");
        command.env_remove("CODEGENIE_NO_EXEC").env("PATH", format!("{}:/bin", scratch.path("../node/bin").display()));
        let document = Document(Run::of(&mut command).succeeds().json());
        (
            document.slice("node_build_system")["node_version_resolved_locally"].clone(),
            scratch.read("../home/asked").len(),
        )
    };
    install("v20.1.2");
    assert_eq!([gather(), gather()], [(json!("v20.1.2"), 1), (json!("v20.1.2"), 2)]);

    let header = "#define NODE_MAJOR_VERSION 20\n#define NODE_MINOR_VERSION 1\n#define NODE_PATCH_VERSION 2\n";
    scratch.write("../node/include/node/node_version.h", header);
    assert_eq!([gather(), gather()], [(json!("v20.1.2"), 3), (json!("v20.1.2"), 3)]);
    install("v22.0.0");
    assert_eq!(gather(), (json!("v22.0.0"), 4));
    scratch.program("../node/bin/node", "echo >> $HOME/asked; echo v20.1.2");
    assert_eq!([gather().1, gather().1], [5, 6]);
}

#[test]
fn the_head_of_a_diff_reuses_the_bases_results_without_a_cache() {
    let scratch = Scratch::fixture("node_typescript_helm");
    scratch.commit();
    scratch.write("src/total.ts", "export {};");
    let runs = |line: &str| scratch.run(line).succeeds().stderr.matches("probe.success").count();
    let one_gather = runs("gather --no-cache --log-format json --out ../out");
    assert_eq!(runs("diff HEAD --no-cache --log-format json"), one_gather);
    scratch.write("Dockerfile", "FROM scratch\n");
    assert_eq!(runs("diff HEAD --no-cache --log-format json"), one_gather + 1);
}
