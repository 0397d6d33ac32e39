//! The tools that a chat model is given. A mistake of the model's is an answer to it, and no error of ours.

mod files;

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::time::Duration;

use codegenie_sdk::text::decode;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::process::Deadline;
use crate::sandbox::{Network, Sandbox};
pub(crate) use files::Files;

const MAX_FILES: usize = 200;
const MAX_ANSWER: usize = 30_000;
const MAX_COMMAND_TIME: Duration = Duration::from_secs(600);

/// The name, whether it changes anything, what it does, and its parameters. Those marked `?` are optional.
const TOOLS: [(&str, bool, &str, &[&str]); 6] = [
    ("read", false, "Read a text file. A long one is given in parts; `line` is where to start.", &["path", "line?"]),
    ("list", false, "List the files below a folder, without those that git ignores.", &["path?"]),
    (
        "search",
        false,
        "Find the lines that match a regular expression, in a file or below a folder.",
        &["pattern", "path?"],
    ),
    ("write", true, "Create or replace a file.", &["path", "content"]),
    ("edit", true, "Replace the one place in a file where `old` stands with `new`.", &["path", "old", "new"]),
    ("run", true, "Run a shell command in the project's root. There is no network.", &["command"]),
];

#[derive(Deserialize)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case")]
enum Call {
    Read {
        path: String,
        line: Option<usize>,
    },
    List {
        path: Option<String>,
    },
    Search {
        pattern: String,
        path: Option<String>,
    },
    Write {
        path: String,
        content: String,
    },
    Edit {
        path: String,
        #[serde(alias = "old_string")]
        old: String,
        #[serde(alias = "new_string")]
        new: String,
    },
    Run {
        command: String,
    },
}

type Answer = Result<String, Box<dyn Error>>;

pub(crate) struct Toolbox<'a> {
    pub(crate) files: &'a Files,
    pub(crate) sandbox: &'a Sandbox<'a>,
    pub(crate) written: &'a mut BTreeSet<String>,
    pub(crate) is_read_only: bool,
}

impl Toolbox<'_> {
    fn offered(&self) -> impl Iterator<Item = &(&'static str, bool, &'static str, &'static [&'static str])> {
        TOOLS.iter().filter(|(_, changes, ..)| !(*changes && self.is_read_only))
    }

    /// As the chat API takes them.
    pub(crate) fn definitions(&self) -> Value {
        let definition = |&(name, _, description, parameters): &(&str, bool, &str, &[&str])| {
            let typed = parameters.iter().map(|name| {
                (name.trim_end_matches('?'), json!({"type": if *name == "line?" { "integer" } else { "string" }}))
            });
            let required: Vec<_> = parameters.iter().filter(|name| !name.ends_with('?')).collect();
            let parameters = json!({"type": "object", "properties": typed.collect::<Value>(), "required": required});
            json!({"type": "function", "function": {"name": name, "description": description, "parameters": parameters}})
        };
        self.offered().map(definition).collect()
    }

    pub(crate) fn call(&mut self, name: &str, arguments: &Value, deadline: Deadline) -> Answer {
        let names: Vec<&str> = self.offered().map(|(name, ..)| *name).collect();
        if !names.contains(&name) {
            return Err(format!("there is no such tool; there are {}", names.join(", ")).into());
        }
        match Call::deserialize(json!({"name": name, "arguments": arguments}))? {
            Call::Read { path, line } => {
                let (text, first) = (self.text(&self.files.resolve(&path)?)?, line.unwrap_or(1).max(1));
                Ok(clipped(text.lines().skip(first - 1).map(str::to_owned), |shown| {
                    format!("go on with line {}", first + shown)
                }))
            }
            Call::List { path } => {
                Ok(clipped(self.below(path)?.into_iter(), |_| "list a folder further down".to_owned()))
            }
            Call::Search { pattern, path } => self.search(&regex::Regex::new(&pattern)?, path),
            Call::Write { path, content } => self.write(&self.files.resolve(&path)?, &content),
            Call::Edit { path, old, new } => self.edit(&self.files.resolve(&path)?, &old, &new),
            Call::Run { command } => {
                let finished = self.sandbox.run(&command, Network::Closed, deadline.at_most(MAX_COMMAND_TIME))?;
                Ok(format!("It {}.\n{}", finished.ending(), finished.output))
            }
        }
    }

    fn text(&self, path: &Path) -> Answer {
        Some(decode(self.files.read(path)?)).filter(|text| !text.contains('\0')).ok_or_else(|| "it is not text".into())
    }

    fn below(&self, path: Option<String>) -> std::io::Result<Vec<String>> {
        self.files.below(&self.files.resolve(&path.unwrap_or_default())?)
    }

    fn search(&self, pattern: &regex::Regex, path: Option<String>) -> Answer {
        let in_file = |file: String| {
            let text = self.text(file.as_ref()).unwrap_or_default();
            let lines = text.lines().zip(1..).filter(|(line, _)| pattern.is_match(line));
            lines.map(|(line, number)| format!("{file}:{number}: {line:.300}")).collect::<Vec<_>>()
        };
        Ok(clipped(self.below(path)?.into_iter().flat_map(in_file), |_| "narrow the search".to_owned()))
    }

    fn write(&mut self, path: &Path, content: &str) -> Answer {
        let name = path.to_string_lossy().into_owned();
        if content.len() > files::MAX_BYTES {
            return Err("it would be larger than the limit of 1 MB".into());
        }
        if self.written.len() >= MAX_FILES && !self.written.contains(&name) {
            return Err(format!("one run may write at most {MAX_FILES} files").into());
        }
        self.files.write(path, content.as_bytes())?;
        self.written.insert(name);
        Ok(format!("Wrote {} bytes.", content.len()))
    }

    fn edit(&mut self, path: &Path, old: &str, new: &str) -> Answer {
        let text = String::from_utf8(self.files.read(path)?).map_err(|_| "it is not UTF-8, so write it whole")?;
        // The model was shown the lines without their carriage returns.
        let as_saved = |part: &str| {
            if text.contains("\r\n") { part.replace("\r\n", "\n").replace('\n', "\r\n") } else { part.to_owned() }
        };
        match text.matches(&as_saved(old)).count() {
            1 => self.write(path, &text.replacen(&as_saved(old), &as_saved(new), 1)),
            count => Err(format!("`old` must stand in it exactly once, and stands there {count} times").into()),
        }
    }
}

/// As many lines as fit. `advice` is told how many did.
fn clipped(lines: impl Iterator<Item = String>, advice: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for (shown, line) in lines.enumerate() {
        if shown > 0 && text.len() + line.len() > MAX_ANSWER {
            return format!("{text}[There is more; {}.]", advice(shown));
        }
        text += &format!("{line:.MAX_ANSWER$}\n");
    }
    if text.is_empty() { "[Nothing.]".to_owned() } else { text }
}
