//! The worktree that one spec is built in. All that is in it, its `.git` file too, is untrusted.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use codegenie_base::{Error, Result};

use super::{Repository, bytes_of, text_of};

/// Installed, and never part of a change, whatever the repository ignores.
const NEVER_COMMITTED: [&str; 4] = ["node_modules", ".venv", "__pycache__", ".codegenie"];
/// git reads every worktree's files while it adds one, and fails on one that is half made.
static ADDING: Mutex<()> = Mutex::new(());

pub(crate) struct Worktree<'a> {
    repository: &'a Repository,
    pub(crate) path: PathBuf,
    pub(crate) git_dir: PathBuf,
    branch: &'a str,
}

impl<'a> Worktree<'a> {
    /// Takes up the one that a stopped run left, whose git directory was `known`, or adds one.
    pub(crate) fn open(
        repository: &'a Repository,
        path: PathBuf,
        branch: &'a str,
        start: &str,
        known: Option<PathBuf>,
    ) -> Result<Self> {
        let is_ours = |git_dir: &PathBuf| {
            fs::read_to_string(git_dir.join("HEAD"))
                .is_ok_and(|head| head.trim() == format!("ref: refs/heads/{branch}"))
        };
        if let Some(git_dir) = known.filter(|git_dir| path.is_dir() && is_ours(git_dir)) {
            return Ok(Self { repository, path, git_dir, branch });
        }
        remove(repository, &path)?;
        let _turn = ADDING.lock();
        if repository.resolve(&format!("refs/heads/{branch}")).is_none() {
            repository.read([
                "branch",
                "--no-track",
                branch,
                &repository.pushed_commit_of(branch).unwrap_or(start.to_owned()),
            ])?;
        }
        text_of(repository.git()?.args(["worktree", "add", "--quiet"]).arg(&path).arg(branch))?;
        let pointer =
            fs::read_to_string(path.join(".git")).map_err(|error| Error::cannot("read", &path.join(".git"), error))?;
        let git_dir = path.join(pointer.trim_end().trim_start_matches("gitdir: "));
        let worktree = Self {
            repository,
            git_dir: git_dir.canonicalize().map_err(|error| Error::cannot("open", &git_dir, error))?,
            path,
            branch,
        };
        // If both sides have moved, the push will say so.
        let _ =
            repository.pushed_commit_of(branch).map(|pushed| worktree.read(["merge", "--ff-only", "--quiet", &pushed]));
        Ok(worktree)
    }

    fn git(&self) -> Result<Command> {
        let mut git = self.repository.command(&self.git_dir, &self.path)?;
        git.arg("--work-tree").arg(&self.path);
        Ok(git)
    }

    fn read<S: AsRef<OsStr>>(&self, words: impl IntoIterator<Item = S>) -> Result<String> {
        text_of(self.git()?.args(words))
    }

