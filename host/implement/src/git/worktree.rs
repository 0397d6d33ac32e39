//! The worktree that one spec is built in. All that is in it, its `.git` file too, is untrusted.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use codegenie_base::{Error, Result};

use super::generated::{Generated, NEVER_COMMITTED};
use super::{Repository, bytes_of, text_of};

/// In the worktree's git directory: the paths that the install made, each ended by a zero.
const INSTALLED: &str = "codegenie-installed";
const PATHS_IN_A_CALL: usize = 200;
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

    /// Makes the index hold what the files do, but for what was installed or built.
    pub(crate) fn stage(&self) -> Result<()> {
        self.disarm()?;
        self.read(["add", "--update"])?;
        let excluded = NEVER_COMMITTED.map(|folder| format!("--exclude={folder}/"));
        let mut words = vec!["ls-files", "--others", "--exclude-standard", "-z"];
        words.extend(excluded.iter().map(String::as_str));
        let mut added = self.paths(&words)?;
        let installed = self.installed();
        let generated = Generated::new(&self.path, &self.paths(&["ls-files", "-z"])?);
        added.retain(|path| !installed.iter().any(|made| path.starts_with(made)) && !generated.holds(path));
        self.add(&added)
    }

    /// Stages these files, whether or not git has them.
    pub(crate) fn add(&self, paths: &[PathBuf]) -> Result<()> {
        for some in paths.chunks(PATHS_IN_A_CALL) {
            text_of(self.git()?.args(["update-index", "--add", "--replace", "--"]).args(some))?;
        }
        Ok(())
    }

    /// What the install made. It is never staged, and [`Self::restore`] leaves it.
    pub(crate) fn installed(&self) -> Vec<PathBuf> {
        split(&fs::read(self.git_dir.join(INSTALLED)).unwrap_or_default())
    }

    pub(crate) fn set_installed(&self, paths: &[PathBuf]) -> Result<()> {
        let list: Vec<u8> = paths.iter().flat_map(|path| [path.as_os_str().as_bytes(), b"\0"].concat()).collect();
        let file = self.git_dir.join(INSTALLED);
        fs::write(&file, list).map_err(|error| Error::cannot("write", &file, error))
    }

    /// Runs `work` while the files are those of `commit`, and then makes them the index's again.
    /// The index stays as it is, so a run that is killed meanwhile loses nothing.
    pub(crate) fn with_files_of<T>(&self, commit: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let spare = self.spare_index()?;
        let switch = |tree: &str| {
            self.disarm()?;
            text_of(self.git()?.env("GIT_INDEX_FILE", &spare).args(["read-tree", "--reset", "-u", tree]))
        };
        switch(commit)?;
        let done = work();
        switch(&self.tree()?)?;
        self.revert().and(done)
    }

    /// A copy of the index, which the files then agree with.
    fn spare_index(&self) -> Result<PathBuf> {
        self.revert()?;
        let spare = self.git_dir.join("codegenie-index");
        fs::copy(self.git_dir.join("index"), &spare).map_err(|error| Error::cannot("write", &spare, error))?;
        Ok(spare)
    }

    /// The name of what the index would hold with `paths` as `commit` has them.
    pub(crate) fn tree_with(&self, commit: &str, paths: &[&PathBuf]) -> Result<String> {
        let spare = self.spare_index()?;
        for some in paths.chunks(PATHS_IN_A_CALL) {
            let reset = ["--literal-pathspecs", "reset", "--quiet", commit, "--"];
            text_of(self.git()?.env("GIT_INDEX_FILE", &spare).args(reset).args(some))?;
        }
        text_of(self.git()?.env("GIT_INDEX_FILE", &spare).arg("write-tree"))
    }

    /// Stages one file, if git already has it.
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

    /// The same, and removes the other files, unless they are ignored or installed.
    pub(crate) fn restore(&self) -> Result<()> {
        self.revert()?;
        let installed = self.installed();
        let patterns = installed.iter().map(|path| format!("/{}", literal(&path.to_string_lossy())));
        let kept = patterns.chain(NEVER_COMMITTED.map(str::to_owned)).map(|pattern| format!("--exclude={pattern}"));
        text_of(self.git()?.args(["clean", "-dfq"]).args(kept)).map(drop)
    }

    fn paths(&self, words: &[&str]) -> Result<Vec<PathBuf>> {
        Ok(split(&bytes_of(self.git()?.args(words))?))
    }

    pub(crate) fn files_of(&self, commit: &str) -> Result<Vec<PathBuf>> {
        self.paths(&["ls-tree", "-r", "--name-only", "-z", commit])
    }

    /// Whether a staged file that fits `pattern` has `text`.
    pub(crate) fn mentions(&self, text: &str, pattern: &str) -> bool {
        self.read(["grep", "--cached", "--quiet", "--fixed-strings", "-e", text, "--", pattern]).is_ok()
    }

    /// The name of what the index holds.
    pub(crate) fn tree(&self) -> Result<String> {
        self.read(["write-tree"])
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

    /// A commit of the index that no branch has.
    pub(crate) fn loose_commit(&self, message: &str) -> Result<String> {
        let mut git = self.git()?;
        if self.read(["var", "GIT_COMMITTER_IDENT"]).is_err() {
            git.args(["-c", "user.name=codegenie", "-c", "user.email=codegenie@localhost"]);
        }
        text_of(git.args(["commit-tree", "-p", "HEAD", "-m", message, &self.tree()?]))
    }

    /// Commits the index, if it differs from the branch.
    pub(crate) fn commit(&self, message: &str) -> Result<()> {
        let parent = self.head()?;
        if self.read(["rev-parse", "HEAD^{tree}"])? == self.tree()? {
            return Ok(());
        }
        let commit = self.loose_commit(message)?;
        self.read(["update-ref", "-m", "codegenie implement", &format!("refs/heads/{}", self.branch), &commit, &parent])
            .map(drop)
    }

    /// Frees the branch, so that the user can switch to it.
    pub(crate) fn remove(&self) -> Result<()> {
        remove(self.repository, &self.path)
    }
}

fn split(list: &[u8]) -> Vec<PathBuf> {
    list.split(|byte| *byte == 0).filter(|path| !path.is_empty()).map(|path| OsStr::from_bytes(path).into()).collect()
}

/// As a pattern of git's that fits nothing else.
fn literal(path: &str) -> String {
    path.chars().flat_map(|c| r"\*?[ ".contains(c).then_some('\\').into_iter().chain([c])).collect()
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
