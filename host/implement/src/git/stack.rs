//! Keeps a stacked branch on top of the one below it, without rewriting either.

use codegenie_base::{Error, Result};

use super::{Base, Repository, text_of};

impl Repository {
    /// Merges into `branch` what its base branch has gained, and gives the base that it then has.
    pub(crate) fn restack(&self, branch: &str, base: Base) -> Result<Base> {
        let Some(below) = base.branch.as_deref() else { return Ok(base) };
        let (Some(local), Some(below_tip)) = (self.commit_of(branch), self.commit_of(below)) else { return Ok(base) };
        let tip = self.pushed_commit_of(branch).filter(|pushed| self.contains(pushed, &local)).unwrap_or(local);
        if !self.contains(&tip, &below_tip) {
            self.merge(branch, &tip, below, &below_tip).map_err(|error| {
                error.context(format!("cannot merge `{below}` into `{branch}`")).hint(
                    "merge it yourself, or delete the branch; if its run is stopped, resume or abandon that first",
                )
            })?;
        }
        Ok(Base { commit: below_tip, ..base })
    }

    /// In no work tree, so nothing that a model wrote is read as a setting.
    fn merge(&self, branch: &str, tip: &str, below: &str, below_tip: &str) -> Result<()> {
        let merged = if self.contains(below_tip, tip) {
            below_tip.to_owned()
        } else {
            let tree = self.read(["merge-tree", "--write-tree", tip, below_tip]);
            let tree = tree.map_err(|_| Error::failed("they conflict, or git is older than 2.38"))?;
            let mut git = self.git()?;
            if self.read(["var", "GIT_COMMITTER_IDENT"]).is_err() {
                git.args(["-c", "user.name=codegenie", "-c", "user.email=codegenie@localhost"]);
            }
            let message = format!("Merge {below} into {branch}");
            text_of(git.args(["commit-tree", "-p", tip, "-p", below_tip, "-m", &message, &tree]))?
        };
        // Unlike `update-ref`, this refuses a branch that some work tree is on.
        self.read(["branch", "--force", "--no-track", branch, &merged]).map(drop)
    }
}
