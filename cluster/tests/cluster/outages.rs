//! Workers, the database and Temporal go away in the middle of a sync.

use rustix::process::Signal;
use serde_json::json;

use crate::process::wait_until;
use crate::rows;
use crate::site::{Site, held_at};

fn gathered(site: &Site) -> i64 {
    site.sql().query_one("SELECT count(commit_id) FROM repos", &[]).unwrap().get(0)
}

#[test]
fn a_sync_that_loses_a_worker_ends_with_the_rows_of_the_embedded_run() {
    let (mut site, _database, _temporal) = Site::with_fleet(200);
    site.write("list", &site.run("list").exits_with(0).stdout());
    site.embedded("add --from list");
    site.embedded("sync");

    let mut doomed = site.worker("doomed", "--fetches 3", &held_at("r100"));
    let mut sync = site.run("sync");
    site.wait_for("held");
    doomed.signal(Signal::KILL);
    assert!((1..200).contains(&gathered(&site)));
    let heir = site.worker("heir", "", "");
    assert_eq!(sync.exits_with(0).stdout(), "Synced 200 repositories: 200 gathered, 0 unchanged, 0 failed\n");
    rows::assert_same(&site, &["past_uses"]);

    // The next day's workers have no mirrors.
    drop(heir);
    site.day = 2;
    (0..200).step_by(9).for_each(|number| site.commit(&format!("r{number}"), "4.17.21"));
    let _workers = ["one", "two"].map(|name| site.worker(name, "", ""));
    let same = |line: &str| assert_eq!(site.run(line).exits_with(0).stdout(), site.embedded(line), "{line}");
    same("sync --format json");
    rows::assert_same(&site, &[]);
    for question in
        ["find lodash@4.17.20 --ever", "find kit-*", "find pkg:pypi/idna", "find absent", "findings", "status"]
    {
        same(&format!("{question} --format json"));
    }

    assert_eq!(site.json("sync"), json!({"unchanged": 200, "gathered": [], "failed": []}));
    rows::assert_same(&site, &[]);
    same("remove r0 r1 r2");
    rows::assert_same(&site, &[]);
}

#[test]
fn a_database_that_is_down_is_named_and_the_sync_goes_on_once_it_is_back() {
    let (site, database, _temporal) = Site::with_fleet(3);
    let mut worker = site.worker("worker", "", &held_at("r1"));
    let mut sync = site.run("sync");
    site.wait_for("held");
    drop(database);
    site.write("go", "");

    let error =
        format!("cannot use the store `postgres://127.0.0.1:{}/postgres`: error connecting", site.database_port);
    for line in ["find lodash", "sync", "worker", "status"] {
        assert_eq!(site.run(line).exits_with(1).says(&error).stdout(), "");
    }
    worker.says(&error);
    sync.says(&error);
    // More attempts fail than a batch may lose workers.
    wait_until(|| {
        let described = "temporal workflow list -o jsonl | sed 's/.*\"workflowId\":\"\\([^\"]*\\).*/\\1/' | \
                         xargs temporal workflow describe -o json -w | grep -q '\"attempt\": [4-9]'";
        site.program("sh").args(["-c", described]).env("TEMPORAL_ADDRESS", site.address()).status().unwrap().success()
    });

    let _database = site.postgres(&[]);
    sync.exits_with(0).says("3 gathered, 0 unchanged, 0 failed");
    worker.says("The store works again");
}

#[test]
fn a_connection_that_is_cut_is_made_again_unnoticed() {
    let (site, _database, _temporal) = Site::with_fleet(1);
    let worker = site.worker("worker", "", &held_at("r0"));
    let mut sync = site.run("sync");
    site.wait_for("held");
    let cut =
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE application_name = 'codegenie-fleet'";
    assert_eq!(site.sql().execute(cut, &[]).unwrap(), 2);
    site.write("go", "");
    sync.exits_with(0).says("1 gathered, 0 unchanged, 0 failed");
    assert!(!worker.stderr().contains("warning"));
}

#[test]
fn a_server_that_is_down_is_named_and_the_sync_goes_on_once_it_is_back() {
    let (site, _database, temporal) = Site::with_fleet(3);
    let mut worker = site.worker("worker", "--fetches 1", &held_at("r1"));
    let mut sync = site.run("sync");
    site.wait_for("held");
    drop(temporal);
    site.write("go", "");

    let error = format!("cannot use Temporal at `{}`: ", site.address());
    for line in ["sync", "sync --every 15m", "worker"] {
        site.run(line).exits_with(1).says(&format!("{error}Connection refused"));
    }
    site.run("status").exits_with(0);
    worker.says(&error);
    sync.says(&error);

    let _temporal = site.temporal(&[]);
    sync.exits_with(0).says("3 gathered, 0 unchanged, 0 failed");
    worker.says("Temporal works again");
}

#[test]
fn a_repository_that_ends_every_worker_fails_alone() {
    let (site, _database, _temporal) = Site::with_fleet(40);
    let fatal = "case \"$*\" in *' ls-remote '*'/r38 '*) kill -s KILL $PPID; esac";
    // `r37` is at work whenever `r38` is, unless it is alone.
    let slow = "case \"$*\" in *' ls-remote '*'/r37 '*) sleep 3; esac";
    let start = || site.worker("worker", "--fetches 32", &format!("{fatal}; {slow}"));
    let mut worker = start();
    let mut sync = site.run("sync");
    wait_until(|| {
        if worker.has_ended() {
            worker = start();
        }
        sync.has_ended()
    });
    sync.exits_with(1).says("39 gathered, 0 unchanged, 1 failed").says("r38: each worker that took it crashed");
    assert_eq!(site.json("find absent")["outcome"], "cannot_tell");
}

#[test]
fn a_worker_that_is_told_to_stop_ends_its_repository_and_hands_the_rest_back() {
    let (site, _database, _temporal) = Site::with_fleet(40);
    let mut worker = site.worker("first", "--fetches 1", &held_at("r20"));
    let mut sync = site.run("sync");
    site.wait_for("held");
    worker.signal(Signal::TERM).says("Stopping");
    site.write("go", "");
    worker.exits_with(0);
    let repos = site.json("status")["repos"].as_array().unwrap().clone();
    let state = |name: &str| repos.iter().find(|repo| repo["repo"] == name).unwrap()["state"].clone();
    assert_eq!([state("r20"), state("r21")], ["fresh", "pending"], "they are one batch");

    let _second = site.worker("second", "", "");
    sync.exits_with(0).says("40 gathered, 0 unchanged, 0 failed");
}
