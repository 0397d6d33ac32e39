//! The package graph of any ecosystem. The doc comments become `schema/graph.schema.json`.

mod unlisted;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use unlisted::{Role, Unlisted, UnlistedNames};

/// The raw artifact of a probe whose manifest has `graph`. What is absent or null is unknown, which is not `false`.
/// A folder is written from the repository's root, and a project's file from that project's folder.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Graph {
    /// The primary project first.
    pub projects: Vec<Project>,
    /// Manifests that were read and make no project, from the repository's root.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_files: Vec<String>,
}

/// A folder with a manifest, its members, and what its lockfiles list.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Project {
    /// Its folder; `.` for the root.
    pub path: String,
    /// The lockfile that the packages come from.
    pub lockfile: Option<String>,
    /// The manifests and lockfiles that it accounts for; by default, its `lockfile`. Any other that the
    /// `ecosystems` catalog names is reported as not read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<String>>,
    /// Why indirect packages may be missing. With no lockfile, a project that fetches anything needs no reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<String>,
    /// The project and its members, with or without a lockfile. With none, chains start at the `direct` packages.
    #[serde(default)]
    pub importers: Vec<Importer>,
    /// One for each distinct real `name@version`. Bundled and unreachable ones count; local folders don't.
    #[serde(default)]
    pub packages: Vec<Package>,
    /// Local dependencies that are no members, where the lockfile says what they depend on.
    #[serde(default)]
    pub local_folders: Vec<LocalFolder>,
    /// What its manifest forces in place of what packages ask for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
    /// The names that its settings take from elsewhere than the default registry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_sources: Vec<String>,
    /// What its files declare, and is no package. `why` does not call these absent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unlisted: Vec<Unlisted>,
}

/// The project itself, or one of its members.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Importer {
    /// Its folder.
    pub path: String,
    /// Its name.
    pub name: Option<String>,
    /// Its own licence, written like a package's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
    /// Its scripts, as written.
    #[serde(default)]
    pub scripts: BTreeMap<String, String>,
    /// What it declares.
    #[serde(default)]
    pub dependencies: Vec<Dependency>,
    /// The names of packages whose code it holds or stands in for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stands_for: Vec<String>,
}

/// A declared dependency.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Dependency {
    /// Its name in the manifest, which may be an alias.
    pub name: String,
    /// What the manifest asks for.
    pub specifier: Option<String>,
    /// The section that declares it.
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<DependencyType>,
    /// The `name@version` that the lockfile gives it.
    pub resolved: Option<String>,
    /// Its folder, where it is one.
    pub local: Option<String>,
    /// The file that declares it; by default, the ecosystem's first manifest in the importer's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The file from which that one takes it, such as a parent POM or an included requirements file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inherited_from: Option<String>,
    /// The file that sets its version, if that is not the one in which it is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version_file: Option<String>,
}

/// The section of a manifest that declares a dependency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum DependencyType {
    Runtime,
    Dev,
    Optional,
    Peer,
}

/// A locked package.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Package {
    /// Its real name, never an alias, as OSV writes it: `group:artifact`, a Go module's path, `vendor/name`.
    pub name: String,
    /// Without peer or patch suffixes. Where the lockfile has none for a git or tarball package, its reference, or empty.
    pub version: String,
    /// The kind of place that it comes from. If any copy is from outside a registry, that copy's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// Whether the project or a member declares it.
    pub direct: Option<bool>,
    /// Whether nothing but development needs it.
    pub dev: Option<bool>,
    /// Each distinct file, address and hash under which it is listed.
    #[serde(default)]
    pub origins: Vec<Origin>,
    /// The `name@version` of what is installed for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dependencies: Option<Vec<String>>,
    /// Whether it runs a script when it is installed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub install_script: Option<bool>,
    /// Whether it is known or suspected to hold native code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub native: Option<bool>,
    /// Its licence: an SPDX expression, or else its name as written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub license: Option<String>,
    /// The names of other packages whose code it holds or stands in for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stands_for: Vec<String>,
    /// Its hashes, where a file other than the one that lists it keeps them. `diff` then goes by these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checksums: Vec<Checksum>,
}

/// A hash in a file of hashes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Checksum {
    /// The part of the package that it is of, such as `go.mod`; empty for the whole.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub part: String,
    /// As written.
    pub value: String,
    /// The file that keeps it.
    pub file: String,
    /// Its line there.
    pub line: Option<u32>,
}

/// The kind of place that a package comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum Source {
    Registry,
    Tarball,
    Git,
}

/// One listing of a package.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Origin {
    /// The address that it is fetched from.
    pub resolved: Option<String>,
    /// Its hash, as `sha256:HEX` or `sha512-BASE64`, or else as written.
    pub integrity: Option<String>,
    /// The first line of the file that lists it this way.
    pub line: Option<u32>,
    /// The lockfile or project file that lists it; by default, the project's `lockfile`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Whether it is of a patched copy, whose hash changes with the patch.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub patched: bool,
}

/// A folder that something depends on.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LocalFolder {
    /// The folder.
    pub path: String,
    /// The `name@version` of what is installed for it.
    #[serde(default)]
    pub dependencies: Vec<String>,
}

/// A version or place that a project forces on a package.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Override {
    /// The package, or a pattern for it, as written.
    pub selector: String,
    /// The keys that it is nested in, from the outside in.
    #[serde(default)]
    pub within: Vec<String>,
    /// What is forced.
    pub specifier: String,
}

