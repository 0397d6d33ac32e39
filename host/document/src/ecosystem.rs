//! One row of the `ecosystems` catalog. `schema/catalogs.schema.json` describes each field.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use serde::Deserialize;

/// A world of packages. Those of different ecosystems are different software, whatever their names.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Ecosystem {
    /// Its purl type.
    pub name: String,
    /// What OSV calls it.
    pub osv: Option<String>,
    /// The distributions that use it, if its packages are a system's.
    pub distributions: Vec<Distribution>,
    /// Whether its packages serve the build or the deployment, as actions and base images do.
    pub tooling: bool,
    /// What OSV lists as packages, and comes with the toolchain, so that no graph has it.
    pub toolchain: Vec<String>,
    /// The scripts, besides npm's, that its installer runs by itself. A final `*` stands for any ending.
    pub hooks: Vec<String>,
    /// Whether one version may have several files, each with its own hash, as Python's wheels do.
    pub several_files: bool,
    /// How its versions are ordered.
    pub versions: Order,
    pub(crate) ranges: Option<Ranges>,
    pub(crate) folding: Folding,
    pub(crate) namespace_separator: Option<char>,
    pub(crate) bare_hash: Option<String>,
    pub(crate) syft: Option<String>,
    pub(crate) manifests: Vec<String>,
    pub(crate) lockfiles: Vec<String>,
    pub(crate) installs_into: Vec<String>,
    /// Its place in the catalog; none if it has no row.
    #[serde(skip)]
    pub(crate) rank: Option<usize>,
}

/// A Linux distribution.
#[derive(Debug, Deserialize)]
pub struct Distribution {
    /// The `ID` in its `os-release`.
    pub id: String,
    /// What OSV calls it.
    pub osv: String,
    /// Whether its records name only source packages.
    #[serde(default)]
    pub by_source: bool,
    /// What may stand before the number of its release in OSV, besides nothing. A `*` stands for any text.
    #[serde(default)]
    pub products: Vec<String>,
    /// The products whose records name the minor release of the fix, and hold for the others too.
    #[serde(default)]
    pub across_minors: Vec<String>,
    /// What OSV calls its release that has no number.
    pub rolling: Option<String>,
    /// Words, in lower case, that mark a separate line of builds both in a release's name and in a version.
    #[serde(default)]
    pub variants: Vec<String>,
    /// Whether its records write every RPM epoch but 0.
    #[serde(default)]
    pub writes_epochs: bool,
}

/// An order of versions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is called what it is")]
pub enum Order {
    /// Numbers with dots between them. Any other version has no order.
    #[default]
    Numeric,
    Semver,
    /// Dart's semantic versions, in which `1.0.0+1` is a release after `1.0.0`.
    Pub,
    Pep440,
    Gem,
    Maven,
    Composer,
    Nuget,
    /// Git tags such as `v4.1.2`. A partial one, such as `v4`, floats over all that start with it.
    Tag,
    Apk,
    Deb,
    Rpm,
}

/// A grammar for ranges of versions.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ranges {
    Npm,
    Pep440,
}

/// Which spellings of a name are the same package.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Folding {
    #[default]
    Exact,
    /// Letter case doesn't matter, and is kept.
    Caseless,
    Lower,
    Pep503,
}

impl Ecosystem {
    /// Whether the catalog has a row for it.
    pub fn is_known(&self) -> bool {
        self.rank.is_some()
    }

    /// Whether its packages are a system's.
    pub fn is_system(&self) -> bool {
        !self.distributions.is_empty()
    }

    /// `name`, as its registry writes it.
    pub fn canonical<'a>(&self, name: &'a str) -> Cow<'a, str> {
        match self.folding {
            Folding::Exact | Folding::Caseless => name.into(),
            Folding::Lower => name.to_lowercase().into(),
            Folding::Pep503 => loosest_spelling(name).into(),
        }
    }

    /// The same text for all spellings of one name.
    pub fn key<'a>(&self, name: &'a str) -> Cow<'a, str> {
        if self.folding == Folding::Caseless { name.to_lowercase().into() } else { self.canonical(name) }
    }

    /// Whether `file` lies in a folder that its installers fill. A name such as `vendor` says so only in a project's folder.
    pub(crate) fn is_installed(&self, file: &str, is_project: impl Fn(&str) -> bool) -> bool {
        let rooted = format!("/{file}");
        self.installs_into.iter().any(|entry| match entry.strip_prefix("**/") {
            Some(anywhere) => rooted.contains(&format!("/{anywhere}/")),
            None => {
                rooted.match_indices(&format!("/{entry}/")).any(|(at, _)| is_project(rooted.get(1..at).unwrap_or(".")))
            }
        })
    }

    /// The name that a project's manifest has, if there is a usual one.
    pub(crate) fn usual_manifest(&self) -> Option<&str> {
        self.manifests.first().map(String::as_str).filter(|name| !name.contains('*'))
    }

    fn identity(&self) -> (usize, &str) {
        (self.rank.unwrap_or(usize::MAX), &self.name)
    }
}

/// `name` under PEP 503, which folds all that any other ecosystem does.
pub fn loosest_spelling(name: &str) -> String {
    let parts: Vec<&str> = name.split(['-', '_', '.']).filter(|part| !part.is_empty()).collect();
    parts.join("-").to_lowercase()
}

impl PartialEq for Ecosystem {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Ecosystem {}

impl PartialOrd for Ecosystem {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Ecosystem {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl Hash for Ecosystem {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
