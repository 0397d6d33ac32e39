//! `pyproject.toml`: PEP 621, PEP 735, and the tables of Poetry and uv.

use codegenie_sdk::{Node, Repo, Report, caps, toml};

use crate::requirement::{Declaration, Group, Requirement, normalised};

#[derive(Debug, Default)]
pub(crate) struct PyProject {
    /// False for a file that only configures tools.
    pub(crate) is_project: bool,
    /// False for a broken file.
    pub(crate) was_read: bool,
    pub(crate) name: Option<String>,
    pub(crate) requires_python: Option<String>,
    pub(crate) declared: Vec<Declaration>,
    /// The names that uv or Poetry is told to take from elsewhere than the default index.
    pub(crate) other_sources: Vec<String>,
    pub(crate) uses_uv: bool,
    pub(crate) uses_poetry: bool,
    /// The members of a uv workspace, with its exclusions as `!` globs.
    pub(crate) workspace: Vec<String>,
}

impl PyProject {
    /// A broken file is reported, and stands for a project that declares nothing.
    pub(crate) fn read(repo: &impl Repo, report: &mut Report, file: &str) -> Self {
        let read =
            repo.read_text(file, caps::FILE).and_then(|text| Ok(Self::from_node(&toml::parse(&text)?, report, file)));
        report.accept("pyproject", file, read).unwrap_or(Self { is_project: true, ..Self::default() })
    }

    fn from_node(root: &Node<'_>, report: &mut Report, file: &str) -> Self {
        let (project, poetry, uv) = (&root["project"], &root["tool"]["poetry"], &root["tool"]["uv"]);
        let lists =
            [(Group::Main, &project["dependencies"]), (Group::Development("dev".to_owned()), &uv["dev-dependencies"])]
                .into_iter()
                .chain(
                    project["optional-dependencies"]
                        .entries()
                        .map(|(name, list)| (Group::Extra(name.to_owned()), list)),
                )
                .chain(
                    root["dependency-groups"].entries().map(|(name, list)| (Group::Development(name.to_owned()), list)),
                );
        let mut declared = Vec::new();
        for (group, list) in lists {
            // A table in the list includes another group, whose members are listed under their own.
            let requirements = list
                .items()
                .iter()
                .filter_map(|item| Requirement::read(item.as_str()?, report, "pyproject", (file, item.line())));
            declared.extend(requirements.map(|requirement| (requirement, group.clone())));
        }
        declared.extend(poetry_dependencies(poetry, project["dependencies"].is_list()));

        let globs = |key, mark: &'static str| {
            uv["workspace"][key].items().iter().filter_map(Node::as_str).map(move |glob| format!("{mark}{glob}"))
        };
        Self {
            was_read: true,
            is_project: [project, poetry, &uv["workspace"], &root["dependency-groups"]]
                .iter()
                .any(|table| table.is_map()),
            name: project["name"].as_str().or(poetry["name"].as_str()).map(normalised),
            requires_python: project["requires-python"]
                .to_text()
                .or_else(|| poetry["dependencies"]["python"].to_text()),
            declared: declared
                .into_iter()
                .map(|(requirement, group)| Declaration { requirement, group, file: file.to_owned() })
                .collect(),
            other_sources: other_sources(uv, poetry),
            uses_uv: uv.is_map(),
            uses_poetry: poetry.is_map(),
            workspace: globs("members", "").chain(globs("exclude", "!")).collect(),
        }
    }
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
                let requirement = poetry_requirement(name, constraint);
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

fn poetry_requirement(name: &str, constraint: &Node<'_>) -> Requirement {
    let versions = constraint.text().or(constraint["version"].text());
    // Poetry also joins clauses with a space, so only a space beside punctuation can go.
    let tight = |text: &str| {
        text.split(',')
            .map(|clause| clause.trim().replace("= ", "=").replace("> ", ">").replace("< ", "<"))
            .collect::<Vec<_>>()
            .join(",")
    };
    Requirement {
        name: normalised(name),
        extras: constraint["extras"].items().iter().filter_map(Node::as_str).map(normalised).collect(),
        specifier: versions
            .map(tight)
            .or_else(|| ["git", "url", "path"].iter().find_map(|key| constraint[key].to_text())),
    }
}
