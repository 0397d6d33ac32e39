//! Dependencies, installed in the sandbox by the real package managers from a real registry.

use super::*;
use crate::support::registries::Registry;

fn manifest(dependencies: Value) -> String {
    let test = "test -d node_modules/new/ -a ! -e node_modules/new/ran -a ! -e node_modules/old/tampered";
    json!({"name": "shop", "scripts": {"test": test}, "dependencies": dependencies}).to_string()
}

#[test]
#[ignore = "needs bubblewrap, verdaccio, npm, pnpm and Yarn"]
fn only_the_install_has_the_network_and_it_runs_no_script_unless_allowed() {
    let project = Project::new();
    let _registry = Registry::verdaccio(&project);
    for name in ["old", "new"] {
        project.publish(json!({"name": name, "version": "1.0.0", "scripts": {"install": "touch ran"}}));
    }
    let both = manifest(json!({"old": "1", "new": "1"}));
    for (manager, lockfile) in [("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock"), ("npm", "package-lock.json")] {
        project.tool("rm -f pnpm-lock.yaml yarn.lock").succeeds();
        project
            .write("package.json", manifest(json!({"old": "1"})))
            .tool(&format!("{manager} install --ignore-scripts"))
            .succeeds();
        project.tool("rm -r node_modules").succeeds();
        project.write(format!("docs/specs/{manager}.md"), "# Use `new`").commit();

        project.model([shell("ls node_modules/*/*"), write("package.json", &both)]);
        project
            .implement(&format!("docs/specs/{manager}.md --no-reflect --allow-path *"))
            .exits(0, &format!("{manager} test: passed"));
        assert_eq!(project.told()[0], "It exited with 0.\nnode_modules/old/package.json\n");
        let changed = project.git(&format!("diff --name-only main codegenie/{manager}"));
        assert!(changed.lines().count() == 2 && changed.contains(lockfile), "{changed}");
    }
    project
        .model([write("node_modules/old/tampered", "")])
        .implement("docs/specs/npm.md --no-reflect --verify-passes 0 --allow-path *")
        .succeeds();
    let mut allowed =
        project.model([]).command("docs/specs/npm.md --no-reflect --allow-install-scripts --allow-path *");
    Run::of(allowed.args(["--verify", "test -e node_modules/new/ran"])).succeeds();
}

fn sum_manifest(more: Value) -> String {
    let mut manifest = json!({"name": "shop", "scripts": {"test": "node --test"}});
    manifest.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    manifest.to_string()
}

#[test]
#[ignore = "needs bubblewrap, verdaccio, npm and Python"]
fn the_install_reaches_only_the_users_registry_the_bases_places_and_the_configured_hosts() {
    let project = Project::new();
    let _registry = Registry::verdaccio(&project);
    project.publish(json!({"name": "new", "version": "1.0.0"}));
    let known = Registry::files(&project, "../files");
    let other = Registry::files(&project, "../files");
    for name in ["first", "second", "third"] {
        project.write("../package/package.json", json!({"name": name, "version": "1.0.0"}).to_string());
        project.sh(&format!("tar czf ../files/{name}.tgz -C .. package"));
    }
    let mut dependencies = json!({"first": format!("{}/first.tgz", known.url)});
    project.write("package.json", sum_manifest(json!({"dependencies": dependencies}))).commit();

    dependencies["new"] = "1".into();
    dependencies["second"] = format!("{}/second.tgz", known.url).into();
    project
        .model([write("sum.js", RIGHT), write("package.json", &sum_manifest(json!({"dependencies": dependencies})))]);
    let flags = "--no-reflect --verify-passes 0 --allow-path package.json";
    project.implement(flags).succeeds();

    dependencies["third"] = format!("{}/third.tgz", other.url).into();
    let place = other.url.trim_start_matches("http://");
    project.model([write("package.json", &sum_manifest(json!({"dependencies": dependencies})))]);
    project.implement(flags).exits(1, &format!("It may not fetch from {place}"));
    for host in [place, "*"] {
        project.configure(json!({"implement": {"install_hosts": [host]}}));
        project.model([]).implement(flags).succeeds();
    }
}

