//! Picks the facts that a person looks for first out of the built-in probes' slices.

use std::collections::BTreeMap;

use codegenie_gather::Document;
use serde_json::Value;

use crate::items;
use crate::numbers::{counted, grouped};

type Row = (&'static str, Option<String>);

/// Labels with their text. What is unknown or absent has no row.
pub fn rows(document: &Document) -> Vec<(&'static str, String)> {
    let slice = |probe| document.slice(probe);
    let sections = [
        stack(slice("language_detection")),
        node(slice("node_build_system"), slice("test_inventory")),
        packages(slice("node_manifest")),
        python(slice("python_manifest")),
        unread(slice("unread_lockfiles")),
        ci(slice("ci")),
        deployment(slice("deployment")),
        images(slice("dockerfile")),
    ];
    sections.into_iter().flatten().filter_map(|(label, text)| Some((label, text?))).collect()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn join(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> Option<String> {
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(separator)).filter(|joined| !joined.is_empty())
}

fn list(value: &Value) -> Option<String> {
    join(items(value).iter().map(|item| Some(text(item).unwrap_or_else(|| item.to_string()))), ", ")
}

/// `3 charts`, or nothing for none.
fn some(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| counted(count as u64, noun))
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

fn stack(stack: &Value) -> Vec<Row> {
    let mut counts: Vec<_> = stack["counts"].as_object().into_iter().flatten().collect();
    counts.sort_by_key(|(language, count)| (stack["primary"] != language.as_str(), std::cmp::Reverse(number(count))));
    let languages =
        counts.iter().take(5).map(|(language, count)| Some(format!("{language} {}", grouped(number(count)))));
    let monorepo = &stack["monorepo"];
    vec![
        ("Stack", join(languages, ", ")),
        ("Frameworks", list(&stack["framework_hints"])),
        (
            "Workspace",
            text(&monorepo["tool"])
                .map(|tool| format!("{} ({tool})", counted(items(&monorepo["members"]).len() as u64, "member"))),
        ),
    ]
}

fn node(build: &Value, tests: &Value) -> Vec<Row> {
    let others = items(&build["other_projects"]);
    let folder = text(&build["path"]).filter(|path| path != "." || !others.is_empty());
    let project = folder.map(|path| if path == "." { "the root".to_owned() } else { path });
    let other_paths = join(others.iter().map(|other| text(&other["path"])), ", ")
        .map(|paths| format!("{} more: {paths}", others.len()));

    let manager = text(&build["package_manager"]);
    let program = manager.as_deref().map_or("npm", |manager| manager.split('-').next().unwrap_or(manager));
    // `npm init` writes a test script that only says there is none.
    let script = |name: &str| {
        text(&build["commands"][name])
            .filter(|script| !script.contains("no test specified"))
            .map(|script| format!("{program} run {name}  ({script})"))
    };
    let versions = [
        text(&build["node_version_constraint"]),
        text(&build["node_version_pinned"]).map(|version| format!("pinned to {version}")),
        join([manager.clone(), text(&build["package_manager_version"])], " ").map(|manager| format!("with {manager}")),
        text(&build["bundler"]).map(|bundler| format!("bundled by {bundler}")),
    ];

    let files = |kind: &str, label: &str, framework: &Value| {
        join(
            [some(number(&tests["test_files"][kind]) as usize, label), text(framework).map(|name| format!("({name})"))],
            " ",
        )
        .filter(|_| number(&tests["test_files"][kind]) > 0)
    };
    let totals = &tests["coverage_data"]["totals"];
    let coverage = (number(&totals["lines_hit"]) * 100)
        .checked_div(number(&totals["lines_found"]))
        .map(|share| format!("{share}% of lines covered"));
    vec![
        ("Project", join([project.map(|project| format!("{project} is described below")), other_paths], "; ")),
        ("Node", join(versions, ", ")),
        ("Install", text(&build["install_command"])),
        ("Build", script("build")),
        ("Test", script("test").or_else(|| script("test:unit"))),
        (
            "Test files",
            join(
                [
                    files("unit", "unit file", &tests["framework"]),
                    files("e2e", "end-to-end file", &tests["e2e_framework"]),
                    coverage,
                ],
                ", ",
            ),
        ),
    ]
}

fn packages(manifests: &Value) -> Vec<Row> {
    let (primary, others) = (&manifests["primary"], items(&manifests["others"]));
    let (lockfile, declared) = (&primary["lockfile"], &primary["direct_dependencies"]);
    let locked = match (text(&lockfile["name"]), lockfile["package_count"].as_u64()) {
        (Some(name), Some(count)) => format!("{} in {name}", grouped(count)),
        (Some(name), None) => format!("{name} was not read"),
        (None, _) => "no lockfile".to_owned(),
    };
    let direct = format!("package.json declares {} runtime and {} dev", declared["runtime"], declared["dev"]);
    let elsewhere: u64 = others.iter().map(|other| number(&other["lockfile"]["package_count"])).sum();
    let elsewhere = (elsewhere > 0).then(|| format!("{} in other projects", grouped(elsewhere)));

    let native = |projects: &[Value], kind: &str| {
        let mut only_dev = BTreeMap::new();
        for module in projects.iter().flat_map(|project| items(&project["native_modules"][kind])) {
            *only_dev.entry(text(&module["name"])).or_insert(true) &= module["dev"] == true;
        }
        join(only_dev.into_iter().map(|(name, dev)| Some(name? + if dev { " (dev)" } else { "" })), ", ")
    };
    let own = std::slice::from_ref(primary);
    let modules = [
        native(own, "packages"),
        native(own, "suspected").map(|names| format!("suspected: {names}")),
        native(others, "packages").map(|names| format!("in other projects: {names}")),
    ];
    vec![
        ("Packages", join([Some(locked), Some(direct), elsewhere], "; ").filter(|_| !primary.is_null())),
        ("Native", join(modules, "; ").or_else(|| lockfile["package_count"].as_u64().map(|_| "none".to_owned()))),
    ]
}

fn ci(ci: &Value) -> Vec<Row> {
    let unpinned = items(&ci["actions"]).iter().filter(|action| action["pinned"] == false).count();
    let sizes = [
        some(items(&ci["workflow_files"]).len(), "workflow"),
        some(items(&ci["references_secrets"]).len(), "secret"),
        some(unpinned, "unpinned action"),
    ];
    let providers = join([text(&ci["provider"]), list(&ci["additional_providers"])], ", ");
    vec![
        ("CI", join([providers, join(sizes, ", ")], ": ").or_else(|| ci.is_object().then(|| "none".to_owned()))),
        ("  tests", text(&ci["unit_test_command"])),
        ("  lints", text(&ci["lint_command"])),
        ("  builds", text(&ci["image_build_command"])),
    ]
}

fn deployment(deployment: &Value) -> Vec<Row> {
    let sizes = [
        ("charts", "chart"),
        ("kustomizations", "kustomization"),
        ("workloads", "workload"),
        ("terraform_files", "Terraform file"),
    ];
    let sizes = join(sizes.map(|(field, noun)| some(items(&deployment[field]).len(), noun)), ", ");
    let found = join(
        [
            join([list(&deployment["types"]), sizes], ": "),
            list(&deployment["platforms"]).map(|names| format!("set up for {names}")),
        ],
        "; ",
    );
    let environments =
        join(items(&deployment["environments"]).iter().map(|environment| text(&environment["name"])), ", ");
    let chart = [
        text(&deployment["chart_path"]),
        text(&deployment["image_reference"]["value"]).map(|image| format!("runs {image}")),
        environments.map(|names| format!("in {names}")),
    ];
    vec![
        ("Deployment", found.or_else(|| deployment.is_object().then(|| "none".to_owned()))),
        ("  chart", join(chart, " ")),
        ("  ports", list(&deployment["exposed_ports"])),
    ]
}

fn python(manifests: &Value) -> Vec<Row> {
    let projects = items(&manifests["projects"]).iter().map(|project| {
        let lockfile = &project["lockfile"];
        let facts = [
            text(&project["manager"]),
            text(&project["requires_python"]).map(|range| format!("Python {range}")),
            Some(format!("{} declared", items(&project["dependencies"]).len())),
            lockfile["package_count"]
                .as_u64()
                .zip(text(&lockfile["name"]))
                .map(|(count, name)| format!("{} in {name}", grouped(count))),
        ];
        join([text(&project["path"]).filter(|path| path != "."), join(facts, ", ")], ": ")
    });
    vec![("Python", join(projects, "; "))]
}

fn unread(lockfiles: &Value) -> Vec<Row> {
    vec![("Not read", join(items(&lockfiles["files"]).iter().map(|file| text(&file["path"])), ", "))]
}

fn images(dockerfiles: &Value) -> Vec<Row> {
    let files = items(&dockerfiles["files"]);
    // A digest would fill the line.
    let bases = files.iter().map(|file| Some(file["base_image"].as_str()?.split('@').next()?.to_owned()));
    let bases = join(bases.collect::<std::collections::BTreeSet<_>>(), ", ");
    vec![("Images", join([some(files.len(), "Dockerfile"), bases], ", on "))]
}
