//! Finds what of a change may not be pushed without the user's leave. A push alone can start a pipeline.

use std::path::PathBuf;

use codegenie_base::Result;

use super::Verifier;
use super::doubts::named;

const MAX_LISTED: usize = 20;

impl Verifier<'_> {
    /// Each as a clause.
    pub(super) fn withheld(&self, changed: &[PathBuf]) -> Result<Vec<String>> {
        let mut reasons = Vec::new();
        let protected: Vec<&PathBuf> =
            changed.iter().filter(|path| self.plan.is_protected(path) && !self.plan.is_allowed(path)).collect();
        if !protected.is_empty() {
            reasons.push(format!("it changes CI or its owners, which needs `--allow-path`: {}", named(&protected)));
        }
        let diff = (self.inputs.gate)(self.base, &self.worktree.loose_commit("To be judged")?)?;
        let stopped = diff.changes.iter().filter(|change| change.fails && !self.plan.is_allowed(change.path.as_ref()));
        reasons.extend(stopped.take(MAX_LISTED).map(|change| {
            let (kind, path, id) = (change.kind.name(), &change.path, &change.id);
            format!("it has {kind} in `{path}`, which needs `--accept {id}`: {:.300}", change.message)
        }));
        Ok(reasons)
    }
}
