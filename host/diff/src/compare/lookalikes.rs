//! Notices a new direct dependency whose name is one slip away from one that people trust.

use std::collections::{BTreeSet, HashMap};

use codegenie_document::Ecosystem;
use serde::Deserialize;

use crate::change::{Change, Found};
use crate::rules::LOOKALIKE_ADDED;
use crate::side::Side;

/// Nearly every shorter name is one slip from another, and no registry takes a longer one.
const LENGTHS: std::ops::RangeInclusive<usize> = 4..=214;
/// How many names are kept that are the same with one character left out.
const MAX_ALIKE: usize = 16;

/// An entry of the `well_known_packages` catalog.
#[derive(Debug, Deserialize)]
pub struct WellKnown {
    /// The ecosystem.
    name: String,
    packages: Vec<String>,
}

pub(super) fn compare(base: &Side<'_>, head: &Side<'_>, well_known: &[WellKnown], found: &mut Found) {
    let mut trusted = HashMap::new();
    for project in &head.projects {
        let ecosystem = &*project.ecosystem;
        let trusted = trusted.entry(ecosystem).or_insert_with(|| Trusted::of(base, ecosystem, well_known));
        for (importer, dependency) in project.declared().filter(|(_, one)| one.local.is_none()) {
            let file = project.manifest(importer, dependency);
            let name = dependency.unaliased().0;
            let Some(model) = trusted.imitated_by(&ecosystem.key(name)) else { continue };
            if base.snapshot.would_read(&ecosystem.name, &file) {
                let message = format!("{name} is one slip away from {model}");
                found.changes.push(Change { message, ..Change::appeared(LOOKALIKE_ADDED, &file, name) });
            }
        }
    }
}

/// The names that the base uses and those that are well known, as their ecosystem folds them.
struct Trusted {
    names: BTreeSet<String>,
    /// By each name, whole and with any one character left out. Two names that are one slip apart share such a form.
    by_form: Option<HashMap<String, Vec<String>>>,
}

impl Trusted {
    fn of(base: &Side<'_>, ecosystem: &Ecosystem, well_known: &[WellKnown]) -> Self {
        let projects = || base.projects.iter().filter(|project| *project.ecosystem == *ecosystem);
        let listed = projects().flat_map(|project| &project.packages).map(|one| one.name.as_str());
        let declared = projects().flat_map(|project| project.declared()).map(|(_, one)| one.unaliased().0);
        let known = well_known.iter().filter(|entry| entry.name == ecosystem.name).flat_map(|entry| &entry.packages);
        Self::new(listed.chain(declared).chain(known.map(String::as_str)).map(|name| ecosystem.key(name).into_owned()))
    }

    fn new(names: impl Iterator<Item = String>) -> Self {
        Self { names: names.collect(), by_form: None }
    }

    fn imitated_by(&mut self, name: &str) -> Option<String> {
        if self.names.contains(name) || !LENGTHS.contains(&name.len()) {
            return None;
        }
        let by_form = self.by_form.get_or_insert_with(|| {
            let mut by_form: HashMap<String, Vec<String>> = HashMap::new();
            for known in self.names.iter().filter(|known| LENGTHS.contains(&known.len())) {
                for form in forms(known) {
                    let alike = by_form.entry(form).or_default();
                    alike.extend((alike.len() < MAX_ALIKE).then(|| known.clone()));
                }
            }
            by_form
        });
        forms(name).filter_map(|form| by_form.get(&form)).flatten().find(|known| is_slip(known, name)).cloned()
    }
}

fn forms(name: &str) -> impl Iterator<Item = String> {
    let shorter = name.char_indices().map(|(at, character)| [&name[..at], &name[at + character.len_utf8()..]].concat());
    shorter.chain([name.to_owned(), unpunctuated(name)])
}

fn unpunctuated(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_slip(known: &str, name: &str) -> bool {
    // Only its owner can publish into a scope, a group or a module's path.
    let owner = |name: &str| name.rfind(['/', ':']).map(|end| name[..end].to_owned());
    let is_same_owner = owner(name).is_some_and(|own| Some(&own) == owner(known).as_ref() || own == known);
    // `base32` beside `base64` is another thing, and no slip.
    let numbers_blanked = |name: &str| name.replace(|character: char| character.is_ascii_digit(), "0");
    !is_same_owner
        && numbers_blanked(known) != numbers_blanked(name)
        && (strsim::osa_distance(known, name) == 1 || unpunctuated(known) == unpunctuated(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_one_character_or_only_punctuation_under_another_owner() {
        let known = ["lodash", "cross-env", "@types/node", "org.acme:core", "base64", "ms", "example.test/acme/log"];
        let mut trusted = Trusted::new(known.into_iter().map(str::to_owned));
        for (name, model) in [
            ("lodahs", "lodash"),
            ("lodas", "lodash"),
            ("lodassh", "lodash"),
            ("l0dash", "lodash"),
            ("lоdash", "lodash"),
            ("crossenv", "cross-env"),
            ("types-node", "@types/node"),
            ("@typse/node", "@types/node"),
            ("org.acne:core", "org.acme:core"),
            ("example.test/acne/log", "example.test/acme/log"),
        ] {
            assert_eq!(trusted.imitated_by(name).as_deref(), Some(model), "{name}");
        }
        for other in ["lodash", "lodash-es", "@types/nodes", "org.acme:care", "base62", "qs", "odashl"] {
            assert_eq!(trusted.imitated_by(other), None, "{other}");
        }
    }
}
