//! The files that a graph names, from the repository's root.

use codegenie_sdk::path;
use serde::Deserialize;

/// `file` of the project in `folder`. One that leads out of the repository stays as it was written.
pub(super) fn resolve(folder: &str, file: &str) -> String {
    path::resolve(folder, file).unwrap_or_else(|| file.to_owned())
}

/// The manifests and lockfiles that the graph in `json` accounts for. Every run asks, so the packages are skipped.
pub fn accounted_files(json: &str) -> serde_json::Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Outline {
        projects: Vec<ProjectOutline>,
        #[serde(default)]
        other_files: Vec<String>,
    }
    #[derive(Deserialize)]
    struct ProjectOutline {
        path: String,
        lockfile: Option<String>,
        files: Option<Vec<String>>,
    }
    let Outline { projects, other_files } = serde_json::from_str(json)?;
    let mut accounted: Vec<String> = other_files.iter().map(|file| resolve(".", file)).collect();
    for ProjectOutline { path, lockfile, files } in &projects {
        accounted.extend(files.as_deref().unwrap_or(lockfile.as_slice()).iter().map(|file| resolve(path, file)));
    }
    Ok(accounted)
}
