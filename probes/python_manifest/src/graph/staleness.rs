//! Notices a lockfile that no longer gives what its sources ask for.

use std::collections::BTreeSet;

use codegenie_facts::graph::Source;
use codegenie_probe_common::entries::{EntryId, Unmet, report_unmet};
use codegenie_sdk::Report;

use super::declarations::Declarations;
use super::index::Index;
use crate::condition::Pythons;
use crate::lockfile::Lockfile;
use crate::lockfile::lock::{Lock, Platforms};
use crate::member::Member;
use crate::projects::Format;
use crate::requirement::{Declaration, Requirement};
use crate::resolution::Forced;

/// Of the overrides of one name. Each is tried for each declaration of that name.
const MAX_TRIED: usize = 64;

pub(super) fn check(
    report: &mut Report,
    lockfile: &Lockfile<'_>,
    lock: &Lock,
    index: &Index<'_>,
    declarations: &Declarations<'_>,
) {
    let judge = Judge { lockfile, lock, index };
    let binding: BTreeSet<&str> = lockfile.binding_sources.iter().map(|file| file.as_str()).collect();
    let mut unmet: Vec<(&Requirement, &String)> = judge.unmet_limits().collect();
    for member in lockfile.members {
        let declared = declarations.in_files(member, &binding).into_iter().map(|(_, declared)| declared);
        unmet.extend(judge.unmet(member, declared).into_iter().map(|one| (&one.requirement, &one.file)));
    }
    let describe = |(wanted, file): (&Requirement, &String)| Unmet {
        manifest: file.clone(),
        wanted: wanted.written(),
        line: None,
    };
    report_unmet(report, &lockfile.file, "it", unmet.into_iter().map(describe));
}

struct Judge<'a> {
    lockfile: &'a Lockfile<'a>,
    lock: &'a Lock,
    index: &'a Index<'a>,
}

impl<'a> Judge<'a> {
    fn root(&self) -> &'a Member {
        &self.lockfile.members[0]
    }

    fn unmet(&self, member: &Member, declared: impl Iterator<Item = &'a Declaration>) -> Vec<&'a Declaration> {
        let binds = |one: &&Declaration| {
            let name = one.requirement.name.as_str();
            self.lock.coverage.includes(one)
                && member.name.as_deref() != Some(name)
                && !self.lockfile.omitted.contains(name)
                && !self.lockfile.overridden.contains(name)
        };
        let (met, mut unmet): (Vec<_>, Vec<_>) =
            declared.filter(binds).partition(|one| self.is_met(member, &one.requirement));
        if unmet.iter().all(|one| one.requirement.condition.is_none()) {
            return unmet;
        }

        let supported = [member, self.root()].map(|one| one.requires_python.as_deref());
        let locked_for = match &self.lock.platforms {
            Platforms::All(range) => Some(Pythons::within(&[supported[0], supported[1], range.as_deref()])),
            Platforms::Some => None,
        };
        let supported = Pythons::within(&supported);
        let explained: BTreeSet<&String> = met.iter().map(|one| &one.requirement.name).collect();
        unmet.retain(|Declaration { requirement, .. }| match (&requirement.condition, &locked_for) {
            (None, _) => true,
            (_, Some(pythons)) => pythons.may_need(requirement),
            // Its marker may be for another platform. Then nothing need be locked, or what a sibling asks for.
            (_, None) => {
                !explained.contains(&requirement.name) && self.is_direct(requirement) && supported.may_need(requirement)
            }
        });
        unmet
    }

    /// Whether it has an entry that may be there for its sake.
    fn is_direct(&self, requirement: &Requirement) -> bool {
        self.index.entries(requirement).iter().any(|id| !self.index.indirect.contains(id))
    }

    fn unmet_limits(&self) -> impl Iterator<Item = (&'a Requirement, &'a String)> {
        let limits = match self.lockfile.format {
            Some(Format::Uv) => &self.root().resolution.uv_limits[..],
            Some(Format::Poetry) => &self.root().resolution.poetry_limits[..],
            _ => &[],
        };
        let is_broken = |limit: &Requirement| {
            let entries = self.index.entries(limit);
            limit.condition.is_none()
                && !entries.is_empty()
                && !self.any_fits(&entries, limit.specifier.as_deref())
                && !self.is_forced(self.root(), &limit.name, &entries)
        };
        limits.iter().filter(move |(limit, _)| is_broken(limit)).map(|(limit, file)| (limit, file))
    }

    /// A lockfile may hold a version for each Python or platform, of which one must fit.
    fn is_met(&self, member: &Member, requirement: &Requirement) -> bool {
        let Requirement { name, extras, specifier, .. } = requirement;
        let entries = self.index.entries(requirement);
        let has_extras = extras.iter().all(|extra| self.lock.extras.has(name, extra));
        (self.any_fits(&entries, specifier.as_deref()) && has_extras)
            || [self.root(), member].iter().any(|owner| self.is_forced(owner, name, &entries))
    }

    /// Whether the settings of `owner` explain the `entries` of a name.
    fn is_forced(&self, owner: &Member, name: &str, entries: &[EntryId]) -> bool {
        let is_outside_index =
            |id: &EntryId| self.index.graph.package(*id).is_some_and(|package| package.source != Source::Registry);
        owner.resolution.forced.get(name).into_iter().flatten().take(MAX_TRIED).any(|forced| match forced {
            Forced::Range(range) => self.any_fits(entries, range.as_deref()),
            Forced::OutsideIndex => entries.iter().any(is_outside_index),
            Forced::LeftOut => entries.is_empty(),
        })
    }

    fn any_fits(&self, entries: &[EntryId], range: Option<&str>) -> bool {
        entries.iter().any(|id| self.index.fits(*id, range))
    }
}
