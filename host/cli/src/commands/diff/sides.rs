//! The two states that `diff` is asked to compare.

use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};
use codegenie_document::Snapshot;
use codegenie_gather::{Gatherer, Listing, RepoRun, SideOptions};
use codegenie_output::OutputFolder;
use codegenie_repo::{Revision, Root};

use crate::arguments::{self, Scan};
use crate::setup;

pub(crate) enum Side {
    Commit(Root, String),
    WorkTree(Root),
    Folder(Root),
    Stored(PathBuf),
}

pub(crate) struct Sides {
    pub(super) base: Side,
    pub(super) head: Side,
    /// The `A` of `A...B`, where the base is only their common past.
    pub(super) target: Option<Side>,
}

impl Sides {
    pub(crate) fn new(base: Side, head: Side) -> Self {
        Self { base, head, target: None }
    }

    pub(super) fn parse(arguments: &arguments::Diff) -> Result<Self> {
        let arguments::Diff { base, head, repo, scan, .. } = arguments;
        if let Some(sides) = Self::of_range(base, head.is_some(), repo, scan)? {
            return Ok(sides);
        }
        Ok(Self::new(Side::parse(Some(base), repo)?, Side::parse(head.as_deref(), repo)?))
    }

    /// The sides of `A..B` or `A...B`; none if `base` is no range.
    pub(crate) fn of_range(base: &str, has_head: bool, repo: &Path, scan: &Scan) -> Result<Option<Self>> {
        let Some((from, rest)) = split_range(base) else { return Ok(None) };
        if has_head {
            return Err(Error::usage(format!("`{base}` names both sides, so no other can follow it")));
        }
        let root = Root::open(repo)?;
        let [from, to] =
            [from, rest.strip_prefix('.').unwrap_or(rest)].map(|name| if name.is_empty() { "HEAD" } else { name });
        let target = rest.starts_with('.').then(|| Side::Commit(root.clone(), from.to_owned()));
        let from = if rest.starts_with('.') {
            Revision { name: from, trusted: scan.trust_repo }.merge_base(to, &root)?
        } else {
            from.to_owned()
        };
        Ok(Some(Self { base: Side::Commit(root.clone(), from), head: Side::Commit(root, to.to_owned()), target }))
    }

    pub(super) fn roots(&self) -> Vec<Root> {
        [&self.base, &self.head].into_iter().filter_map(Side::root).cloned().collect()
    }

    /// The base and the head. The error of a side passes through `explain`.
    pub(crate) fn snapshots(
        &self,
        gatherer: &Gatherer,
        scan: &Scan,
        explain: fn(&Side, Error) -> Error,
    ) -> Result<[Snapshot; 2]> {
        let tells_secrets_apart = self.roots().len() == 2;
        let options = SideOptions { tells_secrets_apart, completes_sparse_checkout: true, ..SideOptions::default() };
        let ahead = self.head.source(gatherer, scan, true)?;
        let gathered = self.base.source(gatherer, scan, false)?.snapshot(gatherer, options);
        let (base, run) = gathered.map_err(|error| explain(&self.base, error))?;
        let options = SideOptions { base: run.as_ref(), ..options };
        let (head, _run) = ahead.snapshot(gatherer, options).map_err(|error| explain(&self.head, error))?;
        Ok([base, head])
    }
}

/// No ref may have two dots in a row, but a path or a search of commit messages may.
fn split_range(text: &str) -> Option<(&str, &str)> {
    text.split_once("..").filter(|(from, _)| !from.contains([':', '{']) || from.ends_with('}'))
}

impl Side {
    /// The prefix alone decides, so that a folder in the repository can't pose as a branch.
    fn parse(text: Option<&str>, repo: &Path) -> Result<Self> {
        let Some(text) = text else { return Ok(Self::WorkTree(Root::open(repo)?)) };
        Ok(match text.split_once(':') {
            Some(("dir", path)) => Self::Folder(Root::open(Path::new(path))?),
            Some(("context", path)) => Self::Stored(path.into()),
            _ => Self::Commit(Root::open(repo)?, text.to_owned()),
        })
    }

    pub(super) fn root(&self) -> Option<&Root> {
        match self {
            Self::Commit(root, _) | Self::WorkTree(root) | Self::Folder(root) => Some(root),
            Self::Stored(_) => None,
        }
    }

    pub(super) fn hint_at_folder(&self, error: Error) -> Error {
        match self {
            Self::Commit(_, name) if Path::new(name).is_dir() => {
                error.hint(format!("for the folder, write `dir:{name}` or `context:{name}`"))
            }
            _ => error,
        }
    }

    /// A folder that was unpacked has to wait for the base's ignore rules, so it is never listed `ahead`.
    fn source(&self, gatherer: &Gatherer, scan: &Scan, ahead: bool) -> Result<Source<'_>> {
        let (root, revision) = match self {
            Self::Stored(path) => return Ok(Source::Stored(path)),
            Self::Commit(root, name) => (root, Some(name.as_str())),
            Self::WorkTree(root) | Self::Folder(root) => (root, None),
        };
        let listing = Listing::new(root.clone(), &setup::options(scan, revision), gatherer.config(), None)?;
        let is_unpacked = matches!(self, Self::Folder(_));
        Ok(Source::Live {
            listing: Box::new(if ahead && !is_unpacked { listing.ahead() } else { listing }),
            is_unpacked,
        })
    }
}

/// Where a side's facts come from.
enum Source<'a> {
    Stored(&'a Path),
    Live { listing: Box<Listing>, is_unpacked: bool },
}

impl Source<'_> {
    fn snapshot(self, gatherer: &Gatherer, side: SideOptions<'_>) -> Result<(Snapshot, Option<RepoRun>)> {
        match self {
            Self::Stored(path) => Ok((OutputFolder::open(path)?.snapshot(gatherer.ecosystems())?, None)),
            Self::Live { listing, is_unpacked } => {
                let run = gatherer.gather_side(*listing, SideOptions { is_unpacked, ..side })?;
                Ok((run.snapshot()?, Some(run)))
            }
        }
    }
}