    /// Removes what would make git run a program or wait for ever: a repository inside this one, whose
    /// settings git would obey, and pipes. Puts the `.git` file back.
    fn disarm(&self) -> Result<()> {
        let mut pending = vec![self.path.clone()];
        while let Some(folder) = pending.pop() {
            // A test may leave a folder that not even its owner can empty.
            if let Some(mode) =
                folder.metadata().ok().map(|found| found.permissions().mode()).filter(|mode| mode & 0o700 != 0o700)
            {
                fs::set_permissions(&folder, fs::Permissions::from_mode(mode | 0o700))
                    .map_err(|error| Error::cannot("open", &folder, error))?;
            }
            for entry in fs::read_dir(&folder).map_err(|error| Error::cannot("read", &folder, error))?.flatten() {
                let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                if entry.file_name().eq_ignore_ascii_case(".git")
                    || !(kind.is_dir() || kind.is_file() || kind.is_symlink())
                {
                    if kind.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) }
                        .map_err(|error| Error::cannot("remove", &path, error))?;
                } else if kind.is_dir() {
                    pending.push(path);
                }
            }
        }
        let pointer = [b"gitdir: ", self.git_dir.as_os_str().as_bytes(), b"\n"].concat();
        fs::write(self.path.join(".git"), pointer).map_err(|error| Error::cannot("write to", &self.path, error))
    }

    /// Makes the index hold what the files do.
    pub(crate) fn stage(&self) -> Result<()> {
        self.disarm()?;
        self.read(["add", "--update"])?;
        let excluded = NEVER_COMMITTED.map(|folder| format!(":(exclude,glob)**/{folder}/**"));
        text_of(self.git()?.args(["add", "--all", "--", "."]).args(excluded)).map(drop)
    }

    /// The same for one file, if git already has it.
    pub(crate) fn stage_tracked(&self, path: &str) -> Result<()> {
        self.disarm()?;
        let is_tracked = self.blob("", path.as_ref()).is_some();
        if is_tracked { self.read(["--literal-pathspecs", "add", "--update", "--", path]).map(drop) } else { Ok(()) }
    }

    /// Makes the files that git has hold what the index does.
    pub(crate) fn revert(&self) -> Result<()> {
        self.disarm()?;
        self.read(["checkout-index", "--all", "--force", "--index"]).map(drop)
    }

    /// The same, and removes the other files, unless they are ignored.
    pub(crate) fn restore(&self) -> Result<()> {
        self.revert()?;
        text_of(self.git()?.args(["clean", "-dfq"]).args(NEVER_COMMITTED.map(|folder| format!("--exclude={folder}"))))
            .map(drop)
    }

    fn paths(&self, words: &[&str]) -> Result<Vec<PathBuf>> {
        let listed = bytes_of(self.git()?.args(words))?;
        Ok(listed
            .split(|byte| *byte == 0)
            .filter(|path| !path.is_empty())
            .map(|path| OsStr::from_bytes(path).into())
            .collect())
    }

    /// The paths in which the index differs from `commit`.
    pub(crate) fn changed(&self, commit: &str) -> Result<Vec<PathBuf>> {
        self.paths(&["diff-index", "--cached", "--name-only", "-z", commit])
    }

    /// The files and whole folders that no commit of the index would have, those in a submodule's place included.
    pub(crate) fn strays(&self) -> Result<Vec<PathBuf>> {
        let entries = self.paths(&["ls-files", "--stage", "-z"])?;
        let submodules = entries
            .iter()
            .filter_map(|entry| Some(Path::new(entry.to_str()?.strip_prefix("160000 ")?.split_once('\t')?.1)));
        let inside = submodules.flat_map(|folder| {
            fs::read_dir(self.path.join(folder))
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| folder.join(entry.file_name()))
        });
        let others = self.paths(&["ls-files", "--others", "--directory", "-z"])?;
        Ok(others.iter().map(|path| path.components().collect()).chain(inside).collect())
    }

    fn object(commit: &str, path: &Path) -> std::ffi::OsString {
        let place = if commit.is_empty() { ":0:".to_owned() } else { format!("{commit}:") };
        [place.as_ref(), path.as_os_str()].join(OsStr::new(""))
    }

    /// A file's size in the index.
    pub(crate) fn size(&self, path: &Path) -> Option<u64> {
        text_of(self.git().ok()?.args(["cat-file", "-s"]).arg(Self::object("", path))).ok()?.parse().ok()
    }

    /// A file in `commit`, or with an empty one, in the index.
    pub(crate) fn blob(&self, commit: &str, path: &Path) -> Option<Vec<u8>> {
        bytes_of(self.git().ok()?.args(["cat-file", "blob"]).arg(Self::object(commit, path))).ok()
    }

    /// The index against `commit`, for a reader.
    pub(crate) fn patch(&self, commit: &str) -> Result<String> {
        self.read(["diff-index", "--cached", "--patch-with-stat", "--no-ext-diff", "--no-textconv", commit])
    }

    pub(crate) fn head(&self) -> Result<String> {
        self.read(["rev-parse", "HEAD"])
    }

    /// Commits the index, if it differs from the branch.
    pub(crate) fn commit(&self, message: &str) -> Result<()> {
        let (parent, tree) = (self.head()?, self.read(["write-tree"])?);
        if self.read(["rev-parse", "HEAD^{tree}"])? == tree {
            return Ok(());
        }
        let mut git = self.git()?;
        if self.read(["var", "GIT_COMMITTER_IDENT"]).is_err() {
            git.args(["-c", "user.name=codegenie", "-c", "user.email=codegenie@localhost"]);
        }
        let commit = text_of(git.args(["commit-tree", "-p", &parent, "-m", message, &tree]))?;
        self.read(["update-ref", "-m", "codegenie implement", &format!("refs/heads/{}", self.branch), &commit, &parent])
            .map(drop)
    }

    /// Frees the branch, so that the user can switch to it.
    pub(crate) fn remove(&self) -> Result<()> {
        remove(self.repository, &self.path)
    }
}

fn remove(repository: &Repository, path: &Path) -> Result<()> {
    if path.exists() {
        // Some tools leave folders that can't be written to.
        let unlock = || {
            repository
                .programs
                .command("chmod", |_| false)
                .map(|mut chmod| chmod.args(["-R", "u+rwX"]).arg(path).output())
        };
        fs::remove_dir_all(path)
            .or_else(|_| (unlock(), fs::remove_dir_all(path)).1)
            .map_err(|error| Error::cannot("remove", path, error))?;
    }
    // With the files gone, this only forgets the worktree. It fails if git never knew of it.
    let _turn = ADDING.lock();
    let _ = text_of(repository.git()?.args(["worktree", "remove", "--force"]).arg(path));
    Ok(())
}
