//! `codegenie implement`, with real git, bubblewrap and `node --test`. The models, `gh` and `glab` are scripted.

mod claude;
mod confinement;
mod endings;
mod engines;
mod forges;
mod guidance;
mod installs;
mod languages;
mod leave;
mod outcomes;
mod python;
mod several_specs;
mod stopping;
mod verdicts;

use std::collections::VecDeque;
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::server::{Reply, Server};
use crate::support::*;

const BRANCH: &str = "codegenie/sum";
const RIGHT: &str = "exports.sum = (a, b) => a + b;\n";
const WRONG: &str = "exports.sum = (a, b) => a - b;\n";
const TEST: &str = "require('node:test')('sums', () => require('node:assert').equal(require('./sum').sum(1, 2), 3));\n";

/// Logs its arguments, and keeps the latest pull request: its branch in `head`, its body in `body`, and in `draft`
/// whether it is one. The question about the login is logged apart, in `logins`.
const FORGE: &str = r#"node -e '
const fs = require("fs"), [name, ...words] = process.argv.slice(1), file = name => `${process.env.HOME}/${name}`;
fs.appendFileSync(file(words[0] == "auth" ? "logins" : "calls"), JSON.stringify([name, ...words]) + "\n");
const has = word => words.includes(word), after = word => words[words.indexOf(word) + 1], url = "https://git.example.test/a/b/7";
if (has("--body-file")) fs.copyFileSync(after("--body-file"), file("body"));
if (has("--description")) fs.writeFileSync(file("body"), after("--description"));
if (has("--draft") || has("--undo")) fs.writeFileSync(file("draft"), "true");
else if (words[1] == "ready" || has("--ready")) fs.writeFileSync(file("draft"), "false");
const head = after(has("--head") ? "--head" : "--source-branch");
if (words[1] == "create") fs.writeFileSync(file("head"), head), console.log(url);
if (words[1] == "list") {
  const isOpen = fs.existsSync(file("head")) && fs.readFileSync(file("head")) == head;
  const own = isOpen ? [JSON.parse(fs.readFileSync(file("draft")))] : [];
  const fork = {number: 1, iid: 1, isCrossRepository: true, source_project_id: 2, target_project_id: 1};
  console.log(JSON.stringify([fork, ...own.map(draft => ({number: 7, iid: 7, url, web_url: url, isDraft: draft, draft}))]));
}' "$(basename "$0")" "$@""#;

/// A Node project whose test fails until `sum.js` is written, with a bare remote and a scripted model.
struct Project {
    scratch: Scratch,
    server: Server,
    replies: Arc<Mutex<VecDeque<Reply>>>,
}

impl std::ops::Deref for Project {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

fn message(message: Value) -> Reply {
    Reply::json(json!({"choices": [{"message": message}]}))
}

fn say(words: &str) -> Reply {
    message(json!({"role": "assistant", "content": words}))
}

fn tool_call(tool: &str, arguments: impl ToString) -> Value {
    json!({"id": "1", "type": "function", "function": {"name": tool, "arguments": arguments.to_string()}})
}

fn call(tool: &str, arguments: impl ToString) -> Reply {
    message(json!({"role": "assistant", "content": null, "tool_calls": [tool_call(tool, arguments)]}))
}

fn write(path: &str, content: &str) -> Reply {
    call("write", json!({"path": path, "content": content}))
}

fn shell(command: &str) -> Reply {
    call("run", json!({"command": command}))
}

impl Project {
    fn new() -> Self {
        let scratch = Scratch::empty();
        scratch
            .scripts(json!({"test": "node --test"}))
            .write("sum.test.js", TEST)
            .write("docs/specs/sum.md", "# Add `sum`\n\nAdd two numbers.\n");
        scratch.commit();
        ["init -q --bare ../remote.git", "remote add origin ../remote.git", "push -q origin main"]
            .iter()
            .for_each(|line| _ = scratch.git(line));
        // A `claude` that is really installed must never be reached.
        scratch.program("../bin/gh", FORGE).program("../bin/glab", FORGE).program("../bin/claude", "exit 99");

        let replies = Arc::new(Mutex::new(VecDeque::new()));
        let script = Arc::clone(&replies);
        let server = Server::start(move |_| script.lock().unwrap().pop_front().unwrap_or_else(|| say("Done.")));
        Self { scratch, server, replies }
    }

    /// The model gives these replies, and after them has no more to do.
    fn model(&self, replies: impl IntoIterator<Item = Reply>) -> &Self {
        self.server.take_paths();
        *self.replies.lock().unwrap() = replies.into_iter().collect();
        self
    }

    /// With no engine named.
    fn bare(&self, flags: &str) -> Command {
        let mut command = self.codegenie(&format!("implement {flags}"));
        let path =
            command.get_envs().find(|(name, _)| *name == "PATH").unwrap().1.unwrap().to_str().unwrap().to_owned();
        command.env("PATH", format!("{}:{path}", self.home.with_file_name("bin").display()));
        command
    }

    fn command(&self, flags: &str) -> Command {
        self.bare(&format!("--endpoint {}/v1 {flags}", self.server.url))
    }

    fn implement(&self, flags: &str) -> Run {
        Run::of(&mut self.command(flags))
    }

    /// The body of each request to the model.
    fn asked(&self) -> Vec<Value> {
        self.server.requests().iter().map(|request| serde_json::from_str(&request.body).unwrap()).collect()
    }

    /// The last message of each request after the first, which is a tool's answer or a new prompt.
    fn told(&self) -> Vec<String> {
        self.asked()[1..]
            .iter()
            .map(|request| items(&request["messages"]).last().unwrap()["content"].as_str().unwrap().to_owned())
            .collect()
    }

    fn remote(&self, line: &str) -> String {
        self.git(&format!("--git-dir=../remote.git {line}"))
    }

    fn changed(&self) -> String {
        self.git(&format!("diff --name-only main {BRANCH}"))
    }

    fn forge_calls(&self) -> Vec<Vec<String>> {
        let calls = std::fs::read_to_string(self.home.join("calls")).unwrap_or_default();
        calls.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn forge_verbs(&self) -> String {
        self.forge_calls().iter().map(|words| words[2].clone()).collect::<Vec<_>>().join(" ")
    }

    fn is_draft(&self) -> bool {
        self.read("../home/draft").parse().unwrap()
    }

    /// The folder of the run for `sum.md`, or else of the only one.
    fn state(&self) -> std::path::PathBuf {
        let folders = std::fs::read_dir(self.home.join(".local/state/codegenie/implement")).unwrap().flatten();
        folders.max_by_key(|folder| folder.file_name().to_string_lossy().starts_with("sum-")).unwrap().path()
    }

    fn id(&self) -> String {
        self.state().file_name().unwrap().to_str().unwrap().to_owned()
    }

    fn resume(&self, flags: &str) -> Run {
        Run::of(&mut self.bare(&format!("--resume {} {flags}", self.id())))
    }

    fn audit(&self) -> String {
        std::fs::read_to_string(self.state().join("audit.jsonl")).unwrap()
    }
}
