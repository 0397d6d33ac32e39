//! Tells what a file is to a change, by the catalogs.

use std::path::Path;

use codegenie_base::Result;
use codegenie_config::Catalogs;
use serde::Deserialize;

use crate::fields::{Format, Patterns};

/// `schema/catalogs.schema.json` says what each means.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Test,
    Definition,
    Mixed,
    Protected,
    Prose,
}

/// An entry of `change_files`.
#[derive(Deserialize)]
pub(crate) struct Entry {
    kind: Kind,
    files: Patterns,
    #[serde(default)]
    pub(crate) keys: Patterns,
    #[serde(default)]
    pub(crate) format: Format,
}

#[derive(Deserialize)]
struct Runtime {
    name: String,
    #[serde(default)]
    sources: Vec<String>,
}

#[derive(Deserialize)]
struct Language {
    kind: String,
    extensions: Vec<String>,
}

/// Whose tests can say anything about a file.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Code<'a> {
    /// Those of a project with this runtime.
    Of(&'a str),
    /// Nobody's: no runtime has its language.
    Foreign,
    /// Any project's: it is data or settings.
    None,
}

pub(crate) struct FileKinds {
    entries: Vec<Entry>,
    runtimes: Vec<Runtime>,
    languages: Vec<Language>,
}

impl FileKinds {
    pub(super) fn load(catalogs: &Catalogs) -> Result<Self> {
        Ok(Self {
            entries: catalogs.entries("change_files")?,
            runtimes: catalogs.entries("runtimes")?,
            languages: catalogs.entries("languages")?,
        })
    }

    fn entries_of(&self, kind: Kind, path: &Path) -> impl Iterator<Item = &Entry> {
        let path = path.to_string_lossy().into_owned();
        self.entries.iter().filter(move |entry| entry.kind == kind && entry.files.is_match(&path))
    }

    /// Whether all of the file is of this kind.
    pub(crate) fn is(&self, kind: Kind, path: &Path) -> bool {
        self.entries_of(kind, path).any(|entry| entry.keys.is_empty())
    }

    /// The entries by which some of its keys are.
    pub(crate) fn parts(&self, kind: Kind, path: &Path) -> Vec<&Entry> {
        self.entries_of(kind, path).filter(|entry| !entry.keys.is_empty()).collect()
    }

    pub(super) fn code(&self, path: &Path) -> Code<'_> {
        let extension = [path.extension().unwrap_or_default().to_string_lossy().to_lowercase()];
        let is_its =
            |language: &&Language| language.kind == "programming" && language.extensions.contains(&extension[0]);
        let language = self.languages.iter().find(is_its);
        let extensions = language.map_or(&extension[..], |language| &language.extensions);
        match self.runtimes.iter().find(|runtime| runtime.sources.iter().any(|source| extensions.contains(source))) {
            Some(runtime) => Code::Of(&runtime.name),
            None if language.is_some() => Code::Foreign,
            None => Code::None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds() -> FileKinds {
        FileKinds::load(&Catalogs::with(&Default::default()).unwrap()).unwrap()
    }

    #[test]
    fn each_ecosystems_tests_are_told_from_its_product() {
        let kinds = kinds();
        let tests = "a.test.ts test.js web/__tests__/a.js tests/data/a.json conftest.py shop/tests.py shop/test_a.py \
                     a_test.go src/a/tests.rs src/test/java/A.java spec/a_spec.rb Shop.Tests/A.cs src/androidTest/A.kt \
                     src/testUtils.js testutils.py internal/testutil/a.go db_test_helper.rb a/mul.expected";
        let others = "latest.js latestUtils.js contest.py src/testing.rs testimonial.ts docs/specs/a.md src/main/java/A.java Cargo.toml";
        for (paths, expected) in [(tests, true), (others, false)] {
            for path in paths.split_whitespace() {
                assert_eq!(kinds.is(Kind::Test, path.as_ref()), expected, "{path}");
            }
        }
    }

    #[test]
    fn pipelines_are_protected_even_as_a_link_in_their_folders_place() {
        for path in [".github", ".github/workflows/a.yml", ".gitlab-ci.yml", "a/action.yaml", "docs/CODEOWNERS"] {
            assert!(kinds().is(Kind::Protected, path.as_ref()), "{path}");
        }
    }

    #[test]
    fn a_language_belongs_to_the_runtime_that_has_any_of_its_extensions() {
        let kinds = kinds();
        let found = ["a.pyi", "a.vue", "a.ex", "a.json", "Dockerfile"].map(|path| kinds.code(path.as_ref()));
        assert_eq!(found, [Code::Of("python"), Code::Of("node"), Code::Foreign, Code::None, Code::None]);
    }
}
