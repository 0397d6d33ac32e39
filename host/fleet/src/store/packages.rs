//! Each distinct package, once for the whole fleet.

use std::collections::{BTreeSet, HashMap};

use codegenie_base::{Cause, Result};
use codegenie_vuln_provenance::{Entry, search_key};

use super::Transaction;
use super::database::{Columns, Parameter, parameters};

pub(crate) type PackageId = i64;

/// What [`read`] takes.
pub(super) const COLUMNS: &str =
    "packages.ecosystem, packages.name, packages.version, packages.specifier, packages.alias";
/// Of each text. All of them together must fit into one entry of an index.
const MAX_BYTES: usize = 400;

pub(super) fn read(row: &mut Columns<'_>) -> Result<Entry, Cause> {
    let ecosystem = row.required()?;
    let name = row.required()?;
    let mut unless_empty = || row.required().map(|text: String| (!text.is_empty()).then_some(text));
    Ok(Entry { ecosystem, name, version: unless_empty()?, specifier: unless_empty()?, alias: unless_empty()? })
}

/// `entry`, as it will be read back. No registry takes a name that is cut, and no version or range that long is judged.
pub(crate) fn as_stored(entry: Entry) -> Entry {
    let cut = |text: String| text[..text.floor_char_boundary(MAX_BYTES)].replace('\0', " ");
    let optional = |text: Option<String>| text.filter(|text| !text.is_empty()).map(cut);
    Entry {
        ecosystem: cut(entry.ecosystem),
        name: cut(entry.name),
        version: optional(entry.version),
        specifier: optional(entry.specifier),
        alias: optional(entry.alias),
    }
}

/// `name@version`, or the name alone.
pub(super) fn label(entry: &Entry) -> String {
    entry.version.as_ref().map_or_else(|| entry.name.clone(), |version| format!("{}@{version}", entry.name))
}

/// Those with one of these keys, or all.
pub(crate) fn with_keys(
    transaction: &mut Transaction<'_>,
    keys: Option<&BTreeSet<String>>,
) -> Result<Vec<(PackageId, Entry)>> {
    let select = format!("SELECT id, {COLUMNS} FROM packages");
    let Some(keys) = keys else { return transaction.rows(&select, &[], read_with_id) };
    let keys: Vec<_> = keys.iter().map(|key| parameters![*key]).collect();
    transaction.rows_for(&format!("{select} WHERE search_key IN (VALUES {{values}})"), &keys, read_with_id)
}

/// The id of each, made if no repository has had it yet.
pub(super) fn ids(transaction: &mut Transaction<'_>, entries: BTreeSet<&Entry>) -> Result<HashMap<Entry, PackageId>> {
    const NAMES: &str = "search_key, ecosystem, name, version, specifier, alias";
    let same: Vec<String> = NAMES.split(", ").map(|name| format!("packages.{name} = wanted.{name}")).collect();
    let select = format!(
        "WITH wanted ({NAMES}) AS (VALUES {{values}}) SELECT id, {COLUMNS} FROM wanted CROSS JOIN packages WHERE {}",
        same.join(" AND ")
    );
    let insert = format!("INSERT INTO packages ({NAMES}) VALUES {{values}} ON CONFLICT DO NOTHING");

    // They stay sorted, so that two transactions which add the same ones can't wait for each other.
    let mut wanted: Vec<(String, &Entry)> = entries.into_iter().map(|entry| (key(entry), entry)).collect();
    let by_entry = |(id, entry)| (entry, id);
    let known = transaction.rows_for(&select, &tuples(&wanted), read_with_id)?;
    let mut ids: HashMap<Entry, PackageId> = known.into_iter().map(by_entry).collect();
    wanted.retain(|(_, entry)| !ids.contains_key(entry));
    transaction.execute_for(&insert, &tuples(&wanted))?;
    ids.extend(transaction.rows_for(&select, &tuples(&wanted), read_with_id)?.into_iter().map(by_entry));
    Ok(ids)
}

pub(super) fn key(entry: &Entry) -> String {
    search_key(entry.alias.as_ref().unwrap_or(&entry.name))
}

fn read_with_id(row: &mut Columns<'_>) -> Result<(PackageId, Entry), Cause> {
    Ok((row.required()?, read(row)?))
}

fn tuples<'a>(entries: &'a [(String, &Entry)]) -> Vec<[Parameter<'a>; 6]> {
    let tuple = |(key, entry): &'a (String, &Entry)| {
        let [version, specifier, alias] =
            [&entry.version, &entry.specifier, &entry.alias].map(|text| text.as_deref().unwrap_or_default());
        [key.as_str(), &entry.ecosystem, &entry.name, version, specifier, alias].map(|text| Parameter::Text(Some(text)))
    };
    entries.iter().map(tuple).collect()
}
