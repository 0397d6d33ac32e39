//! The folders that are served, and the checks that keep a call inside them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};

/// Of a `.git` file, which holds one path.
const MAX_GIT_FILE_BYTES: u64 = 8192;

/// Each is absolute and free of links.
pub(crate) struct Folders {
    /// Where relative paths start.
    first: PathBuf,
    others: Vec<PathBuf>,
}

impl Folders {
    pub(crate) fn new(named: &[PathBuf]) -> Result<Self> {
        let mut real =
            named.iter().map(|path| path.canonicalize().map_err(|error| Error::cannot("serve", path, error)));
        let first = real.next().ok_or_else(|| Error::usage("there is no folder to serve"))??;
        Ok(Self { first, others: real.collect::<Result<_>>()? })
    }

    fn all(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.first].into_iter().chain(&self.others)
    }

    /// `` `/a`, `/b` ``
    pub(crate) fn names(&self) -> String {
        self.all().map(|folder| format!("`{}`", folder.display())).collect::<Vec<_>>().join(", ")
    }

    /// The folder that a call's `path` names.
    pub(crate) fn repository(&self, written: Option<&str>) -> Result<PathBuf> {
        self.folder(written.filter(|path| !path.is_empty()).unwrap_or("."))
    }

    pub(crate) fn folder(&self, written: &str) -> Result<PathBuf> {
        let path = self.resolve(written)?;
        if path.is_dir() { Ok(path) } else { Err(Error::usage(format!("`{written}` is not a folder"))) }
    }

    /// A regular file, since reading a pipe would hold up every later call.
    pub(crate) fn file(&self, written: &str) -> Result<PathBuf> {
        let path = self.resolve(written)?;
        if path.is_file() { Ok(path) } else { Err(Error::usage(format!("`{written}` is not a regular file"))) }
    }

    /// A file, or a folder for a reader that follows links to files.
    pub(crate) fn file_or_tree(&self, written: &str) -> Result<PathBuf> {
        let top = self.resolve(written)?;
        if !top.is_dir() {
            return self.file(written);
        }
        match self.link_out_of(&top).map_err(|error| Error::cannot("list", Path::new(written), error))? {
            Some(link) => Err(self.outside(format!("the link `{}`", link.display()))),
            None => Ok(top),
        }
    }

    /// Refuses a work tree whose history is kept elsewhere, as that of a checkout's subfolder is.
    pub(crate) fn admit_history(&self, work_tree: &Path) -> Result<()> {
        if git_directory(work_tree).is_ok_and(|directory| self.contain(&directory)) {
            return Ok(());
        }
        let hint = "compare `dir:` or `context:` sides, or have the user serve the folder that holds the git directory";
        Err(Error::usage("the repository's git directory is outside the served folders").hint(hint))
    }

    fn contain(&self, real: &Path) -> bool {
        self.all().any(|folder| real.starts_with(folder))
    }

    /// A refusal reads the same whether or not anything is there, so that it tells nothing of the rest of the machine.
    fn resolve(&self, written: &str) -> Result<PathBuf> {
        if written.is_empty() {
            return Err(Error::usage("an empty path names nothing"));
        }
        let path = self.first.join(written);
        let is_served = |path: &Path| path.canonicalize().is_ok_and(|real| self.contain(&real));
        match path.canonicalize() {
            Ok(real) if self.contain(&real) => Ok(real),
            Err(error) if path.ancestors().find(|part| part.symlink_metadata().is_ok()).is_some_and(is_served) => {
                Err(Error::cannot("open", Path::new(written), error))
            }
            _ => Err(self.outside(format!("`{written}`"))),
        }
    }

    fn link_out_of(&self, top: &Path) -> io::Result<Option<PathBuf>> {
        let mut pending = vec![top.to_owned()];
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                let kind = entry.file_type()?;
                if kind.is_dir() {
                    pending.push(entry.path());
                } else if kind.is_symlink() && !entry.path().canonicalize().is_ok_and(|real| self.contain(&real)) {
                    return Ok(Some(entry.path()));
                }
            }
        }
        Ok(None)
    }

    fn outside(&self, subject: String) -> Error {
        Error::usage(format!("{subject} leads outside the served folders")).hint(format!("they are {}", self.names()))
    }
}

/// The real place of the directory that holds a work tree's objects.
fn git_directory(work_tree: &Path) -> io::Result<PathBuf> {
    let marker = work_tree.join(".git");
    if !marker.is_file() {
        return marker.canonicalize();
    }
    let mut text = String::new();
    File::open(marker)?.take(MAX_GIT_FILE_BYTES).read_to_string(&mut text)?;
    let named = text.strip_prefix("gitdir:").ok_or(io::ErrorKind::InvalidData)?;
    let own = work_tree.join(named.trim()).canonicalize()?;
    // A linked work tree's directory is `<common>/worktrees/<name>`.
    let common = own.parent().filter(|parent| parent.ends_with("worktrees")).and_then(Path::parent);
    Ok(common.unwrap_or(&own).to_owned())
}
