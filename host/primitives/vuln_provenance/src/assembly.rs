//! Joins the adapters' answers. None is dropped for another's sake.

use std::collections::HashSet;

use crate::adapters;
use crate::evidence::Evidence;
use crate::provenance::{Provenance, Reason};
use crate::subject::Subject;

/// syft's types for the packages of distributions that have no adapter.
const OTHER_DISTROS: [&str; 3] = ["alpm", "portage", "nix"];

/// At least one answer, with what ships first and every `unknown` last.
pub(crate) fn assemble(evidence: &Evidence<'_>, subject: &Subject, answers_by_app: &[usize]) -> Vec<Provenance> {
    let (mut app, mut base, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for answer in adapters::ask(evidence, subject, answers_by_app) {
        match answer {
            Provenance::AppDirect(_) | Provenance::AppTransitive(_) | Provenance::AppVendored(_) => app.push(answer),
            Provenance::Unknown { .. } => unknown.push(answer),
            _ => base.push(answer),
        }
    }
    // Every module that inherits a dependency gives the same answer.
    let mut seen = HashSet::new();
    app.retain(|answer| seen.insert(answer.clone()));
    app.sort_by_key(Provenance::is_for_development);
    base.dedup();
    unknown.dedup();

    let mut answers = Vec::new();
    if !app.is_empty() && !base.is_empty() {
        answers.push(Provenance::Both { app_record: Box::new(app.remove(0)), base_record: Box::new(base.remove(0)) });
    }
    answers.extend([app, base, unknown].into_iter().flatten());
    if answers.is_empty() {
        answers.push(unresolved(evidence, subject));
    }
    answers
}

fn unresolved(evidence: &Evidence<'_>, subject: &Subject) -> Provenance {
    let kind = subject.ecosystem.name.as_str();
    let path = evidence.copies(subject).next().map_or("", |(_, copy)| copy.path());
    if OTHER_DISTROS.contains(&kind) {
        Provenance::unknown(
            Reason::NoAdapterForDistro,
            format!("`{path}` lists it, and there is no adapter for {kind}"),
        )
    } else if evidence.is_own(subject) {
        Provenance::unknown(Reason::NoAdapterResolved, "it is one of the repository's own packages")
    } else {
        Provenance::unknown(
            Reason::NoAdapterResolved,
            format!("it is at `{path}`, and there is no adapter for the type {kind}"),
        )
    }
}
