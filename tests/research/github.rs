//! GitHub's API, scripted from its documentation.

use std::sync::atomic::{AtomicI32, Ordering};

use super::*;

/// Each package names a repository of its own name.
fn with_repository(request: &Request) -> Reply {
    packument(request, json!({"repository": format!("github:acme/{}", &request.path["/npm/".len()..])}))
}

#[test]
fn pages_are_followed_and_the_token_goes_only_to_github() {
    let elsewhere = Server::start(|_| Reply::json(json!([])));
    let foreign = format!("<{}/2>; rel=\"next\"", elsewhere.url);
    let server = Server::start(move |request| match request.path.as_str() {
        "/github/repos/acme/paged/releases?per_page=100" => {
            let links = format!(
                "<http://{0}/github/9>; rel=\"last\", <http://{0}/github/2>; rel=\"next\"",
                request.headers["host"]
            );
            Reply::json(json!([{"tag_name": "v2.0.0", "body": "Notes"}, {"tag_name": "v3", "draft": true}]))
                .header("link", links)
        }
        "/github/2" => Reply::json(json!([{"tag_name": "v1.0.0", "prerelease": true, "body": null}])),
        "/github/repos/acme/astray/releases?per_page=100" => Reply::json(json!([])).header("link", &foreign),
        path if path.starts_with("/github") => Reply::status(404),
        _ => with_repository(request),
    });
    let scratch = declaring("paged astray missing");
    let manifest = Manifest::of(command(&scratch, &server, "").env("GITHUB_TOKEN", "open-sesame"));

    let feed = &manifest.source("github:acme/paged:releases")["feed"];
    assert_eq!(items(&feed["releases"]).iter().map(|one| &one["tag"]).collect::<Vec<_>>(), ["v1.0.0", "v2.0.0"]);
    assert_eq!([&feed["complete"], &manifest.source("github:acme/astray:releases")["feed"]["complete"]], [true, false]);
    assert_eq!(
        json!([manifest.package("npm:paged")["latest"]["tag"], manifest.package("npm:paged")["latest"]["prerelease"]]),
        json!(["v1.0.0", true])
    );
    assert_eq!(
        ["npm:astray", "npm:missing"].map(|id| manifest.outcome(id)),
        ["resolved", "partial REPOSITORY_NOT_FOUND"]
    );
    assert!(
        server
            .requests()
            .iter()
            .all(|one| one.headers.contains_key("authorization") == one.path.starts_with("/github"))
    );
    assert_eq!(elsewhere.take_paths(), [""; 0]);
}

#[test]
fn it_stops_when_the_quota_is_spent_warns_once_and_keeps_the_rest() {
    let remaining = AtomicI32::new(5);
    let server = Server::start(move |request| {
        if request.path.starts_with("/npm") {
            return with_repository(request);
        }
        let left = remaining.fetch_sub(1, Ordering::Relaxed) - 1;
        let reply = if left < 0 { Reply::status(403) } else { Reply::json(json!([{"tag_name": "1.0.0"}])) };
        reply.header("x-ratelimit-remaining", left.max(0)).header("x-ratelimit-reset", 9_999_999_999u64)
    });
    let scratch = declaring(&(10..40).map(|number| format!("p{number}")).collect::<Vec<_>>().join(" "));
    // The second run finds five in the store, and is refused at once.
    for sent in [5, 1] {
        let manifest = research(&scratch, &server, "");
        assert_eq!(server.take_paths().iter().filter(|path| path.starts_with("/github")).count(), sent);
        let [warning] = items(&manifest.0["warnings"]) else { panic!("{}", manifest.0["warnings"]) };
        assert!(
            warning["code"] == "REGISTRY_RATE_LIMITED"
                && warning["message"].as_str().unwrap().contains("25 repositories; `GITHUB_TOKEN`")
        );
        assert_eq!(["npm:p14", "npm:p15"].map(|id| manifest.outcome(id)), ["resolved", "partial"]);
        assert_eq!(manifest.package("npm:p39")["latest"]["version"], "1.0.0");
    }
}

#[test]
fn a_repository_is_verified_only_if_it_names_the_package() {
    let server = Server::start(|request| match request.path.as_str() {
        "/github/repos/acme/tools/contents/packages/a/package.json" => {
            Reply::json(json!({"name": "genuine", "bugs": "x", "homepage": "https://a.example.test"}))
        }
        path if path.starts_with("/github") => Reply::json(json!([])),
        _ => packument(
            request,
            json!({"repository": {"url": "acme/tools", "directory": "packages/a"}, "bugs": "https://a.example.test"}),
        ),
    });
    let manifest = research(&declaring("genuine squatter"), &server, "--check-links");
    let trust = ["genuine:repository", "genuine:issues", "squatter:repository", "squatter:issues"]
        .map(|id| &manifest.source(&format!("npm:{id}"))["trust"]);
    assert_eq!(trust, ["verified", "official", "publisher", "publisher"]);
}

#[test]
fn a_bare_403_or_429_stops_the_asking_and_is_no_missing_repository() {
    for status in [403, 429] {
        let server = Server::start(move |request| {
            if request.path.starts_with("/npm") { with_repository(request) } else { Reply::status(status) }
        });
        let manifest = research(&declaring("a b c"), &server, "--check-links");
        assert_eq!(server.take_paths().iter().filter(|path| path.starts_with("/github")).count(), 1);
        assert_eq!(["npm:a", "npm:c"].map(|id| manifest.outcome(id)), ["partial", "partial"]);
        assert_eq!(manifest.source("npm:a:repository")["status"], "unavailable");
        assert_eq!(manifest.0["warnings"][0]["code"], "REGISTRY_RATE_LIMITED");
    }
}
