//! The store, the clock, and sameness to the byte.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::*;

const HOUR: u64 = 3600;

#[test]
fn a_reply_is_reused_then_revalidated_and_stands_in_when_the_registry_is_down() {
    let is_down = Arc::new(AtomicBool::new(false));
    let switch = Arc::clone(&is_down);
    let server = Server::start(move |request| match request.path.as_str() {
        _ if switch.load(Ordering::Relaxed) => Reply::status(503),
        "/npm/missing" => Reply::status(404),
        _ if request.headers.get("if-none-match").is_some_and(|tag| tag == "\"v1\"") => Reply::status(304),
        _ => packument(request, json!({})).header("etag", "\"v1\""),
    });
    let scratch = declaring("a missing");
    let at = |hours: u64, flags: &str| {
        Manifest::of(command(&scratch, &server, flags).env("SOURCE_DATE_EPOCH", (hours * HOUR).to_string()))
    };
    let snapshot = |manifest: &Manifest| manifest.source("npm:a:registry")["snapshot"].clone();

    let first = snapshot(&at(0, ""));
    assert_eq!(server.take_paths(), ["/npm/a", "/npm/missing"]);
    assert_eq!((at(0, "").0["cache"]["hitCount"].clone(), server.take_paths().len()), (json!(2), 0));
    at(2, "");
    assert_eq!(server.take_paths(), ["/npm/missing"], "a 404 lasts an hour");
    let renewed = snapshot(&at(25, ""));
    assert_eq!(
        [&renewed["retrieval"], &renewed["contentDigest"], &renewed["retrievedAt"]],
        [&json!("revalidated"), &first["contentDigest"], &first["retrievedAt"]]
    );
    server.take_paths();
    assert_eq!(snapshot(&at(26, "--refresh"))["retrieval"], "revalidated");

    is_down.store(true, Ordering::Relaxed);
    let stale = at(60, "");
    assert_eq!(stale.outcome("npm:a"), "partial CACHE_EXPIRED REGISTRY_UNAVAILABLE");
    assert_eq!(
        [&stale.source("npm:a:registry")["status"], &stale.package("npm:a")["latest"]["version"]],
        ["stale", "1.0.0"]
    );
    assert_eq!(at(60, "--offline").outcome("npm:a"), "partial CACHE_EXPIRED");
}

#[test]
fn the_store_serves_other_repositories_and_a_damaged_entry_is_a_miss() {
    let server = Server::start(|request| packument(request, json!({"license": "MIT"})));
    let scratch = declaring("a");
    research(&scratch, &server, "");
    scratch.write("../other/package.json", r#"{"devDependencies": {"a": "1", "b": "1"}}"#);
    let other = research(&scratch, &server, "../other --offline");
    assert_eq!(["npm:a", "npm:b"].map(|id| other.outcome(id)), ["resolved", "unavailable OFFLINE_CACHE_MISS"]);

    let [entry] = files_below(&scratch.home.join(".cache/codegenie/knowledge")).try_into().unwrap();
    scratch.write(&entry, std::fs::read_to_string(&entry).unwrap().replace("MIT", "GPL"));
    assert_eq!(research(&scratch, &server, "").package("npm:a")["metadata"]["license"], "MIT");
    scratch.run("cache clear").succeeds();
    assert!(!entry.exists());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs strace"]
fn offline_opens_no_socket() {
    let server = Server::start(|request| packument(request, json!({"repository": "acme/a"})));
    let scratch = declaring("a");
    let sockets = |flags: &str| {
        let mut strace = scratch.command("strace");
        Run::of(
            strace
                .args(["-f", "-o", "../trace", "-e", "trace=socket", "sh"])
                .args(command(&scratch, &server, flags).get_args()),
        )
        .succeeds();
        scratch.read("../trace").matches("socket(").count()
    };
    assert_eq!(sockets("--offline --check-links"), 0);
    assert!(sockets("") > 0, "the trace shows nothing");
}

#[test]
fn the_manifest_is_the_same_to_the_byte_whatever_order_replies_come_in() {
    let is_reversed = Arc::new(AtomicBool::new(false));
    let switch = Arc::clone(&is_reversed);
    let server = Server::start(move |request| {
        let number: u64 = request.path.matches(char::is_numeric).take(2).collect::<String>().parse().unwrap();
        std::thread::sleep(Duration::from_millis(
            2 * if switch.load(Ordering::Relaxed) { 60 - number } else { number },
        ));
        match (request.path.starts_with("/npm/"), number % 7) {
            (_, 0) => Reply::status(404),
            (true, 1) => Reply::status(500),
            (true, _) => packument(request, json!({"repository": format!("acme/r{}", 10 + number % 20)})),
            (false, _) => Reply::json(json!([{"tag_name": "v1.0.0"}])),
        }
    });
    let scratch = declaring(&(10..60).map(|number| format!("p{number}")).collect::<Vec<_>>().join(" "));
    let run = || (Run::of(&mut command(&scratch, &server, "--no-cache")).succeeds().stdout, server.requests().len());
    let (first, count) = run();
    is_reversed.store(true, Ordering::Relaxed);
    assert!(run() == (first.clone(), 2 * count));
    assert!(first.contains("github:acme/r13:releases") && first.contains("REPOSITORY_NOT_FOUND"));
}

#[test]
fn a_404_is_asked_about_again_once_there_are_credentials() {
    let server = Server::start(|request| match request.headers.get("authorization") {
        Some(sent) if sent == "Basic bWU6cHc=" => packument(request, json!({})),
        _ => Reply::status(404),
    });
    let (scratch, place) = (declaring("a"), server.url.trim_start_matches("http:"));
    assert_eq!(research(&scratch, &server, "").outcome("npm:a"), "notFound PACKAGE_NOT_FOUND");
    scratch.write("../home/.npmrc", format!("{place}/npm/:username=me\n{place}/npm/:_password=\"cHc=\"\n"));
    assert_eq!(research(&scratch, &server, "").outcome("npm:a"), "resolved");
}
