//! The kinds of registry that there is a client for.

use codegenie_document::Ecosystem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    Npm,
    Pypi,
}

impl Protocol {
    /// None for an ecosystem whose registries can't be asked.
    pub(crate) fn of(ecosystem: &Ecosystem) -> Option<Self> {
        match ecosystem.name.as_str() {
            "npm" => Some(Self::Npm),
            "pypi" => Some(Self::Pypi),
            _ => None,
        }
    }

    /// What its address is called, and the flag that gives one.
    pub(crate) fn setting(self) -> (&'static str, &'static str) {
        match self {
            Self::Npm => ("npm registry", "--npm-registry"),
            Self::Pypi => ("Python index", "--pypi-index"),
        }
    }

    /// The file in which a package's repository names it.
    pub(crate) fn manifest_name(self) -> &'static str {
        match self {
            Self::Npm => "package.json",
            Self::Pypi => "pyproject.toml",
        }
    }

    /// A name goes into an address, so nothing in it may mean anything there.
    pub(crate) fn takes_name(self, name: &str) -> bool {
        const MAX_NAME: usize = 214;
        let is_part = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte))
        };
        let scoped = name.strip_prefix('@').and_then(|rest| rest.split_once('/')).filter(|_| self == Self::Npm);
        name.len() <= MAX_NAME
            && scoped.map_or_else(|| is_part(name) && name != "-", |(scope, name)| is_part(scope) && is_part(name))
    }
}

/// What the manifest calls an ecosystem.
pub(crate) fn label(ecosystem: &Ecosystem) -> &str {
    match Protocol::of(ecosystem) {
        Some(Protocol::Npm) => "node",
        Some(Protocol::Pypi) => "python",
        None => &ecosystem.name,
    }
}
