//! Finds the packages of Maven projects: what each `pom.xml` declares, as far as the repository's files tell.

mod family;
mod management;
mod pom;
mod project;
mod properties;
#[cfg(test)]
mod tests;
mod unlisted;

use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_probe_common::xml::Budget;
use codegenie_sdk::graph::UnlistedNames;
use codegenie_sdk::{Host, Manifest, Probe, Report, Result, path};

use family::Family;
use management::Management;

/// The first half of a diagnostic's id.
const SUBJECT: &str = "pom";

/// The probe.
pub struct MavenManifest;

impl Probe for MavenManifest {
    type Slice = UnlistedNames;

    fn manifest() -> Manifest {
        Manifest::new("maven_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice("maven_builds", include_str!("../../../schema/probes/maven_manifest.schema.json"))
            .graph("maven")
            .applies_when(&["**/pom.xml"])
            // A parent may have any name; these are the ones that people use.
            .reads(&["**/*pom*.xml", "**/*parent*.xml", "**/*.pom"])
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<UnlistedNames> {
        let mut files = Fixtures::load(host)?.named(host, [pom::FILE])?;
        files.sort_by_key(|file| path::depth(file));
        let mut budget = Budget::default();
        let family = Family::read(host, report, &mut budget, &files);
        let mut management = Management::new(&family);
        // With every POM broken, the graph is empty rather than absent.
        report.graph();
        let mut projects = Vec::new();
        for id in family.projects() {
            let described = project::describe(&family, &mut management, report, &mut budget, id);
            projects.extend(report.accept(SUBJECT, &family[id].path, described).map(|project| (id, project)));
        }
        let unlisted = unlisted::add(&family, &mut budget, &mut projects);
        for (_, project) in projects {
            report.add_project(project);
        }
        Ok(UnlistedNames { unlisted })
    }
}
