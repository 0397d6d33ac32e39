//! Turns a question into the packages that it is about, and those into answers.

use std::collections::BTreeSet;
use std::path::Path;

use codegenie_gather::{Error, Result};
use codegenie_report::graph::split_id;
use codegenie_report::numbers::counted;

use crate::adapters::Registry;
use crate::assembly::assemble;
use crate::evidence::Evidence;
use crate::image::Image;
use crate::osv::{Advisories, Match};
use crate::provenance::{Answer, Answers, Provenance, Reason};
use crate::subject::{Family, Subject};
use crate::versions;

const SCHEMA_VERSION: &str = "1.0.0";
const MAX_NAMED: usize = 10;

/// Whether `word` has the form of an id such as `CVE-2021-23337`, `GHSA-35jh-r3h4-6jhm` or `DSA-5587-1`.
pub fn looks_like_advisory(word: &str) -> bool {
    let Some((prefix, rest)) = word.split_once('-').filter(|_| !word.contains('@')) else { return false };
    let has_serial =
        rest.split(['-', ':']).any(|part| part.len() > 3 && part.bytes().all(|byte| byte.is_ascii_digit()));
    let is_prefix = prefix.len() > 1 && prefix.bytes().all(|byte| byte.is_ascii_uppercase());
    (prefix.eq_ignore_ascii_case("ghsa") && rest.len() == 14) || (has_serial && (is_prefix || prefix == "cve"))
}

/// Answers for a package or an advisory; with neither, for every advisory.
pub fn why(evidence: &Evidence<'_>, asked: Option<&str>, advisories: Option<&Advisories>) -> Result<Answers> {
    let mut warnings: Vec<String> = advisories.iter().flat_map(|all| all.skipped.iter().cloned()).collect();
    warnings.extend(evidence.gaps.iter().map(|gap| gap.details.clone()));
    let id = advisories.zip(asked).filter(|(all, word)| all.knows(word) || looks_like_advisory(word));
    if let Some((all, id)) = id {
        warnings.extend(all.require(id).map_err(|count| not_among(id, count, &all.path))?);
    }
    let (id, name) = (id.map(|(_, id)| id), asked.filter(|_| id.is_none()));
    let plain = name.map(without_purl);
    let name = plain.as_deref();
    let subjects = name.map_or_else(|| evidence.subjects.clone(), |name| named(evidence, name));

    let (registry, mut results, mut unjudged) = (Registry::built_in()?, Vec::new(), BTreeSet::new());
    for subject in &subjects {
        let matches = advisories.map_or(Vec::new(), |all| all.affecting(evidence, subject, id, &mut unjudged));
        if matches.is_empty() && name.is_none() {
            continue;
        }
        let origins = assemble(&registry, evidence, subject);
        let matches: Vec<Option<&Match>> =
            if matches.is_empty() { vec![None] } else { matches.iter().map(Some).collect() };
        for found in matches {
            results.extend(
                origins.iter().map(|origin| answer(subject.to_string(), Some(&subject.family), found, origin.clone())),
            );
        }
    }
    if let Some(name) = name.filter(|_| subjects.is_empty()) {
        results.extend(nowhere(evidence, name).map(|unknown| answer(name.to_owned(), None, None, unknown)));
    }
    warnings.extend(unjudged);
    warnings.extend(advisories.filter(|_| name.is_none()).map_or(Vec::new(), |all| blind_spots(evidence, all)));
    if evidence.image.as_ref().is_some_and(Image::is_within_base) {
        warnings.push(
            "the image has no layer that the base image lacks; are `--sbom` and `--base-sbom` the wrong way round?"
                .to_owned(),
        );
    }
    Ok(Answers { schema_version: SCHEMA_VERSION, results, warnings })
}

/// Where an affected package could be without being found.
fn blind_spots(evidence: &Evidence<'_>, advisories: &Advisories) -> Vec<String> {
    let projects = evidence.apps.iter().map(|app| &app.project);
    let unlocked =
        projects.filter(|project| !project.is_locked() && project.declared().any(|(_, one)| one.local.is_none()));
    let unlocked: Vec<String> = unlocked.map(|project| format!("`{}`", project.path)).collect();
    let spots = [
        (!evidence.unread_lockfiles.is_empty())
            .then(|| format!("the packages of these lockfiles are not read: {}", some_of(&evidence.unread_lockfiles))),
        (!unlocked.is_empty())
            .then(|| format!("with no lockfile, only declared packages are known in {}", some_of(&unlocked))),
        (advisories.has_system_packages && evidence.image.is_none())
            .then(|| "advisories about system packages can't be judged without `--sbom`".to_owned()),
    ];
    spots.into_iter().flatten().collect()
}

