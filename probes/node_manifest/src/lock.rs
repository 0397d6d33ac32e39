//! A lockfile as it was read, whatever its format.

use codegenie_probe_common::entries::{Entries, EntryId};

#[derive(Debug, Default)]
pub(crate) struct Lock {
    pub(crate) version: Option<String>,
    pub(crate) graph: Entries,
    /// From `Workspace::resolve_each`.
    pub(crate) resolved: Vec<Option<EntryId>>,
    pub(crate) records_install_scripts: bool,
    /// Selectors of the overrides that the lockfile records.
    pub(crate) overrides: Vec<String>,
    pub(crate) unknown_version: bool,
    /// The first dependency that an entry needs and the file lacks, with the entry's line.
    pub(crate) dangling: Option<(String, u32)>,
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
