//! Scans the syntax of a Yarn 1 lockfile, a line at a time and in linear time.
//!
//! ```text
//! "a@^1", "a@^1.2":        the patterns that an entry satisfies
//!   version "1.2.0"        a field
//!   dependencies:          a block
//!     b "^2"
//! ```

use std::borrow::Cow;

use codegenie_sdk::Refusal;

type Text<'a> = Cow<'a, str>;

#[derive(Debug, Default)]
pub(crate) struct Entry<'a> {
    pub(crate) line: u32,
    pub(crate) patterns: Vec<Text<'a>>,
    pub(crate) version: Text<'a>,
    pub(crate) resolved: Option<Text<'a>>,
    pub(crate) integrity: Option<Text<'a>>,
    pub(crate) dependencies: Vec<Dependency<'a>>,
}

#[derive(Debug)]
pub(crate) struct Dependency<'a> {
    pub(crate) name: Text<'a>,
    pub(crate) range: Text<'a>,
    pub(crate) optional: bool,
}

pub(crate) fn scan(text: &str) -> Result<Vec<Entry<'_>>, Refusal> {
    let mut scanner = Scanner::default();
    for (line, number) in text.lines().zip(1..) {
        scanner.line(line, number).map_err(|cause| Refusal::malformed(number, cause).or_merge_conflict(text))?;
    }
    match scanner.entries.iter().find(|entry| entry.version.is_empty()) {
        Some(entry) => Err(Refusal::malformed(entry.line, "this entry has no version")),
        None => Ok(scanner.entries),
    }
}

#[derive(Default)]
struct Scanner<'a> {
    entries: Vec<Entry<'a>>,
    /// The key of the open block.
    block: Option<Text<'a>>,
}

impl<'a> Scanner<'a> {
    fn line(&mut self, line: &'a str, number: u32) -> Result<(), &'static str> {
        let content = line.trim_start_matches(' ');
        let indent = line.len() - content.len();
        let content = content.trim_end();
        if content.is_empty() || content.starts_with('#') {
            return Ok(());
        }
        if indent == 0 {
            self.block = None;
            self.entries.push(Entry { line: number, patterns: patterns(content)?, ..Entry::default() });
            return Ok(());
        }
        let entry = self.entries.last_mut().ok_or("an indented line comes before any entry")?;
        let (key, rest) = token(content)?;
        let rest = rest.strip_prefix(':').unwrap_or(rest).trim_start();
        let value = if rest.is_empty() { None } else { Some(value(rest)?) };
        match (indent, self.block.as_deref(), value) {
            (2, _, None) => self.block = Some(key),
            (2, _, Some(value)) => {
                self.block = None;
                match key.as_ref() {
                    "version" => entry.version = value,
                    "resolved" => entry.resolved = Some(value),
                    "integrity" => entry.integrity = Some(value),
                    _ => {}
                }
            }
            (4, Some(block @ ("dependencies" | "optionalDependencies")), range) => {
                let range = range.ok_or("this dependency has no range")?;
                entry.dependencies.push(Dependency { name: key, range, optional: block != "dependencies" });
            }
            (4.., Some(_), _) => {}
            _ => return Err("this line is indented wrongly"),
        }
        Ok(())
    }
}

fn patterns(mut rest: &str) -> Result<Vec<Text<'_>>, &'static str> {
    let mut patterns = Vec::new();
    loop {
        let (pattern, after) = token(rest)?;
        patterns.push(pattern);
        match after.trim_start().split_at_checked(1) {
            Some((",", more)) => rest = more.trim_start(),
            Some((":", end)) if end.is_empty() || end.trim_start().starts_with('#') => return Ok(patterns),
            _ => return Err("an entry must start with its patterns and a colon"),
        }
    }
}

/// A field's value. Unquoted, it runs to the end of the line: an integrity may list several hashes.
fn value(text: &str) -> Result<Text<'_>, &'static str> {
    if text.starts_with('"') { token(text).map(|(value, _)| value) } else { Ok(text.into()) }
}

/// The string at the start of `text`, quoted as in JSON or bare, and what follows it.
fn token(text: &str) -> Result<(Text<'_>, &str), &'static str> {
    let Some(inside) = text.strip_prefix('"') else {
        let (bare, rest) = text.split_at(text.find([' ', ',', ':']).unwrap_or(text.len()));
        return if bare.is_empty() { Err("a name is missing") } else { Ok((bare.into(), rest)) };
    };
    let (mut at, mut escaped) = (0, false);
    loop {
        at += inside
            .as_bytes()
            .get(at..)
            .and_then(|rest| memchr::memchr2(b'"', b'\\', rest))
            .ok_or("a quote is never closed")?;
        if inside.as_bytes()[at] == b'"' {
            break;
        }
        (at, escaped) = (at + 2, true);
    }
    let value = if escaped {
        serde_json::from_str::<String>(&text[..at + 2]).map_err(|_| "a string holds a bad escape")?.into()
    } else {
        inside[..at].into()
    };
    Ok((value, &inside[at + 1..]))
}