fn not_among(id: &str, count: usize, path: &Path) -> Error {
    Error::failed(format!("`{id}` is not among the {} in `{}`", counted(count as u64, "record"), path.display()))
}

fn answer(package: String, family: Option<&Family>, found: Option<&Match>, provenance: Provenance) -> Answer {
    Answer {
        package,
        ecosystem: family.map(|family| family.name().to_owned()),
        advisory: found.map(|found| found.id.clone()),
        aliases: found.map_or(Vec::new(), |found| found.aliases.clone()),
        fixed_in: found.and_then(|found| found.fixed_in.clone()),
        provenance,
    }
}

/// Scanners name a package as `pkg:npm/%40scope/name@1.0.0` or `pkg:apk/alpine/name@1?arch=x86_64`.
fn without_purl(asked: &str) -> String {
    let Some((kind, rest)) = asked.strip_prefix("pkg:").and_then(|purl| purl.split(['?', '#']).next()?.split_once('/'))
    else {
        return asked.to_owned();
    };
    let rest = if kind == "npm" { rest } else { rest.rsplit('/').next().unwrap_or(rest) };
    percent_encoding::percent_decode_str(rest).decode_utf8_lossy().into_owned()
}

/// People also write a Python package as pip does.
fn name_and_version(asked: &str) -> (&str, Option<&str>) {
    let (name, version) =
        asked.split_once("==").map_or_else(|| split_id(asked), |(name, version)| (name, Some(version)));
    (name.split('[').next().unwrap_or(name), version.filter(|version| !version.is_empty()))
}

/// By its own name, an alias in a manifest, or the name of a distribution's source package.
fn with_name<'e>(evidence: &'e Evidence<'_>, name: &'e str) -> impl Iterator<Item = &'e Subject> {
    let declared = evidence.apps.iter().flat_map(|app| app.project.declared());
    let aliased: BTreeSet<&str> =
        declared.filter(|(_, one)| one.name == name).filter_map(|(_, one)| one.resolved.as_deref()).collect();
    let python_name = Family::Pypi.normalised(name);
    evidence.subjects.iter().filter(move |subject| match subject.family {
        Family::Pypi => subject.name == python_name,
        Family::Npm => subject.name == name || (!aliased.is_empty() && aliased.contains(subject.to_string().as_str())),
        _ => subject.name == name || evidence.copies(subject).any(|(_, copy)| copy.source().0 == name),
    })
}

fn named(evidence: &Evidence<'_>, asked: &str) -> BTreeSet<Subject> {
    let (name, version) = name_and_version(asked);
    let fitting = with_name(evidence, name).filter_map(|subject| match (version, &subject.version) {
        (None, _) => Some(subject.clone()),
        (Some(wanted), Some(own)) => {
            let same = |own: &str| versions::same(&subject.family, wanted, own);
            (same(own) || evidence.copies(subject).any(|(_, copy)| same(copy.source().1))).then(|| subject.clone())
        }
        // A range that nothing locks could give that version.
        (Some(wanted), None) => Some(Subject { version: Some(wanted.to_owned()), ..subject.clone() })
            .filter(|exact| evidence.is_declared(exact)),
    });
    fitting.collect()
}

fn nowhere(evidence: &Evidence<'_>, asked: &str) -> impl Iterator<Item = Provenance> {
    let (reason, mut details) = match evidence.image {
        None => (
            Reason::SbomMissing,
            "no manifest or lockfile has it, and without `--sbom` the image is not known".to_owned(),
        ),
        Some(_) => (Reason::NoAdapterResolved, "no manifest or lockfile has it, and nor has the SBOM".to_owned()),
    };
    let others: Vec<String> = with_name(evidence, name_and_version(asked).0).map(Subject::to_string).collect();
    if !others.is_empty() {
        details += &format!("; other versions: {}", some_of(&others));
    }
    if !evidence.unread_lockfiles.is_empty() {
        details += &format!("; lockfiles that are not read: {}", some_of(&evidence.unread_lockfiles));
    }
    let failures = evidence.gaps.iter().map(|gap| Provenance::unknown(Reason::AdapterError, &gap.details));
    failures.chain([Provenance::unknown(reason, details)])
}

fn some_of(names: &[String]) -> String {
    let more = names.len().checked_sub(MAX_NAMED + 1).map(|more| format!("and {} more", more + 1));
    names.iter().take(MAX_NAMED).cloned().chain(more).collect::<Vec<_>>().join(", ")
}
