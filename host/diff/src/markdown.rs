//! A [`Diff`] for a pull request's comment or a job's summary: what fails and why, and then a count of the rest.

use codegenie_base::words::{counted, grouped};
use codegenie_document::Severity;
use codegenie_report::markdown::{code, list, place};
use codegenie_report::not_read;

use crate::change::Change;
use crate::diff::{Diff, UnjudgedPlace};
use crate::kind::Kind;

/// Keeps the page within what a pull request's comment can hold.
const MAX_PER_KIND: usize = 25;
const HOW_TO_ACCEPT: &str =
    "Once you have checked a change, `--accept ID` or an entry in the accept file lets it pass.";

impl Diff {
    /// As Markdown.
    pub fn to_markdown(&self) -> String {
        let (failing, other): (Vec<_>, Vec<_>) = self.unjudged_places().into_iter().partition(|place| place.fails);
        let unused = self.unused_acceptances.iter().map(|one| {
            format!("{}: {} ({})", code(&one.acceptance.id), one.explanation(), code(&one.acceptance.reason))
        });
        [
            format!("## codegenie: {}\n", self.verdict()),
            self.failing(),
            section("Cannot be judged, and so fails", &unjudged(&failing)),
            section("Accepted", &self.accepted()),
            self.rest(),
            section("Cannot be judged", &unjudged(&other)),
            section("Not read", &not_read::markdown(&self.not_read)),
            section("Acceptances that had no effect", &list(unused, MAX_PER_KIND)),
        ]
        .concat()
    }

    fn verdict(&self) -> String {
        match self.changes.iter().filter(|change| change.fails).count() {
            0 if self.failures().is_empty() => self.headline(),
            0 => format!("the gate fails. {}", self.headline()),
            failing => format!("the gate fails on {} of {}", grouped(failing as u64), self.headline()),
        }
    }

    fn failing(&self) -> String {
        let mut text = String::new();
        for changes in self.by_kind(|change| change.fails) {
            let kind = &changes[0].kind;
            let lines = changes.iter().map(|change| format!("{}, id `{}`", line(change), change.id));
            let help =
                if kind.help == kind.description { String::new() } else { format!(" {}", prose(kind, &kind.help)) };
            let body = format!("{}{help}\n\n{}", prose(kind, &kind.description), list(lines, MAX_PER_KIND));
            text += &section(&heading(&changes), &body);
        }
        if text.is_empty() { text } else { format!("{text}\n{HOW_TO_ACCEPT}\n") }
    }

    fn accepted(&self) -> String {
        let lines = self.changes.iter().filter_map(|change| {
            Some(format!("`{}`: {}, because {}", change.kind.name(), line(change), code(change.accepted.as_ref()?)))
        });
        list(lines, MAX_PER_KIND)
    }

    /// Folded away if something fails.
    fn rest(&self) -> String {
        let kinds = self.by_kind(|change| !change.fails && change.accepted.is_none());
        let of_kind = |changes: &Vec<&Change>| {
            section(&heading(changes), &list(changes.iter().map(|change| line(change)), MAX_PER_KIND))
        };
        let lists: String = kinds.iter().map(of_kind).collect();
        if lists.is_empty() || self.failures().is_empty() {
            return lists;
        }
        let count = |severity| kinds.iter().flatten().filter(|change| change.kind.severity == severity).count() as u64;
        let counts = Severity::ALL.into_iter().filter(|&severity| count(severity) > 0);
        let counts: Vec<String> = counts.map(|one| format!("{} {}", grouped(count(one)), one.name())).collect();
        let total = counted(Severity::ALL.into_iter().map(count).sum(), "other change");
        format!("\n<details><summary>{total}: {}</summary>\n{lists}\n</details>\n", counts.join(", "))
    }
}

fn section(heading: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("\n### {heading}\n\n{body}") }
}

fn heading(changes: &[&Change]) -> String {
    format!("`{}` ({}): {}", changes[0].kind.name(), changes[0].kind.severity.name(), changes.len())
}

fn prose(kind: &Kind, text: &str) -> String {
    if kind.is_outside { code(text) } else { text.to_owned() }
}

fn line(change: &Change) -> String {
    format!("{} in {}", code(&change.described()), place(Some(&change.path), change.line))
}

/// A reason may quote an advisory or a package.
fn unjudged(places: &[UnjudgedPlace<'_>]) -> String {
    let line = |one: &UnjudgedPlace<'_>| format!("{} in {}: {}", code(&one.kinds()), code(one.path), code(one.reason));
    list(places.iter().map(line), MAX_PER_KIND)
}
