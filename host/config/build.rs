//! Checks the catalogs, and embeds them as JSON.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

#[path = "src/catalog_check.rs"]
mod catalog_check;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../catalogs");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();

    let mut table = String::from("&[");
    for file in files {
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
