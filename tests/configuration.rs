//! Flags, the environment and the user's file.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn only_and_skip_choose_probes() {
    let document = Scratch::healthy().gather("--only ci,deployment --skip deployment");
    assert_eq!(["ci", "deployment", "node_manifest"].map(|probe| document.status(probe)), ["ok", "skipped", "skipped"]);
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let scratch = Scratch::healthy();
    for flag in ["--only", "--skip"] {
        scratch.run(&format!("gather {flag} deploymnet")).exits(2, "did you mean `deployment`?");
    }
    for (config, suggestion) in [
        (json!({"cach_dir": "x"}), "`cache_dir`?"),
        (json!({"limits": {"feul": 1}}), "`fuel`?"),
        (json!({"probes": {"dockerfiles": {}}}), "`dockerfile`?"),
        (json!({"catalogs": {"framework": []}}), "`frameworks`?"),
    ] {
        scratch.configure(config).run("gather").exits(1, suggestion);
    }
}

#[test]
fn what_cannot_be_opened_is_named() {
    let scratch = Scratch::healthy();
    scratch.run("gather nowhere").exits(1, "`nowhere`");
    scratch.run("gather --config ../none.yaml").exits(1, "`../none.yaml`");
    scratch.run("gather --exclude [").exits(2, "cannot exclude");
}

#[test]
fn a_flag_beats_the_environment_and_that_beats_the_file() {
    let scratch = Scratch::healthy();
    scratch.configure(json!({"cache_dir": "~/file"})).gather("");
    for flags in ["", "--cache-dir ../home/flag"] {
        Run::of(scratch.codegenie(&format!("gather {flags}")).env("CODEGENIE_CACHE_DIR", "../home/variable"))
            .succeeds();
    }
    assert!(["file", "variable", "flag"].iter().all(|name| scratch.home.join(name).exists()));
}

#[test]
fn a_user_can_add_to_a_catalog_within_its_schema() {
    let scratch = Scratch::healthy();
    scratch.write("samples/Dockerfile", "FROM a");
    assert_eq!(scratch.gather("").slice("dockerfile")["files"][0]["base_image"], "a");
    scratch.configure(json!({"catalogs": {"fixture_folders": [{"name": "samples"}]}}));
    assert_eq!(scratch.gather("").slice("dockerfile")["files"], json!([]));
    scratch.configure(json!({"catalogs": {"fixture_folders": [{"nam": "x"}]}})).run("gather").exits(1, "entry 1");
}

#[test]
fn a_built_in_probe_is_held_to_its_limits_like_any_other() {
    let scratch = Scratch::healthy();
    scratch.configure(json!({"probes": {"node_manifest": {"limits": {"fuel": 1000}}, "deployment": {"limits": {"memory_bytes": 1000}}}}));
    let document = scratch.gather("");
    assert_eq!(document.diagnostic("probe.fuel_exhausted")["probe"], "node_manifest");
    assert_eq!(document.diagnostic("probe.memory_exceeded")["probe"], "deployment");
    document.assert_rest_intact();
    scratch.run("gather").succeeds().prints("`--skip node_manifest`");
}

#[test]
fn strict_fails_on_an_error_and_not_on_a_warning() {
    let scratch = Scratch::healthy();
    scratch.write("Jenkinsfile", "").run("gather --strict").succeeds().prints("ci.jenkinsfile_skimmed");
    scratch.write("package.json", "{").run("gather --strict").exits(7, "--strict");
}

#[test]
fn json_logs_are_events_of_one_run() {
    let scratch = Scratch::healthy();
    let events = || {
        let log = scratch.run("gather --log-format json --jobs 1").succeeds().stderr;
        let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(lines.iter().all(|line| line["run_id"] == scratch.record()["run_id"]));
        lines.into_iter().map(|line| line["event"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let count = |events: &[String], name: &str| events.iter().filter(|event| *event == name).count();
    let (first, second) = (events(), events());
    assert_eq!(["probe.start", "probe.success", "probe.memo.miss"].map(|name| count(&first, name)), [9, 9, 1]);
    assert!(count(&first, "probe.memo.hit") >= 3);
    assert_eq!(count(&second, "probe.cache_hit"), 9);
}
