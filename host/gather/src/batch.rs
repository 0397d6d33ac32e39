//! Many repositories, one engine.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use codegenie_base::digest::sha256;
use codegenie_base::{Error, Result, parallel};
use codegenie_repo::Root;

use crate::gatherer::{Gatherer, Written};
use crate::listing::{Listing, ScanOptions};

/// The repositories of a list, each as it was written, and opened if it can be.
pub struct Batch<'a>(Vec<(&'a str, Result<Root>)>);

impl<'a> Batch<'a> {
    /// One that can't be opened fails when its turn comes.
    pub fn open(paths: impl Iterator<Item = &'a str>) -> Self {
        Self(paths.map(|path| (path, Root::open(Path::new(path)).map_err(Error::from))).collect())
    }

    /// How many are listed.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Those that could be opened.
    pub fn roots(&self) -> Vec<Root> {
        self.0.iter().filter_map(|(_, root)| root.clone().ok()).collect()
    }

    /// Gathers each into its own folder in `out`, or into itself, and gives it to `report` as it ends.
    /// What goes wrong with one repository stops no other. An error from `report` stops all.
    pub fn gather<R: Send>(
        &self,
        gatherer: &Gatherer,
        out: Option<&Path>,
        options: &ScanOptions,
        report: impl Fn(&str, Result<Written>) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        parallel::try_map(&self.0, gatherer.config().jobs(), |(path, root)| {
            let gather = AssertUnwindSafe(|| {
                let root = root.clone()?;
                let out = out.map(|out| out.join(folder_name(&root)));
                let listing = Listing::new(root, options, gatherer.config(), out.as_deref())?;
                gatherer.gather_and_write(listing, Path::new(path), out.as_deref())
            });
            report(path, catch_unwind(gather).unwrap_or_else(|_| Err(Error::failed("codegenie crashed on it"))))
        })
    }
}

/// `<name>-<hash of the path>`, since many repositories share a name.
fn folder_name(root: &Root) -> String {
    let is_safe = |character: char| character.is_ascii_alphanumeric() || matches!(character, '.' | '-' | '_');
    let name: String =
        root.name().chars().take(100).map(|character| if is_safe(character) { character } else { '_' }).collect();
    format!("{name}-{:.12}", sha256(root.path().as_os_str().as_encoded_bytes()))
}
