//! The answers. Their doc comments become `schema/why.schema.json`.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::outcome::{Doubt, Outcome};

/// What `codegenie why --format json` prints.
#[derive(Debug, JsonSchema, Serialize)]
pub struct Answers {
    /// The version of this format.
    pub schema_version: &'static str,
    /// Whether the package, or with advisories an affected one, is there.
    pub outcome: Outcome,
    /// Sorted by ecosystem, package and advisory. A package has several if it has more origins than `both` can hold.
    pub results: Vec<Answer>,
    /// All that could hide what is asked about, sorted by cause. Beside `found`, there may be more.
    pub doubts: Vec<Doubt>,
    /// What could not be read or judged, and so may hide a result.
    pub warnings: Vec<String>,
    /// The manifests and lockfiles whose packages were not looked at.
    pub not_read: Vec<String>,
}

/// One origin of one package.
#[derive(Clone, Debug, JsonSchema, Serialize)]
pub struct Answer {
    /// `name@version`, or the name alone where no version is known.
    pub package: String,
    /// Its purl type, or syft's type for one that the catalog lacks. Null if the package was not found.
    pub ecosystem: Option<String>,
    /// The id of the OSV record that affects it.
    pub advisory: Option<String>,
    /// That record's `aliases` and `upstream` ids, or the CVEs that a distribution's record has only in `related`.
    pub aliases: Vec<String>,
    /// The first later version that the record calls fixed.
    pub fixed_in: Option<String>,
    /// Where it comes from.
    pub provenance: Provenance,
}

/// Where a package comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Provenance {
    /// A manifest declares it.
    AppDirect(AppDirect),
    /// A dependency brings it in.
    AppTransitive(AppTransitive),
    /// It is in the image's app layers, and in no lockfile.
    AppVendored(AppVendored),
    /// It came with the base image.
    BaseImage(BaseImage),
    /// It ships with Node or Python.
    RuntimeBundled(RuntimeBundled),
    /// The app has it, and so has what the app runs on. Each needs its own fix.
    Both {
        /// One of the `app_` kinds.
        app_record: Box<Provenance>,
        /// `base_image` or `runtime_bundled`.
        base_record: Box<Provenance>,
    },
    /// There is no answer, or a part of it is missing.
    Unknown {
        /// The cause, for programs.
        reason: Reason,
        /// The cause, for people.
        details: String,
    },
}

/// A direct dependency.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
#[schemars(inline)]
pub struct AppDirect {
    /// The file that declares it.
    pub manifest_path: String,
    /// The file that sets its version, if that is another. Left out otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version_file: Option<String>,
    /// `name@version`
    pub package: String,
    /// Whether only development needs it; null if its graph can't tell.
    pub dev: Option<bool>,
    /// How far to rely on this.
    pub confidence: Confidence,
    /// The shortest chain from each other direct dependency that brings it in too.
    pub other_chains: Vec<Vec<String>>,
    /// The manifests that declare it, or the start of a chain.
    pub declarations: Vec<Declaration>,
    /// Why the confidence is not high, and what else to know.
    pub notes: Vec<String>,
}

/// A dependency of a dependency.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
#[schemars(inline)]
pub struct AppTransitive {
    /// The file that declares the start of `chain`.
    pub manifest_path: String,
    /// `name@version`
    pub package: String,
    /// Whether only development needs it; null if its graph can't tell.
    pub dev: Option<bool>,
    /// How far to rely on this.
    pub confidence: Confidence,
    /// The shortest way that ships, else the shortest: each `name@version` from a direct dependency to the package.
    pub chain: Vec<String>,
    /// The shortest from each other direct dependency of the project or a member.
    pub other_chains: Vec<Vec<String>>,
    /// The manifests that declare the start of a chain.
    pub declarations: Vec<Declaration>,
    /// Why the confidence is not high, and what else to know.
    pub notes: Vec<String>,
}

/// A direct dependency, in one manifest.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
pub struct Declaration {
    /// The file.
    pub manifest_path: String,
    /// The `name@version` that it gets.
    pub package: String,
    /// Whether it is declared for development; null if its graph can't tell.
    pub dev: Option<bool>,
}

