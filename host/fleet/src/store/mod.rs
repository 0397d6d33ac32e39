//! The fleet's tables. All SQL is in this module, and every change is one transaction.

pub(crate) mod blind_spots;
pub(crate) mod chains;
pub(crate) mod database;
pub(crate) mod findings;
pub(crate) mod packages;
pub(crate) mod repos;
pub(crate) mod schema;
mod sqlite;
pub(crate) mod uses;
mod words;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use codegenie_base::files::create_private;
use codegenie_base::{Error, Result};
pub(crate) use database::Transaction;
pub use database::{Database, Dialect, Parameter, Row};
pub use repos::{Repo, RepoId, State, Time};

/// A fleet, at the current version of the schema. Threads that share it take turns.
pub struct Store {
    database: Mutex<Box<dyn Database>>,
    failure: String,
}

impl Store {
    /// Opens the SQLite database in `file`, and makes it if it is missing.
    pub fn open(file: &Path) -> Result<Self> {
        let unusable = |cause| Error::cannot("use the store", file, cause);
        create_private(file.parent().unwrap_or(file)).map_err(|error| unusable(error.into()))?;
        Self::on(Box::new(sqlite::Sqlite::open(file).map_err(unusable)?), &file.to_string_lossy())
    }

    /// Makes or migrates the tables in `database`, which errors call `name`.
    pub fn on(database: Box<dyn Database>, name: &str) -> Result<Self> {
        let store = Self { database: Mutex::new(database), failure: format!("cannot use the store `{name}`") };
        if !store.read(schema::missing)?.is_empty() {
            store.transaction(|dialect| dialect.begin_migrating, schema::migrate)?;
        }
        Ok(store)
    }

    pub(crate) fn read<T>(&self, work: impl FnOnce(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        self.transaction(|dialect| dialect.begin_reading, work)
    }

    pub(crate) fn write<T>(&self, work: impl FnOnce(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        self.transaction(|dialect| dialect.begin_writing, work)
    }

    fn transaction<T>(
        &self,
        begin: fn(&Dialect) -> &'static str,
        work: impl FnOnce(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut database = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        let begin = begin(database.dialect());
        let mut open = Open {
            transaction: Transaction { database: &mut **database, failure: &self.failure },
            is_committed: false,
        };
        open.transaction.script(begin)?;
        let done = work(&mut open.transaction)?;
        open.transaction.script("COMMIT")?;
        open.is_committed = true;
        Ok(done)
    }
}

/// A transaction that an error or a panic undoes.
struct Open<'a> {
    transaction: Transaction<'a>,
    is_committed: bool,
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        // The database may have done so itself.
        let _ = !self.is_committed && self.transaction.script("ROLLBACK").is_ok();
    }
}
