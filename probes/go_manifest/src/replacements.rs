//! The `replace` directives of one `go.mod` or `go.work`.

use std::collections::BTreeMap;

use codegenie_sdk::graph::Override;
use codegenie_sdk::{Refusal, path};

use crate::syntax::Directive;

/// By module, and then by version. The empty version stands for all.
#[derive(Default)]
pub(crate) struct Replacements(BTreeMap<String, BTreeMap<String, Replacement>>);

pub(crate) enum Replacement {
    Module {
        name: String,
        version: String,
        line: u32,
    },
    /// From the repository's root. One outside it is as written.
    Folder(String),
}

impl Replacements {
    /// Adds a directive of the file in `folder`. Of two for the same thing, the later wins.
    pub(crate) fn add(&mut self, folder: &str, directive: &Directive) -> Result<(), Refusal> {
        let misused = || directive.misused("MODULE [VERSION] => MODULE VERSION, or => ./FOLDER");
        let words: Vec<&str> = directive.arguments.iter().map(AsRef::as_ref).collect();
        let (name, version, new) = match words[..] {
            [name, "=>", ref new @ ..] => (name, "", new),
            [name, version, "=>", ref new @ ..] => (name, version, new),
            _ => return Err(misused()),
        };
        let replacement = match *new {
            [written] if is_folder(written) => Replacement::Folder(locate(folder, written)),
            [name, version] if !is_folder(name) => {
                Replacement::Module { name: name.to_owned(), version: version.to_owned(), line: directive.line }
            }
            _ => return Err(misused()),
        };
        self.0.entry(name.to_owned()).or_default().insert(version.to_owned(), replacement);
        Ok(())
    }

    /// A replacement for this one version beats a general one.
    pub(crate) fn of(&self, name: &str, version: &str) -> Option<&Replacement> {
        let by_version = self.0.get(name)?;
        by_version.get(version).or_else(|| by_version.get(""))
    }

    pub(crate) fn overrides(&self) -> Vec<Override> {
        let mut overrides = Vec::new();
        for (name, by_version) in &self.0 {
            for (version, replacement) in by_version {
                let mut forced = Override::default();
                forced.selector = if version.is_empty() { name.clone() } else { format!("{name}@{version}") };
                forced.specifier = match replacement {
                    Replacement::Module { name: new, version, .. } if new == name => version.clone(),
                    Replacement::Module { name, version, .. } => format!("{name}@{version}"),
                    Replacement::Folder(folder) => format!("file:{folder}"),
                };
                overrides.push(forced);
            }
        }
        overrides
    }
}

/// The folder that `written` leads to from `folder`, or itself if that is outside the repository.
pub(crate) fn locate(folder: &str, written: &str) -> String {
    let inside = path::resolve(folder, &written.replace('\\', "/")).filter(|_| !has_drive(written));
    inside.unwrap_or_else(|| written.to_owned())
}

fn is_folder(word: &str) -> bool {
    matches!(word.split(['/', '\\']).next(), Some("" | "." | "..")) || has_drive(word)
}

fn has_drive(word: &str) -> bool {
    matches!(word.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}
