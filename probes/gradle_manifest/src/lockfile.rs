//! Reads a lockfile: `group:artifact:version=configurations`, or before Gradle 7 a file for each configuration.

use std::collections::BTreeSet;

use codegenie_sdk::{Refusal, path};

use crate::coordinate::{is_for_tests, is_part};

/// Whom a dependency serves. Gradle locks the two apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scope {
    /// The code that is built.
    Code,
    /// The scripts themselves.
    Scripts,
}

#[derive(Debug)]
pub(crate) struct Lockfile {
    pub(crate) scope: Scope,
    pub(crate) entries: Vec<Entry>,
    /// Those that it locks, even if empty.
    pub(crate) configurations: BTreeSet<String>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) dev: Option<bool>,
    pub(crate) line: u32,
}

impl Scope {
    pub(crate) fn of(lockfile: &str) -> Self {
        let name = path::file_name(lockfile);
        if name.starts_with("buildscript-") || name.starts_with("settings-") { Self::Scripts } else { Self::Code }
    }
}

pub(crate) fn parse(file: &str, text: &str) -> Result<Lockfile, Refusal> {
    let own_configuration =
        path::file_name(file).strip_suffix(".lockfile").filter(|_| !file.ends_with("gradle.lockfile"));
    let mut configurations = BTreeSet::from_iter(own_configuration);
    let mut entries = Vec::new();
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let (coordinate, listed) = content.split_once('=').unwrap_or((content, own_configuration.unwrap_or_default()));
        let listed: Vec<&str> = listed.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
        let dev = (!listed.is_empty()).then(|| listed.iter().all(|name| is_for_tests(name)));
        configurations.extend(listed);
        match coordinate.trim_end().splitn(4, ':').collect::<Vec<_>>()[..] {
            ["empty"] => {}
            [group, artifact, version] if [group, artifact, version].into_iter().all(is_part) => {
                entries.push(Entry { name: [group, ":", artifact].concat(), version: version.to_owned(), dev, line });
            }
            _ => return Err(Refusal::malformed(line, "it is not `group:artifact:version`").or_merge_conflict(text)),
        }
    }
    Ok(Lockfile {
        scope: Scope::of(file),
        entries,
        configurations: configurations.into_iter().map(str::to_owned).collect(),
    })
}
