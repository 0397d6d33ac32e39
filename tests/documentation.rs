//! Keeps the reference pages true to the schemas and the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use codegenie_document::{FindingId, FindingKind};
use regex::Regex;
use serde_json::Value;

use crate::support::manual::Page;
use crate::support::*;

const MARKER: &str = "<!-- What follows is generated from the schemas by `make generated`. -->\n";
const KINDS_MARKER: &str = "<!-- What follows is generated from the rules by `make generated`. -->\n";

/// Follows a reference, and looks past the null of an optional value.
fn resolved<'a>(root: &'a Value, schema: &'a Value) -> &'a Value {
    match (schema["$ref"].as_str(), schema["anyOf"].get(0)) {
        (Some(reference), _) => resolved(root, root.pointer(&reference[1..]).unwrap()),
        (_, Some(first)) => resolved(root, first),
        _ => schema,
    }
}

fn type_name(root: &Value, schema: &Value) -> String {
    let inner = resolved(root, schema);
    let one_or_many = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    let constants = inner["oneOf"]
        .as_array()
        .into_iter()
        .flatten()
        .flat_map(|choice| one_or_many(choice.get("const").unwrap_or(&choice["enum"])));
    let mut names: Vec<String> = one_or_many(&inner["enum"])
        .into_iter()
        .chain(constants)
        .filter_map(|value| Some(format!("`{}`", value.as_str()?)))
        .collect();
    if names.is_empty() {
        names.extend(one_or_many(&inner["type"]).iter().map(|name| match name.as_str().unwrap_or("any") {
            "array" => format!("list of {}", type_name(root, &inner["items"])),
            "object" if inner["additionalProperties"].is_object() => {
                format!("map to {}", type_name(root, &inner["additionalProperties"]))
            }
            name => name.to_owned(),
        }));
    }
    names.extend(schema.get("anyOf").map(|_| "null".to_owned()));
    names.join(", ")
}

/// A row for each field below `schema`. A shape whose fields are already in the table is not repeated.
fn rows(root: &Value, schema: &Value, path: &str, seen: &mut BTreeSet<String>, table: &mut String) {
    let schema = resolved(root, schema);
    for (key, suffix) in [("items", "[]"), ("additionalProperties", ".*")] {
        schema.get(key).into_iter().for_each(|inner| rows(root, inner, &format!("{path}{suffix}"), seen, table));
    }
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        if seen.insert(format!("{name}{field}")) {
            let path = format!("{path}.{name}");
            let meaning = field.get("description").unwrap_or(&resolved(root, field)["description"]).as_str();
            let meaning = meaning.unwrap_or_else(|| panic!("{path} has no description")).replace('|', "\\|");
            table.push_str(&format!("| `{}` | {} | {meaning} |\n", &path[1..], type_name(root, field)));
            rows(root, field, &path, seen, table);
        }
    }
}

fn section(title: &str, file: &str) -> String {
    let schema = read_json(&project("schema").join(file));
    let mut table = String::new();
    rows(&schema, &schema, "", &mut BTreeSet::new(), &mut table);
    format!(
        "\n## {title}\n\n{}\n\n| field | type | meaning |\n|---|---|---|\n{table}",
        schema["description"].as_str().unwrap()
    )
}

#[test]
fn the_output_reference_is_up_to_date() {
    let mut generated = section("The document", "envelope.schema.json");
    for (probe, schema) in
        Scratch::empty().run("schema").json()["properties"]["probes"]["properties"].as_object().unwrap()
    {
        generated += &section(
            &format!("`probes.{probe}.{}`", schema["required"][0].as_str().unwrap()),
            &format!("probes/{probe}.schema.json"),
        );
    }
    generated += &section("The package graph", "graph.schema.json");
    generated += &section("The audit record", "audit.schema.json");
    generated += &section("The difference", "diff.schema.json");

    assert_ends_with("docs/output.md", MARKER, &generated);
}

/// Under `make generated`, it first makes that so.
fn assert_ends_with(path: &str, marker: &str, generated: &str) {
    let page = project(path);
    let old = fs::read_to_string(&page).unwrap();
    let new = [old.split_once(marker).unwrap().0, marker, generated].concat();
    if std::env::var_os("CODEGENIE_UPDATE").is_some() {
        fs::write(&page, &new).unwrap();
    }
    assert!(fs::read_to_string(&page).unwrap() == new, "{path} is out of date; run `make generated`");
}

/// Those of the built-in probes, as a document declares them.
fn kinds_of_finding() -> BTreeMap<FindingId, FindingKind> {
    let document: codegenie_document::Document = serde_json::from_value(Scratch::empty().gather("").0).unwrap();
    document.probe_status.into_values().flat_map(|status| status.findings).collect()
}

