//! Tells whether a spec's work has been merged, by its branch or by the trailer of its commits.

use super::{Base, Repository, SIGNATURE};
use crate::spec::Spec;

/// Of the commits on the base branch that touch a change's files, so many are tried for its squash.
const MAX_SQUASH_CANDIDATES: usize = 100;

impl Repository {
    /// The spec's digests in the newest commit of `tip` that names it. A squash keeps all its commits' messages.
    pub(crate) fn built_digests(&self, spec: &Spec, tip: &str) -> Vec<String> {
        let start = spec.trailer_start();
        let pattern = format!("--grep={start}");
        let words = ["log", "-1", "--no-show-signature", "--format=%B", "--fixed-strings", &pattern, tip, "--"];
        let message = self.read(words).unwrap_or_default();
        message.lines().filter_map(|line| line.trim().strip_prefix(&start)).map(str::to_owned).collect()
    }

    /// Whether the base branch has the commits up to `tip`, or a commit that leaves their files as they do.
    pub(crate) fn is_merged(&self, spec: &Spec, tip: &str, base: &Base) -> bool {
        if tip == base.commit {
            return self.is_commit_for(spec, tip);
        }
        let files = self.read(["diff-tree", "-r", "--name-only", "-z", &base.commit, tip]).unwrap_or_default();
        let files: Vec<&str> = files.split_terminator('\0').collect();
        let on_files = |words: &[&'_ str]| self.read([&["--literal-pathspecs"], words, &["--"], &files].concat());
        let Some(trunk) = base.branch.as_deref().and_then(|branch| self.commit_of(branch)) else { return false };
        if files.is_empty() {
            return false;
        }
        let since = on_files(&["rev-list", "--reverse", &format!("{}..{trunk}", base.commit)]).unwrap_or_default();
        let is_squash = |commit: &str| on_files(&["diff-tree", "-r", "--quiet", commit, tip]).is_ok();
        since.lines().take(MAX_SQUASH_CANDIDATES).any(is_squash)
    }

    /// A commit with no trailer is known by its title.
    fn is_commit_for(&self, spec: &Spec, commit: &str) -> bool {
        let message = self.read(["log", "-1", "--no-show-signature", "--format=%B", commit]).unwrap_or_default();
        match message.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>()[..] {
            [title, body] => title == spec.title && body.starts_with(SIGNATURE),
            [.., trailer] => trailer.starts_with(&spec.trailer_start()),
            [] => false,
        }
    }
}
