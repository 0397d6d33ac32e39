//! The store: whole after any stop, and opened by every later release.

use std::process::Stdio;
use std::time::Instant;

use super::*;

const REPOS: [&str; 4] = ["a", "b", "c", "d"];
const PACKAGES: usize = 1500;

/// Gives every package of every repository the version `1.<state>.0`.
fn set_state(scratch: &Scratch, state: u32) {
    let version = json!({"version": format!("1.{state}.0")});
    let packages: Value = (0..PACKAGES).map(|index| (format!("node_modules/p{index}"), version.clone())).collect();
    for name in REPOS {
        scratch.write(format!("{name}/package.json"), "{}");
        scratch.write(
            format!("{name}/package-lock.json"),
            json!({"lockfileVersion": 3, "packages": packages}).to_string(),
        );
        scratch.commit_in(name);
    }
}

fn large() -> Scratch {
    let scratch = Scratch::empty();
    set_state(&scratch, 0);
    scratch.run(&format!("fleet add {}", REPOS.join(" "))).succeeds();
    scratch.run("fleet sync").succeeds();
    scratch
}

/// Asserts that each repository has all the packages of the commit that it is said to be at, and gives their versions.
#[track_caller]
fn versions(scratch: &Scratch) -> Vec<String> {
    let database = scratch.database();
    assert_eq!(database.query_one("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    let sql = "SELECT address, commit_id, version, count(*) FROM repos JOIN projects ON repo_id = repos.id \
               JOIN uses ON project_id = projects.id JOIN packages ON packages.id = package_id GROUP BY 1, 2, 3";
    let mut statement = database.prepare(sql).unwrap();
    let rows = statement.query_map([], |row| <(String, String, String, i64)>::try_from(row)).unwrap();
    let versions = rows.map(Result::unwrap).map(|(name, commit, version, count)| {
        assert!(scratch.git(&format!("-C {name} show {commit}:package-lock.json")).contains(&format!("\"{version}\"")));
        assert_eq!(count, PACKAGES as i64);
        version
    });
    let versions: Vec<String> = versions.collect();
    assert_eq!(versions.len(), REPOS.len());
    versions
}

#[test]
fn a_kill_at_any_moment_leaves_each_repository_with_the_facts_of_one_commit() {
    let scratch = large();
    set_state(&scratch, 1);
    let started = Instant::now();
    scratch.run("fleet sync").succeeds();
    let whole_run = started.elapsed();
    for moment in 2..=12 {
        set_state(&scratch, moment);
        let mut sync = scratch.codegenie("fleet sync").stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run * moment / 12);
        sync.kill().and_then(|()| sync.wait()).unwrap();
        versions(&scratch);
    }
    scratch.run("fleet sync").succeeds();
    assert_eq!(versions(&scratch), ["1.12.0"; 4]);
}

#[test]
fn after_a_full_disk_the_store_is_whole_and_says_that_it_is_stale() {
    let scratch = large();
    set_state(&scratch, 1);
    // Past the limit on a file's size, a write fails as on a full disk.
    let script = r#"trap '' XFSZ; ulimit -f 300; exec "$0" fleet sync --no-cache"#;
    Run::of(scratch.command("sh").args(["-c", script, BINARY]).env("LLVM_PROFILE_FILE", "/dev/null"))
        .exits(1, "cannot use the store");
    assert_eq!(versions(&scratch), ["1.0.0"; 4]);
    assert_eq!(scratch.fleet("find p1@1.1.0")["outcome"], "cannot_tell");
    scratch.run("fleet sync").succeeds();
    assert_eq!(versions(&scratch), ["1.1.0"; 4]);
}

#[test]
fn two_syncs_at_once_give_what_one_does() {
    let scratch = large();
    set_state(&scratch, 1);
    let syncs = [(); 2].map(|()| scratch.codegenie("fleet sync").stdout(Stdio::null()).spawn().unwrap());
    for mut sync in syncs {
        assert!(sync.wait().unwrap().success());
    }
    assert_eq!(versions(&scratch), ["1.1.0"; 4]);
    assert_eq!(items(&scratch.fleet("find p1 --ever")["results"]).len(), 2 * REPOS.len());
}

#[test]
fn a_store_of_the_first_schema_is_migrated_with_all_that_it_holds() {
    let scratch = Scratch::empty();
    scratch.remote("app", "4.17.21");
    scratch.write(STORE, "");
    let dump = std::fs::read_to_string(project("tests/fleet/schema-1.sql")).unwrap();
    scratch.database().execute_batch(&dump.replace("{remote}", scratch.path("app").to_str().unwrap())).unwrap();

    let found = scratch.fleet("find lodash");
    assert_eq!(
        fields(&found["results"], &["repo", "version", "chain", "first_seen", "last_seen"]),
        json!([[
            "app",
            "4.17.20",
            ["express@4.19.2", "lodash@4.17.20"],
            "1970-01-02T00:00:00Z",
            "1970-01-03T00:00:00Z"
        ]])
    );
    assert_eq!(found["not_covered"][0]["reason"], "`chat/mix.exs`: its packages are not read");
    assert_eq!(scratch.fleet("findings")["results"][0]["id"], "ci.example");

    scratch.on_day(3, "sync").succeeds();
    assert_eq!(
        fields(&scratch.fleet("find lodash --ever")["results"], &["version", "gone_at"]),
        json!([["4.17.20", "1970-01-04T00:00:00Z"], ["4.17.21", null]])
    );
}

#[test]
fn a_file_that_is_no_store_of_this_release_is_refused_and_left_alone() {
    let scratch = synced();
    scratch.database().execute_batch("UPDATE fleet SET schema_version = 99").unwrap();
    scratch.run("fleet sync").exits(1, "its schema is version 99");

    rusqlite::Connection::open(scratch.path("other.db")).unwrap().execute_batch("CREATE TABLE notes (text)").unwrap();
    scratch.write("text.db", "a list of things to buy");
    for (file, cause) in [("other.db", "the tables of another program"), ("text.db", "not a database")] {
        let before = std::fs::read(scratch.path(file)).unwrap();
        scratch.run(&format!("fleet add old --store {file}")).exits(1, cause).exits(1, file);
        assert_eq!(std::fs::read(scratch.path(file)).unwrap(), before);
    }
}

#[test]
fn the_manual_names_every_column_and_its_query_runs() {
    let scratch = synced();
    let page = std::fs::read_to_string(project("docs/fleet.md")).unwrap();
    let database = scratch.database();
    let sql = "SELECT tables.name, columns.name FROM sqlite_schema tables, pragma_table_info(tables.name) columns \
               WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%'";
    let mut statement = database.prepare(sql).unwrap();
    for (table, column) in statement.query_map([], |row| <(String, String)>::try_from(row)).unwrap().map(Result::unwrap)
    {
        let row = page.lines().find(|line| line.starts_with(&format!("| `{table}` |"))).expect(&table);
        assert!(row.contains(&format!("`{column}`")), "{table}.{column}");
    }
    let query = &manual::Page::read("docs/fleet.md").blocks("sql")[0];
    assert_eq!(database.prepare(query).unwrap().query_map([], |_| Ok(())).unwrap().count(), 2);
}
