//! Turns a question into the packages that it is about, and those into answers.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use codegenie_base::words::{counted, listed};
use codegenie_base::{Error, Result};
use codegenie_document::Ecosystem;

use crate::asked::{Asked, looks_like_advisory};
use crate::assembly::assemble;
use crate::blind_spots::{BlindSpots, unread_warning};
use crate::evidence::Evidence;
use crate::image::Image;
use crate::image_doubts;
use crate::osv::{Advisories, Match, Scope};
use crate::outcome::{Cause, Doubt, Outcome};
use crate::provenance::{Answer, Answers, Provenance, Reason};
use crate::stand_ins::{self, StandIn};
use crate::subject::Subject;

const SCHEMA_VERSION: &str = "1.1.0";
const MAX_NAMED: usize = 10;
const SWAPPED: &str =
    "the image has no layer that the base image lacks; are `--sbom` and `--base-sbom` the wrong way round?";

/// Answers for a package or an advisory; with neither, for every advisory.
pub fn why(evidence: &Evidence<'_>, asked: Option<&str>, advisories: Option<&Advisories>) -> Result<Answers> {
    let mut warnings = Vec::new();
    let id = advisory_id(asked, advisories, &mut warnings)?;
    let package = asked.filter(|_| id.is_none()).map(|text| Asked::parse(text, evidence));
    let package = package.transpose()?;

    let mut unjudged = BTreeSet::new();
    let subjects = match &package {
        Some(package) => package.subjects(evidence, &mut unjudged),
        None => evidence.subjects.clone(),
    };
    let mut answered = Vec::new();
    let mut is_found = false;
    for subject in &subjects {
        let matches = advisories.map_or(Vec::new(), |all| all.affecting(evidence, subject, id, &mut unjudged));
        // A version that an unlocked range merely allows is not among the evidence's.
        is_found |= evidence.subjects.contains(subject) && (advisories.is_none() || !matches.is_empty());
        if package.is_some() || !matches.is_empty() {
            answered.push((subject, matches));
        }
    }
    let answers_by_app = answers_by_app(evidence, &answered);
    let mut results = Vec::new();
    for (subject, matches) in &answered {
        results.extend(answers(subject, matches, &assemble(evidence, subject, &answers_by_app)));
    }
    if let Some(package) = package.as_ref().filter(|_| subjects.is_empty()) {
        results.extend(nowhere(evidence, package).map(|unknown| answer(package.to_string(), None, None, unknown)));
    }

    warnings.extend(package.iter().flat_map(|package| taken_for_modules(package, &subjects)));

    let is_named = |name: &str| package.as_ref().is_some_and(|package| package.could_name(name));
    let scope = match (&package, id) {
        (Some(_), _) => Scope::Naming(&is_named),
        (None, Some(_)) => Scope::Called,
        (None, None) => Scope::All,
    };
    unjudged.extend(advisories.into_iter().flat_map(|all| all.unused(&scope)));
    unjudged.extend(missing_sbom(evidence, package.as_ref(), advisories));
    let is_asked = |ecosystem: &Ecosystem| match &package {
        Some(package) => package.could_be_of(ecosystem),
        None => advisories.is_some_and(|all| all.concern(ecosystem)),
    };
    let in_question = evidence.stand_ins.iter().filter(|one| {
        let is_wanted = package.as_ref().is_none_or(|package| may_be_asked(one, package));
        is_asked(&one.ecosystem) && is_wanted && advisories.is_none_or(|all| may_be_affected(one, evidence, all, id))
    });
    let in_question = in_question.filter(|one| advisories.is_some() || !is_found || one.is_unlisted());
    unjudged.extend(in_question.map(|one| one.doubt.clone()));
    let toolchains = evidence.ecosystems.iter().filter(|one| is_asked(one)).flat_map(|one| &one.toolchain);
    unjudged.extend(toolchains.filter(|name| !is_found && is_named(name)).map(|name| stand_ins::of_toolchain(name)));
    // OSV has no records for images.
    if let Some(package) = package.as_ref().filter(|_| advisories.is_none()) {
        unjudged.extend(image_doubts::of(evidence, package, is_found));
    }
    let BlindSpots { mut doubts, warnings: of_blind_spots } = BlindSpots::of(evidence, &is_asked);
    warnings.extend(of_blind_spots);
    warnings.extend(unjudged.iter().map(|doubt| doubt.details.clone()));
    warnings.extend(evidence.image.as_ref().is_some_and(Image::is_within_base).then(|| SWAPPED.to_owned()));
    doubts.extend(unjudged);
    doubts.sort();

    let not_read = evidence.snapshot.document.not_read.iter().map(|file| file.path.clone()).collect();
    let outcome = Outcome::of(is_found, !doubts.is_empty());
    Ok(Answers { schema_version: SCHEMA_VERSION, outcome, results, doubts, warnings, not_read })
}

