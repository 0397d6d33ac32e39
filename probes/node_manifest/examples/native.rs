//! Prints the milliseconds that this probe takes on a folder outside the sandbox, for `make bench`.

use std::path::Path;
use std::time::Instant;
use std::{env, fs, io};

use codegenie_probe_node_manifest::NodeManifest;
use codegenie_sdk::testing::MemoryRepo;
use codegenie_sdk::{Probe, Report};

/// Adds the manifests and lockfiles below `folder`.
fn load(mut repo: MemoryRepo, root: &Path, folder: &Path) -> io::Result<MemoryRepo> {
    for entry in fs::read_dir(root.join(folder))? {
        let path = folder.join(entry?.file_name());
        if root.join(&path).is_dir() {
            repo = load(repo, root, &path)?;
        } else if path
            .extension()
            .is_some_and(|extension| ["json", "lock", "yaml"].iter().any(|known| extension == *known))
        {
            repo = repo.file(&path.to_string_lossy(), fs::read(root.join(&path))?);
        }
    }
    Ok(repo)
}

fn main() -> codegenie_sdk::Result<()> {
    let root = env::args().nth(1).ok_or("usage: native FOLDER")?;
    let repo = load(codegenie_probe_common::testing::repo(&[]), Path::new(&root), Path::new(""))?;
    let started = Instant::now();
    NodeManifest::gather(&repo, &mut Report::default())?;
    println!("{}", started.elapsed().as_secs_f64() * 1000.0);
    Ok(())
}
