//! Reports what became of each finding as a change of its kind, on the events that the finding names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use codegenie_base::marks::MARK;
use codegenie_document::{Document, Event, Finding, ReportedFinding, Severity, Status};
use codegenie_sdk::path;

use super::origins::is_move_to_https;
use crate::change::{Change, Content, Found};
use crate::edits::{Edits, NOT_COMPARED};
use crate::in_words::shown;
use crate::kind::Kind;
use crate::pairs::aligned;

/// How many files with the same finding are tried as the one that a new file was moved from.
const MAX_ORIGINS: usize = 16;

/// By id, path and subject.
type Groups<'a> = BTreeMap<(&'a str, &'a str, &'a str), Vec<&'a ReportedFinding>>;
/// By id, subject and value: the files that have such a finding.
type Places<'a> = HashMap<(&'a str, &'a str, Option<&'a str>), Vec<&'a str>>;

struct Comparison<'a> {
    edits: &'a Edits<'a>,
    on_base: Places<'a>,
}

pub(super) fn compare(edits: &Edits<'_>, found: &mut Found) {
    let [base, head] = [edits.base.document, edits.head.document];
    let comparison = Comparison { edits, on_base: places(base) };
    let [before, after] = [base, head].map(grouped);
    let mut vacated: HashMap<_, Vec<&Finding>> = HashMap::new();
    for finding in before.iter().filter(|(key, _)| !after.contains_key(key)).map(|(_, old)| &old[0].finding) {
        vacated.entry(without_place(finding)).or_default().push(finding);
    }
    for (_, old, new) in aligned(&before, &after) {
        match (old, new) {
            (Some(old), Some(new)) => comparison.kept(old, new, found),
            (None, Some(new)) => {
                let earlier = vacated.get_mut(&without_place(&new[0].finding)).and_then(Vec::pop);
                comparison.appeared(new, earlier.and_then(|earlier| earlier.place.as_deref()), found);
            }
            (Some(old), None) => found.changes.extend(comparison.gone(old)),
            (None, None) => {}
        }
    }

    for (probe, status) in base.probe_status.iter().chain(&head.probe_status) {
        let on_head = head.probe_status.get(probe).filter(|status| status.status != Status::Skipped);
        let unlooked =
            status.findings.iter().filter(|(id, _)| on_head.is_none_or(|status| !status.findings.contains_key(*id)));
        for (id, kind) in unlooked {
            // Without its help, which only one side may have, it is the same kind from both.
            let kind = Kind { help: kind.description.clone().into(), ..Kind::of_finding(probe, id.as_str(), kind) };
            found.cannot_judge(&[kind], ".", "the head was gathered without this rule");
        }
    }
}

fn grouped(document: &Document) -> Groups<'_> {
    let mut groups = Groups::new();
    for reported in &document.findings {
        let Finding { id, path, subject, .. } = &reported.finding;
        groups.entry((id, path, subject)).or_default().push(reported);
    }
    groups
}

fn places(document: &Document) -> Places<'_> {
    let mut places = Places::new();
    for Finding { id, path, subject, value, .. } in document.findings.iter().map(|one| &one.finding) {
        places.entry((id, subject, value.as_deref())).or_default().push(path);
    }
    places
}

fn without_place(finding: &Finding) -> (&str, &str, String, Option<&str>) {
    let subject = finding.subject.replacen(finding.place.as_deref().unwrap_or_default(), "", 1);
    (&finding.id, &finding.path, subject, finding.value.as_deref())
}

fn kind_in(document: &Document, reported: &ReportedFinding) -> Option<Kind> {
    Some(Kind::of_finding(&reported.probe, &reported.finding.id, document.kind_of(reported)?))
}

fn change(kind: Kind, finding: &Finding, before: Option<&str>) -> Change {
    let is_about_file = finding.is_reported(Event::Edited) || is_redacted(&finding);
    let content = if is_about_file { Content::File } else { Content::Nothing };
    let change = Change::new(kind, &finding.path, &finding.subject, before, finding.value.as_deref());
    Change { line: finding.line, message: finding.message.clone(), content, ..change }
}

fn is_redacted(finding: &&Finding) -> bool {
    finding.value.iter().chain([&finding.path, &finding.subject]).any(|text| text.contains(MARK))
}

