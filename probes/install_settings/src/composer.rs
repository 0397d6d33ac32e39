//! Composer's `repositories`, which are a list or a map by name.

use codegenie_sdk::Node;

use crate::recorder::Recorder;

/// Takes one item of the list, or the whole map.
pub(crate) fn repositories(node: &Node, recorder: &mut Recorder) {
    if node["type"].text().is_some() {
        return repository(node, recorder);
    }
    for (name, entry) in node.entries() {
        if entry.as_bool() == Some(false) {
            recorder.default_off(entry.line(), &format!("repositories.{name}"));
        }
        repository(entry, recorder);
    }
}

fn repository(repository: &Node, recorder: &mut Recorder) {
    let url = &repository["url"];
    match (repository["type"].as_str(), url.as_str()) {
        (Some("path"), Some(folder)) => recorder.replaced_by_folder(url.line(), folder, folder),
        (_, Some(address)) => recorder.listed_source(url.line(), "repositories", address),
        _ => {}
    }
    for package in repository["package"].one_or_many() {
        for url in [&package["dist"]["url"], &package["source"]["url"]] {
            if let Some(address) = url.as_str() {
                recorder.replaced(url.line(), package["name"].as_str().unwrap_or("package"), address);
            }
        }
    }
}
