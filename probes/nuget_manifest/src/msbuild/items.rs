//! Works out a project's references: each name's `Include`, `Update` and `Remove` in order, then its central version.

use std::collections::BTreeMap;

use codegenie_probe_common::xml::Budget;
use codegenie_sdk::{Refusal, Report, path};

use super::evaluation::{END, Evaluation, Import, locate};
use super::file::{Item, Kind, Operation, Statement, split_list};
use crate::reference::Reference;

/// An item, and the file that it is in.
#[derive(Clone, Copy)]
struct Placed<'a> {
    import: &'a Import,
    statement: &'a Statement<Item>,
}

/// An `Include` that nothing has removed, with the last items that set its metadata.
struct Included<'a> {
    item: Placed<'a>,
    version: Option<(Placed<'a>, &'a str)>,
    version_override: Option<(Placed<'a>, &'a str)>,
}

/// The items that concern one name.
struct Named<'a> {
    spelling: String,
    items: Vec<Placed<'a>>,
}

impl<'a> Placed<'a> {
    fn is_conditional(self) -> bool {
        self.import.is_conditional || self.statement.is_conditional
    }

    fn expand(self, evaluation: &Evaluation, report: &mut Report, text: &str) -> Result<String, Refusal> {
        // Items are evaluated after all properties.
        evaluation.expand_or_report(report, &self.import.file, self.statement.line, text, END)
    }

    fn included(self) -> Included<'a> {
        let item = &self.statement.value;
        Included {
            item: self,
            version: item.version.as_deref().map(|text| (self, text)),
            version_override: item.version_override.as_deref().map(|text| (self, text)),
        }
    }
}

/// The packages that the project refers to, and the project files.
pub fn references(evaluation: &Evaluation, report: &mut Report) -> Result<(Vec<Reference>, Vec<String>), Refusal> {
    let mut packages = Vec::new();
    let mut projects = Vec::new();
    for Named { spelling, items } in by_name(evaluation, report)? {
        if !apply(evaluation, &items, Kind::Project)?.is_empty() && !spelling.contains(['$', '*']) {
            projects.extend(locate(path::parent(&evaluation.project.path), &spelling));
        }
        let central = apply(evaluation, &items, Kind::CentralVersion)?;
        let has_conditions = items.iter().any(|item| item.is_conditional());
        for Included { item, version, version_override } in apply(evaluation, &items, Kind::Package)? {
            // A name may have a central version for each target framework.
            let versions = match version_override.or(version) {
                None if !central.is_empty() => central.iter().map(|one| one.version).collect(),
                own => vec![own],
            };
            for version in versions {
                evaluation.spend(Budget::DEPENDENCY + spelling.len())?;
                let specifier = version.map(|(placed, text)| placed.expand(evaluation, report, text)).transpose()?;
                let holder = if item.import.is_explicit() { &item.import.file } else { &evaluation.project };
                let version_file = version.map(|(placed, _)| &placed.import.file.path);
                packages.push(Reference {
                    name: spelling.clone(),
                    specifier: specifier.map(|specifier| specifier.trim().to_owned()),
                    file: holder.path.clone(),
                    line: (holder.path == item.import.file.path).then_some(item.statement.line),
                    version_file: version_file.filter(|file| **file != holder.path).cloned(),
                    is_certain: !item.is_conditional(),
                    has_certain_version: !has_conditions && version.is_some_and(|(_, text)| !text.contains('$')),
                });
            }
        }
    }
    Ok((packages, projects))
}

/// Each name that the project may refer to, with its items in the order of their effect.
fn by_name<'a>(evaluation: &'a Evaluation, report: &mut Report) -> Result<Vec<Named<'a>>, Refusal> {
    let mut names: BTreeMap<String, Named> = BTreeMap::new();
    for import in &evaluation.imports {
        for statement in &import.file.items {
            let placed = Placed { import, statement };
            for name in split_list(&placed.expand(evaluation, report, &statement.value.name)?) {
                let unseen = || Named { spelling: name.to_owned(), items: Vec::new() };
                names.entry(name.to_ascii_lowercase()).or_insert_with(unseen).items.push(placed);
            }
        }
    }
    for (key, Named { items, .. }) in &mut names {
        for import in &evaluation.imports {
            let statements = import.file.items_by_name.get(key).into_iter().flatten();
            items.extend(statements.map(|statement| Placed { import, statement }));
        }
        for _ in items.iter() {
            evaluation.spend(0)?;
        }
        items.sort_by_cached_key(|item| item.import.position_of(item.statement));
    }
    Ok(names.into_values().collect())
}

/// What is left of the items of one kind.
fn apply<'a>(evaluation: &Evaluation, items: &[Placed<'a>], kind: Kind) -> Result<Vec<Included<'a>>, Refusal> {
    let mut included: Vec<Included> = Vec::new();
    for item in items.iter().filter(|item| item.statement.value.kind == kind) {
        match item.statement.value.operation {
            Operation::Include => included.push(item.included()),
            Operation::Remove => included.clear(),
            Operation::Update => {
                evaluation.spend(included.len())?;
                let update = item.included();
                for earlier in &mut included {
                    earlier.version = update.version.or(earlier.version);
                    earlier.version_override = update.version_override.or(earlier.version_override);
                }
            }
        }
    }
    Ok(included)
}
