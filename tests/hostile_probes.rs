//! Components made to hurt the host. Each ends in a diagnostic, within the 2 GB that every test
//! run gets, and leaves the other slices as they would have been.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::*;

const WITH_PROBE: &str = "--probe ../misfit.wasm";

/// Gathers with the probe, and gives the message of its diagnostic `id`.
#[track_caller]
fn assert_contained(scratch: &Scratch, id: &str) -> String {
    let mut document = scratch.gather(WITH_PROBE);
    document.0["probes"].as_object_mut().unwrap().shift_remove(MISFIT);
    assert_eq!(document.0["probes"], scratch.gather("").0["probes"]);
    document.diagnostic(id)["message"].as_str().unwrap().to_owned()
}

/// For acts that only the clock can end.
fn impatient() -> Scratch {
    let scratch = Scratch::healthy();
    scratch.configure(json!({"probes": {MISFIT: {"limits": {"timeout_seconds": 1}}}}));
    scratch
}

macro_rules! acts {
    ($($name:ident: $act:literal, $in_gather:literal, $in_describe:literal;)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn in_gather() {
                let limits = json!({"limits": {"fuel": 2_000_000_000u64, "memory_bytes": 500_000_000}});
                let scratch = if $in_gather == "probe.timed_out" { impatient() } else { Scratch::healthy() };
                assert_contained(scratch.misfit($act, limits), $in_gather);
            }

            #[test]
            fn in_describe() {
                let message = assert_contained(Scratch::healthy().write(FILE, scripted($act, "", &json!({}))), $in_describe);
                assert!(message.contains("misfit.wasm"), "{message}");
            }
        }
    )*};
}

acts! {
    an_endless_loop: "loop", "probe.fuel_exhausted", "probe.fuel_exhausted";
    an_endless_loop_of_bulk_writes: "fill", "probe.fuel_exhausted", "probe.fuel_exhausted";
    a_sleep: "sleep", "probe.timed_out", "probe.timed_out";
    memory_growth: "grow", "probe.memory_exceeded", "probe.memory_exceeded";
    deep_recursion: "recurse", "probe.trapped", "probe.trapped";
    a_panic: "panic no", "probe.trapped", "probe.trapped";
    an_exit: "exit", "probe.trapped", "probe.trapped";
    a_flood_of_host_calls: "call", "probe.budget_exceeded", "probe.budget_exceeded";
    a_flood_of_globs: "glob", "probe.budget_exceeded", "probe.budget_exceeded";
    a_flood_of_stdout: "print", "probe.budget_exceeded", "probe.budget_exceeded";
    a_flood_of_diagnostics: "warnings 50000", "probe.diagnostics_truncated", "probe.manifest_invalid";
    a_large_result: "long 17000000", "probe.output_too_large", "probe.manifest_invalid";
    a_huge_result: "long 110000000", "probe.output_too_large", "probe.output_too_large";
    a_result_of_tiny_values: "wide 3000000", "probe.output_too_large", "probe.manifest_invalid";
    a_deeply_nested_result: "deep 100000", "probe.output_too_large", "probe.manifest_invalid";
    invalid_json: "give {\"a\":", "probe.failed", "probe.manifest_invalid";
    a_number_that_fits_nowhere: "give {\"a\": 1e999}", "probe.failed", "probe.manifest_invalid";
    an_invalid_raw_artifact: "raw [", "probe.failed", "probe.manifest_invalid";
    a_diagnostic_that_poses_as_the_hosts: "warn probe.timed_out", "probe.failed", "probe.manifest_invalid";
}

#[test]
fn memory_is_summed_over_many_memories() {
    // Eight more memories of 16 MiB, each well under the limit.
    let module = "(core module $m (memory 1) (func $grow (drop (memory.grow (i32.const 255)))) (start $grow))";
    let inner =
        wat::parse_str(format!("(component {module} {})", "(core instance (instantiate $m))".repeat(8))).unwrap();
    let nested_component = [4, 0x80 | (inner.len() & 0x7f) as u8, (inner.len() >> 7) as u8];
    let its_instance = [5, 4, 1, 0, 0, 0];
    let probe = scripted("", "give {}", &manifest(json!({"limits": {"memory_bytes": 64_000_000}})));

    let scratch = Scratch::healthy();
    assert_eq!(scratch.write(FILE, &probe).gather(WITH_PROBE).status(MISFIT), "ok");
    scratch.write(FILE, [&probe, &nested_component[..], &inner, &its_instance].concat());
    assert!(!assert_contained(&scratch, "probe.memory_exceeded").contains("describe"));

    let scratch = Scratch::healthy();
    scratch
        .configure(json!({"limits": {"memory_bytes": 64_000_000}}))
        .write(FILE, [&probe, &nested_component[..], &inner, &its_instance].concat());
    assert!(assert_contained(&scratch, "probe.memory_exceeded").contains("describe"));
}

