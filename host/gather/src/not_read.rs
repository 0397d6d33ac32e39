//! Works out, once in a run, which manifests and lockfiles no graph accounts for.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use codegenie_base::digest::sha256;
use codegenie_base::{Error, Result};
use codegenie_config::Catalogs;
use codegenie_document::{Ecosystems, FileKind, UnreadFile};
use codegenie_repo::{Repo, RepoPath};
use codegenie_sanitize::Sanitizer;
use codegenie_sdk::{caps, path};
use serde::Deserialize;

use crate::grants::{Grants, SensitiveFiles};

/// What the catalogs say about which files count.
pub(crate) struct Rules {
    pub(crate) ecosystems: Arc<Ecosystems>,
    fixture_folders: Vec<String>,
    /// Those of a probe that asks for everything: no digest is taken of a file that may hold secrets.
    grants: Grants,
}

/// The state of one run.
pub(crate) struct NotRead {
    rules: Arc<Rules>,
    accounted: Mutex<HashSet<String>>,
    files: OnceLock<Vec<UnreadFile>>,
}

impl Rules {
    pub(crate) fn new(catalogs: &Catalogs, sensitive: Arc<[SensitiveFiles]>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Folder {
            name: String,
        }
        let fixture_folders = catalogs.entries::<Folder>("fixture_folders")?;
        Ok(Self {
            ecosystems: catalogs.ecosystems()?,
            fixture_folders: fixture_folders.into_iter().map(|folder| folder.name).collect(),
            grants: Grants::new(&["**".to_owned()], &[], sensitive).map_err(Error::failed)?,
        })
    }

    fn is_fixture(&self, file: &str) -> bool {
        path::parent(file).split('/').any(|name| self.fixture_folders.iter().any(|folder| folder == name))
    }

    fn digest(&self, repo: &Repo, file: &str) -> Option<String> {
        let content = repo.read(&RepoPath::new(file).ok()?, caps::LOCKFILE, |path| self.grants.access(path)).ok()?;
        Some(sha256(&content.bytes))
    }
}

impl NotRead {
    pub(crate) fn new(rules: Arc<Rules>) -> Self {
        Self { rules, accounted: Mutex::default(), files: OnceLock::new() }
    }

    pub(crate) fn ecosystems(&self) -> Arc<Ecosystems> {
        Arc::clone(&self.rules.ecosystems)
    }

    pub(crate) fn is_sensitive(&self, file: &str) -> bool {
        self.rules.grants.withholds(file)
    }

    /// The manifests in folders such as `.venv`, which no probe is shown.
    pub(crate) fn manifests_set_aside<'a>(&self, repo: &'a Repo) -> Vec<&'a str> {
        let known = self.rules.ecosystems.own_files(repo.set_aside().iter().map(String::as_str));
        known.into_iter().filter(|(.., kind)| *kind == FileKind::Manifest).map(|(file, ..)| file).collect()
    }

    pub(crate) fn has_lockfile(&self, repo: &Repo) -> bool {
        let mut kinds = repo.files().iter().filter_map(|file| self.rules.ecosystems.of_file(file));
        kinds.any(|(_, kind)| kind == FileKind::Lockfile)
    }

    /// Takes the sanitized paths that one graph accounts for.
    pub(crate) fn account_for(&self, files: &[String]) {
        self.accounted.lock().unwrap_or_else(PoisonError::into_inner).extend(files.iter().cloned());
    }

    /// The digest of each of `paths` that is a file of the repository.
    pub(crate) fn digests(&self, repo: &Repo, paths: &[String]) -> BTreeMap<String, Option<String>> {
        let present: BTreeSet<&String> = paths.iter().filter(|path| repo.files().binary_search(path).is_ok()).collect();
        present.into_iter().map(|path| (path.clone(), self.rules.digest(repo, path))).collect()
    }

    /// Sorted and sanitized. The first call settles it, so it must come after every graph.
    pub(crate) fn files(&self, repo: &Repo, sanitizer: &Sanitizer) -> &[UnreadFile] {
        self.files.get_or_init(|| {
            let accounted = self.accounted.lock().unwrap_or_else(PoisonError::into_inner);
            let known = repo.files().iter().map(String::as_str);
            let unread = self.rules.ecosystems.own_files(known).into_iter().filter_map(|(file, ecosystem, kind)| {
                let path = sanitizer.text(file).into_owned();
                if accounted.contains(&path) || self.rules.is_fixture(file) {
                    return None;
                }
                Some(UnreadFile {
                    path,
                    ecosystem: ecosystem.name.clone(),
                    kind,
                    sha256: self.rules.digest(repo, file),
                })
            });
            unread.collect()
        })
    }
}
