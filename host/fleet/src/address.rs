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
    /// The same for all spellings of one repository.
    pub(crate) identity: String,
}

impl Address {
    /// A relative path starts at the current folder.
    pub fn parse(written: &str, sanitizer: &Sanitizer) -> Result<Self> {
        if !is_path(written) && (may_hold_credential(written) || sanitizer.text(written) != written) {
            let start = written.split('?').next().unwrap_or_default();
            let host = start.rsplit_once('@').or(start.split_once("://")).map_or(start, |(_, rest)| rest);
            // A password may hold a `?` too, so what looks like a host may be its start.
            let is_sure = !written[start.len()..].contains('@');
            let what = if is_sure {
                format!("the address of `{}`", sanitizer.shortened(host, MAX_BYTES))
            } else {
                "an address".to_owned()
            };
            let error = Error::usage(format!("{what} holds a credential, and none is stored"));
            return Err(error.hint("leave it out, and let a git credential helper or an SSH key supply it"));
        }
        check(written)?;
        let (remote, identity) = if is_path(written) {
            let path = Path::new(written);
            let whole = std::path::absolute(path).map_err(|error| Error::cannot("find", path, error))?;
            // It need not exist yet, or any more.
            (text_of(whole.components().as_path())?, text_of(&whole.canonicalize().unwrap_or(whole))?)
        } else {
            (written.to_owned(), without_ending(written).to_owned())
        };
        Ok(Self { written: written.to_owned(), remote, identity })
    }

    /// The path, if it is one.
    pub fn path(&self) -> Option<&Path> {
        Some(Path::new(&self.remote)).filter(|path| path.is_absolute())
    }
}

/// A password, which may hold a slash, or a query.
fn may_hold_credential(address: &str) -> bool {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    rest.contains('?') || rest.rsplit_once('@').is_some_and(|(user, _)| user.contains(':'))
}

/// A forge takes `shop` and `shop.git` for one repository. On a disk, they are two folders.
fn without_ending(address: &str) -> &str {
    let address = address.trim_end_matches('/');
    if address.starts_with("file:") { address } else { address.strip_suffix(".git").unwrap_or(address) }
}

/// For a path that is missing, git would take the one beside it that ends in `.git`.
pub(crate) fn require_present(remote: &str) -> Result<()> {
    // An escape in a URL is git's to decode.
    let path = Path::new(remote.strip_prefix("file://").filter(|path| !path.contains('%')).unwrap_or(remote));
    if path.is_absolute() {
        path.metadata().map_err(|error| Error::cannot("open", path, error))?;
    }
    Ok(())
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

fn text_of(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).ok_or_else(|| Error::cannot("store", path, "its name is not UTF-8"))
}
