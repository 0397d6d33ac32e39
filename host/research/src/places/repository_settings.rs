//! The registries and indexes that a repository's own settings name, from the findings of `install_settings`.

use std::collections::BTreeSet;

use codegenie_document::graph::Project;
use codegenie_document::{Document, Finding, Level, Status, loosest_spelling};
use codegenie_sdk::path;

use super::Place;
use crate::protocol::Protocol;

const PROBE: &str = "install_settings";
const REGISTRY_SET: &str = "package.registry_set";
const REPLACED: [&str; 2] = ["package.replaced_remotely", "package.replaced_by_folder"];
/// Ends the value of an index that serves only the packages that name it.
const EXPLICIT: &str = " (explicit)";
/// Starts the subject of an entry of uv's `sources`, whose value is the name of an index.
const TIED: &str = "sources.";
/// Poetry lists the public index by this name, with no address.
const PUBLIC_INDEX: &str = "pypi";

const NPM_FILES: [&str; 6] = [".npmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml", "bunfig.toml", ".bunfig.toml"];
/// In lower case, without `-` and `_`.
const NPM_DEFAULT_KEYS: [&str; 5] =
    ["registry", "registries.default", "npmregistryserver", "install.registry", "install.registry.url"];
/// What stands before and after a scope in the keys of npm, pnpm, Yarn and bun.
const NPM_SCOPE_KEYS: [(&str, &str); 5] = [
    ("@", ":registry"),
    ("registries.", ""),
    ("npmscopes.", ".npmregistryserver"),
    ("install.scopes.", ""),
    ("install.scopes.", ".url"),
];

#[rustfmt::skip]
const PYTHON_FILES: [&str; 11] = [
    "pyproject.toml", "uv.toml", "Pipfile", "poetry.toml", "pdm.toml", "pixi.toml", "tox.toml", "tox.ini", "pip.conf",
    "pip.ini", "setup.cfg",
];
const REQUIREMENTS_ENDINGS: [&str; 4] = [".txt", ".in", ".pip", ".lock"];
/// The ends of Python's settings that name an address, and no source of its packages. Any other counts as one.
const NOT_INDEXES: [&str; 6] = ["proxy", "installmirror", "downloadsjsonurl", "channels", "requirement", "constraint"];

pub(crate) struct RepositorySettings<'a> {
    document: &'a Document,
    python_folders: Vec<&'a str>,
}

/// Those that bear on one project.
#[derive(Default)]
pub(crate) struct ProjectSettings<'a> {
    sources: Vec<&'a Finding>,
    /// The names that are taken from git, an archive or a folder.
    replaced: BTreeSet<String>,
    /// Why a setting may be missing, each with the folder below which that matters.
    gaps: Vec<(&'a str, String)>,
}

fn is_within(folder: &str, outer: &str) -> bool {
    outer == "." || folder.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn folded(key: &str) -> String {
    key.to_lowercase().replace(['-', '_'], "")
}

/// A setting that is given twice has both values.
fn values(finding: &Finding) -> impl Iterator<Item = &str> {
    finding.value.as_deref().unwrap_or_default().split(", ")
}

/// The subject of a listed address is that address, so only the message names the setting.
fn is_index(finding: &Finding) -> bool {
    let setting = finding.message.strip_prefix('`').and_then(|rest| rest.split('`').next());
    !finding.subject.starts_with(TIED)
        && setting.map(folded).is_none_or(|setting| !NOT_INDEXES.iter().any(|end| setting.ends_with(end)))
}

impl<'a> RepositorySettings<'a> {
    pub(crate) fn new(document: &'a Document, projects: &'a [Project]) -> Self {
        let python = projects.iter().filter(|project| Protocol::of(&project.ecosystem) == Some(Protocol::Pypi));
        Self { document, python_folders: python.map(|project| project.path.as_str()).collect() }
    }

    pub(crate) fn of(&self, project: &Project) -> ProjectSettings<'a> {
        let Some(protocol) = Protocol::of(&project.ecosystem) else { return ProjectSettings::default() };
        let read: BTreeSet<&str> = project
            .declared()
            .flat_map(|(_, one)| one.file.iter().chain(&one.inherited_from))
            .map(String::as_str)
            .collect();
        let applies = |file: &str| match protocol {
            Protocol::Npm => NPM_FILES.contains(&path::file_name(file)),
            Protocol::Pypi => read.contains(file) || self.reaches_python_project(file, project),
        };
        let mut settings = ProjectSettings::default();
        for reported in self.document.findings.iter().filter(|one| one.probe.as_str() == PROBE) {
            let finding = &reported.finding;
            if finding.id == REGISTRY_SET && applies(&finding.path) {
                settings.sources.push(finding);
            } else if REPLACED.contains(&finding.id.as_str()) && applies(&finding.path) {
                settings.replaced.insert(loosest_spelling(&finding.subject));
            }
        }

        let unread = || format!("the repository's settings were not read; gather again, with the probe `{PROBE}`");
        if !matches!(self.document.status(PROBE), Some(Status::Ok | Status::NotApplicable)) {
            settings.gaps.push((".", unread()));
        }
        let errors = self.document.diagnostics.iter().filter(|one| one.severity == Level::Error);
        for error in errors.filter(|one| one.probe.as_ref().is_some_and(|probe| probe.as_str() == PROBE)) {
            match error.path.as_deref() {
                None => settings.gaps.push((".", unread())),
                Some(file) if applies(file) => {
                    let folder = if protocol == Protocol::Npm { path::parent(file) } else { "." };
                    settings.gaps.push((folder, format!("`{file}` could not be read, and may name another registry")));
                }
                Some(_) => {}
            }
        }
        settings
    }

    /// A file's settings hold for the nearest project at or above it, and for all below that.
    fn reaches_python_project(&self, file: &str, project: &Project) -> bool {
        let name = path::file_name(file);
        let is_requirements = REQUIREMENTS_ENDINGS.iter().any(|end| name.ends_with(end));
        if !is_requirements && !PYTHON_FILES.contains(&name) {
            return false;
        }
        let folder = path::parent(file);
        let above = self.python_folders.iter().filter(|outer| is_within(folder, outer));
        let owner = above.max_by_key(|outer| (**outer != ".", outer.len()));
        // No graph says who includes a file that declares nothing, so it may be anyone.
        let may_be_included = is_requirements && (owner.is_none() || name.contains("constraints"));
        may_be_included || is_within(&project.path, owner.unwrap_or(&folder))
    }
}

