use std::fs;

use codegenie_base::digest::sha256;

use super::*;

#[test]
fn a_token_in_a_path_is_sent_and_never_kept() {
    let server = Server::start(|request| match request.path.split('/').nth(2) {
        Some("npm") => Reply::json(packument(request, json!({"1.0.0": {}}), "1.0.0")),
        Some("simple") => Reply::json(json!({"files": [{"filename": "b-1.zip"}]})),
        _ => Reply::json(
            json!({"info": {"name": "b", "version": "1", "package_url": format!("https://a.example.test{}", request.path)}}),
        ),
    });
    let store = tempfile::tempdir().unwrap();
    let snapshot = snapshot(&[("package.json", r#"{"dependencies": {"a": "1"}}"#), ("requirements.txt", "b")]);
    let options = Options { prefix: "/Zx81Kq0PwLm3Tt7v", store: Some(store.path()), ..Options::default() };
    let manifest = run(&snapshot, &server, &options);
    assert_eq!(manifest.summary.resolved_package_count, 2);
    assert!(server.take_paths().iter().all(|path| path.starts_with(options.prefix)));
    let stored = fs::read_dir(&store).unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    for text in stored.chain([json!(manifest).to_string()]) {
        assert!(!text.contains(options.prefix) && text.contains("/REDACTED/"), "{text}");
    }
}

#[test]
fn a_reply_of_the_first_release_serves_offline_and_is_renewed_online() {
    let server = Server::start(|request| match request.headers.contains_key("if-none-match") {
        true => Reply::status(304),
        false => Reply::json(packument(request, json!({"1.0.0": {"license": "AGPL-3.0"}, "2.0.0": {}}), "2.0.0")),
    });
    let store = tempfile::tempdir().unwrap();
    let now = jiff::Timestamp::now().as_second();
    let keep = |path: &str, accept: &str, body: Value| {
        let url = format!("{}{path}", server.url);
        let entry = json!({
            "body": body, "sha256": "0", "media_type": accept, "final_url": url, "etag": "1", "last_modified": null,
            "fetched_at": now, "validated": [now, now], "had_credentials": false,
        });
        let file = store.path().join(sha256(json!([1, url, accept]).to_string().as_bytes()));
        fs::write(file, format!("{}\n{entry}", sha256(entry.to_string().as_bytes()))).unwrap();
    };
    let versions = json!([["1.0.0", null, false], ["2.0.0", null, false]]);
    keep(
        "/npm/a",
        "application/json",
        json!({"tags": {"latest": "2.0.0"}, "versions": versions, "license": "MIT", "links": []}),
    );
    keep("/simple/b/", "application/vnd.pypi.simple.v1+json", json!({"releases": [{"version": "1", "yanked": true}]}));
    let snapshot = snapshot(&[("package.json", r#"{"dependencies": {"a": "1.0.0"}}"#), ("requirements.txt", "b==1")]);
    let at =
        |is_offline| run(&snapshot, &server, &Options { store: Some(store.path()), is_offline, ..Options::default() });

    let offline = at(true);
    let in_use = &package(&offline, "npm:a").in_use[0];
    assert_eq!((&in_use.license, in_use.releases_behind), (&None, Some(1)));
    assert_eq!(codes(&offline, "npm:a"), [Code::StoredReplyIncomplete]);
    assert_eq!(package(&offline, "pypi:b").in_use[0].yanked, Some(true));
    for renewed in [at(false), at(true)] {
        assert_eq!(package(&renewed, "npm:a").in_use[0].license.as_deref(), Some("AGPL-3.0"));
        assert_eq!(codes(&renewed, "npm:a"), []);
    }
}

#[test]
fn a_refusal_of_github_stops_the_asking_unless_it_gives_another_cause() {
    for (status, message, requests, own) in [
        (403, None, 1, None),
        (429, None, 1, None),
        (403, Some("You have exceeded a secondary rate limit."), 1, None),
        (403, Some("Repository access blocked"), 2, Some(Code::RegistryUnavailable)),
    ] {
        let server = Server::start(move |request| match request.path.strip_prefix("/npm/") {
            Some(name) => {
                Reply::json(packument(request, json!({"1.0.0": {"repository": format!("acme/{name}")}}), "1.0.0"))
            }
            None => Reply::Whole(
                status,
                Vec::new(),
                message.map_or(String::new(), |text| json!({"message": text}).to_string()),
            ),
        });
        let manifest = run_on(&[("package.json", r#"{"dependencies": {"a": "1", "b": "1"}}"#)], &server);
        assert_eq!(
            server.take_paths().iter().filter(|path| path.starts_with("/github")).count(),
            requests,
            "{message:?}"
        );
        assert_eq!(codes(&manifest, "npm:a"), Vec::from_iter(own));
        assert_eq!(manifest.warnings[0].code, own.unwrap_or(Code::RegistryRateLimited));
    }
}
