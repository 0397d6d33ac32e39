//! `codegenie fleet`, on remotes that lie in the scratch repository's folder.

mod addresses;
mod answers;
mod like_why;
mod store;
mod syncing;

use serde_json::{Value, json};

use crate::support::*;

const STORE: &str = "../home/.local/share/codegenie/fleet.sqlite";
const MIRRORS: &str = "../home/.local/share/codegenie/fleet.sqlite.mirrors";
const DAY: u32 = 86_400;

impl Scratch {
    /// Commits a project in which `express` brings in this version of `lodash`, and gives the commit.
    pub fn remote(&self, name: &str, lodash: &str) -> String {
        let manifest = json!({"name": name, "dependencies": {"express": "^4"}});
        let packages = json!({
            "": manifest,
            "node_modules/express": {"version": "4.19.2", "dependencies": {"lodash": "*"}},
            "node_modules/lodash": {"version": lodash},
        });
        self.write(format!("{name}/package.json"), manifest.to_string());
        self.write(
            format!("{name}/package-lock.json"),
            json!({"lockfileVersion": 3, "packages": packages}).to_string(),
        );
        self.commit_in(name)
    }

    pub fn commit_in(&self, name: &str) -> String {
        let lines = ["init -q", "add -A", "commit -q --allow-empty -m change", "rev-parse HEAD"];
        lines.map(|line| self.git(&format!("-C {name} {line}")))[3].clone()
    }

    /// Runs a command of `fleet` on this day of 1970.
    fn on_day(&self, day: u32, line: &str) -> Run {
        Run::of(self.codegenie(&format!("fleet {line}")).env("SOURCE_DATE_EPOCH", (day * DAY).to_string()))
    }

    #[track_caller]
    fn fleet(&self, line: &str) -> Value {
        self.run(&format!("fleet {line} --format json")).succeeds().json()
    }

    /// Each repository's name and state.
    #[track_caller]
    fn states(&self) -> Value {
        fields(&self.fleet("status")["repos"], &["repo", "state"])
    }

    fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(STORE)).unwrap()
    }

    /// Puts a program before git, which runs `script` first.
    fn with_git(&self, script: &str, line: &str) -> std::process::Command {
        let real = self.sh("command -v git").stdout;
        self.program("../bin/git", &format!("{script}\nexec {} \"$@\"", real.trim()));
        let mut command = self.codegenie(line);
        command.env("PATH", format!("{}:{}", self.path("../bin").display(), std::env::var("PATH").unwrap()));
        command
    }
}

/// `old` has lodash 4.17.20 and `new` 4.17.21, and both are synced.
pub fn synced() -> Scratch {
    let scratch = Scratch::empty();
    scratch.remote("old", "4.17.20");
    scratch.remote("new", "4.17.21");
    scratch.run("fleet add old new").succeeds();
    scratch.run("fleet sync").succeeds();
    scratch
}
