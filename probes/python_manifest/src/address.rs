//! Tells from an address's syntax what kind of place it names.

use codegenie_sdk::path;

use crate::requirement::MAX_LENGTH;

/// The systems that pip can fetch from. The graph calls them all git.
pub(crate) const VERSION_CONTROL: [&str; 4] = ["git", "hg", "svn", "bzr"];

const ARCHIVES: [&str; 7] = [".whl", ".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar"];

pub(crate) enum Place {
    /// With the index or file's address, where it is known.
    Index(Option<String>),
    /// As `URL#COMMIT`.
    Repository(String),
    Archive(String),
    /// From the repository's root, or as written if it is outside.
    Folder(String),
}

impl Place {
    /// An address as pip takes it. A path starts at `base`.
    pub(crate) fn of(written: &str, base: &str) -> Self {
        let location = written.split('#').next().unwrap_or(written);
        let scheme = location.split(['+', ':']).next().filter(|scheme| scheme.len() < location.len());
        if scheme.is_some_and(|scheme| VERSION_CONTROL.contains(&scheme)) {
            return Self::repository(location, None);
        }
        if is_archive(location) || (location.contains("://") && !location.starts_with("file:")) {
            return Self::Archive(location.to_owned());
        }
        let folder = location.strip_prefix("file://").or(location.strip_prefix("file:")).unwrap_or(location);
        let folder = folder.split_once("${PROJECT_ROOT}").map_or(folder, |(_, rest)| rest.trim_start_matches('/'));
        let folder = folder.split(['[', ';']).next().unwrap_or(folder).trim().replace('\\', "/");
        Self::Folder(path::resolve(base, &folder).unwrap_or(folder))
    }

    /// `commit` wins over a revision that follows the address's path after `@`.
    pub(crate) fn repository(url: &str, commit: Option<&str>) -> Self {
        let url = url.strip_prefix("git+").unwrap_or(url);
        let host = url.find("://").map_or(0, |at| at + "://".len());
        let path = url[host..].find('/').map_or(url.len(), |at| host + at);
        let (url, revision) = match url[path..].rfind('@') {
            Some(at) => (&url[..path + at], Some(&url[path + at + 1..])),
            None => (url, None),
        };
        Self::Repository(commit.or(revision).map_or_else(|| url.to_owned(), |commit| format!("{url}#{commit}")))
    }
}

pub(crate) fn is_archive(location: &str) -> bool {
    ARCHIVES.iter().any(|extension| location.ends_with(extension))
}

/// An address as the graph may hold it: without a password or token, and short enough to repeat for each hash.
pub(crate) fn publishable(address: &str) -> Option<String> {
    if address.len() > MAX_LENGTH {
        return None;
    }
    let Some((scheme, rest)) = address.split_once("://").filter(|(scheme, _)| scheme.contains("http")) else {
        return Some(address.to_owned());
    };
    let authority = rest.split('/').next().unwrap_or(rest);
    Some(format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..]))
}
