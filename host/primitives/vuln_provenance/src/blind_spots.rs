//! Where a package could be without any graph showing it.

use std::collections::BTreeMap;

use codegenie_base::words::listed;
use codegenie_document::Ecosystem;

use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};

const MAX_NAMED: usize = 10;
const OUTDATED: &str = "the release that stored this output did not note the manifests that it left out; gather again";

/// Each warning stands for any number of doubts.
#[derive(Default)]
pub(crate) struct BlindSpots {
    pub(crate) doubts: Vec<Doubt>,
    pub(crate) warnings: Vec<String>,
}

impl BlindSpots {
    /// Those that could hide a package of an ecosystem that `is_asked`.
    pub(crate) fn of(evidence: &Evidence<'_>, is_asked: &dyn Fn(&Ecosystem) -> bool) -> Self {
        // The files of one that OSV doesn't know can list another's packages, as Deno's do npm's and conda's PyPI's.
        let could_hold = |ecosystem: &Ecosystem| is_asked(ecosystem) || (ecosystem.osv.is_none() && !ecosystem.tooling);
        let mut spots = Self::default();
        spots.add_failures(evidence, &could_hold);
        spots.add_unread_files(evidence, &could_hold);
        spots.add_incomplete_projects(evidence, &could_hold);
        spots
    }

    fn add_failures(&mut self, evidence: &Evidence<'_>, could_hold: &dyn Fn(&Ecosystem) -> bool) {
        for gap in &evidence.gaps {
            self.warnings.push(gap.details.clone());
            if gap.ecosystem.as_ref().is_none_or(|name| could_hold(&evidence.snapshot.ecosystems.named(name))) {
                self.doubts.push(Doubt { path: gap.path.clone(), ..Doubt::new(Cause::ProbeFailed, &gap.details) });
            }
        }
    }

    fn add_unread_files(&mut self, evidence: &Evidence<'_>, could_hold: &dyn Fn(&Ecosystem) -> bool) {
        let snapshot = evidence.snapshot;
        let paths: Vec<&str> = snapshot.document.not_read.iter().map(|file| file.path.as_str()).collect();
        self.warnings.extend(unread_warning(&paths));
        for file in &snapshot.document.not_read {
            if could_hold(&snapshot.ecosystems.named(&file.ecosystem)) {
                self.doubts.push(Doubt::new(Cause::FileNotRead, "its packages are not read").at(&file.path));
            }
        }
        if !snapshot.lists_all_unread_files() {
            self.warnings.push(OUTDATED.to_owned());
            self.doubts.push(Doubt::new(Cause::OutputOutdated, OUTDATED));
        }
    }

    fn add_incomplete_projects(&mut self, evidence: &Evidence<'_>, could_hold: &dyn Fn(&Ecosystem) -> bool) {
        let mut unlocked = Vec::new();
        let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for project in evidence.apps.iter().map(|app| &app.project).filter(|project| could_hold(&project.ecosystem)) {
            let Some(reason) = project.gap() else { continue };
            let name = &project.ecosystem.name;
            let details = format!("its indirect `{name}` packages may be missing: {reason}");
            self.doubts.push(Doubt::new(Cause::ProjectIncomplete, details).at(&project.path));
            let folders = if project.is_locked { by_reason.entry(reason).or_default() } else { &mut unlocked };
            folders.push(format!("`{}` ({name})", project.path));
        }
        if !unlocked.is_empty() {
            let folders = listed(&unlocked, MAX_NAMED);
            self.warnings.push(format!("with no lockfile, only declared packages are known in {folders}"));
        }
        for (reason, folders) in by_reason {
            self.warnings
                .push(format!("indirect packages may be missing in {}: {reason}", listed(&folders, MAX_NAMED)));
        }
    }
}

pub(crate) fn unread_warning(paths: &[impl AsRef<str>]) -> Option<String> {
    (!paths.is_empty()).then(|| format!("the packages of these files are not read: {}", listed(paths, MAX_NAMED)))
}
