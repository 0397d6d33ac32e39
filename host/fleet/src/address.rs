//! Where a repository is, checked so that git can take it for nothing but an address.

use std::path::Path;

use codegenie_base::{Error, Result};
use codegenie_sanitize::Sanitizer;

/// For any other, git would run a helper of that name.
const SCHEMES: [&str; 7] = ["https", "http", "ssh", "git+ssh", "ssh+git", "git", "file"];
const MAX_BYTES: usize = 2000;

/// A URL, SSH's `user@host:path`, or a path. It holds no credential.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// As the user wrote it.
    pub(crate) written: String,
    /// What git is given. A path is absolute.
    pub(crate) remote: String,
}

impl Address {
    /// A relative path starts at the current folder.
    pub fn parse(written: &str, sanitizer: &Sanitizer) -> Result<Self> {
        let authority = authority(written);
        // A password may hold a slash, and only a port of digits may follow a host.
        let has_password = authority.is_some_and(|text| match text.rsplit_once('@') {
            Some((user, _)) => user.contains(':'),
            None => {
                written.contains('@') && text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err())
            }
        });
        let has_query = written.contains("://") && written.contains('?');
        if has_password || has_query || (authority.is_some() && sanitizer.text(written) != written) {
            let host = written.rsplit_once('@').or(written.split_once("://")).map_or(written, |(_, rest)| rest);
            let host = sanitizer.shortened(host.split('?').next().unwrap_or_default(), MAX_BYTES);
            let error = Error::usage(format!("the address of `{host}` holds a credential, and none is stored"));
            return Err(error.hint("leave it out, and let a git credential helper or an SSH key supply it"));
        }
        check(written)?;
        let remote = if authority.is_some() { written.to_owned() } else { absolute(Path::new(written))? };
        Ok(Self { written: written.to_owned(), remote })
    }

    /// The path, if it is one.
    pub fn path(&self) -> Option<&Path> {
        Some(Path::new(&self.remote)).filter(|path| path.is_absolute())
    }

    /// The same for all spellings that a forge takes for one repository.
    pub(crate) fn identity(&self) -> &str {
        let remote = self.remote.trim_end_matches('/');
        // On a disk, `shop` and `shop.git` are two folders.
        let is_local = self.path().is_some() || remote.starts_with("file:");
        if is_local { remote } else { remote.strip_suffix(".git").unwrap_or(remote) }
    }
}

/// Refuses what git or SSH could take for an option or a helper.
pub(crate) fn check(address: &str) -> Result<()> {
    let is_option =
        |text: &str| text.starts_with('-') || text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("%2d"));
    let mut parts = authority(address).into_iter().flat_map(|text| text.split(['@', '[']));
    let scheme = address.split_once("://").map(|(scheme, _)| scheme).filter(|_| !is_path(address));
    let is_helper = |(name, _): (&str, &str)| !name.contains(['/', '[', ':']);
    let cause = if address.is_empty() || address.len() > MAX_BYTES || address.contains(char::is_control) {
        format!("it must be one line of at most {MAX_BYTES} bytes")
    } else if address.starts_with('-') || parts.any(is_option) {
        "it could be taken for an option".to_owned()
    } else if address.split_once("::").is_some_and(is_helper) || scheme.is_some_and(|one| !SCHEMES.contains(&one)) {
        "git would run a helper for it".to_owned()
    } else {
        return Ok(());
    };
    let error = Error::usage(format!("`{address:.200}` is no address of a repository")).because(cause);
    Err(error.hint("give a path, `user@host:path`, or a URL of https, http, ssh, git or file"))
}

/// As git decides it: by a slash before the first colon.
fn is_path(address: &str) -> bool {
    address.split_once(':').is_none_or(|(start, _)| start.contains('/'))
}

/// The user and the host; none for a path.
fn authority(address: &str) -> Option<&str> {
    if is_path(address) {
        return None;
    }
    match address.split_once("://") {
        Some((_, rest)) => rest.split('/').next(),
        None => address.split('/').next()?.rsplit_once(':').map(|(start, _)| start),
    }
}

/// It need not exist yet, or any more.
fn absolute(path: &Path) -> Result<String> {
    let whole = path.canonicalize().or_else(|_| std::path::absolute(path));
    let whole = whole.map_err(|error| Error::cannot("find", path, error))?;
    whole.into_os_string().into_string().map_err(|_| Error::cannot("store", path, "its name is not UTF-8"))
}
