//! Opens the output folder. It may lie in a hostile repository, so no link in it is ever followed.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, DirBuilder, DirBuilderExt, OpenOptions};
use codegenie_base::files::create_private;
use codegenie_base::{Error, ErrorKind, Result};
use codegenie_document::ProbeName;
use codegenie_repo::{Globs, Root};
use rustix::fs::{FlockOperation, Mode, OFlags};

use crate::layout::{CYCLONEDX_BILL, DEFAULT_FOLDER, DOCUMENT, INVALID_DOCUMENT, RAW, RUNS, SPDX_BILL, STAGING};

/// More than any file that gather writes.
const MAX_FILE_BYTES: u64 = 1 << 30;
const PIECE_BYTES: usize = 32 << 10;

/// A folder that holds, or will hold, the output for one repository.
#[derive(Debug)]
pub struct OutputFolder {
    pub(crate) path: PathBuf,
    pub(crate) dir: Dir,
    /// `.codegenie`, when the folder is the default one inside it.
    pub(crate) own_parent: Option<Dir>,
}

impl OutputFolder {
    /// Makes `.codegenie/context` in the repository, which the user called `shown`.
    pub fn create_default(root: &Root, shown: &Path) -> Result<Self> {
        let path = shown.join(DEFAULT_FOLDER);
        let open = || {
            let parent = subfolder(&ambient(root.path())?, ".codegenie")?;
            Ok(Self { path: path.clone(), dir: subfolder(&parent, "context")?, own_parent: Some(parent) })
        };
        open().map_err(|error| write_error(&path, error))
    }

    /// Makes the folder that the user named.
    pub fn create_named<'a>(path: &Path, root: &Root, probes: impl Iterator<Item = &'a ProbeName>) -> Result<Self> {
        let open = || {
            // Without a trailing slash, which would make the system look through a link.
            if root.redirects(path) || path.components().as_path().is_symlink() {
                return Err(not_a_folder());
            }
            create_private(path)?;
            Ok(Self { path: path.to_owned(), dir: ambient(path)?, own_parent: None })
        };
        let folder = open().map_err(|error| write_error(path, error))?;
        // Stale raw artifacts get removed, so `raw` must not be somebody else's.
        let ours: Vec<String> = probes.map(|probe| format!("{probe}.json")).collect();
        if [DOCUMENT, RUNS].iter().all(|name| folder.dir.symlink_metadata(name).is_err())
            && let Some(foreign) = folder.json_files(RAW).into_iter().find(|name| !ours.contains(name))
        {
            let message = format!("`{}` holds `{RAW}/{foreign}`, which codegenie did not write", path.display());
            return Err(Error::new(ErrorKind::OutputRefused, message).hint("name an empty folder with `--out`"));
        }
        Ok(folder)
    }

    /// Opens earlier output. `path` is a repository, or the output folder itself.
    pub fn open(path: &Path) -> Result<Self> {
        let dir = ambient(path).map_err(|error| Error::cannot("open", path, error))?;
        let has_output = |dir: &Dir| dir.symlink_metadata(DOCUMENT).is_ok();
        let default = dir.open_dir_nofollow(".codegenie").and_then(|parent| parent.open_dir_nofollow("context"));
        match default {
            Ok(dir) => Ok(Self { path: path.join(DEFAULT_FOLDER), dir, own_parent: None }),
            Err(_) if has_output(&dir) || dir.is_dir(RUNS) => Ok(Self { path: path.to_owned(), dir, own_parent: None }),
            Err(_) => Err(Error::failed(format!("`{}` holds no output of codegenie", path.display()))
                .hint("run `codegenie gather` first, or name the folder that you gave to `--out`")),
        }
    }

    /// Its path, as the user would write it.
    pub fn path(&self) -> &Path {
        self.path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(&self.path)
    }

    /// Globs for the files of the one at `path`, if they lie in the repository, where the next run would count them.
    pub fn own_files(path: &Path, root: &Root) -> Vec<String> {
        let inside = root.relative(path);
        let names = |folder: PathBuf| {
            [DOCUMENT, INVALID_DOCUMENT, CYCLONEDX_BILL, SPDX_BILL, RAW, RUNS, STAGING].map(|name| folder.join(name))
        };
        inside.into_iter().flat_map(names).map(|path| Globs::escape(&path.to_string_lossy())).collect()
    }

    /// Keeps other runs out until the result is dropped. Some network file systems have no locks;
    /// there, a reader still notices a mixed set by its digests.
    pub(crate) fn lock(&self, operation: FlockOperation) -> Option<impl Drop> {
        let handle = rustix::fs::openat(&self.dir, ".", OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()).ok()?;
        rustix::fs::flock(&handle, operation).ok().map(|()| handle)
    }

    /// The names of the JSON files in a subfolder, sorted.
    pub(crate) fn json_files(&self, folder: &str) -> Vec<String> {
        let entries = self.dir.open_dir_nofollow(folder).and_then(|dir| dir.entries()).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| name.ends_with(".json"))
            .collect();
        names.sort();
        names
    }

    /// Reads `name`, or `folder/name`.
    pub(crate) fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match path.split_once('/') {
            Some((folder, name)) => read(&self.dir.open_dir_nofollow(folder)?, name, MAX_FILE_BYTES),
            None => read(&self.dir, path, MAX_FILE_BYTES),
        }
    }
}

