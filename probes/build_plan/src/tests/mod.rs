//! Tests through the probe's interface, with the real catalogs.

mod commands;
mod pipelines;
mod projects;
mod versions;

use codegenie_facts::slices::build_plan::{BuildPlan, Command, Plan};
use codegenie_probe_common::testing::{assert_any_encoding, assert_schema, gather, gather_in, mutated, repo, seeded};
use codegenie_sdk::{Confidence, yaml};
use proptest::prelude::*;
use serde_json::json;

use crate::BuildPlanner;

type Tree<'a> = [(&'a str, &'a str)];

const WORKFLOW: &str = ".github/workflows/ci.yml";

fn plans(files: &Tree<'_>) -> Vec<Plan> {
    let found = gather::<BuildPlanner>(files);
    assert_eq!(found.ids(), [""; 0]);
    serde_json::from_value::<BuildPlan>(found.slice).expect("the slice has its type").projects
}

fn plan(files: &Tree<'_>) -> Plan {
    plans(files).remove(0)
}

/// Nothing for no command.
fn run(command: Option<Command>) -> String {
    command.map(|command| command.run).unwrap_or_default()
}

fn told(command: Option<Command>) -> String {
    command.map(|Command { run, cwd, source }| format!("{run} | {cwd} | {source}")).unwrap_or_default()
}

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<BuildPlan>("build_plan");
}

#[test]
fn a_broken_file_is_named_and_costs_only_itself() {
    let found = gather::<BuildPlanner>(&[("Cargo.toml", "\n[workspace"), ("api/go.mod", "go 1.22")]);
    assert_eq!((found.ids(), found.confidence), (vec!["build_plan.file_skipped"], Confidence::Low));
    assert_eq!(found.diagnostics[0].place, ("Cargo.toml", 2).into());
    assert_eq!(found.slice["projects"][0]["install"]["run"], "cargo fetch");
    assert_eq!(found.slice["projects"][1]["runtime"]["version"], "1.22");
}

#[test]
fn the_manuals_catalog_entries_add_elixir_and_ask_for_the_grant() {
    let manual = include_str!("../../../../docs/build-plan.md");
    let block = manual.rsplit("```yaml\n").next().and_then(|rest| rest.split("```").next()).expect("it has one");
    let config = yaml::parse(block).expect("it is YAML").to_json();
    let mut repo = repo(&[("mix.exs", "elixir: \"~> 1.15\""), ("mix.lock", ""), ("test/shop_test.exs", "")]);
    for (name, entries) in config["catalogs"].as_object().expect("it adds to catalogs") {
        repo = repo.with_catalog(name, &json!({"entries": entries}));
    }
    let found = gather_in::<BuildPlanner>(&repo);
    let project = &found.slice["projects"][0];
    assert_eq!([&project["ecosystem"], &project["install"]["run"]], ["hex", "mix deps.get --check-locked"]);
    assert_eq!(project["test"]["run"], "mix test");
    assert!(found.diagnostics[0].message.ends_with("add it to `probes.build_plan.grants`"));

    let pinned = gather_in::<BuildPlanner>(&repo.file(".tool-versions", "erlang 27.1\nelixir 1.17.3-otp-27"));
    assert_eq!((&pinned.slice["projects"][0]["runtime"]["version"], pinned.ids()), (&json!("1.17.3-otp-27"), vec![]));
}

#[test]
fn any_encoding_gives_the_same_version() {
    assert_any_encoding::<BuildPlanner>(&[("main.py", ""), (".python-version", "3.12\n")], ".python-version");
}

#[test]
fn thousands_of_projects_each_get_their_plan() {
    let mut repo = repo(&[(".tool-versions", &format!("{}golang 1.23.1", "other 1\n".repeat(50_000)))]);
    for number in 0..3000 {
        repo = repo.file(&format!("s{number}/go.mod"), "").file(&format!("s{number}/main.go"), "");
    }
    let found = repo.gather::<BuildPlanner>();
    let projects = found.slice["projects"].as_array().expect("it is a list");
    assert_eq!(projects.iter().filter(|project| project["runtime"]["version"] == "1.23.1").count(), 3000);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn damaged_files_leave_a_plan_without_expressions(
        makefile in mutated("A := é\ndefine x\ntest:\nendef\ntest lint: build ; go vet\n\t@go test ./...\n"),
        workflow in mutated("jobs:\n  a:\n    steps:\n      - run: |\n          cd é && go build \\\n  ${{ x }}\n"),
    ) {
        let repo = repo(&[("go.mod", "")]).file("Makefile", &makefile).file("justfile", makefile).file(WORKFLOW, workflow);
        let slice = repo.gather::<BuildPlanner>().slice;
        prop_assert_eq!(&slice["projects"][0]["manager"], "go");
        prop_assert!(!slice.to_string().contains('$'));
    }
}
