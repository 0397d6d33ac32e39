//! Which registry hears of which package, and with which credentials.

use super::*;

#[test]
fn members_local_git_and_mapped_scopes_never_reach_the_default_registry() {
    let [default, company] = [(); 2].map(|()| Server::start(|request| packument(request, json!({}))));
    let scratch = Scratch::empty();
    let dependencies = json!({
        "api": "^1.0.0", "ui": "workspace:*", "near": "file:../near", "forked": "acme/forked#main", "../up": "1",
        "cloned": "git+https://git.example.test/a.git", "packed": "https://files.example.test/a.tgz",
        "@corp/secret": "1", "listed": "catalog:", "archive": "a.tgz", "hidden": "npm:@corp/aliased@1", "@types/open": "1", "nick": "npm:real@^1",
    });
    scratch.write("package.json", json!({"workspaces": ["api"], "dependencies": dependencies}).to_string());
    scratch.write("api/package.json", r#"{"name": "api", "version": "1.0.0", "dependencies": {"real": "1"}}"#);
    let project =
        "[project]\nname = 'ml'\ndependencies = ['tool @ git+https://git.example.test/t', 'ml[extra]', 'routed']\n";
    scratch.write(
        "pyproject.toml",
        format!("{project}[tool.uv.sources]\nrouted = {{ git = 'https://git.example.test/r' }}\n"),
    );
    let place = company.url.trim_start_matches("http:");
    scratch.write(
        "../home/other.npmrc",
        format!(
            "@corp:registry = {}/npm/\n{place}/:_authToken=${{CORP_TOKEN}} ; CI\n@unused:registry=${{UNSET}}\n",
            company.url
        ),
    );

    let mut command = command(&scratch, &default, "");
    let manifest = Manifest::of(
        command.env("CORP_TOKEN", "open-sesame").env("npm_config_userconfig", scratch.home.join("other.npmrc")),
    );
    assert!(default.requests().iter().all(|request| !request.headers.contains_key("authorization")));
    assert!(company.requests().iter().all(|request| request.headers["authorization"] == "Bearer open-sesame"));
    assert_eq!(default.take_paths(), ["/npm/@types%2fopen", "/npm/real"]);
    assert_eq!(company.take_paths(), ["/npm/@corp%2faliased", "/npm/@corp%2fsecret"]);
    assert_eq!(manifest.package("npm:real")["identity"]["declaredNames"], json!(["nick", "real"]));
    for id in ["npm:api#local", "npm:forked#remote", "npm:../up#invalid", "pypi:tool#remote", "pypi:routed#remote"] {
        assert_eq!(manifest.outcome(id), "invalid INVALID_PACKAGE_REFERENCE");
    }
    scratch.assert_hidden(&Run::of(&mut command), "open-sesame");
}

#[test]
fn with_no_address_it_says_which_flag_to_pass() {
    let scratch = declaring("a");
    scratch.run("research --github-api none").exits(2, "--npm-registry");
    scratch.run("research --github-api none --npm-registry mirror").exits(2, "http://");

    let server = Server::start(|request| packument(request, json!({})));
    scratch.write("requirements.txt", "flask\n");
    let with_password = server.url.replace("//", "//me:hunter%402@");
    scratch.configure(json!({"research": {"npm_registry": format!("{with_password}/npm"), "github_api": "none"}}));
    let run = scratch
        .run("research")
        .exits(0, "pypi:flask: no Python index is known; pass `--pypi-index URL`")
        .prints("1 resolved, 1 unavailable");
    assert_eq!(server.requests()[0].headers["authorization"], "Basic bWU6aHVudGVyQDI=");
    scratch.assert_hidden(&run, "hunter");
}