#[test]
fn a_manifest_cannot_raise_a_limit() {
    let scratch = Scratch::healthy();
    scratch.misfit("grow", json!({"limits": {"memory_bytes": u64::MAX}}));
    assert!(assert_contained(&scratch, "probe.memory_exceeded").contains("1073741824"));
}

#[test]
fn a_slice_against_its_schema_exits_with_3_and_is_kept_apart() {
    let scratch = Scratch::healthy();
    scratch.misfit(
        r#"give {"list": [1, "two"]}"#,
        json!({"schema": {"properties": {"list": {"items": {"type": "integer"}}}}}),
    );
    for _ran_then_cached in 0..2 {
        let document =
            Document(scratch.run(&format!("gather --format json {WITH_PROBE}")).exits(3, "`/list/1`").json());
        document.assert_rest_intact();
        assert!(document.slice(MISFIT).is_null() && scratch.read(&format!("{DOCUMENT}.invalid")).contains("two"));
    }
    scratch.gather("");
    assert!(!scratch.path(format!("{DOCUMENT}.invalid")).exists());
    scratch
        .misfit("raw 1", json!({"raw_schema": {"type": "array"}}))
        .run(&format!("gather {WITH_PROBE}"))
        .exits(3, "raw artifact");
}

#[test]
fn a_read_outside_the_grant_above_the_root_or_of_secrets_is_refused() {
    for (path, reads, advice) in [
        ("notes.txt", "*.md", r#"add "notes.txt" to `reads`"#),
        ("../notes.txt", "**", "no `..`"),
        (".env", "**", "`grants`"),
        ("api/.ENV.local", "api/.ENV.local", "`grants`"),
        (".git/config", "**", "`grants`"),
    ] {
        let scratch = Scratch::healthy();
        scratch.write(path, "kept-private").misfit(&format!("read {path}"), json!({"reads": [reads]}));
        assert!(assert_contained(&scratch, "probe.read_refused").contains(advice), "{path}");
        scratch.assert_hidden(&scratch.run(&format!("gather --format json {WITH_PROBE}")), "kept-private");
    }
}

#[test]
fn describe_can_read_nothing() {
    let scratch = Scratch::healthy();
    scratch.write("notes.txt", "kept-private").write(FILE, scripted("read notes.txt", "", &json!({})));
    assert_contained(&scratch, "probe.manifest_invalid");
    scratch.assert_hidden(&scratch.run(&format!("gather -v {WITH_PROBE}")), "kept-private");
}

#[test]
fn wasi_has_no_files_sockets_or_environment() {
    let (scratch, listener) = (Scratch::healthy(), TcpListener::bind("127.0.0.1:0").unwrap());
    scratch.write("notes.txt", "kept");
    for act in
        [format!("open {}", scratch.path("notes.txt").display()), format!("connect {}", listener.local_addr().unwrap())]
    {
        let message = assert_contained(scratch.misfit(&act, json!({"reads": ["**"]})), "probe.failed");
        assert!(message.contains("(None, None") && !message.contains("Some"), "{message}");
        assert_contained(scratch.write(FILE, scripted(&act, "", &json!({}))), "probe.manifest_invalid");
    }
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err() && scratch.read("notes.txt") == "kept");
    assert_eq!(scratch.misfit("environment", json!({})).gather(WITH_PROBE).slice(MISFIT)["seen"], "(0, 0)");
}

