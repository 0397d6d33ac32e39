//! Finds the listing that a declaration stands for. A lockfile's edges don't say which section they come from.

use codegenie_probe_common::entries::EntryId;
use codegenie_probe_common::{FastMap, sorted};
use percent_encoding::percent_decode_str;
use semver::{Version, VersionReq};

use crate::declaration::{Place, Request};
use crate::lockfile::Listing;

/// Of one crate's edges to packages of one name. Each is tried for each declaration of that name.
const MAX_CANDIDATES: usize = 64;

/// One crate's edges, by the name of their package.
pub(crate) struct Candidates<'a> {
    listings: &'a [Listing],
    by_name: FastMap<&'a str, Vec<EntryId>>,
}

pub(crate) struct Match {
    pub(crate) id: EntryId,
    pub(crate) is_in_range: bool,
    /// Whether it comes from the kind of place, and for git from the very reference, that was asked for.
    pub(crate) is_from_there: bool,
}

impl<'a> Candidates<'a> {
    pub(crate) fn of(own: Option<&Listing>, listings: &'a [Listing]) -> Self {
        let mut by_name = FastMap::<&str, Vec<EntryId>>::default();
        for id in sorted(own.iter().flat_map(|own| &own.edges).copied()) {
            by_name.entry(&listings[id].name).or_default().push(id);
        }
        Self { listings, by_name }
    }

    /// The version counts before the place, since `[patch]` moves a package. The highest version wins a tie.
    pub(crate) fn best(&self, request: &Request) -> Option<Match> {
        let range = request.version.as_deref().and_then(|range| VersionReq::parse(range).ok());
        let ranked = self.by_name.get(request.package.as_str())?.iter().take(MAX_CANDIDATES).map(|&id| {
            let version = Version::parse(&self.listings[id].version).ok();
            let is_in_range =
                range.as_ref().zip(version.as_ref()).is_none_or(|(range, version)| range.matches(version));
            (is_in_range, likeness(&request.place, &self.listings[id]), version, id)
        });
        let (is_in_range, likeness, _, id) = ranked.max()?;
        let needed = if matches!(request.place, Place::Git(_)) { Likeness::Reference } else { Likeness::Kind };
        Some(Match { id, is_in_range, is_from_there: likeness >= needed })
    }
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

/// A git source's repository and reference. From version 4 on, a lockfile escapes the reference, and before
/// version 3 it left out a branch called `master`.
fn split(source: &str) -> (String, String) {
    let (repository, reference) = source.split_once('?').unwrap_or((source, ""));
    let reference = if reference == "branch=master" { "" } else { reference };
    (
        repository.trim_end_matches('/').trim_end_matches(".git").to_lowercase(),
        percent_decode_str(reference).decode_utf8_lossy().into_owned(),
    )
}
