//! Asks a local program for its version.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use codegenie_config::programs::{Programs, ask};
use codegenie_repo::Root;

/// The programs that a manifest's `tools` may name. Not a catalog: each is code that runs unconfined.
pub const ALLOWED_TOOLS: [&str; 1] = ["node"];
const TIME_LIMIT: Duration = Duration::from_secs(5);
const MAX_BYTES: u64 = 256;

#[derive(Debug, Default)]
pub(crate) struct Tools([(AtomicBool, OnceLock<Option<String>>); ALLOWED_TOOLS.len()]);

impl Tools {
    /// A probe that waited for a program to start would hold up others, so that happens ahead of it.
    pub(crate) fn start(self: &Arc<Self>, names: &[String], root: &Root) {
        for (tool, (is_started, _)) in ALLOWED_TOOLS.iter().zip(&self.0) {
            if names.iter().any(|name| name == tool) && !is_started.swap(true, Ordering::Relaxed) {
                let tools = Arc::clone(self);
                let root = root.clone();
                tokio::task::spawn_blocking(move || tools.version(tool, &root));
            }
        }
    }

    /// The first line that `tool --version` prints. It runs at most once.
    pub(crate) fn version(&self, tool: &str, root: &Root) -> Option<String> {
        let index = ALLOWED_TOOLS.iter().position(|allowed| *allowed == tool)?;
        self.0[index].1.get_or_init(|| run(tool, root)).clone()
    }
}

fn run(tool: &str, root: &Root) -> Option<String> {
    let mut command = Programs::outside(Some(root)).command(tool, |_| false)?;
    Some(ask(command.arg("--version"), TIME_LIMIT, MAX_BYTES)?.lines().next()?.trim().to_owned())
}
