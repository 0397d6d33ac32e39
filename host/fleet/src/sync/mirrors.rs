//! A shallow bare copy of each remote's head. Any may be deleted at any time, and is then fetched again.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use codegenie_base::digest::sha256;
use codegenie_base::files::{create_private, list};
use codegenie_base::{Error, Result, words};

use super::git::Git;

const BRANCH: &str = "refs/heads/mirrored";
/// With more, the objects of earlier heads are dropped.
const MAX_PACKS: usize = 20;
/// About what the folders and small files of a mirror take on a disk.
const OVERHEAD_BYTES: u64 = 64_000;

/// What one fetch may take.
#[derive(Clone, Copy, Debug)]
pub struct FetchLimits {
    /// For each run of git.
    pub time: Duration,
    /// Of what is received.
    pub bytes: u64,
}

/// The folder that holds the mirrors.
#[derive(Clone, Debug)]
pub struct Mirrors(PathBuf);

/// One mirror, which no other thread or process has while this lives.
pub(super) struct Mirror {
    pub(super) folder: PathBuf,
    /// It is empty only while the mirror is known to be whole.
    lock: File,
}

impl Mirrors {
    /// The folder is made when it is first needed.
    pub fn at(folder: &Path) -> Result<Self> {
        std::path::absolute(folder).map(Self).map_err(|error| Error::cannot("keep mirrors in", folder, error))
    }

    /// Makes the folder now.
    pub fn create(&self) -> Result<()> {
        create_private(&self.0).map_err(|error| Error::cannot("keep mirrors in", &self.0, error))
    }

    /// Deletes that of `remote`.
    pub fn remove(&self, remote: &str) -> Result<()> {
        let lock = self.path(remote, "lock");
        if lock.exists() {
            self.lock(remote)?.delete()?;
            fs::remove_file(&lock).map_err(|error| Error::cannot("remove", &lock, error))?;
        }
        Ok(())
    }

    /// Deletes those that were fetched longest ago, until the rest fit into `max_bytes`. One that is in use stays.
    pub fn trim(&self, max_bytes: u64) -> Result<()> {
        let locks =
            list(&self.0, |name| name.ends_with(".lock")).map_err(|error| Error::cannot("list", &self.0, error))?;
        // They come the latest first, and each fetch touches its lock.
        let mut bytes = 0;
        for path in locks.into_iter().map(|lock| lock.path) {
            let folder = path.with_extension("git");
            let Some(lock) = folder.exists().then(|| File::open(&path).ok()).flatten() else { continue };
            let mirror = Mirror { folder, lock };
            bytes += OVERHEAD_BYTES + mirror.size();
            if bytes > max_bytes && mirror.lock.try_lock().is_ok() {
                mirror.delete()?;
            }
        }
        Ok(())
    }

    /// Waits for any other sync of `remote` on this machine.
    pub(super) fn lock(&self, remote: &str) -> Result<Mirror> {
        let path = self.path(remote, "lock");
        let open = || -> io::Result<File> {
            create_private(&self.0)?;
            let file = File::options().create(true).append(true).open(&path)?;
            file.lock().map(|()| file)
        };
        let lock = open().map_err(|error| Error::cannot("lock", &path, error))?;
        Ok(Mirror { folder: self.path(remote, "git"), lock })
    }

    fn path(&self, remote: &str, extension: &str) -> PathBuf {
        self.0.join(format!("{:.32}.{extension}", sha256(remote.as_bytes())))
    }
}

impl Mirror {
    /// Fetches the remote's head unless it has `head` already, and gives the commit that it then has.
    pub(super) fn update(&self, git: &mut Git<'_>, remote: &str, head: &str, max_bytes: u64) -> Result<String> {
        // A sync that was killed may have left locks and half a pack.
        let is_whole = self.folder.is_dir() && self.lock.metadata().is_ok_and(|file| file.len() == 0);
        let had = is_whole.then(|| self.commit(git).ok()).flatten().filter(|commit| commit.len() == head.len());
        if had.as_deref() == Some(head) {
            return Ok(head.to_owned());
        }
        self.mark_whole(false)?;
        let started = if had.is_some() { self.tidy(git) } else { self.create(git, head) };
        match started.and_then(|()| self.fetch(git, remote, max_bytes)) {
            Ok(commit) => self.mark_whole(true).map(|()| commit),
            Err(error) => self.delete().and(Err(error)),
        }
    }

    pub(super) fn delete(&self) -> Result<()> {
        match fs::remove_dir_all(&self.folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::cannot("remove", &self.folder, error)),
            _ => Ok(()),
        }
    }

    fn mark_whole(&self, is_whole: bool) -> Result<()> {
        self.lock.set_len(u64::from(!is_whole)).map_err(|error| Error::cannot("lock", &self.folder, error))
    }

    fn create(&self, git: &mut Git<'_>, head: &str) -> Result<()> {
        self.delete()?;
        let format = if head.len() == 64 { "--object-format=sha256" } else { "--object-format=sha1" };
        git.run(Some(&self.folder), &["init", "--quiet", "--bare", "--template=", format], &|| Ok(())).map(drop)
    }

    fn tidy(&self, git: &mut Git<'_>) -> Result<()> {
        if self.pack_files(|name| name.ends_with(".pack")).count() > MAX_PACKS {
            git.run(Some(&self.folder), &["gc", "--quiet", "--prune=now"], &|| Ok(()))?;
        }
        Ok(())
    }

    fn fetch(&self, git: &mut Git<'_>, remote: &str, max_bytes: u64) -> Result<String> {
        let limit = self.size().saturating_add(max_bytes);
        let check = || {
            let too_large = || format!("the fetch is larger than {}B (`--fetch-limit`)", words::scaled(max_bytes));
            if self.size() > limit { Err(Error::failed(too_large())) } else { Ok(()) }
        };
        let refspec = format!("+HEAD:{BRANCH}");
        let flags = ["--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];
        git.run(Some(&self.folder), &[&["fetch"][..], &flags, &["--", remote, &refspec]].concat(), &check)?;
        check()?;
        self.commit(git)
    }

    fn commit(&self, git: &mut Git<'_>) -> Result<String> {
        let commit = format!("{BRANCH}^{{commit}}");
        Ok(git.run(Some(&self.folder), &["rev-parse", "--verify", &commit], &|| Ok(()))?.trim().to_owned())
    }

    fn size(&self) -> u64 {
        self.pack_files(|_| true).sum()
    }

    /// The size of each.
    fn pack_files(&self, wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = u64> {
        list(&self.folder.join("objects/pack"), wanted).into_iter().flatten().map(|file| file.bytes)
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn trimming_deletes_the_oldest_that_are_not_in_use() {
        let home = tempfile::tempdir().unwrap();
        let mirrors = Mirrors::at(&home.path().join("mirrors")).unwrap();
        mirrors.trim(0).unwrap();
        let remotes = ["busy", "old", "middle", "new"];
        for (remote, day) in remotes.into_iter().zip(1..) {
            let mirror = mirrors.lock(remote).unwrap();
            fs::create_dir_all(mirror.folder.join("objects/pack")).unwrap();
            fs::write(mirror.folder.join("objects/pack/a.pack"), vec![0; 400_000]).unwrap();
            mirror.lock.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400)).unwrap();
        }
        let _busy = mirrors.lock("busy").unwrap();
        mirrors.trim(1_000_000).unwrap();
        assert_eq!(remotes.map(|remote| mirrors.path(remote, "git").exists()), [true, false, true, true]);
    }
}
