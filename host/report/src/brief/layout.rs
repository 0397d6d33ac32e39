//! Where things lie: the folders at the top, and the members of workspaces.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use codegenie_base::words::counted;
use codegenie_document::LiveFiles;
use codegenie_document::graph::Project;

use crate::highlights::{Medium, Projects, folder};
use crate::markdown::code;

#[derive(Default)]
struct Folder<'a> {
    files: usize,
    /// The number of files below each folder in it.
    children: BTreeMap<&'a str, usize>,
}

/// The first workspace and the other projects lead, and further workspaces come last. Stored output has no `files`.
pub(super) fn items(files: Option<&dyn LiveFiles>, graphs: &[Project], projects: &Projects) -> Vec<String> {
    let mut workspaces = graphs.iter().filter_map(members);
    let mut items = Vec::from_iter(workspaces.next());
    items.extend(projects.others(Medium::Markdown).map(|others| format!("Other projects: {others}")));
    items.extend(files.map(folders).unwrap_or_default());
    items.extend(workspaces);
    items
}

/// An item for each folder of the root that isn't hidden, the largest first, with the largest folders in it.
fn folders(files: &dyn LiveFiles) -> Vec<String> {
    let mut folders: BTreeMap<&str, Folder<'_>> = BTreeMap::new();
    for (name, rest) in files.paths().iter().filter_map(|path| first_folder(path)) {
        let folder = folders.entry(name).or_default();
        folder.files += 1;
        if let Some((child, _)) = first_folder(rest) {
            *folder.children.entry(child).or_default() += 1;
        }
    }
    let mut folders = Vec::from_iter(folders);
    folders.sort_by_key(|(_, folder)| Reverse(folder.files));
    folders.into_iter().map(|(name, folder)| describe(name, folder, files)).collect()
}

fn first_folder(path: &str) -> Option<(&str, &str)> {
    path.split_once('/').filter(|(name, _)| !name.starts_with('.'))
}

/// These names come from the listing and from no probe, so nothing has sanitized them yet.
fn describe(name: &str, folder: Folder<'_>, files: &dyn LiveFiles) -> String {
    let mut children = Vec::from_iter(folder.children);
    children.sort_by_key(|&(_, count)| Reverse(count));
    let children = Medium::Markdown.quote_all(children.iter().map(|(child, _)| files.sanitized(child)));
    let children = children.map_or(String::new(), |names| format!("; {names}"));
    format!("{}: {}{children}", code(&(files.sanitized(name) + "/")), counted(folder.files as u64, "file"))
}

/// The members of a workspace, the shallowest first; none for a project that has no members.
fn members(project: &Project) -> Option<String> {
    let paths = project.importers.iter().map(|importer| importer.path.as_str());
    let mut paths: Vec<&str> = paths.filter(|path| *path != project.path).collect();
    paths.sort_by_key(|path| path.matches('/').count());
    let names = Medium::Markdown.quote_all(paths)?;
    Some(format!("{} workspace in {}: {names}", code(&project.ecosystem.name), folder(&project.path, Medium::Markdown)))
}
