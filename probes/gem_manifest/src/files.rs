//! Finds the lockfiles, and the Gemfiles and gemspecs that they stand for.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::FastMap;
use codegenie_probe_common::fixtures::{Fixtures, Vendors};
use codegenie_sdk::{Host, Repo, Report, Result, path};

use crate::ruby;

pub(crate) const LOCKFILES: &[&str] = &["**/Gemfile*.lock", "**/gems.locked", "**/*.gemfile.lock"];
const GEMFILES: &[&str] = &["**/Gemfile*", "**/gems.rb", "**/*.gemfile"];
const GEMSPECS: &[&str] = &["**/*.gemspec"];
pub(crate) const ALL: &[&str] =
    &["**/Gemfile*", "**/gems.locked", "**/gems.rb", "**/*.gemfile", "**/*.gemfile.lock", "**/*.gemspec"];

/// The names of a lockfile and of the Gemfile beside it.
pub(crate) struct Bundle {
    pub(crate) lockfile: String,
    pub(crate) gemfile: Option<String>,
}

/// Each folder's bundles, the one that Bundler takes by default first.
pub(crate) fn bundles_by_folder(host: &impl Host) -> Result<BTreeMap<String, Vec<Bundle>>> {
    let fixtures = Fixtures::load(host)?;
    let lockfiles = host.files(LOCKFILES)?;
    let gemfiles: BTreeSet<String> = host.files(GEMFILES)?.into_iter().collect();
    let gemspecs = host.files(GEMSPECS)?;
    let vendors = Vendors::beside(lockfiles.iter().chain(&gemfiles).chain(&gemspecs));

    let mut folders = BTreeMap::<String, Vec<Bundle>>::new();
    for file in lockfiles.iter().filter(|file| !fixtures.hold(file) && !vendors.hold(file)) {
        let folder = path::parent(file);
        let name = path::file_name(file);
        let gemfile = name.strip_suffix(".lock").unwrap_or("gems.rb");
        let gemfile = gemfiles.contains(&path::join(folder, gemfile)).then(|| gemfile.to_owned());
        folders.entry(folder.to_owned()).or_default().push(Bundle { lockfile: name.to_owned(), gemfile });
    }
    for bundles in folders.values_mut() {
        bundles.sort_by_key(|bundle| (bundle.lockfile != "gems.locked", bundle.lockfile != "Gemfile.lock"));
    }
    Ok(folders)
}

/// A gemspec that could be read.
pub(crate) struct Gemspec {
    pub(crate) path: String,
    pub(crate) license: Option<String>,
    pub(crate) needs: Vec<String>,
}

/// The repository's gemspecs, each read at most once.
pub(crate) struct Gemspecs {
    /// By the folder that a lockfile would name, and the gem.
    paths: FastMap<(String, String), String>,
    read: FastMap<String, Option<Gemspec>>,
}

impl Gemspecs {
    /// Bundler looks in a source's folder and in the two levels below it.
    const LEVELS: usize = 3;

    pub(crate) fn find(repo: &impl Repo) -> Result<Self> {
        let mut files = repo.files(GEMSPECS)?;
        files.sort_by_key(|file| path::depth(file));
        let mut paths = FastMap::default();
        for file in &files {
            let gem = path::file_name(file).trim_end_matches(".gemspec");
            for folder in path::ancestors(path::parent(file)).take(Self::LEVELS) {
                paths.entry((folder.to_owned(), gem.to_owned())).or_insert_with(|| file.clone());
            }
        }
        Ok(Self { paths, read: FastMap::default() })
    }

    /// The gemspec of a gem that a lockfile takes from `folder`.
    pub(crate) fn read(&mut self, repo: &impl Repo, report: &mut Report, folder: &str, gem: &str) -> Option<&Gemspec> {
        let file = self.paths.get(&(folder.to_owned(), gem.to_owned()))?;
        let read = || {
            let text = report.accept("gemspec", file, ruby::read(repo, file))?;
            Some(Gemspec { path: file.clone(), license: ruby::license(&text), needs: ruby::runtime_needs(&text) })
        };
        self.read.entry(file.clone()).or_insert_with(read).as_ref()
    }
}
