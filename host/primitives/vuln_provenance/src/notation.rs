//! The ways in which other tools write a version after a name: `idna:3.6`, `idna 3.6`, `group:artifact:1.0`.

/// Each of these starts a version or a range.
const SIGNS: [char; 9] = ['@', '<', '>', '=', '!', '~', '^', '[', '('];
/// Maven prints one of these last.
const SCOPES: [&str; 6] = ["compile", "provided", "runtime", "test", "system", "import"];

/// The name and the versions in `text`. After a name that `is_package`, any word is a version.
pub(crate) fn split(text: &str, is_package: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    let end = text.match_indices(SIGNS).map(|(at, _)| at).find(|at| *at > 0).unwrap_or(text.len());
    let head = text[..end].trim_end();
    if let Some((name, _)) = head.split_once(char::is_whitespace) {
        return Some((name.trim_end_matches(':'), text[name.len()..].trim())).filter(|(_, rest)| is_version(rest));
    }
    let tail = &text[end..];
    if let Some(name) = head.strip_suffix(':').or(tail.starts_with(['^', '(']).then_some(head)) {
        // Bundler writes `rack (2.2.3)`.
        let bare = tail.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|rest| !rest.contains(','));
        return Some((name, bare.unwrap_or(tail)));
    }
    let mut parts: Vec<&str> = head.split(':').collect();
    if parts.len() > 3 {
        parts.pop_if(|last| SCOPES.contains(last));
    }
    match parts[..] {
        // That is a registry's port.
        [_, rest, ..] if rest.contains('/') => None,
        [name, version] if is_version(version) || is_package(name) => Some((name, version)),
        [name, epoch, _] if epoch.parse::<u32>().is_ok() => Some((name, &head[name.len() + 1..])),
        // A type comes before the version, and a classifier on either side.
        [group, artifact, ref rest @ .., last] => {
            let version = rest.iter().copied().find(|part| is_version(part)).unwrap_or(last);
            Some((&head[..group.len() + 1 + artifact.len()], version))
        }
        _ => None,
    }
}

fn is_version(text: &str) -> bool {
    text.strip_prefix('v').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit())
}
