//! The two APIs of a Python index, scripted from their documentation.

use super::*;

#[test]
fn files_become_releases_and_labels_become_links() {
    let server = Server::start(|request| match request.path.as_str() {
        "/simple/fast-api/" | "/simple/split/" => {
            let file = |name: &str, yanked: Value, day| json!({"filename": name, "yanked": yanked, "upload-time": format!("2024-01-0{day}T00:00:00.5Z")});
            let files = [
                file("fast_api-1.0.0-py3-none-any.whl", json!(true), 2),
                file("fast-api-1.0.tar.gz", json!(false), 1),
                file("fast_api-2.0.tar.gz", json!("leaks"), 3),
            ];
            let index =
                json!({"files": files, "versions": ["1.0", "2.0", "0.1"], "project-status": {"status": "archived"}});
            Reply::of_type("application/vnd.pypi.simple.v1+json", index)
        }
        "/pypi/fast-api/json" => Reply::json(json!({"info": {
            "name": "Fast_API", "version": "1.0", "license": "Whole\ntext", "classifiers": ["License :: OSI Approved :: MIT License"],
            "project_urls": {"Docs": "https://docs.example.test/?token=1", "What's New": "https://github.com/acme/api/releases", "Source Code": "https://github.com/acme/api"},
        }})),
        "/pypi/split/json" => Reply::json(json!({"info": {
            "name": "split", "version": "3", "project_urls": {"Source": "https://github.com/a/b", "Repository": "https://github.com/c/d"},
        }})),
        _ => Reply::json(json!([])),
    });
    let scratch = Scratch::empty();
    scratch.write("requirements.txt", "Fast.API>=1\nsplit\n");
    let manifest = research(&scratch, &server, "");

    let package = manifest.package("pypi:fast-api");
    let releases: Value = items(&package["releaseIndex"])
        .iter()
        .map(|one| json!([one["version"], one["publishedAt"], one["yanked"]]))
        .collect();
    assert_eq!(
        releases,
        json!([["0.1", null, null], ["1.0", "2024-01-01T00:00:00Z", false], ["2.0", "2024-01-03T00:00:00Z", true]])
    );
    assert_eq!([&package["latest"]["version"], &package["latest"]["selection"]], ["1.0", "project-info-version"]);
    let metadata =
        ["license", "documentationUrl", "repositoryUrl", "projectStatus"].map(|field| &package["metadata"][field]);
    assert_eq!(metadata, ["MIT License", "https://docs.example.test/", "https://github.com/acme/api", "archived"]);
    assert_eq!(manifest.source("pypi:fast-api:documentation")["discoveredFrom"]["field"], "info.project_urls.Docs");
    assert_eq!(manifest.outcome("pypi:fast-api"), "partial RELEASE_METADATA_NOT_FOUND");

    assert_eq!(manifest.outcome("pypi:split"), "partial SOURCE_CONFLICT");
    assert_eq!(manifest.package("pypi:split")["metadata"]["repositoryUrl"], Value::Null);
    assert_eq!(manifest.source("pypi:split:repository")["conflictsWith"], json!(["pypi:split:repository:2"]));
    assert_eq!(manifest.source("pypi:split:index")["conflictsWith"], json!(["pypi:split:registry"]));
    assert_eq!(server.take_paths().iter().filter(|path| path.starts_with("/github")).count(), 1);
}
