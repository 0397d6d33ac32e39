//! `codegenie research`. Every address here is on loopback.

mod elsewhere;
mod failures;
mod github;
mod pypi;
mod real_registries;
mod store;
mod strict;
mod upgrades;
mod withheld;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::server::{Reply, Request, Server};
use crate::support::*;

/// A project that declares these names.
fn declaring(names: &str) -> Scratch {
    let dependencies: Value = names.split(' ').map(|name| (name, "^1.0.0")).collect();
    let scratch = Scratch::empty();
    scratch.write("package.json", json!({"name": "shop", "dependencies": dependencies}).to_string());
    scratch
}

/// The document of the package that is asked for, with these fields in its one version.
fn packument(request: &Request, fields: Value) -> Reply {
    let name = request.path.trim_start_matches("/npm/").replace("%2f", "/");
    let time = json!({"created": "2020-01-01T00:00:00.000Z", "1.0.0": "2024-05-06T07:08:09.123Z"});
    Reply::json(json!({"name": name, "versions": {"1.0.0": fields}, "time": time, "dist-tags": {"latest": "1.0.0"}}))
}

/// One server plays all three services.
fn plain_command(scratch: &Scratch, server: &Server, flags: &str) -> Command {
    let url = &server.url;
    scratch.codegenie(&format!(
        "research --npm-registry {url}/npm --pypi-index {url}/simple --github-api {url}/github {flags}"
    ))
}

fn command(scratch: &Scratch, server: &Server, flags: &str) -> Command {
    plain_command(scratch, server, &format!("--format json {flags}"))
}

#[track_caller]
fn research(scratch: &Scratch, server: &Server, flags: &str) -> Manifest {
    Manifest::of(&mut command(scratch, server, flags))
}

struct Manifest(Value);

impl Manifest {
    /// It must fit the published schema, and each source that it cites must be in it.
    #[track_caller]
    fn of(command: &mut Command) -> Self {
        let manifest = Self(Run::of(command).succeeds().json());
        assert_valid(&read_json(&project("schema/knowledge-manifest.schema.json")), &manifest.0);
        let cited = items(&manifest.0["packages"]).iter().flat_map(|package| items(&package["sourceIds"]));
        cited.for_each(|id| _ = manifest.source(id.as_str().unwrap()));
        manifest
    }

    #[track_caller]
    fn find(&self, list: &str, id: &str) -> &Value {
        items(&self.0[list])
            .iter()
            .find(|one| one["id"] == id)
            .unwrap_or_else(|| panic!("there is no {id} in {:#}", self.0[list]))
    }

    #[track_caller]
    fn package(&self, id: &str) -> &Value {
        self.find("packages", id)
    }

    #[track_caller]
    fn source(&self, id: &str) -> &Value {
        self.find("sources", id)
    }

    /// A package's status, then its warning codes.
    #[track_caller]
    fn outcome(&self, id: &str) -> String {
        let words = [&self.package(id)["status"]].into_iter().chain(items(&self.package(id)["warningCodes"]));
        words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }
}
