//! Repository paths as the host wants them: relative, with `/`, and `.` for the root folder.

/// The folder that holds `path`.
pub fn parent(path: &str) -> &str {
    last_slash(path).map_or(".", |at| &path[..at])
}

/// The last part of `path`.
pub fn file_name(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

/// Several times quicker than `rfind` over the few bytes of a name.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The entry `name` of `folder`. For a path that a file supplied, use [`resolve`].
pub fn join(folder: &str, name: &str) -> String {
    if folder == "." { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Follows `relative` from `folder`. Gives `None` if it is absolute or leaves the repository.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().checked_sub(1)?),
            name => parts.push(name),
        }
    }
    Some(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
}

/// The rest of `path` below `folder`, or `.` if they are the same.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    match path.strip_prefix(folder) {
        Some("") => Some("."),
        _ if folder == "." => Some(path),
        rest => rest?.strip_prefix('/'),
    }
}

/// The way from `folder` to `path`, which may lie beside it or above.
pub fn relative(folder: &str, path: &str) -> String {
    let shared = ancestors(folder).enumerate().find_map(|(ups, above)| Some((ups, below(above, path)?)));
    let (ups, rest) = shared.unwrap_or((0, path));
    let way = "../".repeat(ups) + rest;
    way.strip_suffix("/.").unwrap_or(&way).to_owned()
}

/// `folder`, then each folder above it, ending with the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |&folder| (folder != ".").then(|| parent(folder)))
}

/// How many names lead from the root to `path`.
pub fn depth(path: &str) -> usize {
    if path == "." { 0 } else { path.split('/').count() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolves_only_inside_the_repository() {
        assert_eq!(resolve("a/b", "../c/./d/").as_deref(), Some("a/c/d"));
        assert_eq!(resolve("a", "..").as_deref(), Some("."));
        assert_eq!(resolve("a", "../../a"), None);
        assert_eq!(resolve(".", "/etc"), None);
    }

    #[test]
    fn a_shared_prefix_is_not_a_parent() {
        assert_eq!(below("app", "apps/web"), None);
        assert_eq!(below("apps", "apps/web"), Some("web"));
        assert_eq!(below(".", ".config/a"), Some(".config/a"));
        assert_eq!(below("apps", "apps"), Some("."));
        assert_eq!(ancestors("a/b").collect::<Vec<_>>(), ["a/b", "a", "."]);
    }
}
