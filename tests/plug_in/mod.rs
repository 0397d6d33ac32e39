//! An outside probe for a made-up ecosystem, `nest`. Its lockfile is its graph, and a second file holds its findings.

mod findings;
mod graph;

use serde_json::{Value, json};

use crate::support::*;

const LOCK: &str = "nest.lock";
const NOTES: &str = "notes.json";
pub const PROBE: &str = "--probe ../misfit.wasm";

fn manifest_keys() -> Value {
    json!({
        "slice": null,
        "schema": null,
        "reads": [LOCK, NOTES],
        "graph": {"ecosystem": "nest"},
        "findings": {
            "test.banned": {"severity": "high", "description": "A banned word.", "help": "Use another."},
            "test.mirror": {"severity": "medium", "description": "A mirror is set.", "only_when_new": true},
            "test.wrapper": {"severity": "low", "description": "The wrapper changed at one version."},
        },
    })
}

/// `acme/twig` is direct, and brings in `leaf`.
pub fn nest() -> Scratch {
    let scratch = Scratch::empty();
    scratch.misfit(&format!("relay {LOCK} {NOTES}"), manifest_keys());
    lock(&scratch, json!({"name": "leaf", "version": "2.0.0"}));
    scratch
}

fn lock(scratch: &Scratch, leaf: Value) {
    let id = format!("leaf@{}", leaf["version"].as_str().unwrap());
    let twig = json!({"name": "acme/twig", "version": "1.0.0", "direct": true, "dependencies": [id], "license": "MIT"});
    scratch.write(LOCK, json!({"projects": [{"path": ".", "lockfile": LOCK, "packages": [twig, leaf]}]}).to_string());
}

fn run(scratch: &Scratch, line: &str) -> Run {
    scratch.run(&format!("{line} {PROBE}"))
}

#[test]
fn a_manifest_is_refused_with_the_cause() {
    let kind = json!({"severity": "high", "description": "Bad."});
    for (keys, cause) in [
        (json!({"findings": {"other.banned": kind}}), "must start with its publisher's name"),
        (json!({"name": "package.rules", "findings": {"package.added": kind}}), "as codegenie's own kinds do"),
        (json!({"findings": {"test.banned": {"severity": "grave", "description": "Bad."}}}), "`grave`"),
        (json!({"graph": {"ecosystem": "Ruby Gems"}}), "must be a purl type"),
        (json!({"graph": {"ecosystem": "gem"}, "catalogs": ["unread_lockfiles"]}), "follows from every graph"),
        (json!({"slice": null, "schema": null}), "it has no `slice`"),
    ] {
        Scratch::empty().misfit("give {}", keys).run("probe inspect ../misfit.wasm").exits(1, cause);
    }
}

#[test]
fn inspect_shows_the_graph_and_the_kinds() {
    nest().run("probe inspect ../misfit.wasm").succeeds().prints("of nest packages").prints("test.banned (high)");
}
