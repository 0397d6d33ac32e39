//! What the base commit has to tell a model: its guide for agents, and where its dependencies are declared.

use codegenie_base::Result;
use codegenie_document::Snapshot;
use codegenie_document::slices::build_plan::{BuildPlan, Plan};
use codegenie_sdk::text::decode;

use crate::git::Repository;

/// The first that a folder has is its guide.
const GUIDES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
const MAX_GUIDE_BYTES: usize = 32 << 10;
const MAX_PROJECTS: usize = 20;

/// By the manager's name in the build plan, or else by its ecosystem.
const MANIFESTS: [(&str, &str); 13] = [
    ("npm", "package.json"),
    ("uv", "pyproject.toml"),
    ("poetry", "pyproject.toml"),
    ("pdm", "pyproject.toml"),
    ("pipenv", "the Pipfile"),
    ("pip", "the requirements file, pyproject.toml or setup.py that has the others"),
    ("cargo", "Cargo.toml"),
    ("go", "go.mod"),
    ("gradle", "the build script or its version catalog"),
    ("maven", "pom.xml"),
    ("bundler", "the Gemfile"),
    ("composer", "composer.json"),
    ("dotnet", "the project file"),
];

pub(crate) struct Guidance {
    /// That of the repository's root.
    pub(crate) guide: Option<Guide>,
    pub(crate) projects: Vec<Advice>,
}

pub(crate) struct Guide {
    pub(crate) name: &'static str,
    pub(crate) text: String,
    pub(crate) is_cut: bool,
}

/// For one project of the build plan.
pub(crate) struct Advice {
    pub(crate) folder: String,
    pub(crate) manager: String,
    /// Where a dependency is declared, in words.
    pub(crate) manifest: &'static str,
    /// The name of a guide in its own folder.
    pub(crate) guide: Option<&'static str>,
}

impl Guidance {
    /// From the commit, and never the worktree, where a model could have written its own instructions.
    pub(crate) fn at(repository: &Repository, commit: &str, snapshot: &Snapshot) -> Result<Self> {
        let plans = snapshot.document.slice::<BuildPlan>()?.unwrap_or_default().projects;
        let advice = |plan: Plan| {
            let guide = (plan.path != ".").then(|| guide(repository, commit, &format!("{}/", plan.path))).flatten();
            Advice {
                manifest: manifest(&plan),
                guide: guide.map(|guide| guide.name),
                folder: plan.path,
                manager: plan.manager,
            }
        };
        let projects = plans.into_iter().take(MAX_PROJECTS).map(advice).collect();
        Ok(Self { guide: guide(repository, commit, ""), projects })
    }
}

fn manifest(plan: &Plan) -> &'static str {
    let named = |wanted: &str| MANIFESTS.iter().find(|(name, _)| *name == wanted).map(|(_, manifest)| *manifest);
    named(&plan.manager).or(named(&plan.ecosystem)).unwrap_or("its manifest")
}

/// `folder` is empty, or ends in a slash.
fn guide(repository: &Repository, commit: &str, folder: &str) -> Option<Guide> {
    GUIDES.into_iter().find_map(|name| {
        let mut text = decode(repository.file_at(commit, &format!("{folder}{name}"))?);
        let is_cut = text.len() > MAX_GUIDE_BYTES;
        text.truncate(text.floor_char_boundary(MAX_GUIDE_BYTES));
        (!text.trim().is_empty()).then_some(Guide { name, text, is_cut })
    })
}
