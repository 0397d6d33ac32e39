//! Finds the listing that a declaration stands for. A lockfile's edges don't say which section they come from.

use codegenie_probe_common::entries::EntryId;
use semver::{Version, VersionReq};

use crate::declaration::{Place, Request};
use crate::lockfile::Listing;

/// Of one crate's edges to packages of one name. Each is tried for each declaration of that name.
const MAX_CANDIDATES: usize = 64;

pub(crate) struct Match {
    pub(crate) id: EntryId,
    pub(crate) is_in_range: bool,
}

/// The version counts before the place, since `[patch]` moves a package. The highest version wins a tie.
pub(crate) fn best(request: &Request, candidates: &[EntryId], listings: &[Listing]) -> Option<Match> {
    let range = request.version.as_deref().and_then(|range| VersionReq::parse(range).ok());
    let ranked = candidates.iter().take(MAX_CANDIDATES).map(|&id| {
        let version = Version::parse(&listings[id].version).ok();
        let is_in_range = range.as_ref().zip(version.as_ref()).is_none_or(|(range, version)| range.matches(version));
        (is_in_range, likeness(&request.place, &listings[id]), version, id)
    });
    ranked.max().map(|(is_in_range, .., id)| Match { id, is_in_range })
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    Kind,
    Repository,
    Reference,
}

fn likeness(place: &Place, listing: &Listing) -> Likeness {
    match (place, listing.git_source()) {
        (Place::Git(asked), Some(locked)) => match (split(asked), split(locked)) {
            (asked, locked) if asked == locked => Likeness::Reference,
            ((asked, _), (locked, _)) if asked == locked => Likeness::Repository,
            _ => Likeness::Kind,
        },
        (Place::Registry, None) if listing.source.is_some() => Likeness::Kind,
        (Place::Folder(_), None) if listing.source.is_none() => Likeness::Kind,
        _ => Likeness::None,
    }
}

/// A git source's repository and reference. From version 4 on, a lockfile escapes the slashes of a branch.
fn split(source: &str) -> (&str, String) {
    let (repository, reference) = source.split_once('?').unwrap_or((source, ""));
    (repository.trim_end_matches('/').trim_end_matches(".git"), reference.replace("%2F", "/"))
}
