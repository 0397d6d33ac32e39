//! The tables, which `docs/fleet.md` describes, and the way to them from those of any earlier version.

use codegenie_base::{Error, Result};

use super::database::{Transaction, parameters};

/// Each leads to the version that is its place, from 1. None is ever edited.
pub(crate) const MIGRATIONS: [&str; 2] =
    [include_str!("migrations/1-facts.sql"), include_str!("migrations/2-history.sql")];

/// Those that the store lacks.
pub(super) fn missing(transaction: &mut Transaction<'_>) -> Result<&'static [&'static str]> {
    let tables: Vec<String> = transaction.rows(transaction.database.dialect().tables, &[], |row| row.required())?;
    if tables.is_empty() {
        return Ok(&MIGRATIONS);
    }
    if !tables.iter().any(|name| name == "fleet") {
        return Err(Error::failed(transaction.failure).because("it holds the tables of another program"));
    }
    let versions: Vec<i64> = transaction.rows("SELECT schema_version FROM fleet", &[], |row| row.required())?;
    let Some(&version) = versions.first() else {
        return Err(Error::failed(transaction.failure).because("its table `fleet` has lost its row"));
    };
    usize::try_from(version).ok().and_then(|version| MIGRATIONS.get(version..)).ok_or_else(|| {
        let cause = format!("its schema is version {version}, and this release knows up to {}", MIGRATIONS.len());
        Error::failed(transaction.failure).because(cause).hint("use the release of codegenie that wrote it")
    })
}

pub(super) fn migrate(transaction: &mut Transaction<'_>) -> Result<()> {
    let dialect = transaction.database.dialect();
    for sql in missing(transaction)? {
        transaction.script(&sql.replace("{id}", dialect.id).replace("{clustered}", dialect.clustered))?;
    }
    let version = MIGRATIONS.len() as i64;
    transaction.execute("UPDATE fleet SET schema_version = $1", &parameters![version])
}
