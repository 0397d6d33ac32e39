//! The settings by which a manager locks something else, or less, than a project declares.

use std::collections::BTreeMap;

use codegenie_sdk::{Node, Repo, caps, toml};

use crate::poetry_constraint;
use crate::requirement::{Requirement, normalised};

#[derive(Debug, Default)]
pub(crate) struct Resolution {
    /// By name.
    pub(crate) forced: BTreeMap<String, Vec<Forced>>,
    /// uv's constraints, each with its file. They limit a version, and ask for nothing.
    pub(crate) uv_limits: Vec<(Requirement, String)>,
    /// The same for Poetry's main table, where `project.dependencies` says what is needed.
    pub(crate) poetry_limits: Vec<(Requirement, String)>,
}

/// What is locked for a name, whatever is declared.
#[derive(Debug)]
pub(crate) enum Forced {
    Range(Option<String>),
    /// Any version from a repository or an archive.
    OutsideIndex,
    LeftOut,
}

impl Resolution {
    pub(crate) fn of_pyproject(root: &Node<'_>, file: &str) -> Self {
        let mut resolution = Self::default();
        let tool = &root["tool"];
        resolution.add_uv(&tool["uv"], file);
        let pdm = &tool["pdm"]["resolution"];
        for (name, range) in pdm["overrides"].entries().chain(tool["pdm"]["overrides"].entries()) {
            resolution.force(name, Forced::Range(range.to_text()));
        }
        for requirement in requirements(&pdm["excludes"]) {
            resolution.force(&requirement.name, Forced::LeftOut);
        }
        if root["project"]["dependencies"].is_list() {
            // A list has a constraint for each platform, of which none need be locked.
            let details = tool["poetry"]["dependencies"].entries().filter(|(_, constraint)| !constraint.is_list());
            let limit = |(name, constraint)| (poetry_constraint::requirement(name, constraint), file.to_owned());
            resolution.poetry_limits = details.map(limit).collect();
        }
        resolution
    }

    /// Adds what a `uv.toml` says. One that is missing or broken excuses nothing, and so hides nothing.
    pub(crate) fn add_uv_file(&mut self, repo: &impl Repo, file: &str) {
        let Ok(text) = repo.read_text(file, caps::FILE) else { return };
        if let Ok(settings) = toml::parse(&text) {
            self.add_uv(&settings, file);
        }
    }

    fn add_uv(&mut self, uv: &Node<'_>, file: &str) {
        for Requirement { name, specifier, condition, .. } in requirements(&uv["override-dependencies"]) {
            self.force(&name, Forced::Range(specifier));
            // A marker that never holds is the usual way to drop a package.
            if condition.is_some() {
                self.force(&name, Forced::LeftOut);
            }
        }
        for requirement in requirements(&uv["exclude-dependencies"]) {
            self.force(&requirement.name, Forced::LeftOut);
        }
        for (name, _) in uv["sources"].entries() {
            self.force(name, Forced::OutsideIndex);
        }
        self.uv_limits.extend(requirements(&uv["constraint-dependencies"]).map(|limit| (limit, file.to_owned())));
    }

    fn force(&mut self, name: &str, forced: Forced) {
        self.forced.entry(normalised(name)).or_default().push(forced);
    }
}

fn requirements(list: &Node<'_>) -> impl Iterator<Item = Requirement> {
    list.items().iter().filter_map(|item| Requirement::parse(item.as_str()?).ok())
}
