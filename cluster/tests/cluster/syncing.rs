//! What `sync` asks of Temporal, and what it refuses to.

use std::io::Read;
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::process::{Process, wait_until};
use crate::site::{Site, held_at};

/// Asks Temporal's own command.
fn temporal(site: &Site, line: &str) -> Value {
    let mut command = site.program("temporal");
    command.args(line.split(' ')).args(["--address", &site.address(), "--output", "json"]);
    serde_json::from_str(&Process::start(&mut command).exits_with(0).stdout()).unwrap()
}

#[test]
fn a_schedule_keeps_the_fleet_gathered_until_it_is_deleted() {
    let (site, _database, _temporal) = Site::with_fleet(2);
    site.run("sync --every 15m").exits_with(0).says("every 15m").says("no worker answers on the task queue");
    let _worker = site.worker("worker", "", "");
    let has = |version: &str| site.json(&format!("find lodash@{version}"))["results"].as_array().unwrap().len();
    wait_until(|| has("4.17.20") == 2);

    site.run("sync --every 2s").exits_with(0);
    for version in ["4.17.21", "4.17.22"] {
        site.commit("r0", version);
        wait_until(|| has(version) == 1);
    }
    let described = temporal(&site, "schedule describe --schedule-id codegenie-fleet");
    assert_eq!(described["schedule"]["spec"]["interval"].as_array().unwrap().len(), 1);

    site.run("sync --unschedule").exits_with(0);
    site.run("sync --unschedule").exits_with(1).says("there is no schedule");
}

#[test]
fn a_long_history_is_continued_in_a_new_run_that_misses_nothing() {
    let site = Site::new();
    let _database = site.postgres(&["fsync=off"]);
    let _temporal = site.temporal(&["--dynamic-config-value", "limit.historyCount.suggestContinueAsNew=100"]);
    site.write("list", &(0..6000).map(|number| format!("gone/{number}\n")).collect::<String>());
    site.run("add --from list").exits_with(0);
    let _worker = site.worker("worker", "", "");

    // With no store, the counts are those that the runs have handed on.
    Process::start(site.command("sync").env_remove("CODEGENIE_STORE")).exits_with(1).says("0 unchanged, 6,000 failed");
    assert_eq!(site.sql().query_one("SELECT count(error) FROM repos", &[]).unwrap().get::<_, i64>(0), 6000);
    wait_until(|| temporal(&site, "workflow list").to_string().contains("CONTINUED_AS_NEW"));
}

#[test]
fn a_sync_of_some_leaves_the_others_and_waits_for_a_worker() {
    let (site, _database, _temporal) = Site::with_fleet(3);
    drop(site.worker("gone", "", ""));
    let mut sync = site.run("sync r2 r0 --format csv");
    sync.says("no worker answers on the task queue `codegenie-fleet`");
    let _worker = site.worker("worker", "", "");
    let printed = sync.exits_with(0).stdout();
    assert_eq!(printed.lines().map(|line| line.split(',').next().unwrap()).collect::<Vec<_>>(), ["repo", "r0", "r2"]);
    assert_eq!(site.json("status")["repos"][1]["state"], "pending");
}

#[test]
fn no_sync_passes_for_done_that_went_to_another_store() {
    let (site, _database, _temporal) = Site::with_fleet(1);
    let mut client = site.sql();
    client.batch_execute("CREATE DATABASE other").unwrap();
    let other = format!("{}other", site.url().strip_suffix("postgres").unwrap());
    let _worker = site.worker("worker", &format!("--store {other}"), "");
    assert_eq!(site.run("sync").exits_with(1).says("has another store").stdout(), "");
    Process::start(site.command("sync").env_remove("CODEGENIE_STORE")).exits_with(1).says("has no repositories");
    site.run("sync --every 1h")
        .exits_with(1)
        .says("nothing is scheduled: a worker of the task queue has another store");

    let by_default = |line: &str| Process::start(site.command(line).env_remove("CODEGENIE_STORE"));
    by_default("add r0").exits_with(0);
    by_default("sync").exits_with(1).says("has another store");
}

