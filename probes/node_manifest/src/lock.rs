//! A lockfile as it was read, whatever its format.

use std::collections::BTreeSet;

use codegenie_probe_common::entries::{Declared, Entries, EntryId};
use codegenie_probe_common::package_json::Catalogs;

#[derive(Debug, Default)]
pub(crate) struct Lock {
    pub(crate) version: Option<String>,
    pub(crate) graph: Entries,
    /// From `Workspace::resolve_each`.
    pub(crate) resolved: Vec<Option<EntryId>>,
    pub(crate) records_install_scripts: bool,
    /// The ids of packages that are marked as having a script, whether or not they have one.
    pub(crate) presumed_scripts: BTreeSet<String>,
    /// The names that its own record of overrides is about, if its format keeps one.
    pub(crate) overridden: Option<BTreeSet<String>>,
    /// Those that were needed to read it.
    pub(crate) catalogs: Catalogs,
    pub(crate) unknown_version: bool,
    /// The first dependency that an entry needs and the file lacks, with the entry's line.
    pub(crate) dangling: Option<(String, u32)>,
    /// pnpm's, which no `package.json` declares.
    pub(crate) config_dependencies: Vec<Declared>,
    pub(crate) tools: Vec<Tool>,
}

/// A runtime, or a part of the package manager: locked, and no package of the project.
#[derive(Debug)]
pub(crate) struct Tool {
    pub(crate) name: String,
    pub(crate) version: String,
    /// Where it is downloaded from, if that is not the default registry.
    pub(crate) addresses: Vec<String>,
}

impl Lock {
    pub(crate) fn of_version(version: Option<String>, is_known: impl Fn(&str) -> bool) -> Self {
        Self {
            unknown_version: version.as_deref().is_some_and(|version| !is_known(version)),
            version,
            ..Self::default()
        }
    }

    /// Adds an edge. One that is `required` and leads nowhere shows that part of the file is gone.
    pub(crate) fn link(&mut self, from: EntryId, to: Option<EntryId>, required: Option<(&str, u32)>) {
        match (to, required) {
            (Some(to), _) => self.graph.entries[from].edges.push(to),
            (None, Some((name, line))) if self.dangling.is_none() => self.dangling = Some((name.to_owned(), line)),
            (None, _) => {}
        }
    }
}
