//! Asks a local program for its version.

use std::collections::HashMap;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use codegenie_config::programs::{Programs, ask};
use codegenie_repo::Root;

use crate::notes::Notes;

/// The programs that a manifest's `tools` may name. Not a catalog: each is code that runs unconfined.
pub const ALLOWED_TOOLS: [&str; 1] = ["node"];
const TIME_LIMIT: Duration = Duration::from_secs(5);
const MAX_BYTES: u64 = 256;
/// From the folder that holds `bin/node`.
const NODE_HEADER: &str = "include/node/node_version.h";

/// By [`identity`], those that hold for every repository of this process, with or without a cache.
pub(crate) type KnownVersions = Mutex<HashMap<blake3::Hash, String>>;

#[derive(Debug)]
pub(crate) struct Tools {
    root: Root,
    known: Arc<KnownVersions>,
    notes: Option<Notes>,
    versions: [(AtomicBool, OnceLock<Option<String>>); ALLOWED_TOOLS.len()],
}

impl Tools {
    pub(crate) fn new(root: Root, known: Arc<KnownVersions>, notes: Option<Notes>) -> Self {
        Self { root, known, notes, versions: Default::default() }
    }

    /// A probe that waited for a program to start would hold up others, so that happens ahead of it.
    pub(crate) fn start(self: &Arc<Self>, names: &[String]) {
        for (tool, (is_started, _)) in ALLOWED_TOOLS.iter().zip(&self.versions) {
            if names.iter().any(|name| name == tool) && !is_started.swap(true, Ordering::Relaxed) {
                let tools = Arc::clone(self);
                thread::spawn(move || tools.version(tool));
            }
        }
    }

    /// The first line that `tool --version` prints. It runs at most once.
    pub(crate) fn version(&self, tool: &str) -> Option<String> {
        let index = ALLOWED_TOOLS.iter().position(|allowed| *allowed == tool)?;
        self.versions[index].1.get_or_init(|| self.recall_or_ask(tool)).clone()
    }

    fn recall_or_ask(&self, tool: &str) -> Option<String> {
        let programs = Programs::outside(Some(&self.root));
        let file = programs.find(tool)?.canonicalize().ok()?;
        let identity = identity(&file)?;
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let remembered = known().get(&identity).cloned();
        if let Some(version) = remembered.or_else(|| self.notes.as_ref()?.find(&identity)) {
            return Some(version);
        }
        let mut command = programs.command(tool, |_| false)?;
        let version = ask(command.arg("--version"), TIME_LIMIT, MAX_BYTES)?.lines().next()?.trim().to_owned();
        if is_node_itself(&file, &version) == Some(true) {
            known().insert(identity, version.clone());
            if let Some(notes) = &self.notes {
                notes.store(&identity, &version);
            }
        }
        Some(version)
    }
}

/// Differs once the file is replaced or written to, even if its time is then set back.
fn identity(file: &Path) -> Option<blake3::Hash> {
    let found = file.metadata().ok()?;
    let terms = (file, found.dev(), found.ino(), found.len(), found.ctime(), found.ctime_nsec());
    Some(blake3::hash(format!("{terms:?}").as_bytes()))
}

/// A version manager's shim may choose another version tomorrow. Node itself is no script, and lies beside the
/// header of the version that it prints.
fn is_node_itself(file: &Path, version: &str) -> Option<bool> {
    let mut start = [0; 2];
    fs::File::open(file).and_then(|mut file| file.read_exact(&mut start)).ok()?;
    let header = fs::read_to_string(file.parent()?.parent()?.join(NODE_HEADER)).ok()?;
    let number = |part: &str| header.split_once(&format!("#define NODE_{part}_VERSION "))?.1.split_whitespace().next();
    let stated = format!("v{}.{}.{}", number("MAJOR")?, number("MINOR")?, number("PATCH")?);
    Some(file.ends_with("bin/node") && start != *b"#!" && stated == version)
}
