//! Gives the package graph of each `pubspec.lock`.

use codegenie_sdk::graph::{Origin, Package, Project, Source};
use codegenie_sdk::{
    Host, Manifest, NoSlice, Node, Probe, Refusal, RefusalKind, Report, Result, caps, export_probe, yaml,
};

const LOCKFILES: &[&str] = &["**/pubspec.lock"];

/// The probe.
pub struct Pubspec;

export_probe!(Pubspec);

impl Probe for Pubspec {
    type Slice = NoSlice;

    fn manifest() -> Manifest {
        Manifest::new("example.pubspec", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .graph("pub")
            .applies_when(LOCKFILES)
            .reads(LOCKFILES)
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<NoSlice> {
        for path in host.files(LOCKFILES)? {
            // A file that gives no project is reported as not read.
            if let Some(project) = report.accept("pubspec", &path, project(host, &path)) {
                report.add_project(project);
            }
        }
        Ok(NoSlice {})
    }
}

fn project(host: &impl Host, path: &str) -> std::result::Result<Project, Refusal> {
    let text = host.read_text(path, caps::LOCKFILE)?;
    let lockfile = yaml::parse(&text)?;
    let Some(packages) = lockfile.get("packages").filter(|packages| packages.is_map()) else {
        return Err(Refusal::new(RefusalKind::Malformed, "it has no map of `packages`"));
    };
    let mut project = Project::locked_by(path);
    for (name, entry) in packages.entries() {
        project.packages.extend(package(name, entry)?);
    }
    Ok(project)
}

/// None for a local folder, or a part of the SDK.
fn package(name: &str, entry: &Node<'_>) -> std::result::Result<Option<Package>, Refusal> {
    let malformed = |what| Refusal::new(RefusalKind::Malformed, format!("the package `{name}` has {what}"));
    let field = |key| entry["description"][key].to_text();
    let (source, address) = match entry["source"].as_str() {
        Some("hosted") => (Source::Registry, field("url")),
        Some("git") => {
            (Source::Git, field("url").zip(field("resolved-ref")).map(|(url, commit)| format!("{url}#{commit}")))
        }
        Some("path" | "sdk") => return Ok(None),
        _ => return Err(malformed("no known `source`")),
    };
    let mut package = Package::new(name, entry["version"].text().ok_or_else(|| malformed("no `version`"))?);
    package.source = Some(source);
    package.origins.push(Origin::new(address, field("sha256").map(|hash| format!("sha256:{hash}")), entry.line()));
    let dependency = entry["dependency"].as_str();
    package.direct = dependency.map(|kind| kind.starts_with("direct"));
    // A runtime package may need one that is also declared for development.
    package.dev = (dependency == Some("direct main")).then_some(false);
    Ok(Some(package))
}