#[test]
fn a_manifest_that_lies_or_overreaches_is_invalid() {
    for (changes, cause) in [
        (json!({"name": "../x"}), "not a probe's name"),
        (json!({"name": "ci"}), "publisher.name"),
        (json!({"slice": "a/b"}), "`slice`"),
        (json!({"version": "\u{1b}[2J"}), "`version`"),
        (json!({"reads": ["../**"]}), "`reads`"),
        (json!({"applies_when": vec!["a"; 300]}), "256 globs"),
        (json!({"tools": ["sh"]}), "`sh`"),
        (json!({"network": true}), "unknown key"),
    ] {
        let message = assert_contained(Scratch::healthy().misfit("give {}", changes), "probe.manifest_invalid");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_schema_cannot_fetch_recurse_or_multiply() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/schema", listener.local_addr().unwrap());
    let refer = |n: usize| json!({"$ref": format!("#/$defs/d{n}")});
    let doubling: Value = (0..30)
        .map(|n| (format!("d{n}"), json!({"allOf": [refer(n + 1), refer(n + 1)]})))
        .chain([("d30".to_owned(), json!({}))])
        .collect();
    for (schema, cause) in [
        (json!({"$ref": address}), "`#/$defs/name`"),
        (json!({"$id": address}), "`$id`"),
        (json!({"$defs": {"d0": {"not": refer(0)}}}), "refers to itself"),
        (json!({"$ref": "#/$defs/d0", "$defs": doubling}), "written out"),
        (json!({"pattern": "((a{999}){999}){999}"}), "not usable"),
        (json!({"pattern": "(a)\\1"}), "not usable"),
    ] {
        let message =
            assert_contained(Scratch::healthy().misfit("give {}", json!({"schema": schema})), "probe.manifest_invalid");
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(
        Scratch::healthy().misfit("give {}", json!({"schema": {"$schema": address}})).gather(WITH_PROBE).status(MISFIT),
        "ok"
    );
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[test]
fn a_schema_cannot_stall_the_host_or_fill_its_memory() {
    let list_of =
        |items: Value, many: Value| json!({"schema": {"properties": {"list": items}, "$defs": {"many": many}}});
    let many = json!({"$ref": "#/$defs/many"});
    let scratch = Scratch::healthy();
    let slow = list_of(
        json!({"items": {"allOf": vec![many.clone(); 60]}}),
        json!({"allOf": vec![json!({"minimum": 0}); 150]}),
    );
    assert_contained(scratch.misfit("wide 1900000", slow), "probe.budget_exceeded");

    let wordy = list_of(json!({"anyOf": vec![many; 500]}), json!({"items": {"type": "string"}}));
    scratch.misfit("wide 1900000", wordy).run(&format!("gather {WITH_PROBE}")).exits(3, "too large to say where");

    let backtracking = json!({"schema": {"properties": {"text": {"pattern": "^(a+)+b$"}}}});
    scratch.misfit("long 100000", backtracking).run(&format!("gather {WITH_PROBE}")).exits(3, "`/text`");
}

#[test]
fn terminal_escapes_in_any_string_are_spelt_out() {
    const ESCAPES: &str = "\u{1b}]0;x\u{7}\u{9b}\u{202e}";
    let scratch = Scratch::healthy();
    scratch.write("../cases/one/file", "");
    let changes =
        json!({"description": ESCAPES, "reads": [ESCAPES], "catalogs": [ESCAPES], "schema": {"title": ESCAPES}});
    let acts = ["shout", "panic", "fail", "warn", "read x"].map(|verb| format!("{verb} {ESCAPES}"));
    let in_gather = acts.iter().cloned().chain([format!("give {}", json!({ESCAPES: ESCAPES}))]);
    let probes = in_gather.map(|act| scripted("", &act, &manifest(changes.clone())));
    for probe in probes.chain([scripted(&acts[1], "", &changes), scripted("", "", &manifest(json!({ESCAPES: 1})))]) {
        scratch.write(FILE, probe);
        let gather = ["-v", "--format json", "--format yaml", "--log-format json -v"]
            .map(|flags| format!("gather --no-cache {WITH_PROBE} {flags}"));
        let others = ["inspect", "inspect --json"].map(|verb| format!("probe {verb} {FILE}"));
        for line in gather.into_iter().chain(others).chain([format!("probe test {FILE} ../cases")]) {
            // Colour is stripped from a pipe, and escapes with it.
            let Run { stdout, stderr, .. } = Run::of(scratch.codegenie(&line).env("CLICOLOR_FORCE", "1"));
            let printed = stdout + &stderr;
            assert!(
                !printed.contains("\u{1b}]") && !printed.contains(['\u{7}', '\u{9b}', '\u{202e}']),
                "{line}: {printed:?}"
            );
        }
    }
}

#[test]
fn the_clock_and_random_numbers_are_the_same_every_time() {
    let [first, second] =
        [(); 2].map(|()| Scratch::healthy().misfit("chance", json!({})).gather(WITH_PROBE).slice(MISFIT).clone());
    assert!(first["seen"].as_str().unwrap().contains("SystemTime"));
    assert_eq!(first, second);
}
