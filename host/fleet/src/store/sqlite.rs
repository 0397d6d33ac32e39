//! The database that needs no setting up.

use std::path::Path;
use std::time::Duration;

use codegenie_base::Cause;
use rusqlite::{Connection, OpenFlags};

use super::database::{Database, Dialect, Parameter, Row};

/// How long a write waits for that of another process.
const PATIENCE: Duration = Duration::from_secs(60);
/// A lost power supply can undo the last transactions, and break none. The next sync repeats them.
const SETTINGS: &str = "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000;";

const DIALECT: Dialect = Dialect {
    id: "INTEGER PRIMARY KEY AUTOINCREMENT",
    clustered: "WITHOUT ROWID",
    begin_reading: "BEGIN",
    begin_writing: "BEGIN IMMEDIATE",
    // With a write-ahead log, which the file remembers, a question never waits for a sync.
    begin_migrating: "PRAGMA journal_mode = WAL; BEGIN IMMEDIATE",
    tables: "SELECT name FROM sqlite_schema WHERE type = 'table'",
    identity: "SELECT file FROM pragma_database_list WHERE name = 'main'",
};

pub(super) struct Sqlite(Connection);

impl Sqlite {
    pub(super) fn open(file: &Path) -> Result<Self, Cause> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        // SQLite gives a meaning to names such as `:memory:` and `file:…`, and none to an absolute one.
        let connection = Connection::open_with_flags(std::path::absolute(file)?, flags)?;
        connection.busy_timeout(PATIENCE)?;
        connection.execute_batch(SETTINGS)?;
        Ok(Self(connection))
    }
}

impl Database for Sqlite {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn script(&mut self, sql: &str) -> Result<(), Cause> {
        self.0.execute_batch(sql).map_err(plainly)
    }

    fn run(
        &mut self,
        sql: &str,
        parameters: &[Parameter<'_>],
        each: &mut dyn FnMut(&dyn Row) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let mut statement = self.0.prepare_cached(&anonymous(sql)).map_err(plainly)?;
        for (parameter, place) in parameters.iter().zip(1..) {
            match parameter {
                Parameter::Integer(number) => statement.raw_bind_parameter(place, number)?,
                Parameter::Text(text) => statement.raw_bind_parameter(place, text)?,
            }
        }
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next().map_err(plainly)? {
            each(row)?;
        }
        Ok(())
    }
}

/// Writes `?` for each `$1` that comes in its turn, and `?1` for any other. SQLite looks every numbered
/// parameter up in a list of them all, which is quadratic in a statement that has thousands.
fn anonymous(sql: &str) -> String {
    let mut pieces = sql.split('$');
    let mut written = pieces.next().unwrap_or_default().to_owned();
    let mut highest = 0;
    for piece in pieces {
        let rest = piece.trim_start_matches(|one: char| one.is_ascii_digit());
        let number: usize = piece[..piece.len() - rest.len()].parse().unwrap_or_default();
        written.extend(["?", if number == highest + 1 { rest } else { piece }]);
        highest = highest.max(number);
    }
    written
}

/// Its cause would only say the same again, with a number.
fn plainly(error: rusqlite::Error) -> Cause {
    error.to_string().into()
}

impl Row for rusqlite::Row<'_> {
    fn integer(&self, column: usize) -> Result<Option<i64>, Cause> {
        Ok(self.get(column)?)
    }

    fn text(&self, column: usize) -> Result<Option<String>, Cause> {
        Ok(self.get(column)?)
    }
}
