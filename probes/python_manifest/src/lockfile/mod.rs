//! Reads a project's lockfiles, and says which declarations each was made from.

pub(crate) mod compiled;
pub(crate) mod lock;
mod marker;
mod pdm;
mod pipenv;
mod poetry;
mod pylock;
mod uv;

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::sorted;
use codegenie_sdk::{Confidence, Refusal, Repo, Report, caps, json, path, toml};

use crate::generated::{Generated, Via};
use crate::member::Member;
use crate::projects::{Format, Project};
use crate::requirement::{Group, normalised};
use compiled::Members;
use lock::Lock;

pub(crate) struct Lockfile<'a> {
    pub(crate) file: String,
    /// None for a generated requirements file.
    pub(crate) format: Option<Format>,
    /// None if it is broken.
    pub(crate) lock: Option<Lock>,
    /// The members that it locks, its own first.
    pub(crate) members: &'a [Member],
    /// The files whose declarations it resolves.
    pub(crate) sources: Vec<&'a String>,
    /// Those of them that it is out of date with if it doesn't meet them.
    pub(crate) binding_sources: Vec<&'a String>,
    /// What it says that it leaves out.
    pub(crate) omitted: BTreeSet<&'a str>,
    /// What it says that an override chose.
    pub(crate) overridden: BTreeSet<&'a str>,
    /// See [`Generated::inherited`].
    pub(crate) inherited: BTreeMap<&'a str, &'a str>,
}

/// The main one first.
pub(crate) fn read<'a>(repo: &impl Repo, report: &mut Report, project: &'a Project) -> Vec<Lockfile<'a>> {
    let mut lockfiles: Vec<Lockfile<'a>> =
        project.lockfiles.iter().map(|(format, name)| of_manager(repo, report, project, *format, name)).collect();
    let members = Members {
        by_folder: project.members.iter().map(|member| (member.folder.as_str(), member.name.as_deref())).collect(),
        names: project.members.iter().filter_map(|member| member.name.as_deref()).collect(),
    };
    for member in &project.members {
        lockfiles.extend(member.generated.iter().map(|generated| of_generated(report, generated, member, &members)));
    }
    lockfiles
}

fn of_manager<'a>(
    repo: &impl Repo,
    report: &mut Report,
    project: &'a Project,
    format: Format,
    name: &str,
) -> Lockfile<'a> {
    let file = path::join(&project.folder, name);
    let own = &project.members[0];
    let read = repo.read_text(&file, caps::LOCKFILE).and_then(|text| parse(format, &text, own));
    let lock = report.accept(format.subject(), &file, read);
    if let Some(Lock { version: Some(version), is_known_version: false, .. }) = &lock {
        let message = format!("its format version {version} is unknown, and was read like the nearest known one");
        report.warn(&format!("{}.unknown_version", format.subject()), &file, message).lower(Confidence::Low);
    }
    let locks_workspace = matches!(format, Format::Uv | Format::Poetry | Format::Pylock);
    let members = if locks_workspace { &project.members[..] } else { &project.members[..1] };
    let sources: Vec<&String> = match format {
        Format::Pipenv => own.pipfile.iter().collect(),
        _ => members.iter().flat_map(|member| &member.package_files).collect(),
    };
    let binding_sources = match format {
        Format::NamedPylock => Vec::new(),
        Format::Pylock => own.package_files.iter().collect(),
        _ => sources.clone(),
    };
    Lockfile {
        file,
        format: Some(format),
        lock,
        members,
        sources,
        binding_sources,
        omitted: BTreeSet::new(),
        overridden: BTreeSet::new(),
        inherited: BTreeMap::new(),
    }
}

fn parse(format: Format, text: &str, own: &Member) -> Result<Lock, Refusal> {
    let folder = &own.folder;
    match format {
        Format::Uv => uv::read(&toml::parse(text)?, folder),
        Format::Poetry => poetry::read(&toml::parse(text)?, folder),
        Format::Pdm => pdm::read(&toml::parse(text)?, folder, extras(own).as_ref())?.capped(),
        Format::Pipenv => pipenv::read(&json::parse(text)?, folder)?.capped(),
        Format::Pylock | Format::NamedPylock => pylock::read(&toml::parse(text)?, folder)?.capped(),
    }
}

/// None if no manifest could be read.
fn extras(member: &Member) -> Option<BTreeSet<String>> {
    let extras = member.declared.iter().filter(|one| matches!(one.group, Group::Extra(_)));
    (!member.package_files.is_empty()).then(|| extras.map(|one| normalised(one.group.name())).collect())
}

fn of_generated<'a>(
    report: &mut Report,
    generated: &'a Generated,
    member: &'a Member,
    members: &Members<'_>,
) -> Lockfile<'a> {
    let lock = report.accept("requirements", &generated.file, compiled::read(generated, &member.folder, members));
    let mut sources: Vec<&String> = generated.input.iter().chain(&generated.named_inputs).collect();
    let mut binding_sources = sources.clone();
    let is_own = |name: &String| member.name.as_ref() == Some(name);
    if generated.via().any(|via| matches!(via, Via::Package(name) | Via::Project { name, .. } if is_own(name))) {
        sources.extend(&member.package_files);
    }
    // A manifest that is followed by `:group` gave only that group.
    if generated
        .via()
        .any(|via| matches!(via, Via::Project { name, manifest } if is_own(name) && !manifest.contains(':')))
    {
        binding_sources.extend(&member.package_files);
    }
    let overridden = generated.pins.iter().filter(|pin| pin.via.iter().any(|via| matches!(via, Via::Override)));
    Lockfile {
        file: generated.file.clone(),
        format: None,
        lock,
        members: std::slice::from_ref(member),
        sources: sorted(sources),
        binding_sources,
        inherited: generated.inherited(),
        overridden: overridden.map(|pin| pin.requirement.name.as_str()).collect(),
        omitted: generated.omitted.iter().map(String::as_str).filter(|name| !members.names.contains(name)).collect(),
    }
}
