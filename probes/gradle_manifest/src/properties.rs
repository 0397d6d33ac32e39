//! Tells which `gradle.properties` files hold only settings. One with a version may decide a package's.

use codegenie_probe_common::fixtures::Fixtures;
use codegenie_sdk::{Repo, Result, caps, text};

/// What may stand before and after `version` in the name of the project's own, as in `appVersionCode`.
const OWNERS: &[&str] = &["", "project", "app", "application", "release", "artifact", "major", "minor", "patch"];
const PARTS: &[&str] = &["", "name", "code", "major", "minor", "patch", "build", "number", "suffix"];
/// Levels of the Android platform, which is no package.
const PLATFORM_LEVELS: &[&str] = &["minsdk", "targetsdk", "compilesdk"];

pub(crate) fn without_versions(repo: &impl Repo, fixtures: &Fixtures) -> Result<Vec<String>> {
    let is_plain = |text: String| text::merge_marker(&text).is_none() && !text.lines().any(may_set_version);
    let mut files = repo.files(&["**/gradle.properties"])?;
    files.retain(|file| !fixtures.hold(file) && repo.read_text(file, caps::MANIFEST).is_ok_and(is_plain));
    Ok(files)
}

fn may_set_version(line: &str) -> bool {
    let line = line.trim();
    let (key, value) = line.split_once(['=', ':', ' ', '\t']).unwrap_or(("", line));
    let value = value.trim_start_matches(['=', ':', ' ', '\t']);
    let has_dotted_number = value.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'.');
    let is_version = has_dotted_number || value.starts_with(|first: char| first.is_ascii_digit());
    !line.starts_with(['#', '!']) && !is_about_the_build(key) && (is_version || key.to_lowercase().contains("version"))
}

/// The project's own version, what it is published with, or a setting of the tools.
fn is_about_the_build(key: &str) -> bool {
    let name = key.to_lowercase().replace(['.', '_', '-'], "");
    let is_own =
        name.split_once("version").is_some_and(|(owner, part)| OWNERS.contains(&owner) && PARTS.contains(&part));
    let level = name.strip_prefix("android").unwrap_or(&name);
    is_own
        || PLATFORM_LEVELS.contains(&level.strip_suffix("version").unwrap_or(level))
        || key.starts_with("org.gradle.")
        || key.starts_with("POM_")
        || key.ends_with(".jvmargs")
}
