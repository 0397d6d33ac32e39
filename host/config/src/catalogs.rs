//! The built-in catalogs, with the user's entries added.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use codegenie_base::{Cause, Error, Result};
use codegenie_document::Ecosystems;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::catalog_check::{Catalog, check, name_of};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalogs.rs"));

/// Each catalog as JSON.
#[derive(Debug)]
pub struct Catalogs(BTreeMap<&'static str, Cow<'static, str>>);

impl Catalogs {
    /// An added entry goes last, unless it has the name of a built-in one, which it then replaces.
    pub fn with(additions: &BTreeMap<String, Vec<Value>>) -> Result<Self> {
        let mut catalogs: BTreeMap<_, _> = BUILT_IN.iter().map(|&(name, json)| (name, Cow::Borrowed(json))).collect();
        for (name, entries) in additions {
            let Some(json) = catalogs.get_mut(name.as_str()) else {
                let error = Error::failed(format!("your configuration adds to `{name}`, which is no catalog"));
                return Err(error.suggest(name, BUILT_IN.iter().map(|(name, _)| *name)));
            };
            *json = extended(name, json, entries).map_err(|cause| bad_entry(name, cause))?.into();
        }
        Ok(Self(catalogs))
    }

    /// The catalog of that name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(Cow::as_ref)
    }

    /// Whether the user has added to it.
    pub fn is_extended(&self, name: &str) -> bool {
        matches!(self.0.get(name), Some(Cow::Owned(_)))
    }

    /// The `ecosystems` catalog.
    pub fn ecosystems(&self) -> Result<Arc<Ecosystems>> {
        self.entries("ecosystems").map(Ecosystems::new).map(Arc::new)
    }

    /// The entries of a catalog.
    pub fn entries<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        #[derive(serde::Deserialize)]
        struct Entries<T> {
            entries: Vec<T>,
        }
        let parsed = serde_json::from_str::<Entries<T>>(self.get(name).unwrap_or_default());
        parsed.map(|catalog| catalog.entries).map_err(|cause| bad_entry(name, cause))
    }

    /// Logs each catalog's version and size.
    pub fn trace(&self) {
        if !tracing::enabled!(tracing::Level::INFO) {
            return;
        }
        for (catalog_name, json) in &self.0 {
            if let Ok(Catalog { catalog_version, entries }) = serde_json::from_str(json) {
                tracing::info!(event = "probe.catalog.load", catalog_name, catalog_version, entries = entries.len());
            }
        }
    }
}

fn extended(name: &str, json: &str, additions: &[Value]) -> Result<String, Cause> {
    check(name, additions)?;
    let mut catalog: Catalog = serde_json::from_str(json)?;
    for addition in additions {
        match catalog.entries.iter_mut().find(|entry| name_of(entry) == name_of(addition)) {
            Some(entry) => entry.clone_from(addition),
            None => catalog.entries.push(addition.clone()),
        }
    }
    Ok(serde_json::to_string(&catalog)?)
}

/// The error for an entry of the user's that can't be used.
pub fn bad_entry(catalog: &str, cause: impl Into<Cause>) -> Error {
    Error::failed(format!("`catalogs.{catalog}` in your configuration is not valid")).because(cause)
}