impl Answers {
    /// The warnings for a report that lists the unread files by itself.
    pub fn warnings_beside_unread_files(&self) -> Vec<String> {
        let unread = unread_warning(&self.not_read);
        self.warnings.iter().filter(|warning| Some(*warning) != unread.as_ref()).cloned().collect()
    }
}

/// What is `asked`, if it is the id of one of the advisories, and no package.
pub(crate) fn advisory_id<'a>(
    asked: Option<&'a str>,
    advisories: Option<&Advisories>,
    warnings: &mut Vec<String>,
) -> Result<Option<&'a str>> {
    let id = advisories.zip(asked).filter(|(all, word)| all.knows(word) || looks_like_advisory(word));
    let Some((all, id)) = id else { return Ok(None) };
    warnings.extend(all.require(id).map_err(|count| not_among(id, count, &all.path))?);
    Ok(Some(id))
}

/// The answers are then about another name than the one that was asked.
fn taken_for_modules(asked: &Asked, subjects: &BTreeSet<Subject>) -> BTreeSet<String> {
    let modules = subjects.iter().map(|subject| &subject.name).filter(|name| asked.is_in(name));
    modules
        .map(|name| format!("`{asked}` is taken for a part of `{name}`; whether it is imported is not known"))
        .collect()
}

fn missing_sbom(evidence: &Evidence<'_>, package: Option<&Asked>, advisories: Option<&Advisories>) -> Option<Doubt> {
    let details = match package {
        _ if evidence.image.is_some() => None,
        Some(package) => package.is_system().then_some("system packages are not known without `--sbom`"),
        None => advisories
            .is_some_and(|all| all.has_system_packages)
            .then_some("advisories about system packages can't be judged without `--sbom`"),
    };
    details.map(|details| Doubt::new(Cause::SbomMissing, details))
}

fn not_among(id: &str, count: usize, path: &Path) -> Error {
    Error::failed(format!("`{id}` is not among the {} in `{}`", counted(count as u64, "record"), path.display()))
}

/// For each app, how many answers will hold its chains.
fn answers_by_app(evidence: &Evidence<'_>, answered: &[(&Subject, Vec<Match>)]) -> Vec<usize> {
    let mut counts = vec![0; evidence.apps.len()];
    for (subject, matches) in answered {
        for (place, _) in evidence.apps_with(subject) {
            counts[place] += matches.len().max(1);
        }
    }
    counts
}

/// Each origin, for each advisory if there are any.
fn answers(subject: &Subject, matches: &[Match], origins: &[Provenance]) -> Vec<Answer> {
    let matches: Vec<Option<&Match>> = if matches.is_empty() { vec![None] } else { matches.iter().map(Some).collect() };
    let pairs = matches.into_iter().flat_map(|found| origins.iter().map(move |origin| (found, origin)));
    pairs.map(|(found, origin)| answer(subject.to_string(), Some(subject), found, origin.clone())).collect()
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

fn nowhere(evidence: &Evidence<'_>, asked: &Asked) -> impl Iterator<Item = Provenance> {
    let (reason, mut details) = match evidence.image {
        None => (
            Reason::SbomMissing,
            "no manifest or lockfile is known to have it, and without `--sbom` the image is not known".to_owned(),
        ),
        Some(_) => {
            (Reason::NoAdapterResolved, "no manifest or lockfile is known to have it, and nor is the SBOM".to_owned())
        }
    };
    for (label, subjects) in
        [("other versions", asked.any_version(evidence)), ("similar names", asked.similar(evidence))]
    {
        let names: Vec<String> = subjects.into_iter().map(Subject::to_string).collect();
        if !names.is_empty() {
            details += &format!("; {label}: {}", listed(&names, MAX_NAMED));
        }
    }
    let failures = evidence.gaps.iter().map(|gap| Provenance::unknown(Reason::AdapterError, &gap.details));
    failures.chain([Provenance::unknown(reason, details)])
}

pub(crate) fn may_be_asked(stand_in: &StandIn, asked: &Asked) -> bool {
    let fits = stand_in.version.as_ref().is_none_or(|version| asked.may_want(&stand_in.ecosystem, version));
    fits && (asked.could_name(&stand_in.name) || asked.is_in(&stand_in.name))
}

/// Whether a record, of those called `id`, may affect it.
pub(crate) fn may_be_affected(
    stand_in: &StandIn,
    evidence: &Evidence<'_>,
    advisories: &Advisories,
    id: Option<&str>,
) -> bool {
    let Some(version) = &stand_in.version else { return advisories.mention(&stand_in.name, id) };
    let subject = Subject::new(Arc::clone(&stand_in.ecosystem), &stand_in.name, Some(version));
    let mut unjudged = BTreeSet::new();
    !advisories.affecting(evidence, &subject, id, &mut unjudged).is_empty() || !unjudged.is_empty()
}
