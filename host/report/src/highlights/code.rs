//! What the code is written in, and how it is built and tested.

use std::cmp::Reverse;

use codegenie_base::words::{counted, grouped};
use codegenie_document::slices::language_detection::LanguageStack;
use codegenie_document::slices::node_build_system::{BuildSystem, Manager};
use codegenie_document::slices::test_inventory::Inventory;

use super::row::{Row, join, list, some};

const MAX_LANGUAGES: usize = 5;

pub(super) fn stack(stack: LanguageStack) -> Vec<Row> {
    let mut counts: Vec<_> = stack.counts.iter().collect();
    counts.sort_by_key(|&(language, count)| (stack.primary.as_ref() != Some(language), Reverse(count)));
    let languages =
        counts.iter().take(MAX_LANGUAGES).map(|&(language, &count)| format!("{language} {}", grouped(count as u64)));
    let workspace = stack
        .monorepo
        .map(|monorepo| format!("{} ({})", counted(monorepo.members.len() as u64, "member"), monorepo.tool.name()));
    vec![("Stack", list(languages)), ("Frameworks", list(&stack.framework_hints)), ("Workspace", workspace)]
}

pub(super) fn node(BuildSystem { primary: build, other_projects: others }: BuildSystem) -> Vec<Row> {
    let folder = build.path.as_deref().filter(|path| *path != "." || !others.is_empty());
    let project = folder.map(|path| format!("{} is described below", if path == "." { "the root" } else { path }));
    let other_paths =
        list(others.iter().flat_map(|other| &other.path)).map(|paths| format!("{} more: {paths}", others.len()));

    let program = build.package_manager.unwrap_or(Manager::Npm).program();
    let script = |name: &str| build.script(name).map(|script| format!("{program} run {name}  ({script})"));
    let manager =
        [build.package_manager.map(|manager| manager.name().to_owned()), build.package_manager_version.clone()];
    let versions = [
        build.node_version_constraint.clone(),
        build.node_version_pinned.as_ref().map(|version| format!("pinned to {version}")),
        join(manager, " ").map(|manager| format!("with {manager}")),
        build.bundler.as_ref().map(|bundler| format!("bundled by {bundler}")),
    ];
    vec![
        ("Project", join([project, other_paths], "; ")),
        ("Node", join(versions, ", ")),
        ("Install", build.install_command.clone()),
        ("Build", script("build")),
        ("Test", script("test").or_else(|| script("test:unit"))),
    ]
}

pub(super) fn tests(tests: Inventory) -> Vec<Row> {
    let files = |count, noun, framework: Option<String>| {
        join([Some(some(count, noun)?), framework.map(|name| format!("({name})"))], " ")
    };
    let share = tests
        .coverage_data
        .totals
        .and_then(|totals| totals.lines_hit.saturating_mul(100).checked_div(totals.lines_found));
    let parts = [
        files(tests.test_files.unit, "unit file", tests.framework),
        files(tests.test_files.e2e, "end-to-end file", tests.e2e_framework),
        share.map(|share| format!("{share}% of lines covered")),
    ];
    vec![("Test files", join(parts, ", "))]
}
