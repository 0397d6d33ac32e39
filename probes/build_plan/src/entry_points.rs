//! The files where a project's programs or its library start.

use codegenie_sdk::{Node, path};

use crate::files::Files;
use crate::projects::Project;

const MAX_LISTED: usize = 10;
/// How many source files of a project's own folder are searched for one that no name gives away.
const SOURCES_SEARCHED: usize = 50;

/// Those that its manifest names, then one in its folder with a marker, and then those with a usual name.
pub(crate) fn of<'a>(files: &Files<'a>, project: &Project<'a>) -> Vec<String> {
    let declared = project.runtime.entry_keys.iter().flat_map(|entry| {
        let manifests = files.matching(project.folder, &entry.files).into_iter();
        let written = manifests.filter_map(|file| files.value(file, &entry.key)).flat_map(paths);
        written.filter_map(|written| files.get(&path::resolve(project.folder, written)?))
    });
    let markers = &project.runtime.entry_markers;
    let searched = project.sources.iter().copied().take(if markers.is_empty() { 0 } else { SOURCES_SEARCHED });
    let mut beside = searched.filter(|file| path::parent(file.path) == project.folder);
    let marked = beside.find(|&file| files.source_has(file, markers));
    let mut usual = project.entry_points.clone();
    usual.sort_by_cached_key(|&(rank, file)| (rank, path::depth(file.path), file.path));

    let mut listed: Vec<String> = Vec::new();
    for file in declared.chain(marked).chain(usual.into_iter().map(|(_, file)| file)) {
        if listed.len() < MAX_LISTED && !listed.iter().any(|known| known == file.path) {
            listed.push(file.path.to_owned());
        }
    }
    listed
}

/// One path, a table of them, or a list of tables that have a `path`.
fn paths<'n>(value: &'n Node<'_>) -> Vec<&'n str> {
    let in_table = value.entries().map(|(_, path)| path);
    let in_list = value.items().iter().map(|target| &target["path"]);
    std::iter::once(value).chain(in_table).chain(in_list).filter_map(Node::as_str).collect()
}
