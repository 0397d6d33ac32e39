//! Whole runs, from the built-in probes run natively to a scripted server on loopback.

mod gathered;
mod places;
mod replies;
#[allow(dead_code, unreachable_pub, reason = "the tests of the binary use the rest")]
#[path = "../../../../tests/support/server.rs"]
mod server;
mod upgrades;

use std::path::Path;

use codegenie_config::ResearchConfig;
use codegenie_config::programs::Programs;
use codegenie_document::Snapshot;
use serde_json::{Value, json};

use crate::manifest::{Code, Manifest, Package};
use crate::{Network, Settings, research};
use gathered::snapshot;
use server::{Reply, Request, Server};

/// How a run differs from the usual one.
#[derive(Default)]
struct Options<'a> {
    /// The start of the registries' paths.
    prefix: &'a str,
    mirror_of: &'a [String],
    store: Option<&'a Path>,
    is_offline: bool,
}

fn run(snapshot: &Snapshot, server: &Server, options: &Options<'_>) -> Manifest {
    let config = ResearchConfig {
        npm_registry: Some(format!("{}{}/npm", server.url, options.prefix)),
        pypi_index: Some(format!("{}{}/simple", server.url, options.prefix)),
        github_api: Some(format!("{}/github", server.url)),
        ..ResearchConfig::default()
    };
    let settings = Settings {
        config: &config,
        mirror_of: options.mirror_of,
        network: if options.is_offline { Network::Never } else { Network::WhenNeeded },
        store: options.store.map(Path::to_owned),
        programs: &Programs::outside(None),
        exec: false,
        progress: &|_, _, _| {},
    };
    research(snapshot, &settings).unwrap()
}

fn run_on(files: &[(&str, &str)], server: &Server) -> Manifest {
    run(&snapshot(files), server, &Options::default())
}

fn package<'a>(manifest: &'a Manifest, id: &str) -> &'a Package {
    manifest.packages.iter().find(|package| package.id == id).expect(id)
}

fn codes(manifest: &Manifest, id: &str) -> Vec<Code> {
    package(manifest, id).warning_codes.iter().copied().collect()
}

/// The document of the npm package that is asked for.
fn packument(request: &Request, versions: Value, latest: &str) -> Value {
    json!({"name": request.path.rsplit('/').next(), "versions": versions, "dist-tags": {"latest": latest}})
}
