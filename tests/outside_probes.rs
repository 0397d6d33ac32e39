//! Running, pinning, inspecting and installing a probe that isn't built in.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::*;

const WITH_PROBE: &str = "--probe ../misfit.wasm";
const COMPILED: &str = ".local/share/codegenie/compiled";

fn giving(slice: &str) -> Scratch {
    let scratch = Scratch::healthy();
    scratch.misfit(&format!("give {slice}"), json!({}));
    scratch
}

fn compiles(scratch: &Scratch, flags: &str) -> bool {
    scratch.run(&format!("gather {WITH_PROBE} {flags}")).succeeds().stderr.contains("Compiling")
}

#[test]
fn a_component_built_on_the_first_wit_gets_every_import() {
    let scratch = Scratch::healthy();
    scratch.configure(json!({"probes": {MISFIT: {"config": {"level": 2}}}})).write("a.json", "[ 1 ]");
    let seen = |act: &str, changes| scratch.misfit(act, changes).gather(WITH_PROBE).slice(MISFIT)["seen"].clone();
    assert_eq!(seen("json a.json", json!({"reads": ["*.json"]})), r#"(Some("[1]"), Some(["a.json", "package.json"]))"#);
    assert_eq!(seen("read a.json", json!({"reads": ["*.json"]})), r#"Ok(Ok("[ 1 ]"))"#);
    assert_eq!(
        seen("ask", json!({"requires": ["ci"], "catalogs": ["languages"]})),
        r#"("{\"level\":2}", true, true, None)"#
    );
    assert_eq!(seen("ask", json!({})), r#"("{\"level\":2}", false, false, None)"#);
}

#[test]
fn its_slice_is_sanitized_cached_and_audited() {
    let scratch = giving(&format!(r#"{{"key": "\ud800 {}"}}"#, token()));
    let document = scratch.gather(WITH_PROBE);
    assert_eq!(
        *document.slice(MISFIT),
        json!({"key": "\u{fffd} <REDACTED:github_token>", "confidence": "high", "warnings": [], "errors": []})
    );
    assert_valid(&scratch.run("schema").json(), &document.0);
    assert_eq!(scratch.reruns(WITH_PROBE), [""; 0]);
    assert!(scratch.record()["probes"].to_string().contains(&scratch.digest()));
    scratch.run("audit verify").succeeds();
}

#[test]
fn an_edited_component_or_setting_is_never_served_an_old_result() {
    let scratch = Scratch::healthy();
    for number in [1, 2, 1] {
        scratch.misfit(&format!(r#"give {{"n": {number}}}"#), json!({}));
        fs::File::open(scratch.path(FILE)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        assert_eq!(scratch.gather(WITH_PROBE).slice(MISFIT)["n"], number);
    }
    scratch.misfit("ask", json!({})).gather(WITH_PROBE);
    assert_eq!(scratch.configure(json!({"probes": {MISFIT: {"config": {"a": 1}}}})).reruns(WITH_PROBE), [MISFIT]);
}

#[test]
fn a_sensitive_file_needs_the_users_grant_by_name_and_loses_it_at_once() {
    let scratch = Scratch::healthy();
    scratch.write(".npmrc", "fund=false").misfit("read .npmrc", json!({"reads": [".npmrc"]}));
    for (grant, reads) in [("**", false), ("**/.npmrc", true), ("other", false)] {
        scratch.configure(json!({"probes": {MISFIT: {"grants": [grant]}}}));
        assert_eq!(scratch.gather(WITH_PROBE).slice(MISFIT).to_string().contains("fund"), reads, "{grant}");
    }
}

#[test]
fn it_is_compiled_once_and_again_if_the_code_is_damaged_or_not_private() {
    let scratch = giving("{}");
    assert_eq!([compiles(&scratch, ""), compiles(&scratch, "--no-cache")], [true, false]);
    for file in files_below(&scratch.home.join(COMPILED)).iter().filter(|file| file.extension().unwrap() == "code") {
        let mut bytes = fs::read(file).unwrap();
        bytes[5000] ^= 1;
        fs::write(file, bytes).unwrap();
    }
    assert_eq!([compiles(&scratch, ""), compiles(&scratch, "--no-cache")], [false, true], "a cache hit needs no code");
    assert!(compiles(&scratch, "--cache-dir ../home"), "code is never taken from a cache folder");
    fs::set_permissions(scratch.home.join(COMPILED), fs::Permissions::from_mode(0o777)).unwrap();
    assert!(compiles(&scratch, ""));
}

#[test]
fn compiling_has_its_own_limits() {
    let scratch = giving("{}");
    for (limit, amount) in [("timeout_seconds", 0), ("memory_bytes", 1000)] {
        scratch.configure(json!({"compile_limits": {limit: amount}}));
        scratch.run(&format!("gather {WITH_PROBE}")).exits(1, &format!("`compile_limits.{limit}`"));
    }
}

#[test]
fn what_is_no_probe_gets_a_cause_and_a_hint() {
    let importing = |name: &str| wat::parse_str(format!(r#"(component (import "{name}" (instance)))"#)).unwrap();
    let scratch = Scratch::healthy();
    for (bytes, cause) in [
        (b"#!/bin/sh".to_vec(), "not a WebAssembly component"),
        (wat::parse_str("(module)").unwrap(), "core WebAssembly module"),
        (scripted("", "", &json!({}))[..5000].to_vec(), "not a valid WebAssembly component"),
        (wat::parse_str("(component (core module (func i32.add)))").unwrap(), "not a valid WebAssembly component"),
        (
            importing("codegenie:probe/repo@2.0.0"),
            "built for codegenie:probe@2.0.0, and this codegenie offers codegenie:probe@1.0.0",
        ),
        (importing("codegenie:probe/repo@1.1.0"), "built for codegenie:probe@1.1.0"),
        (importing("wasi:http/types@0.2.0"), "imports `wasi:http/types@0.2.0`"),
        (wat::parse_str("(component)").unwrap(), "`describe`"),
    ] {
        let stderr = scratch.write(FILE, bytes).run(&format!("gather {WITH_PROBE}")).exits(1, cause).stderr;
        let lines: Vec<_> = stderr.lines().filter(|line| !line.starts_with("Compiling")).collect();
        assert!(
            matches!(lines[..], [error, hint] if error.contains("misfit.wasm") && hint.starts_with("  hint: ")),
            "{stderr}"
        );
    }
    fs::File::create(scratch.path(FILE)).unwrap().set_len(65 << 20).unwrap();
    scratch.run(&format!("probe inspect {FILE}")).exits(1, "the limit is");
    scratch.pipe(FILE).run(&format!("probe inspect {FILE}")).exits(1, "not a regular file");
}

#[test]
fn a_probe_inside_the_repository_needs_a_pin_or_trust() {
    let scratch = giving("{}");
    scratch.write("tool.wasm", fs::read(scratch.path(FILE)).unwrap());
    scratch.run("gather --probe tool.wasm").exits(2, "pin it");
    for flags in ["--probe tool.wasm --trust-repo".to_owned(), format!("--probe tool.wasm@{}", scratch.digest())] {
        assert_eq!(scratch.gather(&flags).status(MISFIT), "ok");
    }
    let mut planted = scratch.codegenie(&format!("gather {WITH_PROBE}"));
    Run::of(planted.env("XDG_DATA_HOME", scratch.path("data"))).exits(2, "compiled probes");
}

#[test]
fn a_changed_file_under_a_pin_is_refused() {
    let scratch = giving("{}");
    let digest = scratch.digest();
    scratch.configure(json!({"probes": {MISFIT: {"file": scratch.path(FILE)}}})).run("gather").exits(1, "no `digest`");
    scratch
        .configure(json!({"probes": {"test.other": {"file": scratch.path(FILE), "digest": digest}}}))
        .run("gather")
        .exits(1, "not `test.other`");
    scratch.configure(json!({"probes": {MISFIT: {"file": "../../../misfit.wasm", "digest": digest}}}));
    assert_eq!(scratch.gather("").status(MISFIT), "ok");
    scratch.run("probe list").prints(&digest);

    scratch.misfit("give { }", json!({})).run("gather").exits(1, "is pinned to");
    scratch.gather(&format!("--skip {MISFIT}")).assert_rest_intact();
    scratch
        .configure(json!({"probes": {MISFIT: {"digest": digest}}}))
        .run(&format!("gather {WITH_PROBE}"))
        .exits(1, "is pinned to");
    scratch.run(&format!("probe add {FILE} --digest {}", &digest[7..])).exits(1, "is pinned to");
}

#[test]
fn an_added_probe_runs_until_it_is_removed() {
    let scratch = giving(r#"{"n": 1}"#);
    scratch
        .run(&format!("probe add {FILE} --digest {}", scratch.digest()))
        .succeeds()
        .prints("Reads")
        .prints("Installed");
    scratch.misfit(r#"give {"n": 2}"#, json!({}));
    assert_eq!(scratch.gather("").slice(MISFIT)["n"], 1);
    scratch.run(&format!("gather {WITH_PROBE}")).exits(1, "two different probes");

    scratch.run(&format!("probe add {FILE}")).succeeds().prints("Replaced");
    assert_eq!(scratch.gather(WITH_PROBE).slice(MISFIT)["n"], 2);
    scratch.run("gather --only test.misft").exits(2, "did you mean `test.misfit`?");

    let [installed] = &files_below(&scratch.home.join(".local/share/codegenie/probes"))[..] else { panic!() };
    scratch.write(installed, "swapped").run("gather").exits(1, "is pinned to");
    scratch.run("probe list").succeeds().prints(&scratch.digest());
    scratch.run("probe remove test.misft").exits(2, "did you mean");
    scratch.run("probe remove test.misfit").succeeds();
    assert!(scratch.gather("").status(MISFIT).is_null());
}

#[test]
fn an_unknown_requirement_or_a_cycle_is_named() {
    let scratch = Scratch::healthy();
    for (required, cause) in [("dockerfiles", "did you mean `dockerfile`?"), (MISFIT, "test.misfit → test.misfit")] {
        scratch.misfit("give {}", json!({"requires": [required]})).run(&format!("gather {WITH_PROBE}")).exits(1, cause);
    }
}

#[test]
fn inspect_shows_what_it_may_do() {
    let scratch = Scratch::empty();
    let changes = json!({"reads": ["**/*.md", "out/report.xml", "**/.npmrc"], "tools": ["node"], "requires": ["ci"], "limits": {"fuel": 5000}});
    let card = scratch.misfit("loop", changes).run(&format!("probe inspect {FILE}")).succeeds().stdout;
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!("inspect", card.replace(&scratch.digest(), "[digest]"));
    });
    let printed = scratch.run(&format!("probe inspect --json {FILE}")).succeeds().json();
    assert_valid(&read_json(&project("schema/manifest.schema.json")), &printed["manifest"]);
    assert_eq!(printed["digest"], scratch.digest());
}
