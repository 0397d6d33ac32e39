//! What a YAML document seems to be, from its bare text, for those that don't parse.

use std::collections::BTreeSet;

use codegenie_sdk::{Host, Result};
use serde::Deserialize;

pub(crate) const CATALOG: &str = "workload_kinds";

/// The Kubernetes kinds that are known to run pods.
pub(crate) struct WorkloadKinds(BTreeSet<String>);

impl WorkloadKinds {
    pub(crate) fn load(host: &impl Host) -> Result<Self> {
        #[derive(Deserialize)]
        struct Kind {
            name: String,
        }
        Ok(Self(host.catalog_entries::<Kind>(CATALOG)?.into_iter().map(|kind| kind.name).collect()))
    }
}

#[derive(Default)]
pub(crate) struct Outline {
    pub(crate) is_template: bool,
    /// Whether `services` is a key at the top.
    pub(crate) has_services: bool,
    has_api_version: bool,
    has_kind: bool,
    has_workload_kind: bool,
    has_containers: bool,
}

impl Outline {
    pub(crate) fn of(text: &str, kinds: &WorkloadKinds) -> Self {
        let is_template = ["{{", "{%", "<%"].iter().any(|opening| text.contains(opening));
        let mut outline = Self { is_template, ..Self::default() };
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            outline.has_services |= line.split_once(':').is_some_and(|(key, value)| {
                let is_map = value.trim_start().chars().next().is_none_or(|first| "#{&!".contains(first));
                is_map && key.trim_end().trim_matches(['"', '\'']) == "services"
            });
            // Flow style and JSON put several entries on a line.
            for (key, value) in line.split(['{', ',']).filter_map(|entry| entry.split_once(':')) {
                match key.trim_matches([' ', '\t', '-', '"', '\'']) {
                    "apiVersion" => outline.has_api_version = true,
                    "containers" | "initContainers" => outline.has_containers = true,
                    "kind" => {
                        let mut words = value.split(|character: char| !character.is_ascii_alphanumeric());
                        outline.has_kind = true;
                        outline.has_workload_kind |= words.any(|word| kinds.0.contains(word));
                    }
                    _ => {}
                }
            }
        }
        outline
    }

    pub(crate) fn is_manifest(&self) -> bool {
        self.has_api_version && self.has_kind
    }

    pub(crate) fn is_workload(&self) -> bool {
        self.has_workload_kind || (self.has_containers && (self.has_kind || self.has_api_version))
    }
}