impl Project {
    /// A project in the folder `path`, with nothing in it yet.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The project in the folder of `lockfile`, a path from the repository's root.
    pub fn locked_by(lockfile: &str) -> Self {
        let (folder, name) = lockfile.rsplit_once('/').unwrap_or((".", lockfile));
        Self { lockfile: Some(name.to_owned()), ..Self::new(folder) }
    }

    /// The files that it accounts for, from its folder.
    pub fn accounted_files(&self) -> &[String] {
        self.files.as_deref().unwrap_or(self.lockfile.as_slice())
    }

    /// Accounts for one more file, such as the manifest beside the lockfile.
    pub fn account_for(&mut self, file: impl Into<String>) {
        self.files.get_or_insert_with(|| self.lockfile.iter().cloned().collect()).push(file.into());
    }
}

impl Importer {
    /// The project or member in the folder `path`, which declares nothing yet.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

impl Dependency {
    /// A dependency of which only the name is known.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Whether it is declared for development; none if that is unknown.
    pub fn is_dev(&self) -> Option<bool> {
        self.kind.map(|kind| kind == DependencyType::Dev)
    }

    /// Whether it is for whoever uses the package to supply.
    pub fn is_peer(&self) -> bool {
        self.kind == Some(DependencyType::Peer)
    }

    /// The name and specifier behind an `npm:` alias, else as written.
    pub fn unaliased(&self) -> (&str, Option<&str>) {
        let Some(rest) = self.specifier.as_deref().and_then(|specifier| specifier.strip_prefix("npm:")) else {
            return (&self.name, self.specifier.as_deref());
        };
        match split_id(rest) {
            // Yarn also writes a plain range after `npm:`.
            (range, None) if range.starts_with(|first: char| first.is_ascii_digit() || "^~<>=*".contains(first)) => {
                (&self.name, Some(range))
            }
            alias => alias,
        }
    }
}

impl DependencyType {
    /// Its name, as a graph spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Runtime => "runtime",
            Self::Dev => "dev",
            Self::Optional => "optional",
            Self::Peer => "peer",
        }
    }
}

impl Package {
    /// A package of which nothing else is known.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        Self { name: name.into(), version: version.into(), ..Self::default() }
    }

    /// `name@version`, by which others refer to it.
    pub fn id(&self) -> String {
        [&self.name, "@", &self.version].concat()
    }

    /// What is known to be installed for it.
    pub fn known_dependencies(&self) -> &[String] {
        self.dependencies.as_deref().unwrap_or_default()
    }

    /// Takes in another listing of the same package. Call [`Self::tidy`] after the last.
    pub fn absorb(&mut self, other: Self) {
        self.source = self.source.max(other.source);
        self.direct = self.direct.max(other.direct);
        // It ships if either says so, and may ship if either can't tell.
        self.dev =
            if other.dev == Some(false) { other.dev } else { self.dev.filter(|dev| !dev || other.dev.is_some()) };
        self.install_script = self.install_script.max(other.install_script);
        self.native = self.native.max(other.native);
        self.license = self.license.take().or(other.license);
        self.origins.extend(other.origins);
        self.stands_for.extend(other.stands_for);
        self.checksums.extend(other.checksums);
        if let Some(more) = other.dependencies {
            self.dependencies.get_or_insert_default().extend(more);
        }
    }

    /// Sorts its dependencies by id and its origins by line, and drops repeats.
    pub fn tidy(&mut self) {
        if let Some(dependencies) = &mut self.dependencies {
            dependencies.sort();
            dependencies.dedup();
        }
        self.stands_for.sort();
        self.stands_for.dedup();
        self.checksums.sort();
        self.checksums.dedup();
        self.origins.sort_by(|a, b| (&a.file, a).cmp(&(&b.file, b)));
        self.origins.dedup_by(|a, b| (&a.file, &a.resolved, &a.integrity) == (&b.file, &b.resolved, &b.integrity));
        self.origins.sort_by_key(|origin| origin.line);
    }
}

impl Origin {
    /// A listing on a line of the project's lockfile.
    pub fn new(resolved: Option<String>, integrity: Option<String>, line: u32) -> Self {
        Self { resolved, integrity, line: Some(line), file: None, patched: false }
    }
}

impl Checksum {
    /// The hash of `part` on a line of `file`.
    pub fn new(part: impl Into<String>, value: impl Into<String>, file: impl Into<String>, line: u32) -> Self {
        Self { part: part.into(), value: value.into(), file: file.into(), line: Some(line) }
    }
}

impl LocalFolder {
    /// The folder `path`, and what is installed for it.
    pub fn new(path: String, dependencies: Vec<String>) -> Self {
        Self { path, dependencies }
    }
}

/// Splits `name@version`. The name may start with the `@` of a scope, and a reference may hold more.
pub fn split_id(id: &str) -> (&str, Option<&str>) {
    let at = id.match_indices('@').map(|(at, _)| at).find(|at| *at > 0);
    at.map_or((id, None), |at| (&id[..at], Some(&id[at + 1..])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_merged_package_is_dev_only_if_every_listing_says_so() {
        let (dev, ships) = (Some(true), Some(false));
        for (one, other, merged) in [(dev, dev, dev), (dev, ships, ships), (dev, None, None), (ships, None, ships)] {
            for (first, second) in [(one, other), (other, one)] {
                let mut package = Package { dev: first, ..Package::default() };
                package.absorb(Package { dev: second, ..Package::default() });
                assert_eq!(package.dev, merged, "{first:?} and {second:?}");
            }
        }
    }
}
