//! Finds the packages of Maven projects: what each `pom.xml` declares, as far as the repository's files tell.

mod family;
mod management;
mod pom;
mod project;
mod properties;
#[cfg(test)]
mod tests;

use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_probe_common::xml::Budget;
use codegenie_sdk::{Host, Manifest, NoSlice, Probe, Report, Result, path};

use family::Family;
use management::Management;

/// The first half of a diagnostic's id.
const SUBJECT: &str = "pom";

/// The probe.
pub struct MavenManifest;

impl Probe for MavenManifest {
    type Slice = NoSlice;

    fn manifest() -> Manifest {
        Manifest::new("maven_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .graph("maven")
            .applies_when(&["**/pom.xml"])
            // A parent may have any name; these are the ones that people use.
            .reads(&["**/*pom*.xml", "**/*parent*.xml", "**/*.pom"])
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<NoSlice> {
        let mut files = Fixtures::load(host)?.named(host, [pom::FILE])?;
        files.sort_by_key(|file| path::depth(file));
        let mut budget = Budget::default();
        let family = Family::read(host, report, &mut budget, &files);
        let mut management = Management::new(&family);
        // With every POM broken, the graph is empty rather than absent.
        report.graph();
        for id in family.projects() {
            let described = project::describe(&family, &mut management, report, &mut budget, id);
            if let Some(project) = report.accept(SUBJECT, &family[id].path, described) {
                report.add_project(project);
            }
        }
        Ok(NoSlice {})
    }
}
