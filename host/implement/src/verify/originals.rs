//! The base's tests and check definitions, to put in the place of the change's.
//!
//! `npm test` is only as good as the script and the tests behind it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};
use codegenie_sdk::text::decode;
use serde_json::Value;

use super::{Verifier, splice};
use crate::fields::{self, Fields};
use crate::install::settings;
use crate::plan::{Check, Entry, Kind, Step, lies_in};

#[derive(Default)]
pub(super) struct Originals {
    /// Each becomes the base's, or goes if the base lacks it.
    reverted: BTreeSet<PathBuf>,
    /// Each has a part of the base's. One with no content goes.
    rewritten: BTreeMap<PathBuf, Option<Vec<u8>>>,
}

impl Originals {
    pub(super) fn is_empty(&self) -> bool {
        self.reverted.is_empty() && self.rewritten.is_empty()
    }

    /// The files that it has otherwise than `other` does.
    pub(super) fn beyond<'a>(&'a self, other: &'a Self) -> Vec<&'a PathBuf> {
        let rewritten = self.rewritten.iter().filter(|(path, content)| other.rewritten.get(*path) != Some(content));
        self.reverted.difference(&other.reverted).chain(rewritten.map(|(path, _)| path)).collect()
    }
}

impl Verifier<'_> {
    /// What the change has altered of the files of these kinds.
    pub(super) fn originals(&self, kinds: &[Kind], changed: &[PathBuf], checks: &[Check]) -> Result<Originals> {
        let rewritten = settings::originals(self.worktree, self.base, changed).into_iter().collect();
        let mut originals = Originals { reverted: BTreeSet::new(), rewritten };
        let tests = if kinds.contains(&Kind::Test) { self.whole_tests(changed, checks)? } else { BTreeSet::new() };
        for path in changed {
            let parts: Vec<&Entry> = kinds.iter().flat_map(|kind| self.plan.kinds.parts(*kind, path)).collect();
            // A Makefile among the tests' data defines no check, and neither does a manifest there.
            let is_data = self.plan.kinds.is(Kind::Test, path)
                && !checks.iter().any(|check| path.parent() == Some(check.planned.cwd.as_ref()));
            if tests.contains(path) || (!is_data && self.plan.kinds.is(Kind::Definition, path)) {
                originals.reverted.insert(path.clone());
            } else if !is_data && !parts.is_empty() {
                self.put_back_keys(path, &parts, &mut originals);
            } else if !is_data && kinds.contains(&Kind::Test) && path.extension().is_some_and(|kind| kind == "rs") {
                let text = |commit| self.worktree.blob(commit, path).map(decode);
                let spliced =
                    text("").and_then(|new| splice::with_tests_of(&text(self.base).unwrap_or_default(), &new));
                originals.rewritten.extend(spliced.map(|text| (path.clone(), Some(text.into_bytes()))));
            }
        }
        Ok(originals)
    }

    /// A new test could meddle with the old ones, so it goes too, unless there are none or a command names it.
    fn whole_tests(&self, changed: &[PathBuf], checks: &[Check]) -> Result<BTreeSet<PathBuf>> {
        let checks: Vec<&Check> = checks.iter().filter(|check| check.step == Step::Test).collect();
        let mut old = BTreeSet::from_iter(self.worktree.files_of(self.base)?);
        let mut others: Vec<PathBuf> = checks.iter().flat_map(|check| self.plan.programs_of(check)).collect();
        others.extend(self.plan.setup_files());
        others.extend(changed.iter().filter(|path| self.is_module_for_tests(path, &old)).cloned());
        let is_test = |path: &PathBuf| self.plan.kinds.is(Kind::Test, path) || others.contains(path);
        old.retain(is_test);
        let with_old_tests: Vec<&&Check> =
            checks.iter().filter(|check| old.iter().any(|path| lies_in(path, &check.folder))).collect();
        let could_meddle = |path: &Path| {
            let is_named = |check: &&Check| check.planned.run.contains(&*path.to_string_lossy());
            with_old_tests.iter().any(|check| lies_in(path, &check.folder)) && !checks.iter().any(is_named)
        };
        Ok(changed
            .iter()
            .filter(|path| old.contains(*path) || (is_test(path) && could_meddle(path)))
            .cloned()
            .collect())
    }

    /// Whether it is Rust that the base, which has `files`, compiles only for its tests.
    fn is_module_for_tests(&self, path: &Path, files: &BTreeSet<PathBuf>) -> bool {
        let is_declared = |module: &Path| {
            let parents = ["lib.rs", "main.rs", "mod.rs"].map(|name| module.with_file_name(name));
            let parents = parents.into_iter().chain(module.parent().map(|folder| folder.with_extension("rs")));
            let mut texts =
                parents.filter(|file| files.contains(file)).filter_map(|file| self.worktree.blob(self.base, &file));
            let name = module.file_name().unwrap_or_default().to_string_lossy();
            texts.any(|text| splice::declares_for_tests(&decode(text), &name))
        };
        path.extension().is_some_and(|kind| kind == "rs") && path.with_extension("").ancestors().any(is_declared)
    }

    fn put_back_keys(&self, path: &Path, parts: &[&Entry], originals: &mut Originals) {
        let format = parts[0].format;
        let read = |commit| format.parse(&decode(self.worktree.blob(commit, path)?));
        let (old, new) = (read(self.base).unwrap_or_default(), read("").unwrap_or_default());
        let mut pinned = new.clone();
        for Entry { keys, .. } in parts {
            if fields::only(&old, keys) != fields::only(&new, keys) {
                pinned = fields::without(&pinned, keys);
                fields::merge(&mut pinned, fields::only(&old, keys));
            }
        }
        if path.ends_with("package.json") {
            fields::merge(&mut pinned, harmless_scripts(&old, &new));
        }
        if pinned == new {
            return;
        }
        if pinned == old {
            originals.reverted.insert(path.to_owned());
        } else {
            originals.rewritten.insert(path.to_owned(), Some(format.write(&pinned).into_bytes()));
        }
    }

    /// Runs `work` on the staged files with `originals` among them, whatever an earlier command has rewritten.
    pub(super) fn with_originals<T>(&self, originals: &Originals, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let tree = self.worktree.tree_with(self.base, &Vec::from_iter(&originals.reverted))?;
        self.worktree.with_files_of(&tree, || {
            for (path, content) in &originals.rewritten {
                self.files.replace(path, content.as_deref()).map_err(|error| Error::cannot("put back", path, error))?;
            }
            work()
        })
    }
}

/// The new scripts that would not run before or after an old one.
fn harmless_scripts(old: &Fields, new: &Fields) -> Fields {
    let of = |manifest: &Fields| manifest.get("scripts").and_then(Value::as_object).cloned().unwrap_or_default();
    let (old, mut scripts) = (of(old), of(new));
    scripts.retain(|name, _| {
        !["", "pre", "post"].iter().any(|when| name.strip_prefix(when).is_some_and(|own| old.contains_key(own)))
    });
    (!scripts.is_empty()).then(|| ("scripts".to_owned(), scripts.into())).into_iter().collect()
}
