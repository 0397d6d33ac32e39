//! Reads the parts of syft's own JSON that say what is where. No other format has layers and owners.

use std::path::Path;

use codegenie_base::{Error, Result};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::input;

/// What syft found in an image or a folder.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sbom {
    pub(crate) artifacts: Vec<Artifact>,
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) artifact_relationships: Vec<Relationship>,
    pub(crate) source: Source,
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) distro: Distro,
    #[serde(default, deserialize_with = "or_default")]
    descriptor: Descriptor,
}

#[derive(Debug, Default, Deserialize)]
struct Descriptor {
    #[serde(default, deserialize_with = "or_default")]
    configuration: Configuration,
}

#[derive(Debug, Default, Deserialize)]
struct Configuration {
    #[serde(default, deserialize_with = "or_default")]
    search: Search,
}

#[derive(Debug, Default, Deserialize)]
struct Search {
    scope: Option<String>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Artifact {
    #[serde(default)]
    pub(crate) id: String,
    pub(crate) name: String,
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) version: String,
    #[serde(rename = "type")]
    pub(crate) kind: String,
    #[serde(default, deserialize_with = "or_default")]
    locations: Vec<Location>,
    #[serde(default, deserialize_with = "or_default")]
    metadata: Metadata,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Location {
    pub(crate) path: String,
    #[serde(rename = "layerID")]
    pub(crate) layer: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    annotations: Annotations,
}

#[derive(Debug, Default, Deserialize)]
struct Annotations {
    evidence: Option<String>,
    visible: Option<String>,
}

/// Other types of package use these keys for other things, so they may hold anything.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    origin_package: Value,
    source: Value,
    source_version: Value,
    source_rpm: Value,
    modularity_label: Value,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Relationship {
    pub(crate) parent: String,
    pub(crate) child: String,
    #[serde(rename = "type")]
    pub(crate) kind: String,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Source {
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) metadata: SourceMetadata,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct SourceMetadata {
    pub(crate) user_input: String,
    pub(crate) manifest_digest: Option<String>,
    /// Base first. A folder has none.
    #[serde(deserialize_with = "or_default")]
    pub(crate) layers: Vec<Layer>,
}

#[derive(Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Layer {
    pub(crate) digest: String,
}

/// From `os-release`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Distro {
    pub(crate) id: String,
    #[serde(rename = "versionID")]
    pub(crate) version: String,
}

/// Go writes an empty list as null.
pub(crate) fn or_default<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(input: D) -> Result<T, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}

impl Sbom {
    /// Reads what `syft -o syft-json` wrote.
    pub fn read(path: &Path) -> Result<Self> {
        let text = input::read_file(path).map_err(|error| Error::cannot("use the SBOM", path, error))?;
        serde_json::from_str(&text).map_err(|error| {
            let cause = other_format(&text).map_or_else(
                || format!("it is not syft's JSON: {:.300}", error.to_string()),
                |format| format!("it is {format}, and not syft's own JSON"),
            );
            Error::cannot("use the SBOM", path, cause)
                .hint("make one with `syft IMAGE --scope deep-squashed -o syft-json`")
        })
    }

    /// Whether each file was seen only in the last layer that wrote it, which is syft's default.
    pub(crate) fn is_squashed(&self) -> bool {
        let scope = self.descriptor.configuration.search.scope.as_deref();
        !matches!(scope, Some("all-layers" | "deep-squashed"))
    }
}

fn other_format(text: &str) -> Option<&'static str> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Marks {
        bom_format: Option<IgnoredAny>,
        spdx_version: Option<IgnoredAny>,
    }
    let marks: Marks = serde_json::from_str(text).ok()?;
    marks.bom_format.map(|_| "CycloneDX").or(marks.spdx_version.map(|_| "SPDX"))
}

impl Artifact {
    /// The files that show it is installed, as opposed to its licence and the like.
    pub(crate) fn evidence(&self) -> impl Iterator<Item = &Location> {
        self.locations.iter().filter(|location| location.annotations.evidence.as_deref() != Some("supporting"))
    }

    pub(crate) fn path(&self) -> &str {
        self.evidence().next().map_or("", |location| &location.path)
    }

    /// Whether a later layer removed or replaced it.
    pub(crate) fn is_gone(&self) -> bool {
        let is_hidden = |location: &Location| location.annotations.visible.as_deref() == Some("false");
        self.evidence().next().is_some() && self.evidence().all(is_hidden)
    }

    /// The name and version of the package that a distribution built it from. A source RPM's has no epoch.
    pub(crate) fn source(&self) -> (&str, &str) {
        let Metadata { origin_package, source, source_version, source_rpm, .. } = &self.metadata;
        let (name, version) = match self.kind.as_str() {
            "apk" => (given(origin_package), None),
            "deb" => (given(source), given(source_version)),
            "rpm" => given(source_rpm).and_then(split_source_rpm).unzip(),
            _ => (None, None),
        };
        (name.unwrap_or(&self.name), version.unwrap_or(&self.version))
    }

    /// The `18` of an RPM of the module `nodejs:18:8090020231019152822:a75119d5`.
    pub(crate) fn module_stream(&self) -> Option<&str> {
        given(&self.metadata.modularity_label)?.split(':').nth(1)
    }
}

fn given(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// `name-version-release.src.rpm`, or SUSE's `.nosrc.rpm`.
fn split_source_rpm(file: &str) -> Option<(&str, &str)> {
    let stem = [".src.rpm", ".nosrc.rpm"].iter().find_map(|end| file.strip_suffix(end)).unwrap_or(file);
    let (at, _) = stem.rmatch_indices('-').nth(1)?;
    Some((&stem[..at], &stem[at + 1..]))
}
