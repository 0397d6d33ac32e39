//! Reports each finding that the base lacks as a change of its kind.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_document::{Document, Finding, ReportedFinding, Status};

use crate::change::{Change, Found};
use crate::kind::Kind;

/// By id, path and subject.
type Groups<'a> = BTreeMap<(&'a str, &'a str, &'a str), Vec<&'a ReportedFinding>>;

pub(crate) fn compare(base: &Document, head: &Document, found: &mut Found) {
    let old = grouped(base);
    for (key, new) in grouped(head) {
        let first = new[0];
        let kind = Kind::of_finding(&first.finding.id, first.severity);
        let old = old.get(&key).map_or(&[][..], Vec::as_slice);
        if old.is_empty() && base.kind_of(first).is_none() {
            found.cannot_judge(&[kind], &first.finding.path, "the base was gathered without this rule");
            continue;
        }
        for (before, finding) in news(old, &new) {
            let change =
                Change::new(kind.clone(), finding.path.clone(), &finding.subject, before, finding.value.as_deref());
            found.changes.push(Change { line: finding.line, message: finding.message.clone(), ..change });
        }
    }

    for (probe, status) in base.probe_status.iter().chain(&head.probe_status) {
        let on_head = head.probe_status.get(probe).filter(|status| status.status != Status::Skipped);
        for (id, kind) in
            status.findings.iter().filter(|(id, _)| on_head.is_none_or(|status| !status.findings.contains_key(*id)))
        {
            found.cannot_judge(
                &[Kind::of_finding(id.as_str(), kind.severity)],
                ".",
                "the head was gathered without this rule",
            );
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

/// Of findings that are known by the same three, those to report, each with the value that it replaces.
fn news<'a>(old: &[&'a ReportedFinding], new: &[&'a ReportedFinding]) -> Vec<(Option<&'a str>, &'a Finding)> {
    let old_values: BTreeSet<&str> = old.iter().filter_map(|one| one.finding.value.as_deref()).collect();
    let (with_value, plain): (Vec<&Finding>, Vec<&Finding>) =
        new.iter().map(|one| &one.finding).partition(|one| one.value.is_some());
    let replaced =
        with_value.into_iter().filter(|one| one.value.as_deref().is_some_and(|value| !old_values.contains(value)));
    let replaced = replaced.filter_map(|one| Some((Some(*old_values.first()?), one)));

    // Redaction makes different subjects equal, so there one more of them is news.
    let is_redacted = |one: &Finding| [&one.path, &one.subject].iter().any(|text| text.contains("<REDACTED:"));
    let appeared = plain.get(old.len()).filter(|one| old.is_empty() || is_redacted(one));
    replaced.chain(appeared.map(|one| (None, *one))).collect()
}