/// A copy that no lockfile accounts for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
#[schemars(inline)]
pub struct AppVendored {
    /// The file in the image by which syft found it.
    pub vendored_path: String,
    /// `name@version`
    pub package: String,
    /// How far to rely on this.
    pub confidence: Confidence,
    /// Why the confidence is not high, and what else to know.
    pub notes: Vec<String>,
}

/// A package of the base image.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
#[schemars(inline)]
pub struct BaseImage {
    /// The base image's digest: from its SBOM, else from a pinned `FROM`.
    pub image_digest: Option<String>,
    /// The diff id of the layer that added the package.
    pub layer_digest: String,
    /// The distribution's package that it is, or is part of. Null if the image's maker installed it another way.
    pub distro_pkg: Option<DistroPackage>,
    /// The stage whose `FROM` names the base image: its name, else its number from 0.
    pub stage: Option<String>,
    /// The Dockerfile that has that stage.
    pub dockerfile: Option<String>,
    /// The image that the `FROM` names.
    pub from: Option<String>,
    /// How far to rely on this. It is `unavailable` if there is no base image's SBOM and the Dockerfile starts from `scratch`.
    pub confidence: Confidence,
    /// Why the confidence is not high, and what else to know.
    pub notes: Vec<String>,
}

/// A package of a Linux distribution.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
pub struct DistroPackage {
    /// Its name, as installed.
    pub name: String,
    /// Its version.
    pub version: String,
    /// The `ID` in the image's `os-release`.
    pub distro: Option<String>,
}

/// A part of a language's runtime.
#[derive(Clone, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
#[schemars(inline)]
pub struct RuntimeBundled {
    /// `node` or `python`.
    pub runtime: &'static str,
    /// The file in the image by which syft found it.
    pub bundled_path: String,
    /// `name@version`
    pub package: String,
    /// The Dockerfile that chooses the runtime.
    pub dockerfile: Option<String>,
    /// The base image that it names.
    pub from: Option<String>,
    /// How far to rely on this.
    pub confidence: Confidence,
    /// Why the confidence is not high, and what else to know.
    pub notes: Vec<String>,
}

/// How far to rely on an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// The evidence shows it.
    High,
    /// It is the best reading of evidence that has a gap.
    Degraded,
    /// The evidence that would decide it is missing.
    Unavailable,
}

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, JsonSchema, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It is nowhere, or is of a kind that no adapter knows.
    NoAdapterResolved,
    /// An adapter's input could not be read, so the package may be there too.
    AdapterError,
    /// No lockfile has it, and no SBOM was given.
    SbomMissing,
    /// The SBOM gives it no layer of the image, or the base image's SBOM is of another image.
    SbomLayerAttributionAbsent,
    /// It is a system package, but not one of apk, dpkg or rpm.
    NoAdapterForDistro,
    /// The stage can't be named, since the Dockerfile can't be read.
    DockerfileParseFailed,
    /// It is a system package that the app's own Dockerfile installs or upgrades.
    InstalledByAppLayer,
}

impl Provenance {
    /// Whether it is known that only development needs the package here.
    pub fn is_for_development(&self) -> bool {
        matches!(
            self,
            Self::AppDirect(AppDirect { dev: Some(true), .. })
                | Self::AppTransitive(AppTransitive { dev: Some(true), .. })
        )
    }

    pub(crate) fn unknown(reason: Reason, details: impl Into<String>) -> Self {
        Self::Unknown { reason, details: details.into() }
    }
}

impl Declaration {
    /// The first for each file and package. A file that several modules or sections use has one for each use.
    pub fn distinct(declarations: &[Self]) -> Vec<Self> {
        let mut seen = HashSet::new();
        declarations.iter().filter(|one| seen.insert((&one.manifest_path, &one.package))).cloned().collect()
    }
}

impl Confidence {
    pub(crate) fn unless(doubts: &[String]) -> Self {
        if doubts.is_empty() { Self::High } else { Self::Degraded }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_is_up_to_date() {
        codegenie_probe_common::testing::assert_schema_at::<super::Answers>("why");
    }
}
