//! An entry of the `test_conventions` catalog: how one ecosystem names its tests and their frameworks.

use serde::Deserialize;

use crate::patterns::Patterns;

pub(crate) const CATALOG: &str = "test_conventions";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Conventions {
    pub(crate) name: String,
    pub(crate) extensions: Vec<String>,
    pub(crate) ignored_folders: Patterns,
    pub(crate) tests: Vec<TestRule>,
    pub(crate) manifests: Vec<String>,
    ignored_lines: Patterns,
    ignored_spans: Vec<(String, String)>,
    pub(crate) frameworks: Vec<FrameworkSigns>,
}

/// One way for a file to be a test. An empty list asks nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TestRule {
    folders: Patterns,
    names: Patterns,
    except: Patterns,
    pub(crate) lines: Patterns,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct FrameworkSigns {
    pub(crate) name: String,
    pub(crate) built_in: bool,
    pub(crate) packages: Patterns,
    pub(crate) config_files: Vec<String>,
    pub(crate) lines: Patterns,
}

impl TestRule {
    pub(crate) fn covers_folder(&self, folder: &str) -> bool {
        self.folders.is_empty() || self.folders.fit_part_of(folder)
    }

    pub(crate) fn covers_name(&self, stem: &str) -> bool {
        (self.names.is_empty() || self.names.fit(stem)) && !self.except.fit(stem)
    }
}

impl Conventions {
    /// The frameworks whose package a manifest names. It is searched by word, since a framework shows
    /// as much in a plugin, a table of settings or a project's SDK as in a list of dependencies.
    pub(crate) fn named_in(&self, manifest: String) -> Vec<&str> {
        let text = self.ignored_spans.iter().fold(manifest, |text, (open, close)| without_spans(&text, open, close));
        let lines = text.lines().filter(|line| !self.ignored_lines.start(line));
        let code = lines.map(without_comment).collect::<Vec<_>>().join("\n").to_ascii_lowercase();
        let mut unseen: Vec<_> = self.frameworks.iter().collect();
        let mut named = Vec::new();
        for word in
            code.split(|letter: char| !letter.is_ascii_alphanumeric() && !matches!(letter, '.' | '_' | '-' | '/'))
        {
            if word.starts_with(char::is_alphabetic) {
                let found = unseen.extract_if(.., |framework| framework.packages.fit(word));
                named.extend(found.map(|framework| framework.name.as_str()));
            }
        }
        named
    }
}

fn without_spans(mut text: &str, open: &str, close: &str) -> String {
    let mut kept = String::new();
    while let Some((before, inside)) = text.split_once(open) {
        kept.push_str(before);
        text = inside.split_once(close).map_or("", |(_, after)| after);
    }
    kept + text
}

/// A comment starts a word, unlike the `//` and `#` of an address.
fn without_comment(line: &str) -> &str {
    let bytes = line.as_bytes();
    let opens_comment = |at: usize| {
        (bytes[at] == b'#' || bytes[at..].starts_with(b"//")) && (at == 0 || bytes[at - 1].is_ascii_whitespace())
    };
    (0..bytes.len()).find(|&at| opens_comment(at)).map_or(line, |at| &line[..at])
}
