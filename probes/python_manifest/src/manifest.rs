//! What `pyproject.toml`, `setup.cfg` and `Pipfile` have in common.

use codegenie_facts::graph::Unlisted;

use crate::requirement::{Declaration, Group};

/// Anything longer is the licence's text, not its name.
const MAX_LICENSE_NAME: usize = 200;

#[derive(Debug, Default)]
pub(crate) struct Manifest {
    /// None for a missing or broken file.
    pub(crate) file: Option<String>,
    /// False for a file that only configures tools.
    pub(crate) is_project: bool,
    pub(crate) name: Option<String>,
    pub(crate) license: Option<String>,
    pub(crate) requires_python: Option<String>,
    pub(crate) declared: Vec<Declaration>,
    pub(crate) tools: Vec<Unlisted>,
    /// The requirements files that it takes its dependencies from.
    pub(crate) lists: Vec<NamedList>,
    /// The names that it takes from elsewhere than the default index.
    pub(crate) other_sources: Vec<String>,
}

/// A requirements file that a manifest names.
#[derive(Debug)]
pub(crate) struct NamedList {
    pub(crate) written: String,
    pub(crate) line: u32,
    /// What its requirements are for.
    pub(crate) group: Group,
}

/// The licence by its own field, or else by the classifiers.
pub(crate) fn license<'a>(field: Option<&str>, classifiers: impl Iterator<Item = &'a str>) -> Option<String> {
    let is_name = |text: &&str| !text.is_empty() && text.len() <= MAX_LICENSE_NAME && !text.contains('\n');
    if let Some(name) = field.map(str::trim).filter(is_name) {
        return Some(name.to_owned());
    }
    let names = classifiers.filter_map(|classifier| classifier.strip_prefix("License :: ")?.rsplit(" :: ").next());
    let names: Vec<&str> = names.filter(|name| *name != "OSI Approved").collect();
    (!names.is_empty()).then(|| names.join(" OR "))
}
