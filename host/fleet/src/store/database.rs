//! What the store needs of a database, and typed statements on top of that.

use codegenie_base::{Cause, Error, Result};

/// The parameters of one statement. SQLite takes 32,766, and PostgreSQL twice that.
const MAX_PARAMETERS: usize = 3000;

/// One connection. The SQL is what SQLite and PostgreSQL share, with `$1` for a parameter.
pub trait Database: Send {
    /// The words in which it differs from others.
    fn dialect(&self) -> &'static Dialect;

    /// Runs statements that take no parameters.
    fn script(&mut self, sql: &str) -> Result<(), Cause>;

    /// Runs one statement, and gives each of its rows to `each`.
    fn run(
        &mut self,
        sql: &str,
        parameters: &[Parameter<'_>],
        each: &mut dyn FnMut(&dyn Row) -> Result<(), Cause>,
    ) -> Result<(), Cause>;

    /// After a transaction has failed: whether it is worth another try. A connection that was lost is made again.
    fn recover(&mut self) -> Result<bool, Cause> {
        Ok(false)
    }
}

/// All the SQL that is not the same everywhere.
pub struct Dialect {
    /// The type of a key that the database assigns, and never twice.
    pub id: &'static str,
    /// What follows a table whose rows are to lie in the order of its key.
    pub clustered: &'static str,
    /// Starts a transaction that sees one state throughout.
    pub begin_reading: &'static str,
    /// Starts one that writes.
    pub begin_writing: &'static str,
    /// Starts one that changes the schema, and makes any other such wait.
    pub begin_migrating: &'static str,
    /// Lists the names of the tables.
    pub tables: &'static str,
    /// Gives one text that no other database has, however this one was reached.
    pub identity: &'static str,
}

/// Every column is a 64-bit integer or a text.
#[derive(Clone, Copy, Debug)]
pub enum Parameter<'a> {
    /// A number, a time in seconds, or 1 for true.
    Integer(Option<i64>),
    /// A text.
    Text(Option<&'a str>),
}

/// One row of a result.
pub trait Row {
    /// The column at this place, from 0.
    fn integer(&self, column: usize) -> Result<Option<i64>, Cause>;
    /// Likewise.
    fn text(&self, column: usize) -> Result<Option<String>, Cause>;
}

/// A value that can stand for a `$1`.
pub(crate) trait ToParameter {
    fn parameter(&self) -> Parameter<'_>;
}

/// A value that can be read from a column.
pub(crate) trait FromColumn: Sized {
    /// None for NULL.
    fn read(row: &dyn Row, column: usize) -> Result<Option<Self>, Cause>;
}

macro_rules! parameters {
    ($($value:expr),* $(,)?) => { [$($crate::store::database::ToParameter::parameter(&$value)),*] };
}
pub(crate) use parameters;

macro_rules! to_parameter {
    ($($type:ty: |$value:ident| $parameter:expr;)*) => {$(
        impl ToParameter for $type {
            fn parameter(&self) -> Parameter<'_> {
                let $value = self;
                $parameter
            }
        }
    )*};
}

to_parameter! {
    i64: |number| Parameter::Integer(Some(*number));
    Option<i64>: |number| Parameter::Integer(*number);
    Option<u32>: |number| Parameter::Integer(number.map(i64::from));
    bool: |flag| Parameter::Integer(Some(i64::from(*flag)));
    Option<bool>: |flag| Parameter::Integer(flag.map(i64::from));
    &str: |text| Parameter::Text(Some(text));
    String: |text| Parameter::Text(Some(text));
    Option<&str>: |text| Parameter::Text(*text);
    Option<String>: |text| Parameter::Text(text.as_deref());
}

impl FromColumn for i64 {
    fn read(row: &dyn Row, column: usize) -> Result<Option<Self>, Cause> {
        row.integer(column)
    }
}

impl FromColumn for bool {
    fn read(row: &dyn Row, column: usize) -> Result<Option<Self>, Cause> {
        Ok(row.integer(column)?.map(|number| number != 0))
    }
}

impl FromColumn for String {
    fn read(row: &dyn Row, column: usize) -> Result<Option<Self>, Cause> {
        row.text(column)
    }
}

/// A row, read from left to right.
pub(crate) struct Columns<'a> {
    row: &'a dyn Row,
    next: usize,
}

impl Columns<'_> {
    pub(crate) fn optional<T: FromColumn>(&mut self) -> Result<Option<T>, Cause> {
        self.next += 1;
        T::read(self.row, self.next - 1)
    }

    pub(crate) fn required<T: FromColumn>(&mut self) -> Result<T, Cause> {
        self.optional()?.ok_or_else(|| format!("column {} of a row is NULL", self.next).into())
    }
}

/// Statements within one transaction.
pub(crate) struct Transaction<'a> {
    pub(super) database: &'a mut dyn Database,
    /// What an error starts with.
    pub(super) failure: &'a str,
}

impl Transaction<'_> {
    pub(super) fn script(&mut self, sql: &str) -> Result<()> {
        self.database.script(sql).map_err(|cause| Error::failed(self.failure).because(cause))
    }

    pub(crate) fn execute(&mut self, sql: &str, parameters: &[Parameter<'_>]) -> Result<()> {
        self.rows(sql, parameters, |_| Ok(())).map(drop)
    }

    pub(crate) fn rows<T>(
        &mut self,
        sql: &str,
        parameters: &[Parameter<'_>],
        read: impl Fn(&mut Columns<'_>) -> Result<T, Cause>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        let mut each = |row: &dyn Row| read(&mut Columns { row, next: 0 }).map(|one| rows.push(one));
        self.database.run(sql, parameters, &mut each).map_err(|cause| Error::failed(self.failure).because(cause))?;
        Ok(rows)
    }

    /// Runs `sql` for many tuples at once, which a database across a network needs. `{values}` stands for them.
    pub(crate) fn rows_for<T, const N: usize>(
        &mut self,
        sql: &str,
        tuples: &[[Parameter<'_>; N]],
        read: impl Fn(&mut Columns<'_>) -> Result<T, Cause>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        for chunk in tuples.chunks(MAX_PARAMETERS / N) {
            let sql = sql.replace("{values}", &placeholders(chunk));
            rows.extend(self.rows(&sql, chunk.as_flattened(), &read)?);
        }
        Ok(rows)
    }

    pub(crate) fn execute_for<const N: usize>(&mut self, sql: &str, tuples: &[[Parameter<'_>; N]]) -> Result<()> {
        self.rows_for(sql, tuples, |_| Ok(())).map(drop)
    }
}

/// `($1, $2), ($3, $4)`. PostgreSQL takes the types from the first tuple, and would take a bare parameter for text.
fn placeholders<const N: usize>(tuples: &[[Parameter<'_>; N]]) -> String {
    let placeholder = |(place, parameter): (usize, &Parameter<'_>)| match parameter {
        Parameter::Integer(_) if place < N => format!("CAST(${} AS BIGINT)", place + 1),
        _ => format!("${}", place + 1),
    };
    let all: Vec<String> = tuples.as_flattened().iter().enumerate().map(placeholder).collect();
    all.chunks(N).map(|tuple| format!("({})", tuple.join(", "))).collect::<Vec<_>>().join(", ")
}
