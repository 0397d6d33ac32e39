//! `pyproject.toml`: PEP 621, PEP 735, and the tables of Poetry, uv, PDM, setuptools, Hatch and Flit.

use codegenie_facts::slices::python_manifest::Manager;
use codegenie_sdk::{Node, Repo, Report, caps, toml};

use crate::dynamic::Dynamic;
use crate::manifest::{self, Manifest, NamedList};
use crate::poetry_constraint;
use crate::requirement::{Declaration, Group, Requirement, normalised};
use crate::requirement_line::Line;
use crate::resolution::Resolution;
use crate::tools;

const SUBJECT: &str = "pyproject";

#[derive(Debug, Default)]
pub(crate) struct PyProject {
    pub(crate) manifest: Manifest,
    /// By its `[tool.*]` tables.
    pub(crate) manager: Option<Manager>,
    /// The members of a uv workspace, with its exclusions as `!` globs.
    pub(crate) workspace: Vec<String>,
    /// PDM's development groups, which other managers don't lock.
    pub(crate) declared_for_pdm: Vec<Declaration>,
    pub(crate) resolution: Resolution,
    pub(crate) dynamic: Dynamic,
}

impl PyProject {
    /// A broken file is reported, and stands for a project that declares nothing.
    pub(crate) fn read(repo: &impl Repo, report: &mut Report, file: &str) -> Self {
        let read =
            repo.read_text(file, caps::FILE).and_then(|text| Ok(Self::from_node(&toml::parse(&text)?, report, file)));
        let broken = || Self { manifest: Manifest { is_project: true, ..Manifest::default() }, ..Self::default() };
        report.accept(SUBJECT, file, read).unwrap_or_else(broken)
    }

    fn from_node(root: &Node<'_>, report: &mut Report, file: &str) -> Self {
        let project = &root["project"];
        let [poetry, uv, pdm] = ["poetry", "uv", "pdm"].map(|tool| &root["tool"][tool]);
        let flit = &root["tool"]["flit"]["metadata"];
        let globs = |key, mark: &'static str| texts(&uv["workspace"][key]).map(move |glob| format!("{mark}{glob}"));
        // PDM's build backend has these two tables, and works under any manager.
        let uses_pdm = pdm.entries().any(|(key, _)| !["build", "version"].contains(&key));
        let managers = [(Manager::Poetry, poetry.is_map()), (Manager::Uv, uv.is_map()), (Manager::Pdm, uses_pdm)];
        let license = project["license"].as_str().or(project["license"]["text"].as_str());
        let manifest = Manifest {
            file: Some(file.to_owned()),
            is_project: [project, poetry, flit, &uv["workspace"], &root["dependency-groups"], &pdm["dev-dependencies"]]
                .iter()
                .any(|table| table.is_map()),
            name: project["name"].as_str().or(poetry["name"].as_str()).map(normalised),
            license: manifest::license(license.or(poetry["license"].as_str()), texts(&project["classifiers"])),
            requires_python: project["requires-python"]
                .to_text()
                .or_else(|| poetry["dependencies"]["python"].to_text()),
            declared: declared(root, report, file),
            tools: tools::of_pyproject(root, file),
            lists: dynamic_lists(&root["tool"]),
            other_sources: other_sources(uv, poetry),
        };
        Self {
            manifest,
            manager: managers.into_iter().find_map(|(manager, is_used)| is_used.then_some(manager)),
            workspace: globs("members", "").chain(globs("exclude", "!")).collect(),
            declared_for_pdm: pdm_groups(pdm, report, file),
            resolution: Resolution::of_pyproject(root, file),
            dynamic: Dynamic::of_pyproject(root),
        }
    }
}

fn texts<'n>(list: &'n Node<'_>) -> impl Iterator<Item = &'n str> {
    list.items().iter().filter_map(Node::as_str)
}

fn declared(root: &Node<'_>, report: &mut Report, file: &str) -> Vec<Declaration> {
    let project = &root["project"];
    let flit = &root["tool"]["flit"]["metadata"];
    let extras = project["optional-dependencies"].entries().chain(flit["requires-extra"].entries());
    let extras = extras.map(|(name, list)| (Group::Extra(name.to_owned()), list));
    let groups = root["dependency-groups"].entries().map(|(name, list)| (Group::Development(name.to_owned()), list));
    let unnamed = [
        (Group::Main, &project["dependencies"]),
        (Group::Main, &flit["requires"]),
        (Group::Development("dev".to_owned()), &root["tool"]["uv"]["dev-dependencies"]),
    ];
    let mut declared = Vec::new();
    for (group, list) in unnamed.into_iter().chain(extras).chain(groups) {
        // A table in the list includes another group, whose members are listed under their own.
        let requirements = list.items().iter().filter_map(|item| requirement(item, report, file));
        declared.extend(requirements.map(|requirement| (requirement, group.clone())));
    }
    declared.extend(poetry_dependencies(&root["tool"]["poetry"], project["dependencies"].is_list()));
    declared.into_iter().map(|(requirement, group)| Declaration { requirement, group, file: file.to_owned() }).collect()
}