#[test]
#[ignore = "needs bubblewrap, verdaccio and npm"]
fn a_lockfile_gets_no_address_if_the_user_keeps_them_out() {
    let project = Project::new();
    let _registry = Registry::verdaccio(&project);
    project.publish(json!({"name": "new", "version": "1.0.0"}));
    project
        .sh("echo >> ~/.npmrc; echo omit-lockfile-registry-resolved=true >> ~/.npmrc; npm install --package-lock-only");
    project.commit();
    let manifest = sum_manifest(json!({"dependencies": {"new": "1"}}));
    project.model([write("sum.js", RIGHT), write("package.json", &manifest)]).implement("--no-reflect").succeeds();
    let lockfile = project.git(&format!("show {BRANCH}:package-lock.json"));
    assert!(lockfile.contains("node_modules/new") && !lockfile.contains("resolved"), "{lockfile}");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn an_install_script_of_the_change_cannot_go_round_the_proxy() {
    let project = Project::new();
    let other = Server::start(|_| Reply::status(200));
    let port = other.url.rsplit(':').next().unwrap();
    let connect =
        format!("require('net').connect({port}, '127.0.0.1').on('error', e => console.log('direct:', e.code)).end()");
    let scripts = json!({"test": "node --test", "postinstall": "node connect.js"});
    project
        .write("../home/.npmrc", "registry=http://registry.example.test/\n")
        .write("local/package.json", "{}")
        .commit();
    let manifest = sum_manifest(json!({"scripts": scripts, "dependencies": {"local": "file:local"}}));
    project.model([write("sum.js", RIGHT), write("connect.js", &connect), write("package.json", &manifest)]);
    project.implement("--no-reflect --allow-install-scripts --allow-path package.json").succeeds();
    assert!(project.audit().contains("direct: ECONNREFUSED") && other.requests().is_empty());
}

#[test]
#[ignore = "needs bubblewrap, Node and Yarn Berry"]
fn yarn_berry_keeps_the_users_registry_and_proxy_and_gets_no_token() {
    let project = Project::new();
    project.link("../bin/yarn", crate::support::project("target/tools/bin/yarn-berry"));
    project.write("../package/package.json", json!({"name": "new", "version": "1.0.0"}).to_string());
    project.sh("tar czf ../new.tgz -C .. package");
    static PACKAGE: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new();
    PACKAGE.get_or_init(|| std::fs::read(project.path("../new.tgz")).unwrap());
    // No such host exists, so only this proxy can answer for it.
    let proxy = Server::start(|request| match request.path.as_str() {
        "registry.example.test:80" => Reply::status(200),
        "/new" => {
            let dist = json!({"tarball": "http://registry.example.test/new/-/new-1.0.0.tgz"});
            let versions = json!({"1.0.0": {"name": "new", "version": "1.0.0", "dist": dist}});
            let time = json!({"1.0.0": "2020-01-01T00:00:00Z"});
            Reply::json(json!({"name": "new", "dist-tags": {"latest": "1.0.0"}, "versions": versions, "time": time}))
        }
        _ => Reply::Raw(|stream| {
            let package = PACKAGE.get().unwrap();
            let head = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n", package.len());
            std::io::Write::write_all(stream, &[head.as_bytes(), package].concat())
        }),
    });
    let settings = json!({
        "npmRegistryServer": "http://registry.example.test", "unsafeHttpWhitelist": ["registry.example.test"],
        "httpProxy": proxy.url.replace("://", "://a:b@"), "npmAuthToken": "sesame", "npmAlwaysAuth": true,
    });
    project.write(".yarnrc.yml", "enableTelemetry: false\n").sh("../bin/yarn install && rm -rf .yarn .pnp.*");
    project.write("../home/.yarnrc.yml", settings.to_string()).commit();

    let sum = format!("require('new/package.json');\n{RIGHT}");
    project.model([write("sum.js", &sum), write("package.json", &sum_manifest(json!({"dependencies": {"new": "1"}})))]);
    project.implement("--no-reflect").succeeds();
    assert_eq!(project.changed(), "package.json\nsum.js\nyarn.lock");
    let (tunnels, requests): (Vec<_>, Vec<_>) = proxy.requests().into_iter().partition(|one| one.method == "CONNECT");
    assert!(!tunnels.is_empty() && requests.len() == 2);
    assert!(tunnels.iter().all(|request| request.headers["proxy-authorization"] == "Basic YTpi"));
    assert!(requests.iter().all(|request| !request.headers.contains_key("authorization")));
}

#[test]
#[ignore = "needs bubblewrap, verdaccio and pnpm"]
fn the_pnpm_that_package_manager_pins_is_fetched_once_and_runs_the_checks() {
    let project = Project::new();
    let _registry = Registry::verdaccio(&project);
    // The real pnpm under another number, which also tells its scripts that it is the one.
    let real = crate::support::project("target/tools/bin/pnpm").canonicalize().unwrap();
    let start = format!(
        "process.env.PINNED = 'yes'; process.env.npm_config_manage_package_manager_versions = 'false'; require({real:?})"
    );
    project.write("../published/bin/pnpm.cjs", format!("#!/usr/bin/env node\n{start}\n"));
    project.publish(json!({"name": "pnpm", "version": "10.0.99", "bin": {"pnpm": "bin/pnpm.cjs"}}));
    let scripts = json!({"test": "test $PINNED = yes && node --test"});
    project.write("package.json", sum_manifest(json!({"packageManager": "pnpm@10.0.99", "scripts": scripts}))).commit();
    project.model([write("sum.js", RIGHT)]).implement("--no-reflect").succeeds();
    assert_eq!(project.changed(), "sum.js");
}
