//! The app's declared and locked dependencies. Chains come from here, since hoisting hides them in an image.

use crate::app::{App, Ways};
use crate::evidence::Evidence;
use crate::provenance::{AppDirect, AppTransitive, Confidence, Declaration, Provenance, Reason};
use crate::subject::Subject;

pub(super) fn attribute(evidence: &Evidence<'_>, subject: &Subject) -> Vec<Provenance> {
    let found = evidence.apps.iter().filter_map(|app| match app.ways_to(subject) {
        Some(ways) => Some(locked(subject, ways)),
        None => unlocked(app, subject),
    });
    let gaps = evidence.gaps.iter().filter(|gap| gap.ecosystem.as_ref() == Some(&subject.ecosystem.name));
    found.chain(gaps.map(|gap| Provenance::unknown(Reason::AdapterError, &gap.details))).collect()
}

fn locked(subject: &Subject, ways: Ways) -> Provenance {
    let Ways { dev, direct, mut chains, declarations, left_out, listed_in } = ways;
    let package = subject.to_string();
    let mut notes: Vec<String> =
        (left_out > 0).then(|| format!("{left_out} longer chains are left out")).into_iter().collect();
    let own = declarations.iter().find(|one| one.package == package);
    if let Some(best) = declarations.first().filter(|best| best.dev == Some(false))
        && own.is_some_and(|own| own.dev == Some(true))
    {
        notes.push(format!("it is declared for development, and ships through {}", best.package));
    }
    let (manifest_path, confidence) = match own.or(declarations.first()) {
        Some(best) => (best.manifest_path.clone(), Confidence::High),
        None => {
            let doubt = match direct {
                Some(_) => "the lockfile lists it, but no dependency is known to lead to it",
                None => "the lockfile lists it, and does not say whether it is direct",
            };
            notes.push(doubt.to_owned());
            (listed_in, Confidence::Degraded)
        }
    };
    if own.is_some() {
        chains.retain(|chain| chain.len() > 1);
        return Provenance::AppDirect(AppDirect {
            manifest_path,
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

fn unlocked(app: &App, subject: &Subject) -> Option<Provenance> {
    let mut declared = app.unlocked(subject);
    declared.sort_by_key(|(_, one)| one.is_dev() == Some(true));
    let package = subject.to_string();
    let specifier = declared.first()?.1.unaliased().1;
    let is_pinned = specifier.and_then(|specifier| subject.ecosystem.pinned(specifier)).is_some();
    let doubt = (!is_pinned)
        .then(|| format!("it is declared as `{}`, and nothing locks its version", specifier.unwrap_or("*")));
    let notes: Vec<String> = doubt.into_iter().collect();
    let declarations: Vec<Declaration> = declared
        .iter()
        .map(|(importer, one)| Declaration {
            manifest_path: app.project.manifest(importer, one),
            package: package.clone(),
            dev: one.is_dev(),
        })
        .collect();
    Some(Provenance::AppDirect(AppDirect {
        manifest_path: declarations[0].manifest_path.clone(),
        package,
        dev: declarations[0].dev,
        confidence: Confidence::unless(&notes),
        other_chains: Vec::new(),
        declarations,
        notes,
    }))
}