/// PDM also takes pip's `-e`.
fn requirement(item: &Node<'_>, report: &mut Report, file: &str) -> Option<Requirement> {
    let text = item.as_str()?;
    let place = (file, item.line());
    match Line::of(text) {
        Line::Requirement(written) if text.starts_with("-e") => written.read(report, SUBJECT, place),
        _ => Requirement::read(text, report, SUBJECT, place),
    }
}

fn pdm_groups(pdm: &Node<'_>, report: &mut Report, file: &str) -> Vec<Declaration> {
    let mut declared = Vec::new();
    for (group, list) in pdm["dev-dependencies"].entries() {
        for requirement in list.items().iter().filter_map(|item| requirement(item, report, file)) {
            let group = Group::Development(group.to_owned());
            declared.push(Declaration { requirement, group, file: file.to_owned() });
        }
    }
    declared
}

/// Those of setuptools, and of Hatch's `requirements_txt` hook.
fn dynamic_lists(tool: &Node<'_>) -> Vec<NamedList> {
    let setuptools = &tool["setuptools"]["dynamic"];
    let hatch = &tool["hatch"]["metadata"]["hooks"]["requirements_txt"];
    let main = [&setuptools["dependencies"]["file"], &hatch["files"], &hatch["filename"]];
    let extras = setuptools["optional-dependencies"].entries().map(|(name, table)| (name, &table["file"]));
    let extras = extras.chain(hatch["optional-dependencies"].entries());
    let extras = extras.map(|(name, files)| (Group::Extra(name.to_owned()), files));

    let mut lists = Vec::new();
    for (group, files) in main.into_iter().map(|files| (Group::Main, files)).chain(extras) {
        let list =
            |file: &Node<'_>| Some(NamedList { written: file.to_text()?, line: file.line(), group: group.clone() });
        lists.extend(files.one_or_many().iter().filter_map(list));
    }
    lists
}

fn other_sources(uv: &Node<'_>, poetry: &Node<'_>) -> Vec<String> {
    let groups = poetry["group"].entries().map(|(_, group)| &group["dependencies"]);
    let declared =
        [&poetry["dependencies"], &poetry["dev-dependencies"]].into_iter().chain(groups).flat_map(Node::entries);
    let names_index =
        |one: &Node<'_>| one["source"].as_str().is_some_and(|source| !source.eq_ignore_ascii_case("pypi"));
    let by_poetry = declared.filter(|(_, constraints)| constraints.one_or_many().iter().any(names_index));
    uv["sources"]
        .entries()
        .map(|(name, _)| normalised(name))
        .chain(by_poetry.map(|(name, _)| normalised(name)))
        .collect()
}

/// Beside `project.dependencies`, Poetry's main table only adds details to those.
fn poetry_dependencies(poetry: &Node<'_>, has_standard_list: bool) -> Vec<(Requirement, Group)> {
    let main = Some((Group::Main, &poetry["dependencies"])).filter(|_| !has_standard_list);
    let named = poetry["group"].entries().map(|(name, group)| {
        (if name == "main" { Group::Main } else { Group::Development(name.to_owned()) }, &group["dependencies"])
    });
    let mut declared = Vec::new();
    for (group, table) in
        main.into_iter().chain([(Group::Development("dev".to_owned()), &poetry["dev-dependencies"])]).chain(named)
    {
        for (name, constraints) in table.entries().filter(|(name, _)| *name != "python") {
            for constraint in constraints.one_or_many() {
                let requirement = poetry_constraint::requirement(name, constraint);
                let lists_it = |list: &Node<'_>| {
                    list.items().iter().filter_map(Node::as_str).any(|listed| normalised(listed) == requirement.name)
                };
                let extras = poetry["extras"]
                    .entries()
                    .filter(|(_, list)| constraint["optional"].as_bool() == Some(true) && lists_it(list));
                let groups: Vec<Group> = extras.map(|(extra, _)| Group::Extra(extra.to_owned())).collect();
                let groups = if groups.is_empty() { vec![group.clone()] } else { groups };
                declared.extend(groups.into_iter().map(|group| (requirement.clone(), group)));
            }
        }
    }
    declared
}
