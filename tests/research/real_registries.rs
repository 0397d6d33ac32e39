//! Against verdaccio and devpi, which npm's and pip's own settings point to.

use super::*;
use crate::support::registries::Registry;

/// With no registry named, so that `npm` and `pip` are asked.
fn by_users_settings(scratch: &Scratch, format: &str) -> Command {
    let mut command = scratch.codegenie(&format!("research --github-api none --format {format}"));
    command.env_remove("CODEGENIE_NO_EXEC");
    command
}

#[test]
#[ignore = "needs verdaccio and npm"]
fn verdaccio_answers_for_what_npm_published() {
    let scratch = Scratch::empty();
    let registry = Registry::verdaccio(&scratch);
    scratch.publish(json!({"name": "pad", "version": "1.0.0", "license": "ISC"}));
    scratch.publish(json!({
        "name": "pad", "version": "1.10.0", "description": "Pads", "license": {"type": "MIT"},
        "homepage": "https://pad.example.test", "repository": {"url": "git+ssh://git@github.com/acme/tools.git", "directory": "pad"},
    }));
    scratch.publish(
        json!({"name": "@acme/old", "version": "2.0.0", "licenses": [{"type": "MIT"}, {"type": "Apache-2.0"}]}),
    );
    scratch.write("../published/package.json", r#"{"name": "pad", "version": "9.0.0", "repository": "acme/tools"}"#);
    scratch.tool("npm publish ../published --tag next").succeeds();
    scratch.tool("npm deprecate pad@1.0.0 leaks").succeeds();

    let mut manifest = json!({"dependencies": {"left": "npm:pad@1.0.0"}, "devDependencies": {"@acme/old": "^2"}});
    scratch.write("package.json", manifest.to_string()).tool("npm install --package-lock-only").succeeds();
    manifest["dependencies"]["absent"] = "1".into();
    scratch.write("package.json", manifest.to_string());
    let decoy = Server::start(|_| Reply::status(500));
    scratch.write(".npmrc", format!("registry={0}\n@acme:registry={0}\n", decoy.url));

    let withheld = Manifest::of(&mut by_users_settings(&scratch, "json"));
    assert_eq!(withheld.outcome("npm:@acme/old"), "unavailable OTHER_REGISTRY");
    let by_users_settings = |scratch: &Scratch, format: &str| {
        let mut command = by_users_settings(scratch, format);
        command.env("CODEGENIE_MIRROR_OF", &decoy.url);
        command
    };

    // As `npm run` would leave the environment.
    let found = Manifest::of(
        by_users_settings(&scratch, "json").env("npm_execpath", "npm").env("npm_config_registry", &decoy.url),
    );
    assert_eq!(decoy.take_paths(), [""; 0], "the repository chose a registry");
    assert_eq!(found.0, read_json(&scratch.path(".codegenie/knowledge-manifest.json")));
    assert_eq!(found.0["policy"]["registryBases"], json!({"npm": format!("{}/", registry.url)}));
    assert_eq!(
        ["npm:pad", "npm:@acme/old", "npm:absent"].map(|id| found.outcome(id)),
        ["resolved", "resolved", "notFound PACKAGE_NOT_FOUND"]
    );
    let pad = found.package("npm:pad");
    assert_eq!(pad["distTags"], json!({"latest": "1.10.0", "next": "9.0.0"}));
    assert_eq!(
        items(&pad["releaseIndex"]).iter().map(|one| &one["deprecated"]).collect::<Vec<_>>(),
        [true, false, false]
    );
    assert_eq!(
        [&pad["metadata"]["repositoryUrl"], &pad["metadata"]["repositoryDirectory"]],
        ["https://github.com/acme/tools", "pad"]
    );
    let digest = scratch.tool(&format!("sha256sum {DOCUMENT}")).stdout;
    assert_eq!(found.0["input"]["artifactDigest"], format!("sha256:{digest:.64}"));

    let table = Run::of(&mut by_users_settings(&scratch, "summary"))
        .exits(0, "npm:absent: the registry has no such package")
        .stdout;
    insta::with_settings!({filters => vec![(r"\d{4}-\d\d-\d\d", "YYYY-MM-DD")]}, { insta::assert_snapshot!(table) });
    let refreshed = Manifest::of(by_users_settings(&scratch, "json").arg("--refresh"));
    assert_eq!(refreshed.source("npm:pad:registry")["snapshot"]["retrieval"], "revalidated");
}

#[test]
#[ignore = "needs devpi, pip and curl"]
fn devpi_lists_releases_but_has_no_json_api() {
    let scratch = Scratch::empty();
    let registry = Registry::devpi(&scratch);
    let index = format!("{}/root/ours", registry.url);
    scratch.write("../index.json", r#"{"bases": []}"#).write("../archive", "x");
    scratch.tool(&format!("curl -fsS -u root: -T ../index.json -H content-type:application/json {index}")).succeeds();
    for (version, file) in [("1.0", "my_tool-1.0.tar.gz"), ("2.0rc1", "my_tool-2.0rc1-py3-none-any.whl")] {
        let form = format!(
            "-F :action=file_upload -F name=My.Tool -F version={version} -F content=@../archive;filename={file}"
        );
        scratch.tool(&format!("curl -fsS -u root: {form} {index}/")).succeeds();
    }
    scratch.write("../home/.config/pip/pip.conf", format!("[global]\nindex-url = {index}/+simple/\n"));
    scratch.write("requirements.txt", "--index-url https://registry.example.test/simple\nMy_Tool>=1\nabsent\n");

    let found =
        Manifest::of(by_users_settings(&scratch, "json").args(["--mirror-of", "https://registry.example.test/simple"]));
    assert_eq!(
        ["pypi:my-tool", "pypi:absent"].map(|id| found.outcome(id)),
        ["partial REGISTRY_UNAVAILABLE", "notFound PACKAGE_NOT_FOUND"]
    );
    let releases = items(&found.package("pypi:my-tool")["releaseIndex"]);
    assert_eq!(releases.iter().map(|one| &one["version"]).collect::<Vec<_>>(), ["1.0", "2.0rc1"]);
    assert_eq!(found.package("pypi:my-tool")["latest"], Value::Null, "the highest version is not called latest");
    assert_eq!(found.source("pypi:my-tool:index")["snapshot"]["mediaType"], "application/vnd.pypi.simple.v1+json");
}
