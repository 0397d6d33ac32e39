//! What files say about other files, which is followed up once they are read.

use std::collections::BTreeSet;

use crate::files::Format;
use crate::named_files::NamedFile;

#[derive(Default)]
pub(crate) struct References {
    pub(crate) includes: Vec<(String, Format)>,
    pub(crate) named_files: Vec<NamedFile>,
    pub(crate) variables: Usage,
}

/// The files that share their variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Family {
    Maven,
    Gradle,
    Msbuild,
    Bundler,
}

/// The variables that addresses use.
#[derive(Default)]
pub(crate) struct Usage {
    /// Those that may be defined in any file.
    pub(crate) wanted: BTreeSet<(Family, String)>,
    /// Each file, and a variable whose definition there is already a part of an address.
    pub(crate) filled: BTreeSet<(String, String)>,
}
