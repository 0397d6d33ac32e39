//! Tells which `gradle.properties` files hold only settings. One with a version may decide a package's.

use codegenie_probe_common::fixtures::Fixtures;
use codegenie_sdk::{Repo, Result, caps, text};

pub(crate) fn without_versions(repo: &impl Repo, fixtures: &Fixtures) -> Result<Vec<String>> {
    let is_plain = |text: String| text::merge_marker(&text).is_none() && !text.lines().any(may_set_version);
    let mut files = repo.files(&["**/gradle.properties"])?;
    files.retain(|file| !fixtures.hold(file) && repo.read_text(file, caps::MANIFEST).is_ok_and(is_plain));
    Ok(files)
}

/// `version` alone is the project's own.
fn may_set_version(line: &str) -> bool {
    let line = line.trim();
    let (key, value) = line.split_once(['=', ':', ' ', '\t']).unwrap_or(("", line));
    let value = value.trim_start_matches(['=', ':', ' ', '\t']);
    let has_dotted_number = value.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'.');
    let is_version = has_dotted_number || value.starts_with(|first: char| first.is_ascii_digit());
    !line.starts_with(['#', '!'])
        && key != "version"
        && !key.starts_with("org.gradle.")
        && (is_version || key.to_lowercase().contains("version"))
}
