//! The package that an answer is about.

use std::fmt;
use std::sync::Arc;

use codegenie_document::Ecosystem;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Subject {
    pub(crate) ecosystem: Arc<Ecosystem>,
    /// As its registry writes it.
    pub(crate) name: String,
    /// None for a range that nothing locks.
    pub(crate) version: Option<String>,
}

impl Subject {
    pub(crate) fn new(ecosystem: Arc<Ecosystem>, name: &str, version: Option<&str>) -> Self {
        Self { name: ecosystem.canonical(name).into_owned(), ecosystem, version: version.map(str::to_owned) }
    }

    pub(crate) fn is_image(&self) -> bool {
        self.ecosystem.tooling && self.ecosystem.osv.is_none()
    }

    /// `name:tag`, if it is an image.
    pub(crate) fn image_reference(&self) -> Option<String> {
        self.version.as_ref().filter(|_| self.is_image()).map(|tag| format!("{}:{tag}", self.name))
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.ecosystem.key(name) == self.ecosystem.key(&self.name)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        self.version.iter().try_for_each(|version| write!(out, "@{version}"))
    }
}