impl ProjectSettings<'_> {
    pub(crate) fn replaces(&self, name: &str) -> bool {
        self.replaced.contains(name)
    }

    pub(crate) fn has_index(&self) -> bool {
        self.sources.iter().any(|finding| is_index(finding))
    }

    /// Those of its scope if there are any, and else the default ones.
    pub(super) fn npm_registries(&self, name: &str, folder: &str) -> Vec<Place> {
        let set_by = |is_key: &dyn Fn(&str) -> bool| -> Vec<Place> {
            let near = self.sources.iter().filter(|one| is_within(folder, path::parent(&one.path)));
            let set = near.filter(|one| is_key(&folded(&one.subject)));
            set.flat_map(|one| values(one).map(|address| Place::at(address, &one.path))).collect()
        };
        let scope = name.strip_prefix('@').and_then(|rest| rest.split('/').next()).map(folded);
        let of_scope = set_by(&|key| {
            let mut scopes =
                NPM_SCOPE_KEYS.iter().filter_map(|(start, end)| key.strip_prefix(start)?.strip_suffix(end));
            scopes.any(|named| Some(named.trim_start_matches('@')) == scope.as_deref())
        });
        if of_scope.is_empty() { set_by(&|key| NPM_DEFAULT_KEYS.contains(&key)) } else { of_scope }
    }

    /// An installer may take any name from any index, but from an explicit one only a package that names its source.
    pub(super) fn python_indexes(&self, name: &str, names_source: bool) -> Vec<Place> {
        let is_own =
            |one: &&&Finding| one.subject.strip_prefix(TIED).is_some_and(|tied| loosest_spelling(tied) == name);
        let mut places = Vec::new();
        for tie in self.sources.iter().filter(is_own) {
            for index in values(tie) {
                let named = self.indexes(|one| one.subject.split_once(' ').is_some_and(|(_, own)| own == index), true);
                places.extend(if named.is_empty() { vec![Place::at(index, &tie.path)] } else { named });
            }
        }
        if places.is_empty() { self.indexes(|_| true, names_source) } else { places }
    }

    fn indexes(&self, is_chosen: impl Fn(&Finding) -> bool, with_explicit: bool) -> Vec<Place> {
        let mut places = Vec::new();
        for finding in self.sources.iter().filter(|finding| is_index(finding) && is_chosen(finding)) {
            for value in values(finding).filter(|value| !value.eq_ignore_ascii_case(PUBLIC_INDEX)) {
                let explicit = value.strip_suffix(EXPLICIT);
                if with_explicit || explicit.is_none() {
                    places.push(Place::at(explicit.unwrap_or(value), &finding.path));
                }
            }
        }
        places
    }

    pub(super) fn doubts(&self, folder: &str) -> impl Iterator<Item = Place> {
        let near = self.gaps.iter().filter(move |(outer, _)| is_within(folder, outer));
        near.map(|(_, reason)| Place::Unknown(reason.clone()))
    }
}
