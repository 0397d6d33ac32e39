//! Names this build of the host, for the cache.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Whatever decides an answer, or what becomes of a result.
const HOST_SOURCES: &[&str] = &[
    "Cargo.lock",
    "wit",
    "schema/graph.schema.json",
    "host/base/src",
    "host/document/src",
    "host/gather/src",
    "host/repo/src",
    "host/sandbox/src",
    "host/sanitize/src",
    "host/schema/src",
    "probes/facts/src",
    "probes/sdk/src",
];

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");

    let mut build = blake3::Hasher::new();
    for source in HOST_SOURCES {
        for file in watched_files(&root.join(source))? {
            build.update(&fs::read(file)?);
        }
    }
    println!("cargo::rustc-env=CODEGENIE_HOST_BUILD={}", &build.finalize().to_hex()[..16]);
    Ok(())
}

fn watched_files(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", path.display());
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            files.extend(watched_files(&entry.path())?);
        }
    }
    files.sort();
    Ok(files)
}
