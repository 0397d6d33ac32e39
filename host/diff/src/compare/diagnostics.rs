//! Takes a diagnostic for lost coverage if it is new, or if the head edits what it leaves unread.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use codegenie_base::Result;
use codegenie_base::digest::is_hex;
use codegenie_document::slices::ci::Pipelines;
use codegenie_document::{Diagnostic, Document, Level};

use super::coverage::lost;
use crate::change::{Change, Found};
use crate::edits::{Edits, NOT_COMPARED};
use crate::rules::{COVERAGE_LOST, OTHER_COMMIT};
use crate::side::Side;

const SUBMODULE: &str = "git.submodule_skipped";

/// What a diagnostic leaves unread.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unread {
    Nothing,
    /// What its message names, so that no other edit of the file can touch it.
    Named,
    /// Its line, and those below that are indented deeper.
    Block,
    /// A block if it has a line, and else each line with a template's braces.
    TemplateLines,
    /// All of a pipeline but the commands that were found in it.
    AllButCommands,
    File,
}

/// For built-in probes, by how an id starts or ends. One that is not listed leaves its file unread, so a new id fails safe.
const EXTENTS: [(Unread, &[&str]); 5] = [
    (
        Unread::Nothing,
        &[
            "build_plan.file_skipped",
            "ci.multi_provider",
            "devcontainer.unreadable",
            SUBMODULE,
            "helm.numeric_tag",
            "native_modules.not_locked",
            "node.version_declared_resolved_disagree",
            "node.version_unparseable",
            "package_manager.multi_lockfile",
            "package_manager.yarn_variant_assumed",
            "terraform.paths_only",
            "tests.count_partial",
            "tsconfig.extends_unresolved",
        ],
    ),
    (
        Unread::Named,
        &[
            ".include_unresolved",
            ".incomplete",
            "ci.local_action_unparsed",
            "dockerfile.arg_unresolved",
            "kustomization.resource_",
            "lcov.",
            "lockfile.multi_present",
            "lockfile.out_of_date",
            "package_manager.",
            "ports.too_many",
            "tsconfig.",
        ],
    ),
    (
        Unread::Block,
        &[".name_unknown", "gradle_script.not_literal", "kustomization.patch_not_applied", "requirements.unnamed"],
    ),
    (Unread::TemplateLines, &["dockerfile.template_unrendered"]),
    (Unread::AllButCommands, &["ci.jenkinsfile_skimmed"]),
];

/// By id and path.
type Groups<'a> = BTreeMap<(&'a str, Option<&'a str>), Vec<&'a Diagnostic>>;

pub(super) fn compare(edits: &Edits<'_>, found: &mut Found) -> Result<()> {
    let old = grouped(edits.base.document);
    let mut judged_by_digest = HashSet::new();
    for side in [edits.base, edits.head] {
        judged_by_digest
            .extend(side.document.not_read.iter().filter(|file| file.sha256.is_some()).map(|file| &*file.path));
    }
    for (key, new) in grouped(edits.head.document) {
        let old = old.get(&key).map_or(&[][..], Vec::as_slice);
        let (id, path) = (key.0, key.1.unwrap_or("."));
        if id == SUBMODULE {
            found.changes.extend(old.first().and_then(|old| moved_submodule(old, new[0])));
        }
        let extent = extent(new[0]);
        if extent == Unread::Nothing {
            continue;
        }
        if old.is_empty() && !could_have_given(edits.base, new[0]) {
            found.cannot_judge(&[COVERAGE_LOST], path, "the release that stored the base did not look for this fault");
            continue;
        }
        let news = news(edits, old, &new, extent);
        found.changes.extend(news.iter().map(|one| Change { line: one.line, ..lost(path, id, one.message.clone()) }));
        if !news.is_empty() || extent == Unread::Named || key.1.is_none() {
            continue;
        }
        match edits.is_edited(path) {
            Some(true) => found.changes.extend(touched(edits, old, &new, extent)?.into_iter().map(|one| {
                let message = format!("what is not read here was edited: {}", one.message);
                Change { line: one.line, ..lost(path, id, message) }
            })),
            None if !judged_by_digest.contains(path) => found.cannot_judge(&[COVERAGE_LOST], path, NOT_COMPARED),
            _ => {}
        }
    }
    Ok(())
}

fn grouped(document: &Document) -> Groups<'_> {
    let mut groups = Groups::new();
    for one in &document.diagnostics {
        groups.entry((one.id.as_str(), one.path.as_deref())).or_default().push(one);
    }
    groups
}

/// Whether something that a rule could have matched was not read.
pub fn leaves_unread(diagnostic: &Diagnostic) -> bool {
    diagnostic.id.as_str() == SUBMODULE || extent(diagnostic) != Unread::Nothing
}

fn extent(diagnostic: &Diagnostic) -> Unread {
    if diagnostic.probe.as_ref().is_some_and(|probe| !probe.is_built_in()) {
        return if diagnostic.severity == Level::Error { Unread::File } else { Unread::Nothing };
    }
    let id = diagnostic.id.as_str();
    let fits = |part: &&str| id.starts_with(part) || id.ends_with(part);
    EXTENTS.iter().find(|(_, ids)| ids.iter().any(fits)).map_or(Unread::File, |(extent, _)| *extent)
}

