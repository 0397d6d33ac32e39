//! Finds the packages of Gradle builds, from lockfiles, version catalogs and build scripts, which are never run.

mod builds;
mod catalog;
mod coordinate;
mod graph;
mod lockfile;
mod locks;
mod properties;
mod script;
#[cfg(test)]
mod tests;

use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_probe_common::sorted;
use codegenie_sdk::graph::{Project, UnlistedNames};
use codegenie_sdk::{Confidence, Host, Manifest, Probe, Repo, Report, Result, caps, path};

use builds::{Build, Module};
use catalog::{Accessors, Catalogs};
use graph::Builder;
use locks::Locks;
use script::Language;

/// The probe.
pub struct GradleManifest;

impl Probe for GradleManifest {
    type Slice = UnlistedNames;

    fn manifest() -> Manifest {
        Manifest::new("gradle_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice("gradle_builds", include_str!("../../../schema/probes/gradle_manifest.schema.json"))
            .graph("maven")
            .applies_when(builds::FILES)
            .reads(builds::FILES)
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<UnlistedNames> {
        let fixtures = Fixtures::load(host)?;
        let builds = builds::find(host, &fixtures)?;
        let catalogs = Catalogs::read(host, report, builds.iter().flat_map(|build| &build.catalogs));
        let mut unlisted = Vec::new();
        for build in &builds {
            let project = describe(host, report, build, &catalogs);
            unlisted.extend(project.unlisted.iter().cloned());
            report.add_project(project);
        }
        report.graph().other_files = properties::without_versions(host, &fixtures)?;
        Ok(UnlistedNames { unlisted: sorted(unlisted) })
    }
}

/// A build is one project, and its modules are the members.
fn describe(repo: &impl Repo, report: &mut Report, build: &Build, catalogs: &Catalogs) -> Project {
    let mut builder = Builder::new(build);
    let mut accessors = Accessors::default();
    for catalog in build.catalogs.iter().filter_map(|file| catalogs.at(file)) {
        builder.add_catalog(catalog);
        accessors.insert(catalog.usual_name().to_owned(), catalog);
    }
    for (folder, module) in &build.modules {
        let locks = read_locks(repo, report, &mut builder, module);
        // Its parent's script or a plugin may give a module dependencies that its own script doesn't show.
        if *folder != build.root && !module.scripts.is_empty() && locks.usual_file().is_none() {
            builder.mark_incomplete(format!("{folder} has no lockfile"));
        }
        for file in &module.scripts {
            let parsed = repo.read_text(file, caps::MANIFEST).and_then(|text| script::parse(&text, Language::of(file)));
            let Some(script) = report.accept("gradle_script", file, parsed) else {
                builder.mark_unread(file, &locks);
                continue;
            };
            let mut unread = script.first_unread;
            for import in &script.catalog_imports {
                match path::resolve(folder, &import.file).and_then(|file| catalogs.at(&file)) {
                    Some(catalog) => drop(accessors.insert(import.name.clone(), catalog)),
                    None => unread = unread.or(Some(import.line)),
                }
            }
            let added = builder.add_script(file, &script, &accessors, &locks);
            if let Some(lockfile) = locks.usual_file().filter(|_| !added.stale.is_empty()) {
                let message = format!("it lacks what {file} declares: {}", added.stale.join(", "));
                report.warn("lockfile.out_of_date", lockfile, message).lower(Confidence::Low);
            }
            match unread.into_iter().chain(added.first_unread).min() {
                None => builder.account_for(file),
                Some(line) => {
                    let message = "only running the script would tell what this depends on";
                    report.warn("gradle_script.not_literal", (file, line), message).lower(Confidence::Medium);
                    builder.mark_unread(file, &locks);
                }
            }
        }
    }
    builder.finish()
}

fn read_locks<'a>(repo: &impl Repo, report: &mut Report, builder: &mut Builder, module: &'a Module) -> Locks<'a> {
    let mut locks = Locks::default();
    for file in &module.lockfiles {
        let parsed = repo.read_text(file, caps::LOCKFILE).and_then(|text| lockfile::parse(file, &text));
        match report.accept("gradle_lock", file, parsed) {
            Some(lock) => {
                builder.add_lockfile(file, &lock);
                locks.add(file, lock);
            }
            None => builder.mark_incomplete(format!("{file} could not be read")),
        }
    }
    locks
}
