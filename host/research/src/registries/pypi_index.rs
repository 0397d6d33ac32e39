//! A Python index's list of files, as a list of releases.

use std::collections::BTreeMap;
use std::io::Read;

use codegenie_document::loosest_spelling;
use html5gum::{Token, Tokenizer};
use serde::{Deserialize, Serialize};

use crate::bounded::{self, AnyField, Entries, MAX_ENTRIES};
use crate::fetch::Body;

/// An index that has only pages may answer 406 unless they are named.
pub(super) const ACCEPT: &str =
    "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1";
/// A page is held whole, unlike JSON.
const MAX_HTML_BYTES: u64 = 32 << 20;
const ARCHIVES: [&str; 6] = [".tar.gz", ".zip", ".tar.bz2", ".tgz", ".tar.xz", ".tar"];

#[derive(Deserialize)]
struct Document {
    files: Entries<File>,
    /// Only from version 1.1 of the API.
    #[serde(default)]
    versions: Entries<AnyField>,
    #[serde(default, rename = "project-status")]
    status: AnyField,
}

#[derive(Deserialize)]
struct File {
    filename: String,
    #[serde(default)]
    yanked: AnyField,
    #[serde(default, rename = "upload-time")]
    time: AnyField,
    #[serde(default, rename = "requires-python")]
    requires_python: AnyField,
}

/// A file, from JSON or from a page.
#[derive(Default)]
struct Upload {
    name: String,
    time: Option<String>,
    is_yanked: bool,
    yanked_reason: Option<String>,
    requires_python: Option<String>,
}

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Index {
    pub(super) releases: Vec<Listed>,
    pub(super) status: Option<String>,
}

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Listed {
    pub(super) version: String,
    pub(super) time: Option<String>,
    /// None if it has no files.
    pub(super) yanked: Option<bool>,
    pub(super) yanked_reason: Option<String>,
    pub(super) requires_python: Option<String>,
}

/// Equal for all spellings of one version.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(Result<pep440_rs::Version, String>);

impl Key {
    pub(super) fn of(version: &str) -> Self {
        Self(version.parse().map_err(|_| version.to_owned()))
    }
}

/// A file has no field for its version. The name before it may itself have hyphens and digits.
fn version_in<'a>(file: &'a str, project: &str) -> Option<&'a str> {
    let mut hyphens = file.match_indices('-').map(|(at, _)| at).filter(|_| file.len() < 256);
    let rest = &file[hyphens.find(|&at| loosest_spelling(&file[..at]) == project)? + 1..];
    let built = || {
        rest.split_once('-').filter(|_| rest.ends_with(".whl") || rest.ends_with(".egg")).map(|(version, _)| version)
    };
    ARCHIVES.iter().find_map(|archive| rest.strip_suffix(archive)).or_else(built)
}

fn releases(project: &str, versions: Vec<String>, files: impl Iterator<Item = Upload>) -> Vec<Listed> {
    let empty = |version: &str| Listed { version: version.to_owned(), ..Listed::default() };
    let mut releases: BTreeMap<Key, Listed> =
        versions.iter().map(|version| (Key::of(version), empty(version))).collect();
    for file in files {
        let Some(version) = version_in(&file.name, project) else { continue };
        // Where the index lists versions, an old installer's name must not make up another.
        if versions.is_empty() {
            releases.entry(Key::of(version)).or_insert_with(|| empty(version));
        }
        if let Some(release) = releases.get_mut(&Key::of(version)) {
            release.yanked = Some(file.is_yanked && release.yanked != Some(false));
            release.time = release.time.take().into_iter().chain(file.time).min();
            release.yanked_reason = release.yanked_reason.take().or(file.yanked_reason);
            release.requires_python = release.requires_python.take().or(file.requires_python);
        }
    }
    releases.into_values().collect()
}

pub(super) fn read(body: &mut Body, project: &str) -> Result<Index, String> {
    if body.media_type().ends_with("html") {
        let mut page = Vec::new();
        if body.take(MAX_HTML_BYTES + 1).read_to_end(&mut page).map_err(|error| error.to_string())? as u64
            > MAX_HTML_BYTES
        {
            return Err(format!("is a page larger than the limit of {} MiB", MAX_HTML_BYTES >> 20));
        }
        return from_page(&codegenie_sdk::text::decode(page), project);
    }
    let Document { files, versions, status } = body.json()?;
    let versions = versions.0.iter().filter_map(|(_, version)| version.text()).collect();
    let files = files.0.into_iter().map(|(_, file)| Upload {
        name: file.filename,
        time: file.time.time(),
        is_yanked: file.yanked.is_set(),
        yanked_reason: file.yanked.text(),
        requires_python: file.requires_python.text(),
    });
    Ok(Index { releases: releases(project, versions, files), status: bounded::text(&status.value()["status"]) })
}

/// Many mirrors know only PEP 503, where each file is the text of a link.
fn from_page(page: &str, project: &str) -> Result<Index, String> {
    // The link whose text comes next.
    let mut open_link = None;
    let files = Tokenizer::new(page).flatten().filter_map(|token| match (token, open_link.take()) {
        (Token::StartTag(tag), _) if *tag.name == b"a" => {
            let attribute = |name: &[u8]| tag.attributes.get(name).map(|value| String::from_utf8_lossy(value));
            let text = |name: &[u8]| bounded::text(&attribute(name)?.into());
            open_link = Some(Upload {
                is_yanked: attribute(b"data-yanked").is_some(),
                yanked_reason: text(b"data-yanked"),
                requires_python: text(b"data-requires-python"),
                ..Upload::default()
            });
            None
        }
        (Token::String(text), Some(link)) => {
            Some(Upload { name: str::from_utf8(&text).ok()?.trim().to_owned(), ..link })
        }
        _ => None,
    });
    let releases = releases(project, Vec::new(), files.take(MAX_ENTRIES));
    // It may be a login page.
    if releases.is_empty() {
        Err("is a page that lists no file of the package".to_owned())
    } else {
        Ok(Index { releases, status: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_found_in_any_kind_of_file_name() {
        for file in [
            "py_3-to_2-1.0rc1.tar.gz",
            "Py.3_to_2-1.0rc1-7-py3-none-any.whl",
            "py-3-to-2-1.0rc1.zip",
            "py_3_to_2-1.0rc1-py2.7.egg",
        ] {
            assert_eq!(version_in(file, "py-3-to-2"), Some("1.0rc1"), "{file}");
        }
        assert_eq!(version_in("other-1.0.tar.gz", "py"), None);
    }

    #[test]
    fn a_page_of_links_is_read_too() {
        let page = r#"<a href="a" data-requires-python=">=3" data-yanked="">x-1.0.zip</a> <A href="b">x-1.0.0-py3-none-any.whl</A>
                      <a href="c" data-yanked>x-2.tar.gz</a>"#;
        let releases = from_page(page, "x").unwrap().releases;
        assert_eq!(
            releases.iter().map(|one| (one.version.as_str(), one.yanked)).collect::<Vec<_>>(),
            [("1.0", Some(false)), ("2", Some(true))]
        );
        assert!(from_page("<a href=/>Log in</a>", "x").is_err());
    }
}
