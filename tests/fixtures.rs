//! What the binary says about the sample repositories.

use serde_json::Value;

use crate::support::*;

#[test]
fn each_fixture_gives_its_snapshot() {
    // Digests and fuel change with the compiler, and times with the machine.
    let filters = vec![("sha256:[0-9a-f]{64}", "[digest]"), (r" +[0-9.]+ ms +[0-9.]+ \w? ?fuel", " [cost]")];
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
