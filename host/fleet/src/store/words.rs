//! An enum is stored as the word that JSON has for it.

use codegenie_base::{Cause, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::database::Columns;

pub(super) fn of(variant: &impl Serialize) -> Result<String> {
    serde_json::to_value(variant).and_then(serde_json::from_value).map_err(Error::failed)
}

pub(super) fn read<T: DeserializeOwned>(row: &mut Columns<'_>) -> Result<T, Cause> {
    Ok(serde_json::from_value(Value::String(row.required()?))?)
}
