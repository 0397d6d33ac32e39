//! Reads `uv.lock` or `poetry.lock` into the package graph.
//!
//! An extra of a package is an entry of its own, so that what only a development tool's extra
//! needs stays `dev`. The entries of one package are merged afterwards.

mod poetry;
mod uv;

use std::collections::{BTreeMap, HashMap};

use codegenie_facts::graph::{DependencyType, Importer, Project as ProjectGraph};
use codegenie_facts::slices::python_manifest::{LockfileSummary, Manager};
use codegenie_probe_common::entries::{Declared, Entries, EntryId, Target};
use codegenie_probe_common::sorted;
use codegenie_sdk::{Confidence, Node, Refusal, Repo, Report, caps, path, toml};

use crate::projects::{Member, Project};
use crate::requirement::{Declaration, Group};

/// What a reader gives.
struct Lock {
    version: String,
    is_known_version: bool,
    listed: Vec<Listed>,
}

/// One `[[package]]`.
struct Listed {
    name: String,
    target: Target,
    needs: Vec<Need>,
    /// What each extra adds.
    extras: Vec<(String, Vec<Need>)>,
}

/// A package's entry, and the entry for each of its extras.
type WithExtras<'a> = (EntryId, BTreeMap<&'a str, EntryId>);

#[derive(Clone, Default)]
struct Need {
    name: String,
    /// Given only where the name has several.
    version: Option<String>,
    extras: Vec<String>,
}

pub(crate) fn read(
    repo: &impl Repo,
    report: &mut Report,
    project: &Project,
) -> (Option<LockfileSummary>, ProjectGraph) {
    let file = path::join(&project.folder, project.lockfile.unwrap_or_default());
    let subject = if project.manager == Manager::Uv { "uv_lock" } else { "poetry_lock" };
    let reader = if project.manager == Manager::Uv { uv::read } else { poetry::read };
    let lock = project.lockfile.and_then(|_| {
        report.accept(
            subject,
            &file,
            repo.read_text(&file, caps::LOCKFILE).and_then(|text| reader(&toml::parse(&text)?, &project.folder)),
        )
    });
    if let Some(Lock { version, is_known_version: false, .. }) = &lock {
        let message = format!("its format version {version} is unknown, and was read like the nearest known one");
        report.warn(&format!("{subject}.unknown_version"), &file, message).lower(Confidence::Low);
    }

    let index = Index::new(lock.as_ref().map_or(&[], |lock| &lock.listed));
    if let Some(name) = index.dangling.as_ref().filter(|_| project.manager == Manager::Uv) {
        let message = format!("an entry needs `{name}`, which the file lacks; it may be cut off or badly merged");
        report.warn("uv_lock.incomplete", &file, message).lower(Confidence::Low);
    }
    let importers: Vec<_> = project.members.iter().map(|member| index.importer(member, &project.folder)).collect();
    for member in project.members.iter().filter(|_| lock.is_some()) {
        let unmet = member
            .declared
            .iter()
            .filter(|declared| is_locked_with_project(declared) && index.entries(declared).is_empty());
        let names = sorted(
            unmet
                .map(|declared| declared.requirement.name.as_str())
                .filter(|&name| member.name.as_deref() != Some(name)),
        );
        if !names.is_empty() {
            let message = format!(
                "it lacks what {} declares: {}",
                path::join(&member.folder, "pyproject.toml"),
                names.join(", ")
            );
            report.warn("lockfile.out_of_date", &file, message).lower(Confidence::Low);
        }
    }
    let mut graph = index.graph.publish(&project.folder, project.lockfile, importers);
    if let Some(name) = project.lockfile.filter(|_| lock.is_some()) {
        graph.account_for(name);
    }
    let package_count = lock.as_ref().map(|_| graph.packages.len());
    (
        project.lockfile.map(|name| LockfileSummary {
            name: name.to_owned(),
            version: lock.map(|lock| lock.version),
            package_count,
        }),
        graph,
    )
}

fn packages<'n, 'a>(root: &'n Node<'a>) -> Result<&'n [Node<'a>], Refusal> {
    let list = &root["package"];
    if list.is_list() || list.is_null() {
        Ok(list.items())
    } else {
        Err(Refusal::malformed(list.line(), "`package` is not a list"))
    }
}

fn required<'n>(table: &'n Node<'_>, key: &str) -> Result<&'n str, Refusal> {
    table[key].text().ok_or_else(|| Refusal::malformed(table.line(), format!("`{key}` is missing here")))
}

/// A requirements file beside a lockfile is an export of it, or has nothing to do with it.
fn is_locked_with_project(declared: &Declaration) -> bool {
    declared.file.ends_with("pyproject.toml")
}

/// The graph, and the way into it by name.
#[derive(Default)]
struct Index<'a> {
    graph: Entries,
    /// Each locked version of a name: its own entry, and those of its extras.
    by_name: HashMap<&'a str, Vec<WithExtras<'a>>>,
    dangling: Option<String>,
}

impl<'a> Index<'a> {
    fn new(listed: &'a [Listed]) -> Self {
        let (mut index, mut edges) = (Self::default(), Vec::new());
        for Listed { name, target, needs, extras } in listed {
            let mut add = |target: Target, needs| {
                edges.push(needs);
                index.graph.add(target)
            };
            let own = add(target.clone(), needs);
            let extras =
                extras.iter().map(|(extra, needs)| (extra.as_str(), add(target.without_origins(), needs))).collect();
            index.by_name.entry(name).or_default().push((own, extras));
        }
        for (id, needs) in edges.into_iter().enumerate() {
            for need in needs {
                let found = index.resolve(need);
                index.dangling = index.dangling.or_else(|| found.is_empty().then(|| need.name.clone()));
                index.graph.entries[id].edges.extend(found);
            }
        }
        index
    }

    /// A lockfile may hold a version for each Python or platform, and then a name means all of them.
    fn resolve(&self, need: &Need) -> Vec<EntryId> {
        let has_version = |id: EntryId| {
            need.version
                .as_ref()
                .zip(self.graph.package(id))
                .is_none_or(|(version, package)| package.version == *version)
        };
        let versions = self.by_name.get(need.name.as_str()).into_iter().flatten().filter(|(own, _)| has_version(*own));
        versions
            .flat_map(|(own, extras)| need.extras.iter().filter_map(|extra| extras.get(extra.as_str())).chain([own]))
            .copied()
            .collect()
    }

    fn entries(&self, declared: &Declaration) -> Vec<EntryId> {
        let need = Need {
            name: declared.requirement.name.clone(),
            version: None,
            extras: declared.requirement.extras.clone(),
        };
        if is_locked_with_project(declared) { self.resolve(&need) } else { Vec::new() }
    }

    fn importer(&self, member: &Member, project_folder: &str) -> (Importer, Vec<Declared>) {
        let declared = member.declared.iter().map(|declared| {
            let kind = match declared.group {
                Group::Main => DependencyType::Runtime,
                Group::Extra(_) => DependencyType::Optional,
                Group::Development(_) => DependencyType::Dev,
            };
            Declared {
                name: declared.requirement.name.clone(),
                specifier: declared.requirement.specifier.clone(),
                kind,
                runtime: kind != DependencyType::Dev,
                entries: self.entries(declared),
                file: Some(path::relative(project_folder, &declared.file)),
            }
        });
        let mut declared: Vec<Declared> = declared.collect();
        declared.sort_by(|a, b| (&a.name, a.kind).cmp(&(&b.name, b.kind)));
        let mut importer = Importer::new(&member.folder);
        importer.name.clone_from(&member.name);
        (importer, declared)
    }
}
