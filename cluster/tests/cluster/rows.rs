//! Compares two stores row by row. Ids depend on the order of the work, so each is replaced by what it names.

use std::collections::BTreeSet;

use crate::site::Site;

const PACKAGE: &str =
    "search_key || ' ' || ecosystem || ' ' || name || ' ' || version || ' ' || specifier || ' ' || alias";

/// A row, as its columns' names and texts.
type Row = Vec<(String, Option<String>)>;

/// Every table must have rows, so that none is equal by being empty, except those in `empty`.
#[track_caller]
pub fn assert_same(site: &Site, empty: &[&str]) {
    let embedded = rusqlite::Connection::open(site.path("fleet.sqlite")).unwrap();
    let mut server = site.sql();
    let column = |sql: &str| -> Vec<String> {
        embedded.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    let tables = column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
    let on_server = server.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", &[]).unwrap();
    assert_eq!(BTreeSet::from_iter(tables.clone()), on_server.iter().map(|row| row.get(0)).collect());

    for table in tables {
        let names = column(&format!("SELECT name FROM pragma_table_info('{table}') WHERE name <> 'id'"));
        let texts: Vec<String> = names.iter().map(|name| text_of(name)).collect();
        let sql = format!("SELECT {} FROM {table} AS own", texts.join(", "));
        let row =
            |text: &dyn Fn(usize) -> Option<String>| -> Row { names.iter().cloned().zip((0..).map(text)).collect() };

        let mut statement = embedded.prepare(&sql).unwrap();
        let expected = statement.query_map([], |one| Ok(row(&|place| one.get(place).unwrap()))).unwrap();
        let mut expected: Vec<Row> = expected.map(Result::unwrap).collect();
        let mut got: Vec<Row> =
            server.query(&sql, &[]).unwrap().iter().map(|one| row(&|place| one.get(place))).collect();
        expected.sort();
        got.sort();
        assert_eq!(got.iter().zip(&expected).find(|(got, expected)| got != expected), None, "{table}");
        assert_eq!(got.len(), expected.len(), "{table}");
        assert_eq!(got.is_empty(), empty.contains(&table.as_str()), "{table}");
    }
}

fn text_of(column: &str) -> String {
    match column {
        "repo_id" => "(SELECT address FROM repos WHERE id = own.repo_id)".to_owned(),
        "package_id" | "parent_id" => format!("(SELECT {PACKAGE} FROM packages WHERE id = own.{column})"),
        "project_id" => "(SELECT address || ' ' || ecosystem || ' ' || folder || ' ' || file FROM projects \
                         JOIN repos ON repos.id = repo_id WHERE projects.id = own.project_id)"
            .to_owned(),
        _ => format!("CAST(own.{column} AS TEXT)"),
    }
}
