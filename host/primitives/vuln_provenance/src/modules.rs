//! Finds the module that holds an import path, as `example.test/net` holds `example.test/net/http2`.

use crate::app::App;
use crate::evidence::Evidence;
use crate::subject::Subject;

/// Whether `path` lies below `module`. Only a name that starts with a domain is an import path, and `/v2` after it
/// names another module.
pub(crate) fn holds(module: &str, path: &str) -> bool {
    let is_major =
        |part: &str| part.strip_prefix('v').and_then(|number| number.parse().ok()).is_some_and(|n: u32| n > 1);
    let below = path.strip_prefix(module).and_then(|rest| rest.strip_prefix('/'));
    below.is_some_and(|below| first_part(module).contains('.') && !is_major(first_part(below)))
}

/// Those of `candidates` that supply `path` from above it. In each project, that is the one with the longest name.
pub(crate) fn holding<'e>(
    evidence: &Evidence<'_>,
    candidates: impl Iterator<Item = &'e Subject>,
    path: &str,
) -> Vec<&'e Subject> {
    let on_path: Vec<&Subject> =
        candidates.filter(|one| !one.ecosystem.tooling && (one.name == path || holds(&one.name, path))).collect();
    if on_path.iter().all(|one| one.name == path) {
        return Vec::new();
    }
    let of_app = |app: &App| longest(on_path.iter().copied().filter(|one| app.has(one)).collect());
    let of_image = longest(on_path.iter().copied().filter(|one| evidence.copies(one).next().is_some()).collect());
    evidence.apps.iter().flat_map(of_app).chain(of_image).filter(|one| one.name != path).collect()
}

fn first_part(path: &str) -> &str {
    path.split_once('/').map_or(path, |(first, _)| first)
}

fn longest(mut subjects: Vec<&Subject>) -> Vec<&Subject> {
    let length = subjects.iter().map(|one| one.name.len()).max();
    subjects.retain(|one| Some(one.name.len()) == length);
    subjects
}
