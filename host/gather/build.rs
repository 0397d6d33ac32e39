//! Checks the catalogs and embeds them as JSON, and names this build of the host for the cache.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[path = "src/catalog_check.rs"]
mod catalog_check;

/// Whatever decides an answer, or what becomes of a result.
const HOST_SOURCES: [&str; 6] =
    ["Cargo.lock", "wit", "host/gather/src", "host/repo/src", "host/sandbox/src", "probes/sdk/src"];

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");

    let mut build = blake3::Hasher::new();
    for source in HOST_SOURCES {
        for file in watched_files(&root.join(source))? {
            build.update(&fs::read(file)?);
        }
    }
    println!("cargo::rustc-env=CODEGENIE_HOST_BUILD={}", &build.finalize().to_hex()[..16]);

    let mut table = String::from("&[");
    for file in watched_files(&root.join("catalogs"))? {
        let name = file.file_stem().and_then(|stem| stem.to_str()).ok_or("a catalog has no name")?;
        let json = catalog(name, &file).map_err(|error| format!("catalogs/{name}.yaml: {error}"))?;
        table.push_str(&format!("({name:?}, {json:?}),"));
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("catalogs.rs"), table + "]")?;
    Ok(())
}

fn catalog(name: &str, file: &Path) -> Result<String, Box<dyn Error>> {
    let catalog: catalog_check::Catalog = serde_yaml::from_slice(&fs::read(file)?)?;
    catalog_check::check(name, &catalog.entries)?;
    Ok(serde_json::to_string(&catalog)?)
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
