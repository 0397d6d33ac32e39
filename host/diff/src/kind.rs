//! The kinds of change. Their names are a public promise.

use std::borrow::Cow;

use codegenie_document::Severity::{self, High, Low, Medium};
use serde::Serialize;

/// One of the host's kinds, or a kind of finding. The most alarming sorts first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Kind {
    #[serde(skip)]
    rank: u8,
    #[serde(rename = "kind")]
    name: Cow<'static, str>,
    /// Which `--fail-on` stops it.
    pub severity: Severity,
}

impl Kind {
    pub(crate) const COVERAGE_LOST: Self = Self::own(0, "coverage.lost", High);
    pub(crate) const INSTALL_SCRIPT_ADDED: Self = Self::own(1, "package.install_script_added", High);
    pub(crate) const SOURCE_CHANGED: Self = Self::own(2, "package.source_changed", High);
    pub(crate) const INTEGRITY_CHANGED: Self = Self::own(3, "package.integrity_changed", High);
    pub(crate) const NATIVE_ADDED: Self = Self::own(4, "package.native_added", Medium);
    pub(crate) const LIFECYCLE_CHANGED: Self = Self::own(5, "script.lifecycle_changed", High);
    pub(crate) const SECRET_ADDED: Self = Self::own(6, "ci.secret_added", Medium);
    pub(crate) const TRIGGER_ADDED: Self = Self::own(7, "ci.trigger_added", Medium);
    pub(crate) const ACTION_UNPINNED: Self = Self::own(8, "ci.action_unpinned", Medium);
    pub(crate) const IMAGE_CHANGED: Self = Self::own(9, "image.changed", Medium);
    pub(crate) const PORT_ADDED: Self = Self::own(10, "port.added", Medium);
    pub(crate) const SCRIPT_CHANGED: Self = Self::own(11, "script.changed", Low);
    pub(crate) const PACKAGE_ADDED: Self = Self::own(12, "package.added", Low);
    pub(crate) const PACKAGE_CHANGED: Self = Self::own(13, "package.changed", Low);
    pub(crate) const PACKAGE_REMOVED: Self = Self::own(14, "package.removed", Low);
    pub(crate) const SLICE_CHANGED: Self = Self::own(15, "slice.changed", Low);

    pub(crate) const OWN: &[Self] = &[
        Self::COVERAGE_LOST,
        Self::INSTALL_SCRIPT_ADDED,
        Self::SOURCE_CHANGED,
        Self::INTEGRITY_CHANGED,
        Self::NATIVE_ADDED,
        Self::LIFECYCLE_CHANGED,
        Self::SECRET_ADDED,
        Self::TRIGGER_ADDED,
        Self::ACTION_UNPINNED,
        Self::IMAGE_CHANGED,
        Self::PORT_ADDED,
        Self::SCRIPT_CHANGED,
        Self::PACKAGE_ADDED,
        Self::PACKAGE_CHANGED,
        Self::PACKAGE_REMOVED,
        Self::SLICE_CHANGED,
    ];

    /// All that can happen to a package.
    pub(crate) const OF_PACKAGES: &[Self] = &[
        Self::INSTALL_SCRIPT_ADDED,
        Self::SOURCE_CHANGED,
        Self::INTEGRITY_CHANGED,
        Self::NATIVE_ADDED,
        Self::PACKAGE_ADDED,
        Self::PACKAGE_CHANGED,
        Self::PACKAGE_REMOVED,
    ];

    const fn own(rank: u8, name: &'static str, severity: Severity) -> Self {
        Self { rank, name: Cow::Borrowed(name), severity }
    }

    /// It sorts with the last of the host's kinds that are as severe.
    pub(crate) fn of_finding(id: &str, severity: Severity) -> Self {
        let last = match severity {
            High => Self::LIFECYCLE_CHANGED,
            Medium => Self::PORT_ADDED,
            Low => Self::PACKAGE_REMOVED,
        };
        Self { rank: last.rank, name: id.to_owned().into(), severity }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }
}
