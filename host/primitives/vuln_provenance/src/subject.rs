//! The package that an answer is about.

use std::fmt;

use codegenie_report::graph::Ecosystem;

/// Packages of different families are different software, whatever their names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Family {
    Npm,
    Pypi,
    Apk,
    Deb,
    Rpm,
    /// By syft's name for it.
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Subject {
    pub(crate) family: Family,
    /// Normalised.
    pub(crate) name: String,
    /// None for a range that nothing locks.
    pub(crate) version: Option<String>,
}

impl Family {
    pub(crate) fn of_syft(kind: &str) -> Self {
        match kind {
            "npm" => Self::Npm,
            "python" => Self::Pypi,
            "apk" => Self::Apk,
            "deb" => Self::Deb,
            "rpm" => Self::Rpm,
            other => Self::Other(other.to_owned()),
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Npm => "npm",
            Self::Pypi => "pypi",
            Self::Apk => "apk",
            Self::Deb => "deb",
            Self::Rpm => "rpm",
            Self::Other(name) => name,
        }
    }

    pub(crate) fn is_distro(&self) -> bool {
        matches!(self, Self::Apk | Self::Deb | Self::Rpm)
    }

    pub(crate) fn normalised(&self, name: &str) -> String {
        if *self == Self::Pypi { Ecosystem::Pypi.normalised(name) } else { name.to_owned() }
    }
}

impl From<Ecosystem> for Family {
    fn from(ecosystem: Ecosystem) -> Self {
        match ecosystem {
            Ecosystem::Npm => Self::Npm,
            Ecosystem::Pypi => Self::Pypi,
        }
    }
}

impl Subject {
    pub(crate) fn new(family: Family, name: &str, version: Option<&str>) -> Self {
        Self { name: family.normalised(name), family, version: version.map(str::to_owned) }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        self.version.iter().try_for_each(|version| write!(out, "@{version}"))
    }
}
