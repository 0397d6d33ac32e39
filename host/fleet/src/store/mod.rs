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

/// The error of a command that needs at least one repository.
pub fn empty_fleet() -> Error {
    Error::failed("the fleet has no repositories").hint("add some with `fleet add`")
}

/// A fleet, at the current version of the schema. Threads that share it take turns.
pub struct Store {
    database: Mutex<Box<dyn Database>>,
    name: String,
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
        Self::unchecked(database, name).migrated()
    }

    /// Like [`Self::on`], but none if it has no tables.
    pub fn if_any_on(database: Box<dyn Database>, name: &str) -> Result<Option<Self>> {
        let store = Self::unchecked(database, name);
        let is_empty = store.read(schema::missing)?.len() == schema::MIGRATIONS.len();
        (!is_empty).then(|| store.migrated()).transpose()
    }

    /// The same in all processes that have this store open, and in no other.
    pub fn identity(&self) -> Result<String> {
        let read = |transaction: &mut Transaction<'_>| {
            transaction.rows(transaction.database.dialect().identity, &[], |row| row.required::<String>())
        };
        Ok(self.read(read)?.concat())
    }

    /// What errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Fails unless it may be written to. Nothing is changed.
    pub fn require_writable(&self) -> Result<()> {
        self.write(|transaction| transaction.execute("UPDATE fleet SET settings = settings", &[]))
    }

    fn unchecked(database: Box<dyn Database>, name: &str) -> Self {
        Self {
            database: Mutex::new(database),
            name: name.to_owned(),
            failure: format!("cannot use the store `{name}`"),
        }
    }

    fn migrated(self) -> Result<Self> {
        if !self.read(schema::missing)?.is_empty() {
            self.transaction(|dialect| dialect.begin_migrating, schema::migrate)?;
        }
        Ok(self)
    }

    pub(crate) fn read<T>(&self, work: impl Fn(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        self.transaction(|dialect| dialect.begin_reading, work)
    }

    /// `work` must bear being done twice: the connection may be lost while it commits.
    pub(crate) fn write<T>(&self, work: impl Fn(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        self.transaction(|dialect| dialect.begin_writing, work)
    }

    fn transaction<T>(
        &self,
        begin: fn(&Dialect) -> &'static str,
        work: impl Fn(&mut Transaction<'_>) -> Result<T>,
    ) -> Result<T> {
        let attempt = |database: &mut dyn Database| {
            let begin = begin(database.dialect());
            let mut open = Open { transaction: Transaction { database, failure: &self.failure }, is_committed: false };
            open.transaction.script(begin)?;
            let done = work(&mut open.transaction)?;
            open.transaction.script("COMMIT")?;
            open.is_committed = true;
            Ok(done)
        };
        let mut database = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        attempt(&mut **database).or_else(|error| match database.recover() {
            Ok(true) => attempt(&mut **database),
            Ok(false) => Err(error),
            Err(cause) => Err(Error::failed(&self.failure).because(cause)),
        })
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
