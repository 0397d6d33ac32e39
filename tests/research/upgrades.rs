//! The version in use against the latest, in the manifest, the table and the notes.

use super::*;

/// Every npm package has the same releases.
fn registries() -> Server {
    Server::start(|request| match request.path.as_str() {
        "/simple/web/" if request.headers["accept"].contains("text/html") => Reply::of_type(
            "text/html",
            r#"<a data-yanked="Loses data">web-4.2.0.zip</a> <a data-requires-python="&gt;=3.10">web-4.3.zip</a>"#,
        ),
        "/simple/web/" => Reply::status(406),
        "/pypi/web/json" => Reply::json(json!({"info": {"name": "web", "version": "4.3", "license": "MIT"}})),
        "/pypi/web/4.2.0/json" => {
            Reply::json(json!({"info": {"name": "web", "version": "4.2.0", "license": "GPL-3.0"}}))
        }
        path if path.starts_with("/github") => Reply::json(
            ["1.0.0", "1.1.0", "2.0.0"]
                .iter()
                .map(|tag| json!({"tag_name": tag, "body": format!("New in {tag}")}))
                .collect(),
        ),
        path => Reply::json(json!({
            "name": path.trim_start_matches("/npm/"),
            "dist-tags": {"latest": "2.0.0"},
            "versions": {
                "1.0.0": {"license": "AGPL-3.0", "deprecated": "It leaks"},
                "1.1.0": {"license": "MIT"},
                "2.0.0": {"license": "MIT", "engines": {"node": ">=20"}, "repository": "acme/tools"},
            },
            "time": {"1.0.0": "2024-01-01T00:00:00Z", "1.1.0": "2024-02-01T00:00:00Z", "2.0.0": "2024-03-01T00:00:00Z"},
        })),
    })
}

fn shop() -> Scratch {
    let scratch = Scratch::empty();
    let dependencies = json!({"current": "^2", "lost": "^1", "old": "^1"});
    let packages = json!({
        "": {"dependencies": dependencies},
        "node_modules/current": {"version": "2.0.0"},
        "node_modules/lost": {"version": "1.5.0"},
        "node_modules/old": {"version": "1.0.0"},
    });
    scratch.write("package.json", json!({"dependencies": dependencies}).to_string());
    scratch.write("package-lock.json", json!({"lockfileVersion": 3, "packages": packages}).to_string());
    scratch.write("requirements.txt", "web==4.2\n");
    scratch
}

#[test]
fn the_manifest_describes_the_version_in_use() {
    let manifest = research(&shop(), &registries(), "");
    let expected = json!([{
        "range": "^1", "basis": "locked", "version": "1.0.0", "listed": true, "license": "AGPL-3.0", "runtime": null,
        "deprecated": true, "yanked": null, "reason": "It leaks", "newestInRange": "1.1.0", "isMajorStep": true,
        "releasesBehind": 2, "daysBehind": 60,
    }]);
    assert_eq!(manifest.package("npm:old")["inUse"], expected);
    assert_eq!(manifest.package("npm:old")["target"]["runtime"], "node >=20");
    assert_eq!(manifest.outcome("npm:lost"), "partial LOCKED_VERSION_NOT_FOUND");
    assert_eq!(manifest.outcome("pypi:web"), "resolved");
}

#[test]
fn the_table_starts_with_what_is_furthest_behind() {
    let expected = "\
Package      Declared  Locked  In range  Latest  Published   Behind                      Needs          Licence
npm:old      ^1        1.0.0   1.1.0     2.0.0   2024-03-01  major, 2 releases, 60 days  node >=20      AGPL-3.0
  1.0.0 is deprecated: It leaks
  2.0.0 has the licence MIT
npm:lost     ^1        1.5.0   1.1.0     2.0.0   2024-03-01  major, 1 release            node >=20      unknown
  1.5.0 is not in the registry
pypi:web     ==4.2                       4.3                 1 release                   python >=3.10  GPL-3.0
  4.2.0 is yanked: Loses data
  4.3 has the licence MIT
npm:current  ^2        2.0.0   2.0.0     2.0.0   2024-03-01  0 releases                  node >=20      MIT
";
    Run::of(&mut plain_command(&shop(), &registries(), "")).succeeds().prints(expected);
}

#[test]
fn the_notes_in_between_are_printed_offline_too() {
    let scratch = shop();
    let server = registries();
    let notes = |flags: &str| Run::of(&mut plain_command(&scratch, &server, flags));
    let expected =
        "# npm:old: 1.0.0 to 2.0.0\n\n## 1.1.0 (2024-02-01)\n\nNew in 1.1.0\n\n## 2.0.0 (2024-03-01)\n\nNew in 2.0.0\n";
    assert_eq!(notes("--notes old").succeeds().stdout, expected);
    assert_eq!(notes("--notes npm:old --offline").succeeds().stdout, expected);
    notes("--notes Web --notes current").succeeds().prints("No GitHub releases were read").prints("in use and 2.0.0");
    notes("--notes absent").exits(2, "no manifest declares `absent`");
}

#[test]
fn a_reply_that_the_first_release_stored_is_used_for_what_it_has() {
    let scratch = Scratch::empty();
    scratch.write("package.json", r#"{"dependencies": {"old": "1.0.0"}}"#);
    let server = registries();
    research(&scratch, &server, "");
    for file in files_below(&scratch.home.join(".cache/codegenie/knowledge")) {
        let text = std::fs::read_to_string(&file).unwrap();
        let mut entry: Value = serde_json::from_str(text.split_once('\n').unwrap().1).unwrap();
        entry.as_object_mut().unwrap().remove("has_details");
        entry["body"].as_object_mut().unwrap().remove("details");
        let digest = codegenie_base::digest::sha256(entry.to_string().as_bytes());
        scratch.write(&file, format!("{digest}\n{entry}"));
    }
    let offline = research(&scratch, &server, "--offline");
    assert_eq!(offline.outcome("npm:old"), "partial STORED_REPLY_INCOMPLETE");
    let in_use = &offline.package("npm:old")["inUse"][0];
    assert_eq!(json!([in_use["license"], in_use["deprecated"], in_use["releasesBehind"]]), json!([null, true, 2]));
    assert_eq!(research(&scratch, &server, "").package("npm:old")["inUse"][0]["license"], "AGPL-3.0");
}
