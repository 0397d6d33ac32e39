//! What builds and tests a project, and is none of its packages: build requirements, and tox's and Hatch's.
//!
//! What can't be parsed is passed over, since the tool could not install it either.

use codegenie_facts::graph::{Role, Unlisted};
use codegenie_sdk::{Node, Repo, caps, path, toml};

use crate::ini::{Setting, settings};
use crate::requirement_line::Line;

/// The files that only tox and Hatch read.
pub(crate) const FILES: [&str; 3] = ["tox.ini", "tox.toml", "hatch.toml"];

/// Those of one of the [`FILES`].
pub(crate) fn read(repo: &impl Repo, file: &str) -> Vec<Unlisted> {
    let Ok(text) = repo.read_text(file, caps::MANIFEST) else { return Vec::new() };
    let found = match path::file_name(file) {
        "tox.toml" => toml::parse(&text).map(|root| of_lists(tox_lists(&root), file)),
        "hatch.toml" => toml::parse(&text).map(|root| of_lists(hatch_lists(&root), file)),
        _ => settings(&text).map(|settings| of_ini(&settings, file)),
    };
    found.unwrap_or_default()
}

pub(crate) fn of_pyproject(root: &Node<'_>, file: &str) -> Vec<Unlisted> {
    let [tox, hatch] = ["tox", "hatch"].map(|tool| &root["tool"][tool]);
    let lists = [&root["build-system"]["requires"]].into_iter().chain(tox_lists(tox)).chain(hatch_lists(hatch));
    let mut tools = of_lists(lists, file);
    if let Some(Ok(legacy)) = tox["legacy_tox_ini"].as_str().map(settings) {
        tools.extend(of_ini(&legacy, file));
    }
    tools
}

/// `tox.ini` or `setup.cfg`. Any section may have `deps`, for others to refer to.
pub(crate) fn of_ini(settings: &[Setting<'_>], file: &str) -> Vec<Unlisted> {
    let lists = settings.iter().filter(|one| match one.section {
        "tox" | "tox:tox" => one.has_key("requires"),
        "options" => one.has_key("setup-requires"),
        _ => one.has_key("deps"),
    });
    lists.flat_map(Setting::requirements).filter_map(|(_, line)| tool(without_factors(line), file)).collect()
}

fn tox_lists<'n, 't>(tox: &'n Node<'t>) -> impl Iterator<Item = &'n Node<'t>> {
    let environments = values(&tox["env"]).chain([&tox["env_run_base"], &tox["env_pkg_base"]]);
    environments.map(|one| &one["deps"]).chain([&tox["requires"]])
}

fn hatch_lists<'n, 't>(hatch: &'n Node<'t>) -> impl Iterator<Item = &'n Node<'t>> {
    let builds = values(&hatch["build"]["targets"]).chain([&hatch["build"]]);
    let builds = builds.flat_map(|build| values(&build["hooks"]).chain([build]));
    let tables = values(&hatch["envs"]).chain(builds);
    tables.flat_map(|one| [&one["dependencies"], &one["extra-dependencies"]]).chain([&hatch["env"]["requires"]])
}

fn values<'n, 't>(table: &'n Node<'t>) -> impl Iterator<Item = &'n Node<'t>> {
    table.entries().map(|(_, value)| value)
}

fn of_lists<'n, 't: 'n>(lists: impl Iterator<Item = &'n Node<'t>>, file: &str) -> Vec<Unlisted> {
    lists.flat_map(Node::items).filter_map(|item| tool(item.as_str()?, file)).collect()
}

/// `py{310,311}-!lint: pytest` asks for `pytest` in some environments.
fn without_factors(line: &str) -> &str {
    let is_factors = |text: &str| text.chars().all(|one| one.is_alphanumeric() || "{},!-_. ".contains(one));
    line.split_once(':')
        .filter(|(start, rest)| is_factors(start) && !rest.starts_with('/'))
        .map_or(line, |(_, rest)| rest)
}

fn tool(line: &str, file: &str) -> Option<Unlisted> {
    let Line::Requirement(written) = Line::of(line) else { return None };
    let requirement = written.parse()?;
    Some(Unlisted::new(file, requirement.name, requirement.specifier, Role::Tool))
}
