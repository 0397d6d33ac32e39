//! `codegenie why`

mod advisories;
mod chains;
mod images;
mod inputs;
mod outcomes;

use serde_json::{Value, json};

use crate::support::*;

/// A project with an npm lockfile: `app → web → lodash`, and these `name@version` as direct dependencies.
fn locked(direct: &[(&str, &str)]) -> Scratch {
    let mut declared = json!({"web": "1.0.0"});
    let mut packages = json!({
        "node_modules/web": {"version": "1.0.0", "dependencies": {"lodash": "^4"}},
        "node_modules/lodash": {"version": "4.17.20"},
    });
    for (name, version) in direct {
        declared[name] = json!(version);
        packages[format!("node_modules/{name}")] = json!({"version": version});
    }
    packages[""] = json!({"name": "shop", "dependencies": declared});
    let scratch = Scratch::empty();
    scratch.write("package.json", packages[""].to_string());
    scratch.write("package-lock.json", json!({"lockfileVersion": 3, "packages": packages}).to_string());
    scratch
}

/// The JSON, which must fit the published schema.
#[track_caller]
fn why(scratch: &Scratch, line: &str) -> Value {
    let answers = scratch.run(&format!("why --format json {line}")).succeeds().json();
    assert_valid(&read_json(&project("schema/why.schema.json")), &answers);
    answers
}

#[track_caller]
fn origins(scratch: &Scratch, line: &str) -> Vec<Value> {
    items(&why(scratch, line)["results"]).iter().map(|result| result["provenance"].clone()).collect()
}

#[track_caller]
fn origin(scratch: &Scratch, line: &str) -> Value {
    let [only] = origins(scratch, line).try_into().unwrap_or_else(|many| panic!("{many:#?}"));
    only
}
