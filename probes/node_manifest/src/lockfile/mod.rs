//! Reads a project's lockfile, whatever its format, into one graph.

mod bun;
mod npm;
pub(crate) mod pnpm;
mod pnpm_tools;
mod yarn_berry;
mod yarn_classic;
pub(crate) mod yarn_scanner;

use codegenie_facts::graph::{Origin, Source};
use codegenie_probe_common::entries::{Locked, Target};
use codegenie_probe_common::projects::{Lockfile, Project, is_berry_lockfile};
use codegenie_sdk::{Confidence, Node, Refusal, Repo, Report, caps};

use crate::lock::Lock;
use crate::workspace::Workspace;
use crate::yarn_settings::YarnSettings;

/// None if there is no lockfile, or it can't be read.
pub(crate) fn read(
    repo: &impl Repo,
    report: &mut Report,
    yarn: &mut YarnSettings,
    workspace: &Workspace<'_>,
) -> Option<Lock> {
    let kind = workspace.lockfile?;
    let file = workspace.lockfile_path(kind);
    let subject = kind.subject();
    if kind == Lockfile::BunBinary {
        let message =
            "this binary format is not read, so no packages are listed; `bun install --save-text-lockfile` replaces it";
        report.warn("bun_lock.binary_unparsed", &file, message).lower(Confidence::Low);
        return None;
    }
    let read =
        repo.read_text(&file, caps::LOCKFILE).inspect(|text| make_room(text.len())).and_then(|text| match kind {
            Lockfile::Bun | Lockfile::BunBinary => bun::read(&text, workspace),
            Lockfile::Pnpm => pnpm::read(&text, workspace),
            Lockfile::Yarn if is_berry_lockfile(&text) => {
                yarn_berry::read(&text, workspace, &yarn.of(repo, report, workspace.base))
            }
            Lockfile::Yarn => yarn_classic::read(&text, workspace),
            Lockfile::NpmShrinkwrap | Lockfile::Npm => npm::read(&text, workspace),
        });
    let lock = report.accept(subject, &file, read)?;
    if let Some(version) = lock.version.as_ref().filter(|_| lock.unknown_version) {
        let message = format!("its format version {version} is unknown, and was read like the nearest known one");
        report.warn(&format!("{subject}.unknown_version"), &file, message).lower(Confidence::Low);
    }
    if let Some((name, line)) = &lock.dangling {
        let message = format!("an entry needs `{name}`, which the file lacks; it may be cut off or badly merged");
        report.warn(&format!("{subject}.incomplete"), (&file, *line), message).lower(Confidence::Low);
    }
    Some(lock)
}

pub(crate) fn report_losers(report: &mut Report, project: &Project) {
    let Some((winner, lost)) = project.lockfiles.split_first() else { return };
    for loser in lost {
        let message = format!("its packages are not listed, because {} is used in its place", winner.file_name());
        report.warn("lockfile.multi_present", &project.file(loser.file_name()), message).lower(Confidence::Low);
    }
}

/// The allocator would grow the memory a page at a time, each time with a system call in the host.
fn make_room(lockfile_bytes: usize) {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(lockfile_bytes * 2)));
}

fn package(name: &str, version: &str, source: Source, origin: Origin, install_script: bool) -> Target {
    Target::Package(Locked {
        name: name.to_owned(),
        version: version.to_owned(),
        source,
        origins: vec![origin],
        install_script,
    })
}

fn origin(resolved: Option<&str>, integrity: Option<&str>, line: u32) -> Origin {
    let present = |text: Option<&str>| text.filter(|text| !text.is_empty()).map(str::to_owned);
    Origin::new(present(resolved), present(integrity), line)
}

/// The map under `key`. Taking a section of another shape for an empty one would hide its packages.
fn section<'n, 'a>(parent: &'n Node<'a>, key: &str) -> Result<&'n Node<'a>, Refusal> {
    let node = &parent[key];
    if node.is_map() || node.is_null() {
        Ok(node)
    } else {
        Err(Refusal::malformed(node.line(), format!("`{key}` is not a map")))
    }
}

fn not_a_lockfile(lacks: &str) -> Refusal {
    Refusal::malformed(1, format!("it has no `{lacks}`, so it is no lockfile"))
}
