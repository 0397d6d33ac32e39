//! Names the code that turns a gather into rows, so that a release which changes it gathers everything again.

use std::error::Error;
use std::{env, fs};

const SOURCES: [&str; 4] =
    ["src", "../cli/src/commands/fleet/scanner.rs", "../diff/src", "../primitives/vuln_provenance/src"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut build = blake3::Hasher::new();
    env::set_current_dir(env::var("CARGO_MANIFEST_DIR")?)?;
    for folder in SOURCES {
        println!("cargo::rerun-if-changed={folder}");
        for entry in ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build() {
            let path = entry?.into_path();
            if path.is_file() {
                build.update(&fs::read(path)?);
            }
        }
    }
    println!("cargo::rustc-env=CODEGENIE_FLEET_BUILD={}", &build.finalize().to_hex()[..16]);
    Ok(())
}
