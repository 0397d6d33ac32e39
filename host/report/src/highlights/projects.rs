//! The projects of the build plan, and words for them.

use std::collections::BTreeMap;

use codegenie_base::{Result, words};
use codegenie_document::slices::Slice;
use codegenie_document::slices::build_plan::{BuildPlan, Command, Plan, Role, Runtime};
use codegenie_document::slices::node_build_system::{Build, BuildSystem, Manager};
use codegenie_document::{Document, Status};

use super::row::{Medium, join};

const NO_PROJECT: &str = "no project of a known package manager was found";
const NO_MAIN_PROJECT: &str = "no known package manager builds the product's own source";
const MAX_OF_A_ROLE: usize = 2;

/// What is known of how to work in a repository.
pub(crate) struct Projects {
    /// Those with the product's source, and then those that build its assets. If there is none, the first project stands in.
    pub(crate) main: Vec<Plan>,
    others: Vec<Plan>,
    /// Why `main` is empty, or may not be the product.
    pub(crate) caveat: Option<String>,
}

impl Projects {
    pub(crate) fn of(document: &Document) -> Result<Self> {
        let Some(BuildPlan { projects }) = document.slice()? else { return Self::without_plan(document) };
        let (mut main, others): (Vec<_>, Vec<_>) = projects.into_iter().partition(|plan| plan.role == Role::Main);
        // An application doesn't run until its assets are built.
        let builds_assets = |plan: &Plan| {
            plan.role == Role::Tooling && plan.build.is_some() && main.iter().any(|one| one.path == plan.path)
        };
        let (assets, mut others): (Vec<_>, Vec<_>) = others.into_iter().partition(builds_assets);
        let caveat = match (main.is_empty(), others.is_empty()) {
            (false, _) => None,
            (true, true) => Some(NO_PROJECT.to_owned()),
            (true, false) => Some(NO_MAIN_PROJECT.to_owned()),
        };
        if main.is_empty() && !others.is_empty() {
            main.push(others.remove(0));
        }
        main.extend(assets);
        Ok(Self { main, others, caveat })
    }

    fn without_plan(document: &Document) -> Result<Self> {
        let cause = match document.status(BuildPlan::PROBE) {
            Some(Status::Failed) => Some("failed"),
            Some(Status::Skipped) => Some("was skipped"),
            None => Some("was not run"),
            Some(Status::Ok | Status::NotApplicable) => None,
        };
        let Some(cause) = cause else {
            return Ok(Self { main: Vec::new(), others: Vec::new(), caveat: Some(NO_PROJECT.to_owned()) });
        };
        let main = Vec::from_iter(document.slice::<BuildSystem>()?.and_then(|node| node_plan(&node.primary)));
        let rest = if main.is_empty() { "" } else { "; this Node project may not be the main one" };
        let caveat = format!("no build plan, since the probe `{}` {cause}{rest}", BuildPlan::PROBE);
        Ok(Self { main, others: Vec::new(), caveat: Some(caveat) })
    }

    /// `docs in site (npm); examples in a (npm), b (uv)`.
    pub(crate) fn others(&self, medium: Medium) -> Option<String> {
        let mut by_role: BTreeMap<Role, Vec<String>> = BTreeMap::new();
        for plan in &self.others {
            let phrase = format!("{} ({})", folder(&plan.path, medium), medium.quote(&plan.manager));
            by_role.entry(plan.role).or_default().push(phrase);
        }
        let groups = by_role
            .into_iter()
            .map(|(role, phrases)| format!("{} in {}", role_name(role), words::listed(&phrases, MAX_OF_A_ROLE)));
        join(groups.map(Some), "; ")
    }
}

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Main => "source",
        Role::Docs => "docs",
        Role::Example => "examples",
        Role::E2e => "end-to-end tests",
        Role::Tooling => "tooling",
    }
}

fn node_plan(build: &Build) -> Option<Plan> {
    let path = build.path.clone()?;
    let manager = build.package_manager.unwrap_or(Manager::Npm);
    let command = |run: String| Command { run, cwd: path.clone(), source: String::new() };
    let script = |name: &str| build.script(name).map(|_| command(format!("{} run {name}", manager.program())));
    let version = build.node_version_pinned.clone().or_else(|| build.node_version_constraint.clone());
    Some(Plan {
        ecosystem: "npm".to_owned(),
        manager: manager.name().to_owned(),
        role: Role::Main,
        runtime: Some(Runtime { name: "node".to_owned(), version, source: None }),
        install: build.install_command.clone().map(command),
        build: script("build"),
        test: script("test").or_else(|| script("test:unit")),
        lint: script("lint"),
        entry_points: Vec::new(),
        path,
    })
}

/// A folder, as it stands after `in`.
pub(crate) fn folder(path: &str, medium: Medium) -> String {
    if path == "." { "the root".to_owned() } else { medium.quote(path) }
}

/// `rust 1.88.0 (rust-toolchain.toml) with cargo`, and the role unless it is the main one.
pub(crate) fn toolchain(plan: &Plan, medium: Medium) -> String {
    let manager = medium.quote(&plan.manager);
    let tools = match &plan.runtime {
        None => manager,
        Some(Runtime { name, version, source }) => {
            let runtime = version.as_ref().map_or_else(|| name.clone(), |version| format!("{name} {version}"));
            let source = source.as_ref().map_or(String::new(), |source| format!(" ({})", medium.quote(source)));
            let manager = if *name == plan.manager { String::new() } else { format!(" with {manager}") };
            format!("{}{source}{manager}", medium.quote(&runtime))
        }
    };
    if plan.role == Role::Main { tools } else { format!("{tools}, for {}", role_name(plan.role)) }
}

/// Each step with its command, in the order in which they run. Only the test is listed when there is none.
pub(crate) fn commands(plan: &Plan) -> impl Iterator<Item = (&'static str, Option<&Command>)> {
    let steps = [("install", &plan.install), ("build", &plan.build), ("test", &plan.test), ("lint", &plan.lint)];
    let steps = steps.into_iter().map(|(step, command)| (step, command.as_ref()));
    steps.filter(|(step, command)| command.is_some() || *step == "test")
}
