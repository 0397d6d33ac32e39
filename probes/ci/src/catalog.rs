//! The names and actions that the rules and the readers know.

use std::collections::BTreeMap;

use codegenie_probe_common::address::without_secrets;
use codegenie_probe_common::name_fits;
use codegenie_sdk::{Host, Result};
use serde::Deserialize;

#[derive(Default)]
pub(crate) struct Catalog {
    names: BTreeMap<NameRole, Vec<String>>,
    actions: Vec<Action>,
}

/// What a list in `ci_names` is of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NameRole {
    OutsiderText,
    InsiderText,
    FixedField,
    Head,
    HeadMarker,
    PrivilegedTrigger,
    PublishingTrigger,
    HostedRunner,
    RunnerTrait,
    Permission,
    CredentialWord,
}

/// What an entry of `ci_actions` does.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ActionRole {
    RunsCode,
    ChecksOut,
    ChecksOutHead,
    RestoresCache,
    Publishes,
}

#[derive(Deserialize)]
pub(crate) struct Action {
    role: ActionRole,
    #[serde(default)]
    actions: Vec<String>,
    #[serde(default)]
    pub(crate) commands: Vec<String>,
    #[serde(default)]
    pub(crate) inputs: Vec<String>,
    #[serde(default)]
    pub(crate) unless: BTreeMap<String, String>,
}

impl Catalog {
    pub(crate) fn load(host: &impl Host) -> Result<Self> {
        #[derive(Deserialize)]
        struct List {
            role: NameRole,
            names: Vec<String>,
        }
        let mut names: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for list in host.catalog_entries::<List>("ci_names")? {
            names.entry(list.role).or_default().extend(list.names.iter().map(|name| name.to_ascii_lowercase()));
        }
        Ok(Self { names, actions: host.catalog_entries("ci_actions")? })
    }

    /// In lower case.
    pub(crate) fn names(&self, role: NameRole) -> impl Iterator<Item = &str> {
        self.names.get(&role).into_iter().flatten().map(String::as_str)
    }

    pub(crate) fn has(&self, role: NameRole, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        self.names(role).any(|pattern| name_fits(pattern, &name))
    }

    pub(crate) fn entries(&self, role: ActionRole) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(move |entry| entry.role == role)
    }

    /// The entries for an action, given its [`action_name`].
    pub(crate) fn entries_for(&self, role: ActionRole, name: &str) -> impl Iterator<Item = &Action> {
        let fits = move |pattern: &String| match pattern.strip_prefix("*/") {
            Some(repository) => name.split_once('/').is_some_and(|(_, own)| own.eq_ignore_ascii_case(repository)),
            None => pattern.eq_ignore_ascii_case(name),
        };
        self.entries(role).filter(move |entry| entry.actions.iter().any(fits))
    }
}

/// What `uses` names, without its version, in one spelling.
pub(crate) fn action_name(uses: &str) -> String {
    // Gitea's workflows may give an address, in which a `@` ends the credentials.
    let without_credentials = uses.contains("://").then(|| without_secrets(uses));
    let place = without_credentials.as_deref().unwrap_or(uses).trim().split('@').next().unwrap_or_default();
    let names: Vec<&str> = place.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    names.join("/").to_ascii_lowercase()
}
