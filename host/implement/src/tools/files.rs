//! The worktree's files. No path, and no link in it, leads anywhere else or into `.git`.

use std::io;
use std::path::{Component, Path, PathBuf};

use cap_std::fs::Dir;
use codegenie_repo::{Globs, Repo, Root};

pub(super) const MAX_BYTES: usize = 1 << 20;

pub(crate) struct Files {
    root: PathBuf,
    dir: Dir,
}

fn refused(why: &str) -> io::Error {
    io::Error::other(why)
}

impl Files {
    pub(crate) fn open(root: &Path) -> io::Result<Self> {
        Ok(Self { root: root.to_owned(), dir: Dir::open_ambient_dir(root, cap_std::ambient_authority())? })
    }

    /// The path from the root with no link left in it. It need not exist.
    pub(super) fn resolve(&self, written: &str) -> io::Result<PathBuf> {
        let path = Path::new(written);
        let outside = || refused("it is outside the project");
        let mut real = PathBuf::new();
        for part in path.strip_prefix(&self.root).unwrap_or(path).components() {
            match part {
                Component::CurDir => continue,
                Component::Normal(name) => real.push(name),
                _ => return Err(outside()),
            }
            if self.dir.symlink_metadata(&real).is_ok_and(|found| found.is_symlink()) {
                real = self
                    .dir
                    .canonicalize(&real)
                    .map_err(|_| refused("it is a link that leads outside the project, or nowhere"))?;
            }
            if real.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
                return Err(refused("`.git` is off limits"));
            }
        }
        Ok(real)
    }

    pub(super) fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.dir.metadata(path)? {
            found if !found.is_file() => Err(refused("it is not a regular file")),
            found if found.len() > MAX_BYTES as u64 => Err(refused("it is larger than the limit of 1 MB")),
            _ => self.dir.read(path),
        }
    }

    pub(super) fn write(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        if self.dir.metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(refused("it is not a regular file"));
        }
        path.parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .map_or(Ok(()), |folder| self.dir.create_dir_all(folder))?;
        self.dir.write(path, content)
    }

    /// For our own writes: it replaces a link rather than following it, and with no content removes the file.
    pub(crate) fn replace(&self, path: &Path, content: Option<&[u8]>) -> io::Result<()> {
        if self.dir.symlink_metadata(path).is_ok_and(|found| content.is_none() || !found.is_file()) {
            self.dir.remove_file(path).or_else(|_| self.dir.remove_dir_all(path))?;
        }
        content.map_or(Ok(()), |content| self.write(path, content))
    }

    /// The files at or below `folder`, as gather lists them: without what git ignores.
    pub(super) fn below(&self, folder: &Path) -> io::Result<Vec<String>> {
        let nothing = Globs::new(&[] as &[String]).map_err(io::Error::other)?;
        let repo = Root::open(&self.root).and_then(|root| Repo::list(root, None, nothing)).map_err(io::Error::other)?;
        let folder = if folder == Path::new(".") { Path::new("") } else { folder };
        Ok(repo.files().iter().filter(|file| Path::new(file).starts_with(folder)).cloned().collect())
    }
}
