//! The app's declared and locked dependencies. Chains come from here, since hoisting hides them in an image.

use crate::app::{App, Ways, shipping_rank, stated, written_in};
use crate::evidence::Evidence;
use crate::provenance::{AppDirect, AppTransitive, Confidence, Declaration, Provenance, Reason};
use crate::subject::Subject;

/// `answers` has, for each app, how many answers of the question are about it.
pub(super) fn attribute(evidence: &Evidence<'_>, subject: &Subject, answers: &[usize]) -> Vec<Provenance> {
    let found = evidence.apps_with(subject).filter_map(|(place, app)| in_app(evidence, app, subject, answers[place]));
    let gaps = evidence.gaps.iter().filter(|gap| gap.ecosystem.as_ref() == Some(&subject.ecosystem.name));
    found.chain(gaps.map(|gap| Provenance::unknown(Reason::AdapterError, &gap.details))).collect()
}

fn in_app(evidence: &Evidence<'_>, app: &App, subject: &Subject, answers: usize) -> Option<Provenance> {
    let mut found = match app.ways_to(subject, answers) {
        Some(ways) => locked(subject, ways),
        None => unlocked(evidence, app, subject)?,
    };
    if let Provenance::AppDirect(direct) = &mut found {
        direct.version_file = app.version_file(&direct.manifest_path, subject).cloned();
    }
    Some(found)
}

fn locked(subject: &Subject, ways: Ways) -> Provenance {
    let Ways { dev, direct, has_edges, mut chains, declarations, omitted, listed_in } = ways;
    let package = subject.to_string();
    let mut notes = omitted.notes();
    let own = declarations.iter().find(|one| one.package == package);
    if let Some(best) = declarations.first().filter(|best| best.dev == Some(false))
        && own.is_some_and(|own| own.dev == Some(true))
    {
        notes.push(format!("it is declared for development, and ships through {}", best.package));
    }
    let (manifest_path, confidence) = match own.or(declarations.first()) {
        Some(best) => (best.manifest_path.clone(), Confidence::High),
        None => {
            let (note, confidence) = match direct {
                Some(false) if !has_edges => ("that file does not record which dependency needs it", Confidence::High),
                Some(_) => {
                    ("no dependency is known to lead to it; refreshing that file may drop it", Confidence::Degraded)
                }
                None => ("that file does not say whether it is direct", Confidence::Degraded),
            };
            notes.push(note.to_owned());
            (listed_in, confidence)
        }
    };
    if own.is_some() {
        chains.retain(|chain| chain.len() > 1);
        return Provenance::AppDirect(AppDirect {
            manifest_path,
            version_file: None,
            package,
            dev,
            confidence,
            other_chains: chains,
            declarations,
            notes,
        });
    }
    let mut chains = chains.into_iter();
    let chain = chains.next().unwrap_or_else(|| vec![package.clone()]);
    let other_chains = chains.collect();
    Provenance::AppTransitive(AppTransitive {
        manifest_path,
        package,
        dev,
        confidence,
        chain,
        other_chains,
        declarations,
        notes,
    })
}

fn unlocked(evidence: &Evidence<'_>, app: &App, subject: &Subject) -> Option<Provenance> {
    let mut declared = app.unlocked(subject);
    declared.sort_by_key(|(_, one)| shipping_rank(one.is_dev()));
    let first = declared.first()?.1;
    let specifier = first.unaliased().1;
    let is_pinned = specifier.and_then(|specifier| subject.ecosystem.pinned(specifier)).is_some();
    let notes = Vec::from_iter((!is_pinned).then(|| match specifier {
        Some(specifier) => format!("it is declared as `{specifier}`, and nothing locks its version"),
        None => "it is declared without a version, and nothing in the repository gives one".to_owned(),
    }));
    // Then only the question speaks of this version.
    let is_supposed =
        subject.version.is_some() && stated(specifier).is_none() && evidence.copies(subject).next().is_none();
    let package = if is_supposed { subject.name.clone() } else { subject.to_string() };
    let declarations: Vec<Declaration> = declared
        .iter()
        .map(|(importer, one)| Declaration {
            manifest_path: written_in(&app.project, importer, one),
            package: package.clone(),
            dev: one.is_dev(),
        })
        .collect();
    Some(Provenance::AppDirect(AppDirect {
        manifest_path: declarations[0].manifest_path.clone(),
        version_file: None,
        package,
        dev: declarations[0].dev,
        confidence: if is_supposed { Confidence::Unavailable } else { Confidence::unless(&notes) },
        other_chains: Vec::new(),
        declarations,
        notes,
    }))
}
