//! Turns a question into the packages that it is about, and those into answers.

use std::collections::BTreeSet;
use std::path::Path;

use codegenie_base::words::{counted, listed};
use codegenie_base::{Error, Result};

use crate::asked::{Asked, looks_like_advisory};
use crate::assembly::assemble;
use crate::evidence::Evidence;
use crate::image::Image;
use crate::osv::{Advisories, Match};
use crate::provenance::{Answer, Answers, Provenance, Reason};
use crate::subject::Subject;

const SCHEMA_VERSION: &str = "1.1.0";
const MAX_NAMED: usize = 10;

/// Answers for a package or an advisory; with neither, for every advisory.
pub fn why(evidence: &Evidence<'_>, asked: Option<&str>, advisories: Option<&Advisories>) -> Result<Answers> {
    let mut warnings: Vec<String> = advisories.iter().flat_map(|all| all.skipped.iter().cloned()).collect();
    warnings.extend(evidence.gaps.iter().map(|gap| gap.details.clone()));
    let not_read: Vec<String> = evidence.snapshot.document.not_read.iter().map(|file| file.path.clone()).collect();
    if !not_read.is_empty() {
        warnings.push(format!("the packages of these files are not read: {}", listed(&not_read, MAX_NAMED)));
    }
    if !evidence.snapshot.lists_all_unread_files() {
        warnings.push(
            "the release that stored this output did not note the manifests that it left out; gather again".to_owned(),
        );
    }
    let id = advisories.zip(asked).filter(|(all, word)| all.knows(word) || looks_like_advisory(word));
    if let Some((all, id)) = id {
        warnings.extend(all.require(id).map_err(|count| not_among(id, count, &all.path))?);
    }
    let package = asked.filter(|_| id.is_none()).map(|text| Asked::parse(text, &evidence.snapshot.ecosystems));
    let id = id.map(|(_, id)| id);
    let subjects = package.as_ref().map_or_else(|| evidence.subjects.clone(), |package| package.subjects(evidence));

    let mut results = Vec::new();
    let mut unjudged = BTreeSet::new();
    for subject in &subjects {
        let matches = advisories.map_or(Vec::new(), |all| all.affecting(evidence, subject, id, &mut unjudged));
        if matches.is_empty() && package.is_none() {
            continue;
        }
        let origins = assemble(evidence, subject);
        let matches: Vec<Option<&Match>> =
            if matches.is_empty() { vec![None] } else { matches.iter().map(Some).collect() };
        for found in matches {
            results
                .extend(origins.iter().map(|origin| answer(subject.to_string(), Some(subject), found, origin.clone())));
        }
    }
    if let Some(package) = package.as_ref().filter(|_| subjects.is_empty()) {
        results.extend(
            nowhere(evidence, package, &not_read).map(|unknown| answer(package.to_string(), None, None, unknown)),
        );
    }
    warnings.extend(unjudged);
    warnings.extend(advisories.filter(|_| package.is_none()).map_or(Vec::new(), |all| blind_spots(evidence, all)));
    if evidence.image.as_ref().is_some_and(Image::is_within_base) {
        warnings.push(
            "the image has no layer that the base image lacks; are `--sbom` and `--base-sbom` the wrong way round?"
                .to_owned(),
        );
    }
    Ok(Answers { schema_version: SCHEMA_VERSION, results, warnings, not_read })
}

/// Where an affected package could be without being found.
fn blind_spots(evidence: &Evidence<'_>, advisories: &Advisories) -> Vec<String> {
    let projects = evidence.apps.iter().map(|app| &app.project);
    let unlocked =
        projects.filter(|project| !project.is_locked && project.declared().any(|(_, one)| one.local.is_none()));
    let unlocked: Vec<String> = unlocked.map(|project| format!("`{}`", project.path)).collect();
    let mut spots = Vec::new();
    if !unlocked.is_empty() {
        spots.push(format!("with no lockfile, only declared packages are known in {}", listed(&unlocked, MAX_NAMED)));
    }
    if advisories.has_system_packages && evidence.image.is_none() {
        spots.push("advisories about system packages can't be judged without `--sbom`".to_owned());
    }
    spots
}

fn not_among(id: &str, count: usize, path: &Path) -> Error {
    Error::failed(format!("`{id}` is not among the {} in `{}`", counted(count as u64, "record"), path.display()))
}

fn answer(package: String, subject: Option<&Subject>, found: Option<&Match>, provenance: Provenance) -> Answer {
    Answer {
        package,
        ecosystem: subject.map(|subject| subject.ecosystem.name.clone()),
        advisory: found.map(|found| found.id.clone()),
        aliases: found.map_or(Vec::new(), |found| found.aliases.clone()),
        fixed_in: found.and_then(|found| found.fixed_in.clone()),
        provenance,
    }
}

fn nowhere(evidence: &Evidence<'_>, asked: &Asked, not_read: &[String]) -> impl Iterator<Item = Provenance> {
    let (reason, mut details) = match evidence.image {
        None => (
            Reason::SbomMissing,
            "no manifest or lockfile has it, and without `--sbom` the image is not known".to_owned(),
        ),
        Some(_) => (Reason::NoAdapterResolved, "no manifest or lockfile has it, and nor has the SBOM".to_owned()),
    };
    let others: Vec<String> = asked.any_version(evidence).into_iter().map(Subject::to_string).collect();
    if !others.is_empty() {
        details += &format!("; other versions: {}", listed(&others, MAX_NAMED));
    }
    if !not_read.is_empty() {
        details += &format!("; files that are not read: {}", listed(not_read, MAX_NAMED));
    }
    let failures = evidence.gaps.iter().map(|gap| Provenance::unknown(Reason::AdapterError, &gap.details));
    failures.chain([Provenance::unknown(reason, details)])
}