impl Comparison<'_> {
    /// `moved_from` is the place in the same file that such a finding has left.
    fn appeared(&self, new: &[&ReportedFinding], moved_from: Option<&str>, found: &mut Found) {
        let Some(kind) = kind_in(self.edits.head.document, new[0]) else { return };
        if self.edits.base.document.kind_of(new[0]).is_none() {
            return found.cannot_judge(&[kind], &new[0].finding.path, "the base was gathered without this rule");
        }
        let mut values = BTreeSet::new();
        for reported in
            new.iter().filter(|one| one.finding.is_reported(Event::New) && values.insert(&one.finding.value))
        {
            let mut change = change(kind.clone(), &reported.finding, None);
            let moved = moved_from.map(|place| (Severity::Medium, format!("it has moved here from {place}")));
            if let Some((severity, why)) = moved.or_else(|| self.precedent(reported)) {
                change.kind = change.kind.at_most(severity);
                change.message += &format!(" ({why})");
            }
            found.changes.push(change);
        }
    }

    /// How far the same finding elsewhere in the base makes this one ordinary.
    fn precedent(&self, reported: &ReportedFinding) -> Option<(Severity, String)> {
        let Edits { base, head, .. } = self.edits;
        let Finding { id, path, subject, value, .. } = &reported.finding;
        let files = self.on_base.get(&(id, subject, value.as_deref())).filter(|_| base.has(path) == Some(false))?;
        let is_about_content = reported.finding.is_reported(Event::Edited);
        let is_same = |file: &str| !is_about_content || self.edits.differ(file, path) == Some(false);
        let mut gone = files.iter().filter(|file| head.has(file) == Some(false)).take(MAX_ORIGINS);
        if let Some(file) = gone.find(|file| is_same(file)) {
            return Some((Severity::Low, format!("it has moved here from {file}")));
        }
        let is_normal = head.document.kind_of(reported).is_some_and(|kind| kind.only_when_new);
        // In an existing project, a setting from another one could send its packages elsewhere.
        let is_new_project = base.has_folder(project_folder(path)) == Some(false);
        let model =
            files.iter().take(MAX_ORIGINS).find(|file| is_new_project || path::parent(file) == path::parent(path));
        model.filter(|_| is_normal && !is_about_content).map(|file| (Severity::Medium, format!("as in {file}")))
    }

    fn kept(&self, old: &[&ReportedFinding], new: &[&ReportedFinding], found: &mut Found) {
        let Some(kind) = kind_in(self.edits.head.document, new[0]) else { return };
        let known = found.changes.len();
        let old_values: BTreeSet<&str> = old.iter().filter_map(|one| one.finding.value.as_deref()).collect();
        let findings = || new.iter().map(|one| &one.finding);
        for finding in findings().filter(|one| one.is_reported(Event::Changed)) {
            let after = finding.value.as_deref().filter(|value| !old_values.contains(value));
            let Some((before, after)) = old_values.first().zip(after) else { continue };
            let is_mild = is_move_to_https(before, after);
            let mut change =
                change(if is_mild { kind.clone().at_most(Severity::Low) } else { kind.clone() }, finding, Some(before));
            change.message += &format!(" (was {})", shown(&change.before));
            found.changes.push(change);
        }

        // Redaction makes different subjects equal, so there one more of them is news.
        let one_more = findings().filter(|one| one.is_reported(Event::New)).nth(old.len()).filter(is_redacted);
        found.changes.extend(one_more.map(|one| change(kind.clone(), one, None)));

        let Some(watching) = findings().find(|one| one.is_reported(Event::Edited) && found.changes.len() == known)
        else {
            return;
        };
        match self.edits.is_edited(&watching.path) {
            Some(true) => {
                let mut change = change(kind, watching, watching.value.as_deref());
                change.message += " (the file is edited)";
                found.changes.push(Change { line: None, ..change });
            }
            Some(false) => {}
            None => found.cannot_judge(&[kind], &watching.path, NOT_COMPARED),
        }
    }

    fn gone(&self, old: &[&ReportedFinding]) -> Option<Change> {
        let Edits { base, head, .. } = self.edits;
        let reported = old.iter().find(|one| one.finding.is_reported(Event::Gone))?;
        let Finding { path, subject, value, message, .. } = &reported.finding;
        let has_looked = head.document.kind_of(reported).is_some()
            && matches!(head.document.status(reported.probe.as_str()), Some(Status::Ok | Status::NotApplicable));
        // A lesser safeguard guards only its own file, and none guards a project that is gone.
        let guards_nothing = head.has(path) == Some(false)
            && (reported.severity != Severity::High || head.has_folder(project_folder(path)) == Some(false));
        let kind = kind_in(base.document, reported).filter(|_| has_looked && !guards_nothing)?;
        let change = Change::new(kind, path, subject, value.as_deref(), ());
        Some(Change { message: format!("it is no longer so that {message}"), ..change })
    }
}

/// A file in a folder such as `.cargo` belongs to the folder above.
fn project_folder(file: &str) -> &str {
    let folder = path::parent(file);
    if path::file_name(folder).starts_with('.') { path::parent(folder) } else { folder }
}
