//! `codegenie diff BASE --fail-on high`: what it stops, what it lets pass, and how a team lives with it.

mod accepting;
mod advisories;
mod evasions;
mod packages;
mod rules;
mod sides;

use serde_json::{Value, json};

use crate::support::*;

type Files<'a> = &'a [(&'a str, &'a str)];

const GATE: &str = "diff HEAD --fail-on high";
const NOTHING: [&str; 0] = [];

/// A repository with `base` committed, and `head` written over it.
fn pull_request(base: Files<'_>, head: Files<'_>) -> Scratch {
    let scratch = Scratch::empty();
    for (path, text) in base {
        scratch.write(path, text);
    }
    scratch.commit();
    for (path, text) in head {
        scratch.write(path, text);
    }
    scratch
}

/// The JSON, which must fit the published schema. The exit code must agree with it.
#[track_caller]
fn judged(scratch: &Scratch, line: &str) -> Value {
    let run = scratch.run(&format!("{line} --format json"));
    assert!(matches!(run.code, Some(0 | 7)), "{}", run.stderr);
    let diff = run.json();
    assert_valid(&read_json(&project("schema/diff.schema.json")), &diff);
    let fails = items(&diff["changes"]).iter().chain(items(&diff["unjudged"])).any(|one| one["fails"] == true);
    assert_eq!(run.code == Some(7), fails);
    diff
}

/// Each change above `low`, as `severity kind path:line`.
fn alarms(diff: &Value) -> Vec<String> {
    let described = |change: &Value| {
        let [severity, kind, path] = ["severity", "kind", "path"].map(|key| change[key].as_str().unwrap());
        let line = change["line"].as_u64().map_or(String::new(), |line| format!(":{line}"));
        format!("{severity} {kind} {path}{line}")
    };
    items(&diff["changes"]).iter().filter(|change| change["severity"] != "low").map(described).collect()
}

#[track_caller]
fn verdict(base: Files<'_>, head: Files<'_>) -> Vec<String> {
    alarms(&judged(&pull_request(base, head), GATE))
}

/// The same, for one file.
#[track_caller]
fn edit(path: &str, old: &str, new: &str) -> Vec<String> {
    verdict(&[(path, old)], &[(path, new)])
}

fn postinstall(command: &str) -> String {
    format!("{:#}", json!({"scripts": {"postinstall": command}}))
}

/// A workflow whose one step is on line 6.
fn workflow(trigger: &str, step: &str) -> String {
    format!("on: {trigger}\njobs:\n  unit:\n    runs-on: ubuntu-24.04\n    steps:\n      - {step}\n")
}

/// A `package.json` and its lockfile, with one package.
fn locked(name: &str, version: &str, hash: &str) -> [String; 2] {
    let own = json!({"dependencies": {name: version}});
    let packages = json!({"": own, format!("node_modules/{name}"): {"version": version, "integrity": hash}});
    [own.to_string(), json!({"lockfileVersion": 3, "packages": packages}).to_string()]
}

fn npm([manifest, lockfile]: &[String; 2]) -> [(&str, &str); 2] {
    [("package.json", manifest), ("package-lock.json", lockfile)]
}
