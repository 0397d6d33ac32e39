//! What the binary says about the sample repositories.

use serde_json::Value;

use crate::support::*;

#[test]
fn each_fixture_gives_its_snapshot() {
    // Digests and fuel change with the compiler, and times with the machine.
    let filters = vec![("sha256:[0-9a-f]{64}", "[digest]"), (r"[0-9.]+ ms and [0-9.]+ (\w )?fuel", "[cost]")];
    for name in FIXTURES {
        let scratch = Scratch::fixture(name);
        let summary = scratch.run("gather").succeeds().stdout;
        let raw = files_below(&scratch.path(CONTEXT).join("raw"));
        let raw: String = raw.iter().map(|file| serde_yaml::to_string(&read_json(file)).unwrap()).collect();
        let whole = [summary, scratch.read(DOCUMENT), raw].join("\n---\n");
        insta::with_settings!({filters => filters.clone(), omit_expression => true, prepend_module_to_snapshot => false}, {
            insta::assert_snapshot!(name, whole);
        });
    }
}

#[test]
fn each_probes_cost_is_shown_only_if_asked_for_but_a_failure_always() {
    let scratch = Scratch::healthy();
    scratch.configure(serde_json::json!({"probes": {"ci": {"limits": {"fuel": 1000}}}}));
    let summary = scratch.run("gather").succeeds().prints("1 failed (ci)").stdout;
    assert!(summary.matches(" ms ").count() == 1 && !summary.contains("language_detection"), "{summary}");
    scratch.run("gather --verbose").succeeds().prints("\n  language_detection  ").prints("does not apply");
}

#[test]
fn the_summary_wraps_to_the_width_and_cuts_nothing() {
    let scratch = Scratch::fixture("node_typescript_helm");
    let facts = |columns: &str| {
        let summary = Run::of(scratch.codegenie("gather").env("COLUMNS", columns)).succeeds().stdout;
        summary.split_once("\nProbes: ").unwrap().0.to_owned()
    };
    let (narrow, wide) = (facts("60"), facts("200"));
    assert!(narrow != wide && narrow.lines().all(|line| line.chars().count() <= 60), "{narrow}");
    assert!(narrow.split_whitespace().eq(wide.split_whitespace()), "{narrow}");
}

#[test]
fn what_is_written_fits_the_published_schemas() {
    let document_schema = Scratch::empty().run("schema").succeeds().json();
    let audit_schema = read_json(&project("schema/audit.schema.json"));
    for name in FIXTURES {
        let scratch = Scratch::fixture(name);
        let mut document = scratch.gather("").0;
        assert_valid(&document_schema, &document);
        assert_valid(&audit_schema, &scratch.record());
        assert_eq!(serde_yaml::from_str::<Value>(&scratch.read(DOCUMENT)).unwrap(), document);

        document["probes"]["ci"]["ci"]["surprise"] = 1.into();
        assert!(!jsonschema::is_valid(&document_schema, &document), "a slice's schema is strict");
    }
}

#[test]
fn a_second_run_is_all_cache_hits_and_the_same_document() {
    for name in FIXTURES {
        let scratch = Scratch::fixture(name);
        assert!(scratch.reruns("").len() >= 3);
        let first = scratch.read(DOCUMENT);
        assert_eq!(scratch.reruns(""), [""; 0]);
        assert_eq!(scratch.run("gather --format yaml --no-cache --jobs 1").succeeds().stdout, first);
    }
}

#[test]
fn an_empty_folder_has_a_document_with_no_slices() {
    assert_eq!(Scratch::empty().gather("").0["probes"], serde_json::json!({}));
}