pub(crate) fn read(dir: &Dir, name: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
    let (file, size) = open(dir, name, max_bytes)?;
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether [`read`] would give `content`. It looks at a piece at a time, since a graph has megabytes.
pub(crate) fn holds(dir: &Dir, name: &str, content: &[u8]) -> bool {
    let Ok((mut file, _)) = open(dir, name, content.len() as u64) else { return false };
    let mut buffer = vec![0; content.len().min(PIECE_BYTES)];
    content.chunks(PIECE_BYTES).all(|piece| {
        let own = &mut buffer[..piece.len()];
        file.read_exact(own).is_ok() && own == piece
    })
}

/// A regular file, with its size.
fn open(dir: &Dir, name: &str, max_bytes: u64) -> io::Result<(cap_std::fs::File, u64)> {
    let file = dir.open_with(name, OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true))?;
    let found = file.metadata()?;
    if !found.is_file() || found.len() > max_bytes {
        return Err(io::Error::other("it is not a file that codegenie wrote"));
    }
    Ok((file, found.len()))
}

pub(crate) fn ambient(path: &Path) -> io::Result<Dir> {
    Dir::open_ambient_dir(path, cap_std::ambient_authority())
}

/// Opens a real folder in `parent`, making it if need be.
pub(crate) fn subfolder(parent: &Dir, name: &str) -> io::Result<Dir> {
    match parent.create_dir_with(name, DirBuilder::new().mode(0o700)) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => parent.open_dir_nofollow(name).map_err(|error| match parent.symlink_metadata(name) {
            Ok(found) if !found.is_dir() => not_a_folder(),
            _ => error,
        }),
    }
}

pub(crate) fn not_a_folder() -> io::Error {
    io::Error::new(io::ErrorKind::NotADirectory, "a symbolic link or a file stands where a folder belongs")
}

pub(crate) fn write_error(path: &Path, error: io::Error) -> Error {
    use io::ErrorKind::{AlreadyExists, IsADirectory, NotADirectory, PermissionDenied, ReadOnlyFilesystem};
    let message = format!("cannot write to `{}`", path.display());
    match error.kind() {
        AlreadyExists | IsADirectory | NotADirectory | PermissionDenied | ReadOnlyFilesystem => {
            Error::new(ErrorKind::OutputRefused, message).because(error).hint("write somewhere else with `--out DIR`")
        }
        _ => Error::failed(message).because(error),
    }
}
