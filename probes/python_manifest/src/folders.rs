//! Sorts the repository's Python files by the folder whose project they belong to.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::fixtures::Fixtures;
use codegenie_sdk::{Host, Result, path};

pub(crate) const PYPROJECT: &str = "pyproject.toml";
pub(crate) const SETUP_CFG: &str = "setup.cfg";
pub(crate) const PIPFILE: &str = "Pipfile";

/// The manifests and lockfiles, and the requirements files that are known by their names.
pub(crate) const GLOBS: &[&str] = &[
    "**/pyproject.toml",
    "**/setup.cfg",
    "**/Pipfile",
    "**/Pipfile.lock",
    "**/pdm.lock",
    "**/pylock.toml",
    "**/pylock.*.toml",
    "**/*requirements*.txt",
    "**/*requirements*.in",
    "**/requirements*.lock",
    "**/*constraints*.txt",
    "**/*requirements*/**/*.txt",
    "**/requirements/**/*.in",
    "**/*requirements*.pip",
    "**/requirements/**/*.pip",
];

/// These mean nothing by themselves.
const DEPENDENT_GLOBS: &[&str] = &["**/uv.lock", "**/poetry.lock", "**/tox.ini", "**/tox.toml", "**/hatch.toml"];

const LIST_FOLDER: &str = "requirements";

#[derive(Default)]
pub(crate) struct Folder {
    /// The names of its manifests and lockfiles.
    pub(crate) names: BTreeSet<String>,
    pub(crate) lists: Lists,
}

/// Requirements files, by how sure their names make that.
#[derive(Clone, Default)]
pub(crate) struct Lists {
    /// `requirements*.txt`
    pub(crate) usual: Vec<String>,
    /// Such as `dev-requirements.txt` and `requirements/base.txt`.
    pub(crate) likely: Vec<String>,
    /// Those that count only if a tool generated them, or for their hashes.
    pub(crate) possible: Vec<String>,
}

pub(crate) fn find(host: &impl Host) -> Result<BTreeMap<String, Folder>> {
    let fixtures = Fixtures::load(host)?;
    let mut files: BTreeSet<String> = host.files(&[GLOBS, DEPENDENT_GLOBS].concat())?.into_iter().collect();
    files.extend(compiled_by_any_name(host)?);
    files.retain(|file| !fixtures.hold(file));
    let is_project_file = |file: &&String| has_usual_name(file) || path::file_name(file) == PYPROJECT;
    let project_folders: BTreeSet<&str> = files.iter().filter(is_project_file).map(|file| path::parent(file)).collect();

    let mut folders = BTreeMap::<String, Folder>::new();
    for file in &files {
        let name = path::file_name(file);
        let parent = path::parent(file);
        let is_list = [".txt", ".in", ".pip"].iter().any(|end| name.ends_with(end)) || name.starts_with(LIST_FOLDER);
        if !is_list {
            folders.entry(parent.to_owned()).or_default().names.insert(name.to_owned());
            continue;
        }
        // An input is read through its output.
        if file.strip_suffix(".in").is_some_and(|stem| files.contains(&format!("{stem}.txt"))) {
            continue;
        }
        let list_folder = path::ancestors(parent).find(|folder| path::file_name(folder) == LIST_FOLDER);
        // A project inside that folder keeps its own files.
        let nearest =
            path::ancestors(parent).find(|folder| project_folders.contains(folder) || Some(*folder) == list_folder);
        let in_list_folder = list_folder.is_some() && nearest == list_folder;
        let owner = match nearest.filter(|_| in_list_folder) {
            Some(folder) if project_folders.contains(folder) => folder,
            Some(folder) => path::parent(folder),
            None => parent,
        };
        let lists = &mut folders.entry(owner.to_owned()).or_default().lists;
        if has_usual_name(file) {
            lists.usual.push(file.clone());
        } else if (list_folder.is_some() || name.contains(LIST_FOLDER)) && !name.contains("constraints") {
            lists.likely.push(file.clone());
        } else if name.ends_with(".txt") {
            lists.possible.push(file.clone());
        }
    }
    Ok(folders)
}

/// Each `.txt` that has a `.in` of the same name.
fn compiled_by_any_name(host: &impl Host) -> Result<Vec<String>> {
    let inputs = host.files(&["**/*.in"])?;
    let stems: BTreeSet<&str> = inputs.iter().filter_map(|file| file.strip_suffix(".in")).collect();
    let mut texts = if stems.is_empty() { Vec::new() } else { host.files(&["**/*.txt"])? };
    texts.retain(|file| file.strip_suffix(".txt").is_some_and(|stem| stems.contains(stem)));
    Ok(texts)
}

pub(crate) fn has_usual_name(file: &str) -> bool {
    path::file_name(file).starts_with("requirements") && file.ends_with(".txt")
}

impl Lists {
    /// Without the files of a project further up. One that it only takes constraints from may still be a lockfile.
    pub(crate) fn unclaimed(&self, claimed: &BTreeSet<String>, read: &BTreeSet<String>) -> Self {
        let free = |files: &[String]| files.iter().filter(|file| !claimed.contains(*file)).cloned().collect();
        let constraints = self.usual.iter().chain(&self.likely).filter(|file| claimed.contains(*file));
        let possible = self.possible.iter().chain(constraints).filter(|file| !read.contains(*file));
        Self { usual: free(&self.usual), likely: free(&self.likely), possible: possible.cloned().collect() }
    }
}
