//! Our own calls of git. Each names its git directory, and runs no hook, monitor or filter, since any
//! of those could be, or could run, something that the model wrote.

mod generated;
mod merged;
mod stack;
mod worktree;

use std::ffi::OsStr;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;
use codegenie_repo::Root;
use codegenie_sdk::text::excerpt;
use serde::{Deserialize, Serialize};

use crate::process::{self, Deadline};
pub(crate) use worktree::Worktree;

const SETTINGS: [&str; 9] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.safecrlf=false",
    "core.sparseCheckout=false",
    "submodule.recurse=false",
    "merge.verifySignatures=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "color.ui=false",
];
/// A hook or an alias that calls us sets these to the user's own index and files.
const LOCATING_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];
/// In the message of each of our commits.
pub(crate) const SIGNATURE: &str = "A model wrote this, through `codegenie implement`.";
const LINK_MODE: &str = "120000";
pub(crate) const NETWORK_TIME: Duration = Duration::from_secs(600);

/// The user's git repository.
pub struct Repository {
    root: Root,
    /// That of the user's work tree, which may itself be a linked one.
    git_dir: PathBuf,
    pub(crate) common_dir: PathBuf,
    pub(crate) programs: Programs,
    /// The keys that would turn on one of the user's filters.
    filters: Vec<String>,
}

/// Where a spec's branch left the user's.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Base {
    pub(crate) commit: String,
    /// None if the user was on no branch.
    pub(crate) branch: Option<String>,
    /// Whether `branch` is that of the spec before.
    #[serde(default)]
    pub(crate) is_stacked: bool,
}

fn plain(programs: &Programs, folder: &Path) -> Result<Command> {
    let mut git = programs
        .command("git", |name| !LOCATING_VARIABLES.contains(&name))
        .ok_or_else(|| Error::failed("git is not installed"))?;
    git.current_dir(folder).env("GIT_TERMINAL_PROMPT", "0").args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    Ok(git)
}

/// In a group of its own, so that Ctrl-C doesn't leave it half done.
fn bytes_of(git: &mut Command) -> Result<Vec<u8>> {
    let output = git
        .stdin(Stdio::null())
        .process_group(0)
        .output()
        .map_err(|error| Error::failed(format!("cannot run git: {error}")))?;
    if output.status.success() { Ok(output.stdout) } else { Err(failure(&String::from_utf8_lossy(&output.stderr))) }
}

fn text_of(git: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&bytes_of(git)?).trim_end_matches('\n').to_owned())
}

fn failure(printed: &str) -> Error {
    let lines: Vec<&str> =
        printed.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("hint:")).collect();
    Error::failed(format!("git failed: {}", excerpt(&lines.join("; "))))
}

