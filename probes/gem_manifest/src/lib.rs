//! Finds the packages of Bundler projects. Only a lockfile makes one, since a Gemfile is Ruby code.

mod files;
mod graph;
mod lockfile;
mod ruby;
#[cfg(test)]
mod tests;

use codegenie_probe_common::fixtures;
use codegenie_sdk::graph::{Dependency, Project};
use codegenie_sdk::{Confidence, Host, Manifest, NoSlice, Probe, Repo, Report, Result, caps, path};

use files::{Bundle, Gemspec, Gemspecs};
use graph::Builder;
use lockfile::{Lockfile, Spec};

/// The probe.
pub struct GemManifest;

impl Probe for GemManifest {
    type Slice = NoSlice;

    fn manifest() -> Manifest {
        Manifest::new("gem_manifest", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .graph("gem")
            .applies_when(files::LOCKFILES)
            .reads(files::ALL)
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<NoSlice> {
        let mut gemspecs = Gemspecs::find(host)?;
        for (folder, bundles) in files::bundles_by_folder(host)? {
            let project = describe(host, report, &mut gemspecs, &folder, &bundles);
            report.add_project(project);
        }
        Ok(NoSlice {})
    }
}

/// The project of a folder, which holds the gems of all its lockfiles.
fn describe(
    repo: &impl Repo,
    report: &mut Report,
    gemspecs: &mut Gemspecs,
    folder: &str,
    bundles: &[Bundle],
) -> Project {
    let mut builder = Builder::new(folder, bundles.first().map(|bundle| bundle.lockfile.as_str()));
    for bundle in bundles {
        let file = path::join(folder, &bundle.lockfile);
        let text = report.accept("gemfile_lock", &file, repo.read_text(&file, caps::LOCKFILE));
        let Some(lock) = text.as_deref().and_then(|text| report.accept("gemfile_lock", &file, lockfile::parse(text)))
        else {
            builder.mark_incomplete(format!("{} could not be read", bundle.lockfile));
            continue;
        };
        if let Some((line, gap)) = lock.gap() {
            report.warn("gemfile_lock.incomplete", (&file, line), &gap).lower(Confidence::Low);
            builder.mark_incomplete(format!("in {}, {gap}", bundle.lockfile));
        }
        builder.add(bundle, &lock);
        if let Some(gemfile) = &bundle.gemfile {
            compare_gemfile(repo, report, &mut builder, gemfile, &file, &lock);
        }
        for (place, spec) in lock.folder_specs() {
            let place = path::resolve(folder, place);
            if let Some(gemspec) = place.and_then(|place| gemspecs.read(repo, report, &place, spec.name)) {
                builder.add_gemspec(spec.name, gemspec);
                compare_gemspec(report, gemspec, &file, spec);
            }
        }
    }
    builder.finish()
}

/// Accounts for a Gemfile, and adds what it plainly asks for and its lockfile doesn't record.
fn compare_gemfile(
    repo: &impl Repo,
    report: &mut Report,
    builder: &mut Builder,
    gemfile: &str,
    lockfile: &str,
    lock: &Lockfile,
) {
    let file = path::join(path::parent(lockfile), gemfile);
    let Some(text) = report.accept("gemfile", &file, ruby::read(repo, &file)) else { return };
    builder.account_for(gemfile);
    let unrecorded = ruby::unrecorded_gems(&text, lock);
    if unrecorded.is_empty() {
        return;
    }
    let names: Vec<&str> = unrecorded.iter().map(|gem| gem.name).collect();
    warn_stale(report, lockfile, &file, &names);
    for gem in unrecorded {
        let mut dependency = Dependency::new(gem.name);
        dependency.specifier = (!gem.requirements.is_empty()).then(|| gem.requirements.join(", "));
        dependency.file = Some(gemfile.to_owned());
        builder.declare(dependency);
    }
}

fn compare_gemspec(report: &mut Report, gemspec: &Gemspec, lockfile: &str, spec: &Spec) {
    let is_recorded = |name: &&str| spec.needs.iter().any(|need| need.name == *name);
    let names: Vec<&str> = gemspec.needs.iter().map(String::as_str).filter(|name| !is_recorded(name)).collect();
    if !names.is_empty() {
        warn_stale(report, lockfile, &gemspec.path, &names);
    }
}

fn warn_stale(report: &mut Report, lockfile: &str, manifest: &str, names: &[&str]) {
    let message = format!("it does not match what {manifest} declares: {}", names.join(", "));
    report.warn("lockfile.out_of_date", lockfile, message).lower(Confidence::Low);
}
