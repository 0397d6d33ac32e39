use super::*;
use crate::release_notes;

/// Has `a`, whose releases are a month apart, on npm and GitHub.
fn npm_server() -> Server {
    Server::start(|request| {
        if request.path.starts_with("/github") {
            let notes = ["1.2.0", "1.10.0", "2.0.0"]
                .map(|tag| json!({"tag_name": tag, "body": format!("New\r\nin {tag}\x1b[2J")}));
            return Reply::json(json!(notes));
        }
        let versions = json!({
            "0.1.0": {}, "1.2.0": {"license": "AGPL-3.0", "deprecated": "It leaks"}, "1.9.0": {}, "1.10.0": {},
            "2.0.0-rc.1": {}, "2.0.0": {"license": "MIT", "engines": {"node": ">=20"}, "repository": "acme/a"}, "3.0.0": {},
        });
        let mut document = packument(request, versions, "2.0.0");
        document["license"] = "MIT".into();
        document["dist-tags"]["next"] = "3.0.0".into();
        document["time"] = json!({"1.2.0": "2024-01-01T00:00:00Z", "2.0.0": "2024-03-01T12:00:00Z"});
        Reply::json(document)
    })
}

fn npm_run(range: &str, locked: Option<&str>) -> Manifest {
    let manifest = json!({"dependencies": {"a": range}}).to_string();
    let lock = json!({"lockfileVersion": 3, "packages": {"": {}, "node_modules/a": {"version": locked}}}).to_string();
    let files = [("package.json", manifest.as_str()), ("package-lock.json", &lock)];
    run_on(&files[..1 + usize::from(locked.is_some())], &npm_server())
}

fn fields(manifest: &Manifest, names: &str) -> Value {
    let in_use = json!(manifest.packages[0].in_use[0]);
    names.split(' ').map(|name| in_use[name].clone()).collect()
}

#[test]
fn a_locked_version_has_its_own_licence_reason_and_distance() {
    let manifest = npm_run("^1.0.0", Some("1.2.0"));
    assert_eq!(
        fields(&manifest, "license reason newestInRange isMajorStep releasesBehind daysBehind"),
        json!(["AGPL-3.0", "It leaks", "1.10.0", true, 3, 60])
    );
    assert_eq!(manifest.packages[0].target.as_ref().unwrap().runtime.as_deref(), Some("node >=20"));
    assert_eq!(fields(&npm_run("^1.0.0", Some("1.9.0")), "license daysBehind"), json!([null, null]));

    let missing = npm_run("^1.0.0", Some("1.3.0"));
    assert_eq!(fields(&missing, "listed license releasesBehind"), json!([false, null, 3]));
    assert_eq!(codes(&missing, "npm:a"), [Code::LockedVersionNotFound]);
}

#[test]
fn without_a_lock_the_range_decides() {
    for (range, expected) in [
        ("*", json!(["range", "2.0.0", "3.0.0", false, 0])),
        ("~1.9", json!(["range", "1.9.0", "1.9.0", true, 2])),
        ("npm:a@v0.1.0", json!(["pinned", "0.1.0", "0.1.0", true, 4])),
        ("next", json!(["range", "3.0.0", "3.0.0", false, 0])),
        ("2.0.0-rc.1", json!(["pinned", "2.0.0-rc.1", "2.0.0-rc.1", false, 1])),
        ("nightly", json!(["range", null, null, null, null])),
        ("^7", json!(["range", null, null, null, null])),
    ] {
        assert_eq!(
            fields(&npm_run(range, None), "basis version newestInRange isMajorStep releasesBehind"),
            expected,
            "{range}"
        );
    }
}

#[test]
fn notes_run_from_after_the_version_in_use_to_the_latest() {
    let manifest = npm_run("^1.0.0", Some("1.2.0"));
    let notes = release_notes(&manifest, &["npm:a".to_owned()]).unwrap();
    let headings: Vec<&str> = notes.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(headings, ["# npm:a: 1.2.0 to 2.0.0", "## 1.9.0", "## 1.10.0", "## 2.0.0 (2024-03-01)"]);
    assert!(
        notes.contains("New\nin 1.10.0") && notes.contains("(No GitHub release") && !notes.contains('\x1b'),
        "{notes}"
    );
    assert!(release_notes(&manifest, &["b".to_owned()]).is_err());
}

/// It answers only to a request that accepts HTML.
fn python_server(has_json_api: bool) -> Server {
    Server::start(move |request| match request.path.as_str() {
        "/simple/a/" if request.headers["accept"].contains("text/html") => Reply::of_type(
            "text/html",
            r#"<a data-yanked="Broken">a-4.2.0.zip</a><a>a-4.3.zip</a><a data-yanked>a-4.4.zip</a><a>a-4.5rc1.zip</a>
               <a data-requires-python="&gt;=3.10">a-5.0.zip</a><a>a-6.0b1.zip</a>"#,
        ),
        "/simple/a/" => Reply::status(406),
        "/pypi/a/4.2.0/json" => Reply::json(json!({"info": {"name": "a", "version": "4.2", "license": "AGPL-3.0"}})),
        _ if has_json_api => Reply::json(json!({"info": {"name": "a", "version": "5.0", "license": "MIT"}})),
        _ => Reply::status(404),
    })
}

#[test]
fn a_yanked_pin_is_found_however_it_is_spelt() {
    let server = python_server(true);
    for line in ["a==4.2", "a == 4.2.0.0", "a (==v4.02)", "a<5,==4.2", "a===4.2.0"] {
        let found =
            fields(&run_on(&[("requirements.txt", line)], &server), "version yanked reason license releasesBehind");
        assert_eq!(found, json!(["4.2.0", true, "Broken", "AGPL-3.0", 2]), "{line}");
    }
    let answered_for_latest = run_on(&[("requirements.txt", "a==4.3")], &server);
    assert_eq!(fields(&answered_for_latest, "license"), json!([null]));
}

#[test]
fn an_index_of_pages_and_a_range_of_poetry_give_the_same_facts() {
    let manifest = run_on(&[("pyproject.toml", "[tool.poetry.dependencies]\na = '^4.2'")], &python_server(false));
    assert_eq!(fields(&manifest, "newestInRange isMajorStep releasesBehind daysBehind"), json!(["4.3", true, 1, null]));
    let expected = json!({"version": "5.0", "isLatest": false, "publishedAt": null, "runtime": "python >=3.10"});
    assert_eq!(json!(manifest.packages[0].target), expected);
    assert!(manifest.unasked().is_empty());
}