fn could_have_given(base: &Side<'_>, diagnostic: &Diagnostic) -> bool {
    let probe = diagnostic.probe.as_ref().map(|probe| probe.as_str());
    diagnostic.id.as_str().starts_with("probe.")
        || (probe.is_none_or(|probe| base.document.status(probe).is_some())
            && base.snapshot.would_warn(probe, diagnostic.id.as_str(), diagnostic.path.as_deref()))
}

/// Those of `new` that say what none of `old` does.
fn news<'a>(edits: &Edits<'_>, old: &[&Diagnostic], new: &[&'a Diagnostic], extent: Unread) -> Vec<&'a Diagnostic> {
    let build = |side: &'_ Side<'_>| Some(side.document.probe_status.get(new[0].probe.as_ref()?)?.digest.clone());
    // A probe that fails on both sides could hide anything, so that is never old news.
    if old.is_empty() || (new[0].severity == Level::Error && new[0].id.as_str().starts_with("probe.")) {
        return new.to_vec();
    }
    // Another build of the probe may word the same fault otherwise.
    let is_live = edits.base.files.is_some() && edits.head.files.is_some();
    if build(edits.base) != build(edits.head) || (is_live && extent != Unread::Named && new[0].path.is_some()) {
        return Vec::new();
    }
    let known: HashSet<&str> = old.iter().map(|one| one.message.as_str()).collect();
    new.iter().copied().filter(|one| !known.contains(one.message.as_str())).collect()
}

/// Of the diagnostics of an edited file, those whose unread part may differ.
fn touched<'a>(
    edits: &Edits<'_>,
    old: &[&Diagnostic],
    new: &[&'a Diagnostic],
    extent: Unread,
) -> Result<Vec<&'a Diagnostic>> {
    let path = new[0].path.as_deref().unwrap_or_default();
    let [was, is] = [edits.base, edits.head].map(|side| side.text(path).unwrap_or_default());
    Ok(match extent {
        Unread::Block | Unread::TemplateLines => {
            let [was, is] = [&was, &is].map(|text| text.lines().collect::<Vec<_>>());
            let known: HashSet<&[&str]> = old.iter().map(|one| block(&was, one.line)).collect();
            let is_templated = |line: &&&str| ["{{", "{%", "{#"].iter().any(|braces| line.contains(braces));
            let is_touched = |one: &&Diagnostic| match one.line {
                None if extent == Unread::TemplateLines => {
                    !was.iter().filter(is_templated).eq(is.iter().filter(is_templated))
                }
                line => !known.contains(block(&is, line)),
            };
            new.iter().copied().filter(is_touched).collect()
        }
        Unread::AllButCommands => {
            let known = beside_commands(edits.base.document, path, &was)?;
            let is_touched = !beside_commands(edits.head.document, path, &is)?.is_subset(&known);
            new.iter().copied().filter(|_| is_touched).collect()
        }
        _ => vec![new[0]],
    })
}

/// Without a line, that is the whole file.
fn block<'t>(lines: &'t [&'t str], line: Option<u32>) -> &'t [&'t str] {
    let start = line.and_then(|line| lines.get((line as usize).checked_sub(1)?..));
    let Some(start @ [first, rest @ ..]) = start else { return lines };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut length = rest.iter().take_while(|line| line.trim().is_empty() || indent(line) > indent(first)).count();
    while length > 0 && start[length].trim().is_empty() {
        length -= 1;
    }
    &start[..=length]
}

/// The lines of a pipeline, less the commands that its slice has.
fn beside_commands(document: &Document, path: &str, text: &str) -> Result<BTreeSet<String>> {
    let pipelines = document.slice::<Pipelines>()?;
    let own = pipelines.iter().flat_map(|all| &all.workflows).filter(|workflow| workflow.path == path);
    let scripts = own.flat_map(|workflow| &workflow.jobs).flat_map(|job| &job.commands);
    let commands: HashSet<&str> = scripts.flat_map(|script| script.lines()).map(str::trim).collect();
    let without_command = |line: &str| {
        let quoted =
            line.find(['\'', '"']).zip(line.rfind(['\'', '"'])).and_then(|(open, close)| line.get(open + 1..close));
        match quoted.filter(|quoted| commands.contains(quoted)) {
            Some(command) => line.replacen(command, "", 1),
            None => line.to_owned(),
        }
    };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !commands.contains(line));
    Ok(lines.map(without_command).collect())
}

fn moved_submodule(old: &Diagnostic, new: &Diagnostic) -> Option<Change> {
    let commit = |one: &Diagnostic| {
        one.message.split([' ', ',']).find(|word| is_hex(word, 40) || is_hex(word, 64)).map(str::to_owned)
    };
    let path = new.path.as_ref().filter(|_| old.message != new.message)?;
    Some(Change::new(OTHER_COMMIT, path, path, commit(old), commit(new)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_ends_where_its_indentation_does() {
        let lines = ["patches:", "- patch: |", "    a", "", "    b", "", "images: []"];
        assert_eq!(block(&lines, Some(2)), &lines[1..5]);
        assert_eq!(block(&lines, Some(7)), &lines[6..]);
        for unknown in [None, Some(0), Some(8)] {
            assert_eq!(block(&lines, unknown), lines);
        }
    }
}
