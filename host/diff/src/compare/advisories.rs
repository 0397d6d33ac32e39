//! Reports each package that an advisory affects on the head, and didn't on the base.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use codegenie_base::Result;
use codegenie_document::Snapshot;
use codegenie_document::graph::{Chains, Project};
use codegenie_vuln_provenance::{Advisories, Answer, Answers, Cause, Evidence, why};

use crate::change::{Change, Found};
use crate::edits::Edits;
use crate::rules::{ADVISORY_ADDED, MALICIOUS};

/// One advisory about one package of one project.
struct Affected<'a> {
    project: &'a Project,
    name: &'a str,
    file: String,
    line: Option<u32>,
    answer: &'a Answer,
}

pub(crate) fn compare(edits: &Edits<'_>, path: &Path, found: &mut Found) -> Result<()> {
    let [base, head] = [edits.base.snapshot, edits.head.snapshot];
    let evidence = Evidence::new(head, None, None)?;
    // The records about packages that only the base has are of no use here.
    let advisories = Advisories::read(path, &evidence, None)?;
    let new = why(&evidence, None, Some(&advisories))?;
    let old = why(&Evidence::new(base, None, None)?, None, Some(&advisories))?;

    let [old_projects, new_projects] = [base, head].map(Snapshot::projects);
    let (old_projects, new_projects) = (old_projects?, new_projects?);
    let was = affected(&old_projects, &old);
    let known: BTreeSet<_> = was.iter().map(|one| one.identity(&advisories)).collect();
    let mut chains = BTreeMap::new();
    for one in affected(&new_projects, &new).iter().filter(|one| !known.contains(&one.identity(&advisories))) {
        let ecosystem = &one.project.ecosystem.name;
        let was_read =
            base.document.graph_probes().any(|(_, own)| own == ecosystem) && base.would_read(ecosystem, &one.file);
        let change = one.change(&advisories);
        // Malware is no less so for having been there unseen.
        if was_read || change.kind == MALICIOUS {
            let chains = chains.entry((ecosystem, &one.project.path)).or_insert_with(|| Chains::of(one.project));
            found.changes.push(Change { chain: chains.to(&one.answer.package), ..change });
        } else {
            found.cannot_judge(&[ADVISORY_ADDED], &one.file, "the base was gathered without the probe that reads it");
        }
    }

    let standing: BTreeSet<_> = old.doubts.iter().collect();
    // `diff` has no image's SBOM on either side, and says by itself which files are not read.
    let doubts = new.doubts.iter().filter(|doubt| match doubt.cause {
        Cause::SbomMissing | Cause::FileNotRead => false,
        Cause::AdvisoryNotUsed => true,
        _ => !standing.contains(doubt),
    });
    for doubt in doubts {
        found.cannot_judge(&[MALICIOUS, ADVISORY_ADDED], doubt.path.as_deref().unwrap_or("."), &doubt.details);
    }
    Ok(())
}

fn affected<'a>(projects: &'a [Project], answers: &'a Answers) -> Vec<Affected<'a>> {
    // An answer is repeated for each origin of its package.
    let mut by_package: BTreeMap<(&str, &str), BTreeMap<&str, &Answer>> = BTreeMap::new();
    for answer in &answers.results {
        if let Some((ecosystem, advisory)) = answer.ecosystem.as_deref().zip(answer.advisory.as_deref()) {
            by_package.entry((ecosystem, &answer.package)).or_default().insert(advisory, answer);
        }
    }
    let mut all = Vec::new();
    for project in projects {
        let listed = project.packages.iter().map(|one| (one.name.as_str(), one.id(), project.listing(one)));
        let declared = project.unlocked().map(|(importer, one)| {
            let (name, specifier) = one.unaliased();
            let spelt = project.ecosystem.canonical(name);
            let version = specifier.and_then(|specifier| project.ecosystem.pinned(specifier));
            let id = version.map_or_else(|| spelt.to_string(), |version| format!("{spelt}@{version}"));
            (name, id, (project.manifest(importer, one), None))
        });
        for (name, id, (file, line)) in listed.chain(declared) {
            let answers =
                by_package.get(&(project.ecosystem.name.as_str(), id.as_str())).into_iter().flat_map(BTreeMap::values);
            all.extend(answers.map(|&answer| Affected { project, name, file: file.clone(), line, answer }));
        }
    }
    all
}

impl Affected<'_> {
    fn advisory(&self) -> &str {
        self.answer.advisory.as_deref().unwrap_or_default()
    }

    /// A bump from one affected version to another is no news, unless both are malware.
    fn identity(&self, advisories: &Advisories) -> [&str; 4] {
        let package = if advisories.is_about_malware(self.advisory()) { &self.answer.package } else { self.name };
        [&self.project.ecosystem.name, &self.project.path, package, self.advisory()]
    }

    fn change(&self, advisories: &Advisories) -> Change {
        let Answer { package, fixed_in, .. } = self.answer;
        let advisory = self.advisory();
        let (kind, message) = match fixed_in {
            _ if advisories.is_about_malware(advisory) => (MALICIOUS, format!("{package} is malicious: {advisory}")),
            Some(fixed) => (ADVISORY_ADDED, format!("{package} is affected by {advisory}, which {fixed} fixes")),
            None => (ADVISORY_ADDED, format!("{package} is affected by {advisory}")),
        };
        Change {
            line: self.line,
            message,
            ..Change::new(kind, &self.file, self.name, (), format!("{advisory} in {package}"))
        }
    }
}
