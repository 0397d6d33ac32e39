//! The app's declared and locked dependencies. Chains come from here, since hoisting hides them in an image.

use super::Ecosystem;
use crate::app::{App, Ways};
use crate::evidence::Evidence;
use crate::provenance::{AppDirect, AppTransitive, Confidence, Declaration, Provenance, Reason};
use crate::subject::{Family, Subject};
use crate::versions;

pub(super) fn attribute(evidence: &Evidence<'_>, ecosystem: Ecosystem, subject: &Subject) -> Vec<Provenance> {
    if subject.family != ecosystem.family() {
        return Vec::new();
    }
    let is_ours = |family: &Family, file: &str| *family == subject.family && manager(family, file) == ecosystem;
    let apps =
        evidence.apps.iter().filter(|app| is_ours(&app.family, app.project.lockfile.as_deref().unwrap_or_default()));
    let found = apps.filter_map(|app| match app.ways_to(subject) {
        Some(ways) => Some(locked(app, subject, ways)),
        None => unlocked(app, subject),
    });
    let gaps = evidence.gaps.iter().filter(|gap| is_ours(&gap.family, &gap.file));
    found.chain(gaps.map(|gap| Provenance::unknown(Reason::AdapterError, &gap.details))).collect()
}

/// Whose file it is. A `package.json` alone is npm's.
fn manager(family: &Family, file: &str) -> Ecosystem {
    match file.split(['-', '.']).next() {
        _ if *family == Family::Pypi => Ecosystem::Pypi,
        Some("pnpm") => Ecosystem::Pnpm,
        Some("yarn") => Ecosystem::Yarn,
        Some("bun") => Ecosystem::Bun,
        _ => Ecosystem::Npm,
    }
}

fn locked(app: &App, subject: &Subject, ways: Ways) -> Provenance {
    let (Ways { dev, chains, declarations, left_out }, package) = (ways, subject.to_string());
    let mut notes: Vec<String> =
        (left_out > 0).then(|| format!("{left_out} longer chains are left out")).into_iter().collect();
    let (manifest_path, confidence) = match declarations.first() {
        Some(best) => (best.manifest_path.clone(), Confidence::High),
        None => {
            notes.push("the lockfile lists it, but no dependency leads to it".to_owned());
            (app.project.lockfile_path().unwrap_or_default(), Confidence::Degraded)
        }
    };
    let mut chains = chains.into_iter();
    let (best, other_chains) = (chains.next(), chains.collect());
    if best.as_ref().is_some_and(|chain| chain.len() == 1) {
        return Provenance::AppDirect(AppDirect {
            manifest_path,
            package,
            dev,
            confidence,
            other_chains,
            declarations,
            notes,
        });
    }
    let chain = best.unwrap_or_else(|| vec![package.clone()]);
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
    declared.sort_by_key(|(_, one)| one.kind == "dev");
    let (first, package) = (declared.first()?.1, subject.to_string());
    let specifier = first.unaliased().1;
    let is_pinned = specifier.and_then(|specifier| versions::pinned(&app.family, specifier)).is_some();
    let doubt = (!is_pinned)
        .then(|| format!("it is declared as `{}`, and nothing locks its version", specifier.unwrap_or("*")));
    let notes: Vec<String> = doubt.into_iter().collect();
    let declarations: Vec<Declaration> = declared
        .iter()
        .map(|(importer, one)| Declaration {
            manifest_path: app.project.manifest(importer, one),
            package: package.clone(),
            dev: one.kind == "dev",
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
