//! Notices a lockfile that no longer gives what a `package.json` asks for.

use codegenie_facts::graph::{DependencyType, Source};
use codegenie_probe_common::entries::Declared;
use codegenie_sdk::{Confidence, Report, path};
use nodejs_semver::{Range, Version};

use crate::lock::Lock;
use crate::workspace::Workspace;

const NAMES_SHOWN: usize = 5;

pub(crate) fn check(
    report: &mut Report,
    lockfile: &str,
    workspace: &Workspace<'_>,
    lock: &Lock,
    declared: &[Vec<Declared>],
) {
    let root = &workspace.project.manifest;
    let selectors =
        || root.overrides.iter().chain(root.resolutions.iter().map(|(selector, _)| selector)).chain(&lock.overrides);
    let is_overridden = |name: &str| selectors().any(|selector| selector.contains(name));

    for (member, declared) in workspace.members.iter().zip(declared) {
        // Optional and peer dependencies may be missing, and one that is listed twice gets only one range.
        let required = declared.iter().filter(|declared| match declared.kind {
            DependencyType::Runtime => {
                !member.manifest.optional_dependencies.contains_key(&declared.name)
                    && !member.manifest.dev_dependencies.contains_key(&declared.name)
            }
            DependencyType::Dev => {
                !member.manifest.dependencies.contains_key(&declared.name) || declared.entries.is_empty()
            }
            DependencyType::Optional | DependencyType::Peer => false,
        });
        let unmet: Vec<String> = required
            .filter(|declared| {
                (declared.entries.is_empty() || is_out_of_range(lock, declared)) && !is_overridden(&declared.name)
            })
            .map(|declared| format!("{}@{}", declared.name, declared.specifier.as_deref().unwrap_or_default()))
            .collect();
        if !unmet.is_empty() {
            let shown = unmet[..unmet.len().min(NAMES_SHOWN)].join(", ");
            let more = unmet
                .len()
                .checked_sub(NAMES_SHOWN + 1)
                .map_or(String::new(), |rest| format!(" and {} more", rest + 1));
            let message =
                format!("it lacks what {} declares: {shown}{more}", path::join(member.folder, "package.json"));
            report.warn("lockfile.out_of_date", lockfile, message).lower(Confidence::Low);
        }
    }
}

fn is_out_of_range(lock: &Lock, declared: &Declared) -> bool {
    let package = declared
        .entries
        .first()
        .and_then(|&entry| lock.graph.package(entry))
        .filter(|package| package.source == Source::Registry);
    // The range parser skips what it doesn't know, so a tag, an alias or an address must not reach it.
    let range = declared
        .specifier
        .as_deref()
        .filter(|range| range.starts_with(|first: char| first.is_ascii_digit() || "^~<>=".contains(first)));
    let parsed = package
        .zip(range)
        .and_then(|(package, range)| Version::parse(&package.version).ok().zip(Range::parse(range).ok()));
    parsed.is_some_and(|(version, range)| !range.satisfies_with_prerelease(&version, true))
}