impl Repository {
    /// The one that `path` lies in.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Root::open(path)?;
        let programs = Programs::outside(Some(&folder));
        let find = |what: &str| {
            let found = text_of(plain(&programs, folder.path())?.args(["rev-parse", "--path-format=absolute", what]));
            found.map(PathBuf::from).map_err(|error| Error::cannot("work on", path, error))
        };
        let (root, git_dir, common_dir) =
            (Root::open(&find("--show-toplevel")?)?, find("--git-dir")?, find("--git-common-dir")?);
        let mut repository = Self { root, git_dir, common_dir, programs, filters: Vec::new() };
        let keys = repository.read(["config", "--list", "--name-only", "-z"])?;
        repository.filters = keys.split('\0').filter(|key| key.starts_with("filter.")).map(str::to_owned).collect();
        Ok(repository)
    }

    /// The top of the user's work tree.
    pub fn root(&self) -> &Root {
        &self.root
    }

    fn command(&self, git_dir: &Path, folder: &Path) -> Result<Command> {
        let mut git = plain(&self.programs, folder)?;
        // An empty command is no filter, and an empty `required` is false.
        git.env("CODEGENIE_EMPTY", "")
            .args(self.filters.iter().map(|key| format!("--config-env={key}=CODEGENIE_EMPTY")));
        git.arg("--git-dir").arg(git_dir);
        Ok(git)
    }

    fn git(&self) -> Result<Command> {
        self.command(&self.git_dir, self.root.path())
    }

    pub(crate) fn read<S: AsRef<OsStr>>(&self, words: impl IntoIterator<Item = S>) -> Result<String> {
        text_of(self.git()?.args(words))
    }

    fn resolve(&self, name: &str) -> Option<String> {
        self.read(["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]).ok()
    }

    pub(crate) fn pushed_commit_of(&self, branch: &str) -> Option<String> {
        self.resolve(&format!("refs/remotes/origin/{branch}"))
    }

    /// Of the branch here, else of origin's.
    pub(crate) fn commit_of(&self, branch: &str) -> Option<String> {
        self.resolve(&format!("refs/heads/{branch}")).or_else(|| self.pushed_commit_of(branch))
    }

    /// Whether `commit` is `tip`, or in its history.
    pub(crate) fn contains(&self, tip: &str, commit: &str) -> bool {
        self.read(["merge-base", "--is-ancestor", commit, tip]).is_ok()
    }

    /// The one that the user is on.
    pub(crate) fn own_branch(&self) -> Option<String> {
        self.read(["symbolic-ref", "--quiet", "--short", "HEAD"]).ok()
    }

    /// A new branch starts at the user's commit. An old one keeps to the branch that it started from.
    pub(crate) fn base_of(&self, branch: &str, earlier: Option<&Base>) -> Result<Base> {
        let head = self.resolve("HEAD").ok_or_else(|| Error::failed("the repository has no commit to start from"))?;
        let current = Base { commit: head, branch: self.own_branch(), is_stacked: false };
        if current.branch.as_deref() == Some(branch) {
            return Err(Error::failed(format!("you are on `{branch}`, and your own branch is never changed"))
                .hint("switch to another"));
        }
        let Some(tip) = self.commit_of(branch) else { return Ok(current) };
        let base = earlier.unwrap_or(&current);
        let trunk = base.branch.as_deref().and_then(|branch| self.commit_of(branch)).unwrap_or(base.commit.clone());
        let commit = self
            .read(["merge-base", &trunk, &tip])
            .map_err(|_| Error::failed(format!("`{branch}` shares no history with its base")))?;
        Ok(Base { commit, ..base.clone() })
    }

    /// A file of `commit`. A link is followed once, and only to another file of it.
    pub(crate) fn file_at(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let find = |path: &Path| {
            let mut git = self.git().ok()?;
            let listed = text_of(git.args(["--literal-pathspecs", "ls-tree", commit, "--"]).arg(path)).ok()?;
            let [mode, "blob", object, ..] = listed.split_whitespace().collect::<Vec<_>>()[..] else { return None };
            let content = bytes_of(self.git().ok()?.args(["cat-file", "blob", object])).ok()?;
            Some((mode == LINK_MODE, content))
        };
        let (is_link, content) = find(path.as_ref())?;
        if !is_link {
            return Some(content);
        }
        let target = Path::new(path).with_file_name(String::from_utf8(content).ok()?);
        find(&target).filter(|(is_link, _)| !is_link).map(|(_, content)| content)
    }

    /// Frees the branch of a worktree whose files are gone. git may never have known of it.
    pub(crate) fn forget_worktree(&self, path: &Path) {
        let _ = self.read([OsStr::new("worktree"), "remove".as_ref(), "--force".as_ref(), path.as_ref()]);
    }

    /// The lines that a push of `commit` would add to what origin is known to have. None if nothing is known.
    pub(crate) fn unpushed(&self, commit: &str) -> Result<Option<String>> {
        if self.read(["rev-parse", "--remotes=origin"])?.is_empty() {
            return Ok(None);
        }
        let flags = [
            "log",
            "--format=",
            "--unified=0",
            "--text",
            "--find-renames",
            "--no-ext-diff",
            "--no-textconv",
            "--no-show-signature",
        ];
        let patch = self.read([&flags[..], &[commit, "--not", "--remotes=origin", "--"]].concat())?;
        Ok(Some(patch.lines().filter_map(|line| line.strip_prefix('+')).collect::<Vec<_>>().join("\n")))
    }

    /// Whether a file of `commit` has this line of text. It goes by a file, since any user can see an argument.
    pub(crate) fn holds(&self, commit: &str, text: &str) -> bool {
        let search = |file: tempfile::NamedTempFile| {
            std::fs::write(&file, text).ok()?;
            text_of(
                self.git()
                    .ok()?
                    .args(["grep", "--quiet", "--fixed-strings", "-f"])
                    .arg(file.path())
                    .args([commit, "--"]),
            )
            .ok()
        };
        tempfile::NamedTempFile::new().ok().and_then(search).is_some()
    }

    fn remote(&self, words: &[&str]) -> Result<()> {
        let finished = process::run(self.git()?.args(words), Deadline::after(NETWORK_TIME))?;
        if finished.succeeded() {
            Ok(())
        } else {
            Err(failure(&format!("it {}\n{}", finished.ending(), finished.output)))
        }
    }

    /// Learns what others have pushed. With a pattern, it is no error if origin lacks the branch.
    pub(crate) fn fetch(&self, branch: &str) -> Result<()> {
        let refspec = format!("+refs/heads/{branch}*:refs/remotes/origin/{branch}*");
        self.remote(&[
            "fetch",
            "--quiet",
            "--prune",
            "--no-tags",
            "--no-recurse-submodules",
            "--no-write-fetch-head",
            "origin",
            &refspec,
        ])
    }

    /// Never by force.
    pub(crate) fn push(&self, branch: &str) -> Result<()> {
        let refspec = format!("refs/heads/{branch}:refs/heads/{branch}");
        self.remote(&[
            "push",
            "--quiet",
            "--no-verify",
            "--no-follow-tags",
            "--no-recurse-submodules",
            "origin",
            &refspec,
        ])
    }
}
