//! Finds the Node projects, their workspace members and their lockfiles.

use std::collections::BTreeSet;

use codegenie_sdk::{Host, Node, Refusal, Repo, Report, Result, caps, jsonc, path, yaml};

use crate::fixtures::Fixtures;
use crate::package_json::{PackageJson, strings};
use crate::workspace_globs::{Negation, WorkspaceGlobs};

/// When a probe for Node runs. A lone lockfile counts, so that its missing manifest is reported.
pub const APPLIES_WHEN: &[&str] =
    &["**/package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];

/// A kind of lockfile. Where a project has several, the earlier one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Lockfile {
    Bun,
    BunBinary,
    Pnpm,
    Yarn,
    NpmShrinkwrap,
    Npm,
}

impl Lockfile {
    const ALL: [Self; 6] = [Self::Bun, Self::BunBinary, Self::Pnpm, Self::Yarn, Self::NpmShrinkwrap, Self::Npm];

    /// The name of its file.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Bun => "bun.lock",
            Self::BunBinary => "bun.lockb",
            Self::Pnpm => "pnpm-lock.yaml",
            Self::Yarn => "yarn.lock",
            Self::NpmShrinkwrap => "npm-shrinkwrap.json",
            Self::Npm => "package-lock.json",
        }
    }

    /// The first half of its diagnostics' ids.
    pub fn subject(self) -> &'static str {
        match self {
            Self::Bun | Self::BunBinary => "bun_lock",
            Self::Pnpm => "pnpm_lock",
            Self::Yarn => "yarn_lock",
            Self::NpmShrinkwrap | Self::Npm => "npm_lock",
        }
    }
}

/// Whether the text of a `yarn.lock` was written by Yarn 2 or later.
pub fn is_berry_lockfile(text: &str) -> bool {
    // Yarn writes the metadata first, but a formatter may have sorted or quoted it.
    memchr::memmem::find_iter(text.as_bytes(), "__metadata")
        .any(|at| matches!(text[..at].trim_end_matches(['"', '\'']).bytes().last(), None | Some(b'\n')))
}

/// A folder with a `package.json` that is no member of a workspace.
#[derive(Debug)]
pub struct Project {
    /// Its folder.
    pub folder: String,
    /// Its manifest; empty if that is broken.
    pub manifest: PackageJson,
    /// The folders of its workspace's members, sorted.
    pub members: Vec<String>,
    /// Whether its `pnpm-workspace.yaml` lists packages, and not only settings.
    pub has_pnpm_workspace: bool,
    /// Its lockfiles, the winner first.
    pub lockfiles: Vec<Lockfile>,
}

impl Project {
    /// The path of a file in its folder.
    pub fn file(&self, name: &str) -> String {
        path::join(&self.folder, name)
    }

    /// The manifest of each member, in the order of [`Self::members`].
    pub fn member_manifests(&self, repo: &impl Repo, report: &mut Report) -> Vec<PackageJson> {
        self.members.iter().map(|folder| PackageJson::read(repo, report, folder)).collect()
    }
}

/// Every project: the primary one, then the others by path.
///
/// The probe must be able to read each `package.json`, `pnpm-workspace.yaml` and `lerna.json`.
pub fn find(host: &impl Host, report: &mut Report) -> Result<Vec<Project>> {
    let fixtures = Fixtures::load(host)?;
    let names =
        ["package.json", "pnpm-workspace.yaml", "lerna.json"].into_iter().chain(Lockfile::ALL.map(Lockfile::file_name));
    let files: BTreeSet<String> = crate::files_named(host, names)?.into_iter().collect();
    let manifests = files.iter().filter(|file| path::file_name(file) == "package.json");

    let packages = crate::sorted(manifests.clone().map(|file| path::parent(file)));
    let mut candidates: Vec<&str> =
        manifests.filter(|file| !fixtures.hold(file)).map(|file| path::parent(file)).collect();
    candidates.sort_by_key(|&folder| (path::depth(folder), folder));

    let (mut projects, mut claimed) = (Vec::new(), BTreeSet::new());
    for folder in candidates {
        if !claimed.contains(folder) {
            let project = Finder { host, report, files: &files, folder }.project(&packages);
            claimed.extend(project.members.iter().cloned());
            projects.push(project);
        }
    }
    match projects.get_mut(1..) {
        Some(others) => others.sort_by(|a, b| a.folder.cmp(&b.folder)),
        None => {
            if let Some(orphan) = Lockfile::ALL.iter().find(|lockfile| files.contains(lockfile.file_name())) {
                report.error(
                    "package_json.missing",
                    orphan.file_name(),
                    "there is no package.json beside this lockfile",
                );
            }
        }
    }
    Ok(projects)
}

struct Finder<'a, H> {
    host: &'a H,
    report: &'a mut Report,
    files: &'a BTreeSet<String>,
    folder: &'a str,
}

impl<H: Host> Finder<'_, H> {
    fn project(mut self, packages: &[&str]) -> Project {
        let manifest = PackageJson::read(self.host, self.report, self.folder);
        let pnpm = self.packages_in("pnpm-workspace.yaml", "pnpm_workspace", yaml::parse);
        let has_pnpm_workspace = pnpm.is_some();
        let source = pnpm
            .map(|globs| ("pnpm-workspace.yaml", globs, Negation::Final))
            .or_else(|| Some(("package.json", manifest.workspaces.clone()?, Negation::Revocable)))
            .or_else(|| {
                Some(("lerna.json", self.packages_in("lerna.json", "lerna_json", jsonc::parse)?, Negation::Revocable))
            });
        let globs = source.and_then(|(name, globs, negation)| {
            self.report.accept(
                "workspace",
                &path::join(self.folder, name),
                WorkspaceGlobs::new(self.folder, &globs, negation),
            )
        });
        let selected = globs.iter().flat_map(|globs| globs.members(packages)).filter(|&other| other != self.folder);
        Project {
            folder: self.folder.to_owned(),
            manifest,
            members: selected.map(str::to_owned).collect(),
            has_pnpm_workspace,
            lockfiles: Lockfile::ALL
                .into_iter()
                .filter(|kind| self.files.contains(&path::join(self.folder, kind.file_name())))
                .collect(),
        }
    }

    /// The `packages` list of a file in this folder.
    fn packages_in(
        &mut self,
        name: &str,
        subject: &str,
        parse: fn(&str) -> std::result::Result<Node<'_>, Refusal>,
    ) -> Option<Vec<String>> {
        let file = self.files.get(&path::join(self.folder, name))?;
        let read = self
            .host
            .read_text(file, caps::FILE)
            .and_then(|text| Ok(parse(&text)?.get("packages").filter(|node| node.is_list()).map(strings)));
        self.report.accept(subject, file, read)?
    }
}