#[test]
fn the_table_of_kinds_is_up_to_date() {
    let findings = kinds_of_finding();
    let of_probes = findings.iter().map(|(id, kind)| (id.as_str(), kind.severity, kind.description.as_str()));
    let of_host = codegenie_diff::rules::ALL.iter().map(|kind| (kind.name(), kind.severity, &*kind.description));
    let mut kinds: Vec<_> = of_host.chain(of_probes).collect();
    kinds.sort_by_key(|&(name, severity, _)| (severity, name));
    let mut table = String::from("\n| severity | kind | means |\n|---|---|---|\n");
    for (name, severity, description) in kinds {
        table += &format!("| {} | `{name}` | {description} |\n", severity.name());
    }
    assert_ends_with("docs/ci.md", KINDS_MARKER, &table);
}

#[test]
fn the_readme_shows_what_gather_and_diff_print() {
    let consoles = Page::read("README.md").blocks("console");
    let scratch = Scratch::fixture("node_typescript_helm");
    let summary = scratch.run("gather").succeeds().stdout;
    let (facts, _timings) = summary.split_once("\nProbes: ").unwrap();
    assert!(consoles[0] == format!("$ codegenie gather\n{facts}"), "the README should show:\n{facts}");

    scratch.commit();
    let tarball = "{tarball: https://cdn.example.test/ms.tgz, integrity: sha512-SyNc08";
    let lockfile = scratch.read("pnpm-lock.yaml").replace("{integrity: sha512-SyNc08", tarball);
    let manifest = scratch.read("package.json").replace(r#""build":"#, r#""postinstall": "node fetch.js", "build":"#);
    scratch.write("pnpm-lock.yaml", lockfile).write("package.json", manifest).write("chat/mix.exs", "");
    scratch.assert_prints(&consoles[1]);
}

#[test]
fn every_test_that_the_security_page_cites_exists() {
    let files = ["tests", "cluster/tests"].into_iter().flat_map(|folder| files_below(&project(folder)));
    let sources: String = files.map(|file| fs::read_to_string(file).unwrap()).collect();
    let page = fs::read_to_string(project("docs/security.md")).unwrap();
    let (promises, _) = page.split_once("\n## Secrets").unwrap();
    let last_cells = promises
        .lines()
        .filter(|line| !line.starts_with("| promise"))
        .filter_map(|line| line.strip_suffix(" |")?.rsplit('|').next());
    let cited: Vec<&str> = last_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    assert!(cited.len() > 30);
    for name in cited {
        assert!(sources.contains(&format!("fn {name}()")) || sources.contains(&format!("    {name}: ")), "{name}");
    }
}

#[test]
fn every_diagnostic_id_and_event_in_the_source_is_documented() {
    let pages = ["docs/diagnostics.md", "docs/configuration.md", "docs/ci.md"]
        .map(|page| fs::read_to_string(project(page)).unwrap())
        .concat();
    let id = Regex::new(r#""(\{subject\}|[a-z][a-z0-9_]*)\.([a-z][a-z0-9_]*)""#).unwrap();
    // How the names of files and of Kubernetes' groups end, and that of a section in `setup.cfg`.
    let endings = "cfg conf config dependencies dev extras_require gradle ini io js json jsonc list lock lockb locked lockfile mod \
        properties rb rs sum toml ts txt work worktree yaml yml";
    let extensions: Vec<&str> = endings.split(' ').collect();
    let crates = ["probes", "host/gather", "host/loader", "host/config", "host/repo", "host/sandbox"]
        .into_iter()
        .flat_map(|folder| files_below(&project(folder)));
    let is_ours = |path: &str| {
        path.contains("/src/") && !["/tests", "/examples/", "/templates/"].iter().any(|part| path.contains(part))
    };

    let mut ids = BTreeSet::new();
    for file in crates.filter(|file| is_ours(file.strip_prefix(project("")).unwrap().to_str().unwrap())) {
        let source = fs::read_to_string(file).unwrap();
        let code = source
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        let found = code.flat_map(|line| id.captures_iter(line)).filter(|found| !extensions.contains(&&found[2]));
        ids.extend(found.map(|found| format!("`{}.{}`", found[1].replace("{subject}", "<subject>"), &found[2])));
    }
    assert!(ids.contains("`helm.numeric_tag`"), "the search finds ids");
    ids.retain(|id| !pages.contains(id));
    assert!(ids.is_empty(), "{ids:?}");
}
