//! `codegenie mcp`, as a client meets it. `host/mcp` has the tests of its bounds and of each argument.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::manual::Page;
use crate::support::*;

const OUTSIDE: &str = "outside the served folders";

struct Session {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Session {
    fn start(scratch: &Scratch, line: &str) -> Self {
        let mut command = scratch.codegenie(line);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut session = Self { server, lines };
        let client = json!({"name": "test", "version": "1"});
        session.ask("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
        session.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        session
    }

    fn send(&mut self, line: impl std::fmt::Display) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// The very next line has to be the response, so anything else on stdout fails the test.
    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let response: Value = serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap();
        assert!(response["result"].is_object(), "{response}");
        response["result"].clone()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    #[track_caller]
    fn data(&mut self, tool: &str, arguments: Value) -> Value {
        data(&self.call(tool, arguments).unwrap())
    }

    #[track_caller]
    fn refuses(&mut self, tool: &str, arguments: Value, words: &str) -> String {
        let error = self.call(tool, arguments).unwrap_err();
        assert!(error.contains(words), "{error}");
        error
    }

    fn end(mut self) {
        drop(self.server.stdin.take());
        assert!(self.lines.next().is_none() && self.server.wait().unwrap().success());
    }
}

fn data(reply: &str) -> Value {
    serde_json::from_str::<Value>(reply).unwrap()["data"].clone()
}

/// A repository whose work tree has gained an install script since its commit.
fn edited() -> Scratch {
    let scratch = Scratch::fixture("node_typescript_helm");
    scratch.commit();
    let manifest = scratch.read("package.json").replace(r#""build":"#, r#""postinstall": "node fetch.js", "build":"#);
    scratch.write("package.json", manifest).write("chat/mix.exs", "");
    scratch
}

fn calls() -> Value {
    json!({"brief": {}, "build_plan": {}, "slice": {"name": "ci"}, "why": {"package": "ms"}, "diff": {"base": "HEAD"}})
}

/// `replies` has the text for each of [`calls`].
fn assert_like_the_commands(scratch: &Scratch, replies: &Value) {
    let reply = |tool: &str| replies[tool].as_str().unwrap();
    let document = scratch.gather("--out ../out");
    assert!(reply("brief").contains(&scratch.run("gather --out ../out --format markdown").succeeds().stdout));
    assert_eq!(data(reply("build_plan"))["projects"][0]["manager"], "pnpm");
    assert_eq!(data(reply("build_plan"))["projects"], document.slice("build_plan")["projects"]);
    assert_eq!(&data(reply("slice"))["slice"], document.slice("ci"));
    assert_eq!(data(reply("why")), scratch.run("why ms --format json").succeeds().json());
    assert_eq!(data(reply("diff")), scratch.run("diff HEAD --format json").succeeds().json());
    assert!(reply("diff").contains("postinstall") && reply("diff").contains("1 file not read"));
}

#[test]
fn every_tool_gives_what_its_command_does_and_writes_only_to_the_cache() {
    let scratch = edited();
    let before = files_below(&scratch.repo);
    let mut session = Session::start(&scratch, "mcp --verbose");
    let mut replies = json!({});
    for tool in items(&session.ask("tools/list", json!({}))["tools"]) {
        let name = tool["name"].as_str().unwrap();
        assert_valid(&tool["inputSchema"], &calls()[name]);
        replies[name] = session.call(name, calls()[name].clone()).unwrap().into();
    }
    session.end();
    assert_eq!(files_below(&scratch.repo), before);
    assert!(!files_below(&scratch.home.join(".cache/codegenie/results")).is_empty());
    assert_like_the_commands(&scratch, &replies);
}

#[test]
#[ignore = "needs PyPI's mcp"]
fn the_official_python_client_lists_and_calls_every_tool() {
    let scratch = edited();
    for handshake in ["auto", "legacy"] {
        let mut python = scratch.command(project("target/pypi/mcp/bin/python"));
        python.arg(project("tests/mcp_client.py")).args([handshake, &calls().to_string(), BINARY, "mcp"]);
        assert_like_the_commands(&scratch, &Run::of(&mut python).succeeds().json());
    }
}

#[test]
fn an_edit_shows_in_the_next_call_whatever_came_between() {
    let scratch = Scratch::healthy();
    let mut session = Session::start(&scratch, "mcp");
    assert_eq!(session.data("slice", json!({"name": "ci"}))["slice"]["unit_test_command"], "npm test");
    session.send("{not json");
    session.refuses("slice", json!({"name": 7}), "name: invalid type");
    session.refuses("diff", json!({"base": "HEAD"}), "git");
    scratch.write(WORKFLOW, scratch.read(WORKFLOW).replace("npm test", "pnpm test"));
    assert_eq!(session.data("slice", json!({"name": "ci"}))["slice"]["unit_test_command"], "pnpm test");
    session.end();
}

#[test]
fn diff_takes_ranges_folders_and_stored_output_and_shows_no_secret() {
    let scratch = Scratch::healthy();
    scratch.commit();
    scratch.gather("--out ../stored/output");
    scratch.write("../stored/copy/package.json", scratch.read("package.json"));
    scratch.scripts(json!({"build": "tsc", "postinstall": format!("deploy {}", token())})).commit();
    let mut session = Session::start(&scratch, "mcp . ../stored");
    for base in ["HEAD~1", "HEAD~1..HEAD", "HEAD~1...HEAD", "context:../stored/output", "dir:../stored/copy"] {
        let reply = session.call("diff", json!({"base": base})).unwrap();
        assert!(reply.contains("postinstall") && !reply.contains(&token()), "{base}: {reply}");
    }
    session.refuses("diff", json!({"base": "HEAD~1..HEAD", "head": "HEAD"}), "names both sides");
    session.end();
}

#[test]
fn the_server_reads_nothing_outside_its_folders() {
    let scratch = Scratch::healthy();
    scratch.write("web/package.json", "{}").link("web/up", "..").commit();
    let mut session = Session::start(&scratch, "mcp web");
    for path in ["..", "up", scratch.repo.to_str().unwrap()] {
        session.refuses("brief", json!({"path": path}), OUTSIDE);
        session.refuses("diff", json!({"base": format!("dir:{path}")}), OUTSIDE);
    }
    session.refuses("diff", json!({"base": "HEAD"}), "git directory is outside");
    session.call("brief", json!({})).unwrap();
    session.end();

    let mut session = Session::start(&scratch, "mcp");
    session.call("diff", json!({"base": "HEAD", "path": "web"})).unwrap();
    let error = session.refuses("diff", json!({"base": scratch.home}), "error");
    assert!(!error.contains("for the folder"), "it tells that the folder exists: {error}");
    session.end();
}

#[test]
fn no_served_folder_holds_the_cache_or_supplies_the_configuration() {
    let scratch = Scratch::healthy();
    let mut session = Session::start(&scratch, "mcp . ../home");
    session.call("brief", json!({})).unwrap();
    session.end();
    assert!(files_below(&scratch.home).is_empty());

    scratch.run("mcp . ../home --cache-dir ../home/cache").exits(2, "the cache");
    scratch.configure(json!({})).run("mcp . ../home").exits(2, "the configuration");
    assert_eq!(scratch.run("mcp lost").exits(1, "lost").stdout, "");
}

#[test]
fn the_manuals_configuration_starts_a_server() {
    let scratch = Scratch::healthy();
    let configuration: Value = serde_json::from_str(&Page::read("docs/mcp.md").blocks("json")[0]).unwrap();
    let words: Vec<&str> =
        items(&configuration["mcpServers"]["codegenie"]["args"]).iter().flat_map(Value::as_str).collect();
    let mut session = Session::start(&scratch, &words.join(" ").replace("/path/to/shop", "."));
    session.call("brief", json!({})).unwrap();
    session.end();
}

#[test]
fn find_is_offered_only_with_a_fleet() {
    let scratch = crate::fleet::synced();
    let tools = |session: &mut Session| fields(&session.ask("tools/list", json!({}))["tools"], &["name"]);
    let mut plain = Session::start(&scratch, "mcp");
    assert!(!items(&tools(&mut plain)).contains(&json!(["find"])));
    plain.end();

    let mut session = Session::start(&scratch, "mcp --fleet");
    assert!(items(&tools(&mut session)).contains(&json!(["find"])));
    let printed = scratch.run("fleet find lodash@<4.17.21 --format json").succeeds().json();
    assert_eq!(session.data("find", json!({"package": "lodash@<4.17.21"})), printed);
    scratch.run("fleet add elsewhere").succeeds();
    let reply = session.call("find", json!({"package": "left-pad"})).unwrap();
    assert!(reply.contains("cannot_tell") && reply.contains("1 repo not covered"), "{reply}");
    session.refuses("find", json!({"advisories": "../home"}), OUTSIDE);
    session.end();
}
