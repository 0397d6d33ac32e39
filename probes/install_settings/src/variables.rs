//! Follows the variables in an address. One that its own file defines once is filled in. Any other definition is a
//! finding where it stands, since that is the line that a change would touch.

use std::collections::BTreeMap;

use crate::address;
use crate::recorder::Recorder;
use crate::references::{Family, Usage};

/// The most bytes that filling in may add to an address, and the most steps that it may take.
const MAX_GROWTH: usize = 2048;
const MAX_STEPS: usize = 32;
/// A variable whose name has one of these is neither filled in nor followed.
const SECRETS: &[&str] = &["token", "password", "secret", "apikey", "credential"];

pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) value: String,
    pub(crate) line: u32,
}

/// The variables of one file. One with several values has none.
pub(crate) struct Variables {
    family: Family,
    values: BTreeMap<String, Option<String>>,
}

impl Variables {
    pub(crate) fn new(family: Family, definitions: Vec<Definition>) -> Self {
        let mut values = BTreeMap::new();
        for Definition { name, value, .. } in definitions {
            values.entry(name).and_modify(|known| *known = None).or_insert(Some(value));
        }
        Self { family, values }
    }

    /// Records an address as one of a list.
    pub(crate) fn listed_source(&self, line: u32, name: &str, written: &str, recorder: &mut Recorder) {
        if !recorder.has_room_for(&[]) {
            return;
        }
        let filled = self.fill(written, recorder.file, &mut recorder.references.variables);
        for address in filled.split(|letter| letter == ';' && self.family == Family::Msbuild) {
            recorder.listed_source(line, name, address);
        }
    }

    /// Fills in a text that may prove to be no address, and so follows nothing to other files.
    pub(crate) fn peek(&self, written: &str) -> String {
        self.fill(written, "", &mut Usage::default())
    }

    fn fill(&self, written: &str, file: &str, usage: &mut Usage) -> String {
        // The variables of a user and a password go before they can be followed.
        let mut rest = address::without_credentials(written);
        let longest = rest.len() + MAX_GROWTH;
        let mut filled = String::new();
        for _ in 0..MAX_STEPS {
            let Some((before, name, after)) = next_reference(self.family, &rest) else { break };
            let value = self.values.get(&name).and_then(Option::as_deref).filter(|_| !is_secret(&name));
            let value = value.filter(|value| filled.len() + rest.len() + value.len() <= longest);
            // A child's property, or one on the command line, wins over a POM's own.
            if value.is_none() || matches!(self.family, Family::Maven | Family::Msbuild) {
                usage.wanted.insert((self.family, name.clone()));
            }
            filled.push_str(if value.is_some() { before } else { &rest[..rest.len() - after.len()] });
            rest = format!("{}{after}", value.unwrap_or_default());
            if value.is_some() {
                usage.filled.insert((file.to_owned(), name));
            }
        }
        usage.wanted.extend(references(self.family, &rest).map(|name| (self.family, name)));
        filled + &rest
    }
}

pub(crate) fn is_secret(name: &str) -> bool {
    let name = crate::words::folded(name);
    SECRETS.iter().any(|secret| name.contains(secret))
}

/// The text before the first `${name}`, `$(name)` or `$name`, the name, and the text after it.
fn next_reference(family: Family, text: &str) -> Option<(&str, String, &str)> {
    let (before, rest) = text.split_once('$')?;
    let (name, after) = match rest.as_bytes().first()? {
        b'{' => rest[1..].split_once('}')?,
        b'(' => rest[1..].split_once(')')?,
        _ => rest.split_at(rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len())),
    };
    let name = match family {
        Family::Msbuild => name.to_ascii_lowercase(),
        Family::Gradle => ["rootProject.", "project.", "ext."].iter().fold(name, |n, p| n.trim_start_matches(p)).into(),
        Family::Maven | Family::Bundler => name.to_owned(),
    };
    Some((before, name, after))
}

pub(crate) fn references(family: Family, mut text: &str) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let (_, name, after) = next_reference(family, text)?;
        text = after;
        Some(name)
    })
}
