//! Where a package could be without any graph showing it.

use std::collections::{BTreeMap, HashSet};

use codegenie_base::words::listed;
use codegenie_document::{Ecosystem, Level};

use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};

const MAX_NAMED: usize = 10;
/// How the id of a warning ends, if an install may bring in what the graph lacks.
const LEAVES_OUT: [&str; 6] =
    [".out_of_date", ".incomplete", ".unknown_version", ".unnamed", ".name_unknown", ".include_unresolved"];
/// The warnings of the listing that cost no file.
const LEAVE_NO_FILE_OUT: [&str; 3] = ["git.head_unreadable", "git.ignore_file_skipped", "git.link_refused"];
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
        spots.add_unlisted_places(evidence);
        spots.add_files_in_doubt(evidence, &could_hold);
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

    fn add_unlisted_places(&mut self, evidence: &Evidence<'_>) {
        let of_listing = evidence.snapshot.document.diagnostics.iter().filter(|one| {
            one.probe.is_none() && one.severity == Level::Warning && !LEAVE_NO_FILE_OUT.contains(&one.id.as_str())
        });
        let mut places = Vec::new();
        for one in of_listing {
            let place = one.path.as_deref().unwrap_or(".");
            self.doubts.push(Doubt::new(Cause::FileNotRead, &one.message).at(place));
            places.push(format!("`{place}` ({})", one.id));
        }
        if !places.is_empty() {
            self.warnings.push(format!("files are left out at {}", listed(&places, MAX_NAMED)));
        }
    }

    fn add_files_in_doubt(&mut self, evidence: &Evidence<'_>, could_hold: &dyn Fn(&Ecosystem) -> bool) {
        let document = &evidence.snapshot.document;
        let graphs = document.graph_probes().filter(|(_, name)| could_hold(&evidence.snapshot.ecosystems.named(name)));
        let probes: HashSet<&str> = graphs.map(|(probe, _)| probe.as_str()).collect();
        let mut seen = HashSet::new();
        for one in document.diagnostics.iter().filter(|one| one.severity == Level::Warning) {
            let is_asked = one.probe.as_ref().is_some_and(|probe| probes.contains(probe.as_str()));
            let leaves_out = LEAVES_OUT.iter().any(|end| one.id.as_str().ends_with(end));
            if let Some(file) = one.path.as_ref().filter(|file| is_asked && leaves_out && seen.insert(*file)) {
                let details = format!("`{file}` may not show all that is installed: {}", one.message);
                self.doubts.push(Doubt::new(Cause::FileInDoubt, &details).at(file));
                self.warnings.push(details);
            }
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
            let has_reason = project.is_locked || project.incomplete.is_some();
            let folders = if has_reason { by_reason.entry(reason).or_default() } else { &mut unlocked };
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