#[test]
fn a_worker_with_other_probes_takes_no_part_in_a_sync() {
    let (site, _database, _temporal) = Site::with_fleet(2);
    let first = site.worker("first", "--fetches 1", &held_at("r1"));
    let mut sync = site.run("sync");
    site.wait_for("held");
    drop(first);
    let mut second = site.worker("second", "--skip ci", "");
    second.says("refused a batch");
    sync.exits_with(1).says("did not finish: a worker has another release, or other probes or settings");
    assert_eq!(std::fs::read_dir(site.path("second/mirrors")).unwrap().count(), 0);
}

#[test]
fn a_copy_of_the_workers_store_does_not_pass_for_synced() {
    let (mut site, database, _temporal) = Site::with_fleet(1);
    Process::start(site.command("sync").env_remove("TEMPORAL_ADDRESS")).exits_with(0);
    drop(database);
    let copy = Site::new();
    assert!(site.program("cp").arg("-Rp").arg("postgres").arg(copy.path("")).status().unwrap().success());
    let _databases = [&site, &copy].map(|site| site.postgres(&[]));
    site.day = 2;
    let _worker = site.worker("worker", "", "");
    site.run(&format!("sync --store {}", copy.url())).exits_with(1).says("r0: the sync left no trace on it");
    site.run("sync").exits_with(0).says("1 unchanged");
}

#[test]
fn flags_that_a_sync_would_ignore_are_refused() {
    let site = Site::new();
    for flag in ["--skip ci", "--fetches 3", "--no-cache", "--mirrors here", "--config here"] {
        let name = flag.split(' ').next().unwrap();
        site.run(&format!("sync {flag}")).exits_with(2).says(&format!("`{name}` would have no effect"));
    }
    site.run("sync r0 --every 15m").exits_with(2);
    for line in ["worker", "sync --every 15m"] {
        Process::start(site.command(line).env_remove("TEMPORAL_ADDRESS"))
            .exits_with(2)
            .says("needs Temporal's address");
    }
}

#[test]
fn the_namespace_comes_from_the_usual_settings() {
    let site = Site::new();
    let _temporal = site.temporal(&["--namespace", "acme"]);
    site.write("temporal.toml", &format!("[profile.work]\naddress = '{}'\nnamespace = 'acme'\n", site.address()));
    let mut command = site.command("sync --every 1h");
    command.env_remove("CODEGENIE_STORE").env_remove("TEMPORAL_ADDRESS");
    command.env("TEMPORAL_CONFIG_FILE", "temporal.toml").env("TEMPORAL_PROFILE", "work");
    Process::start(&mut command).exits_with(0);
    let described = temporal(&site, "schedule describe --schedule-id codegenie-fleet --namespace acme");
    assert_eq!(described["schedule"]["action"]["startWorkflow"]["workflowType"], json!({"name": "fleet_sync"}));
    Process::start(command.env("TEMPORAL_NAMESPACE", "absent")).exits_with(1).says("Namespace absent is not found");
    Process::start(command.env("TEMPORAL_CONFIG_FILE", "gone.toml")).exits_with(1).says("`gone.toml`");
}

#[test]
fn an_api_key_is_sent_only_over_tls() {
    const HANDSHAKE: u8 = 22;
    let site = Site::new();
    let listener = TcpListener::bind(site.address()).unwrap();
    let with_key = |address: &str| {
        let mut command = site.command(&format!("sync --temporal {address}"));
        Process::start(command.env_remove("CODEGENIE_STORE").env("TEMPORAL_API_KEY", "the-key"))
    };
    with_key(&format!("http://{}", site.address())).exits_with(2).says("has no TLS");
    assert!(!with_key(&format!("me:the-key@{}", site.address())).exits_with(2).stderr().contains("the-key"));

    let server = std::thread::spawn(move || {
        let mut first = [0];
        listener.accept().unwrap().0.read_exact(&mut first).unwrap();
        first
    });
    assert!(!with_key(&site.address()).exits_with(1).says("cannot use Temporal").stderr().contains("the-key"));
    assert_eq!(server.join().unwrap(), [HANDSHAKE]);
}
