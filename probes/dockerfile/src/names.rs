//! Tells Dockerfiles from the programs, scripts and pages that are only named after them.

use codegenie_probe_common::containers::names::{WORDS, has_word};
use codegenie_sdk::{Host, Result, path};
use serde::Deserialize;

use crate::{directives, syntax};

/// Any name with `Dockerfile` or `Containerfile` in it, in any letter case, `*.docker`, and a folder of them.
pub(crate) const GLOBS: &[&str] = &[
    "**/*[Dd][Oo][Cc][Kk][Ee][Rr][Ff][Ii][Ll][Ee]*",
    "**/*[Cc][Oo][Nn][Tt][Aa][Ii][Nn][Ee][Rr][Ff][Ii][Ll][Ee]*",
    "**/?*.docker",
    "**/*[Dd]ockerfiles/**",
    "**/*[Cc]ontainerfiles/**",
];
pub(crate) const DEVCONTAINERS: &[&str] = &["**/devcontainer.json", "**/.devcontainer.json"];

/// How much a name says.
#[derive(Clone, Copy)]
pub(crate) enum Claim {
    /// `Dockerfile`, `Dockerfile.dev` or `api.Dockerfile`.
    Usual,
    /// `Dockerfile-dev` or `WorkerDockerfile`, but also the script `lint-dockerfile`.
    NoExtension,
    /// `dockerfile.py` is most likely Python, and `Dockerfile.go` most likely builds Go.
    OtherExtension,
    /// `dockerfiles/ubuntu-24.04`, but also `dockerfiles/tools.tar`.
    Hint,
}

#[derive(Deserialize)]
struct Language {
    kind: String,
    extensions: Vec<String>,
}

pub(crate) struct Names(Vec<Language>);

impl Names {
    pub(crate) fn load(host: &impl Host) -> Result<Self> {
        host.catalog_entries("languages").map(Self)
    }

    /// None for a file that need not be read.
    pub(crate) fn claim(&self, file: &str) -> Option<Claim> {
        let name = path::file_name(file).to_ascii_lowercase();
        let stem = name.split('.').next().unwrap_or_default();
        let Some((_, extension)) = name.rsplit_once('.') else {
            return Some(if WORDS.contains(&stem) { Claim::Usual } else { Claim::NoExtension });
        };
        match self.0.iter().find(|language| language.extensions.iter().any(|known| known == extension)) {
            Some(language) if language.kind == "prose" => None,
            None if extension == "dockerignore" => None,
            _ if !has_word(&name) && stem.is_empty() => None,
            known if !has_word(&name) && extension != "docker" => known.is_none().then_some(Claim::Hint),
            None if WORDS.contains(&stem) || WORDS.contains(&extension) => Some(Claim::Usual),
            _ => Some(Claim::OtherExtension),
        }
    }
}

impl Claim {
    /// A Dockerfile with a broken line must still count, so that the line is reported.
    pub(crate) fn is_borne_out_by(self, text: &str) -> bool {
        let has_from = || text.lines().any(|line| line.starts_with("FROM "));
        match self {
            Self::Usual => true,
            Self::NoExtension if !text.starts_with("#!") && has_from() => true,
            _ => opens_like_one(text) || syntax::is_sound(text) || directives::frontend(text).is_some(),
        }
    }
}

/// In capitals, since `from` also opens Python and `From` a letter.
fn opens_like_one(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let first = lines.find(|line| !syntax::is_directive(line));
    matches!(first.and_then(|line| line.split_whitespace().next()), Some("FROM" | "ARG"))
}
