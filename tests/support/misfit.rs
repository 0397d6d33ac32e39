//! Builds probes from source, and gives `tests/misfit` its script.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{Run, Scratch, project};

pub const MISFIT: &str = "test.misfit";
/// Where [`Scratch::misfit`] puts it.
pub const FILE: &str = "../misfit.wasm";

/// Builds a crate of this workspace as a component.
pub fn build_guest(name: &str) -> PathBuf {
    let target = project("target/guests");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(project("")).args([
        "build",
        "--locked",
        "--profile",
        "probe",
        "--target",
        "wasm32-wasip2",
        "-p",
        name,
    ]);
    Run::of(without_host_flags(&mut cargo).arg("--target-dir").arg(&target)).succeeds();
    target.join(format!("wasm32-wasip2/probe/{name}.wasm"))
}

/// Keeps what a coverage run sets up for the host away from a guest's build.
pub fn without_host_flags(command: &mut Command) -> &mut Command {
    let names = ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "RUSTC_WRAPPER", "CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"];
    names.iter().fold(command, |command, name| command.env_remove(name))
}

/// The misfit's manifest, with these keys added or replaced.
pub fn manifest(changes: Value) -> Value {
    let mut manifest =
        json!({"name": MISFIT, "version": "1", "description": "Misbehaves", "slice": "misfit", "schema": {}});
    manifest.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    manifest
}

pub fn scripted(describe: &str, gather: &str, manifest: &Value) -> Vec<u8> {
    static BUILT: LazyLock<Vec<u8>> = LazyLock::new(|| std::fs::read(build_guest("misfit")).unwrap());
    let script = format!("{describe}\n{gather}\n{manifest}\n");
    let at = BUILT.windows(script.len().max(1000)).position(|bytes| bytes.iter().all(|byte| *byte == b'.')).unwrap();
    [&BUILT[..at], script.as_bytes(), &BUILT[at + script.len()..]].concat()
}

impl Scratch {
    /// Puts a probe at [`FILE`] whose `gather` performs `act`.
    pub fn misfit(&self, act: &str, changes: Value) -> &Self {
        self.write(FILE, scripted("", act, &manifest(changes)))
    }

    /// The digest of the probe at [`FILE`].
    pub fn digest(&self) -> String {
        codegenie_document::Digest::of(&std::fs::read(self.path(FILE)).unwrap()).to_string()
    }
}
