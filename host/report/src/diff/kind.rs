//! The kinds of change, and the gate that a user builds from their names.

use std::collections::BTreeSet;

use codegenie_gather::{Error, Result};
use codegenie_repo::Globs;

/// What kind of change it is, the most alarming first. The names are a public promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Something can no longer be seen.
    CoverageLost,
    /// A package runs a script on install, and did not.
    PackageInstallScriptAdded,
    /// A package comes from somewhere new.
    PackageSourceChanged,
    /// The same version has other bytes.
    PackageIntegrityChanged,
    /// A native module is new.
    PackageNativeAdded,
    /// A script that runs unasked is different.
    ScriptLifecycleChanged,
    /// A workflow uses another secret.
    CiSecretAdded,
    /// Another event starts a pipeline.
    CiTriggerAdded,
    /// A workflow uses another action without a commit hash.
    CiActionUnpinned,
    /// A container image is different.
    ImageChanged,
    /// Another port is exposed.
    PortAdded,
    /// Any other script is different.
    ScriptChanged,
    /// A package is new.
    PackageAdded,
    /// A package has another version.
    PackageChanged,
    /// A package is gone.
    PackageRemoved,
    /// Any other fact is different.
    SliceChanged,
}

impl Kind {
    const NAMES: [(Self, &str); 16] = [
        (Self::CoverageLost, "coverage.lost"),
        (Self::PackageInstallScriptAdded, "package.install_script_added"),
        (Self::PackageSourceChanged, "package.source_changed"),
        (Self::PackageIntegrityChanged, "package.integrity_changed"),
        (Self::PackageNativeAdded, "package.native_added"),
        (Self::ScriptLifecycleChanged, "script.lifecycle_changed"),
        (Self::CiSecretAdded, "ci.secret_added"),
        (Self::CiTriggerAdded, "ci.trigger_added"),
        (Self::CiActionUnpinned, "ci.action_unpinned"),
        (Self::ImageChanged, "image.changed"),
        (Self::PortAdded, "port.added"),
        (Self::ScriptChanged, "script.changed"),
        (Self::PackageAdded, "package.added"),
        (Self::PackageChanged, "package.changed"),
        (Self::PackageRemoved, "package.removed"),
        (Self::SliceChanged, "slice.changed"),
    ];

    /// Its name.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(kind, _)| *kind == self).map_or("", |(_, name)| name)
    }
}

impl serde::Serialize for Kind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The kinds that fail a comparison.
#[derive(Debug, Default)]
pub struct Gate {
    matched: BTreeSet<Kind>,
    named_in_full: BTreeSet<Kind>,
}

impl Gate {
    /// Takes names and globs. One that matches no kind is refused, since it would let everything pass.
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut gate = Self::default();
        for pattern in patterns.iter().map(|pattern| pattern.trim()) {
            let globs = Globs::new(&[pattern]).unwrap_or_default();
            let kinds: Vec<Kind> =
                Kind::NAMES.iter().filter(|(_, name)| globs.is_match(name)).map(|(kind, _)| *kind).collect();
            if kinds.is_empty() {
                return Err(Error::usage(format!("`{pattern}` matches no kind of change"))
                    .suggest(pattern, Kind::NAMES.map(|(_, name)| name)));
            }
            gate.named_in_full.extend(kinds.iter().filter(|kind| kind.name() == pattern));
            // Or else breaking a file would be the way past any gate.
            gate.matched.extend(kinds.into_iter().chain([Kind::CoverageLost]));
        }
        if gate.matched.contains(&Kind::ScriptChanged) {
            gate.matched.insert(Kind::ScriptLifecycleChanged);
        }
        Ok(gate)
    }

    pub(super) fn stops(&self, kind: Kind) -> bool {
        self.matched.contains(&kind)
    }

    pub(super) fn needs_certainty(&self, kind: Kind) -> bool {
        self.named_in_full.contains(&kind)
    }
}
