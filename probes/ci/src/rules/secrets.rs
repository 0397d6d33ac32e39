//! Secrets that a workflow reaches without naming them.

use codegenie_sdk::Node;

use super::file::{File, Part};
use super::kinds::{ALL_SECRETS, UNNAMED_SECRETS};
use super::sightings::Sightings;
use crate::catalog::action_name;
use crate::expressions::{self, Secret};
use crate::steps;

pub(super) fn check(file: &File<'_>, sightings: &mut Sightings) {
    for part in file.documents.iter().flat_map(Part::all) {
        check_expressions(file, &part.name, part.definition, sightings);
        check_inheritance(file, &part, sightings);
    }
}

fn check_expressions(file: &File<'_>, part: &str, node: &Node<'_>, sightings: &mut Sightings) {
    // The scalar that was last seen, and the lines of its expressions.
    let mut located: (*const Node<'_>, Vec<u32>) = (std::ptr::null(), Vec::new());
    let mut count = 0;
    expressions::each_secret("", node, &mut |secret, scalar, index| {
        let (id, deed, stake) = match secret {
            Secret::Named(_) => return,
            Secret::All => (ALL_SECRETS, "expands every secret", "one careless or hostile step can leak them all"),
            Secret::Computed => (UNNAMED_SECRETS, "picks a secret by a computed name", "it can reach any of them"),
        };
        if !std::ptr::eq(located.0, scalar) {
            located = (scalar, file.expression_lines(scalar));
        }
        let line = index.and_then(|index| located.1.get(index).copied()).unwrap_or(scalar.line());
        count += 1;
        let finding = file.finding(id, line, format!("{part} {deed}"), format!("{part} {deed}, so {stake}"));
        sightings.add_at(format!("{line} {count}"), finding);
    });
}

fn check_inheritance(file: &File<'_>, job: &Part<'_, '_>, sightings: &mut Sightings) {
    let Some(uses) = job.definition["uses"].as_str().filter(|_| steps::inherits_secrets(job.definition)) else {
        return;
    };
    let (id, whose) = if steps::is_local(uses) { (UNNAMED_SECRETS, "this") } else { (ALL_SECRETS, "another") };
    let subject = format!("{} hands every secret to `{}`", job.name, action_name(uses));
    let message = format!("{subject}, a workflow in {whose} repository, which can then use any of them");
    sightings.add(file.finding(id, job.definition["secrets"].line(), subject, message));
}
