//! Keeps a name from any registry that the repository does not take it from.
//!
//! What a repository says can only stop a request. It never chooses where one goes.

use crate::addresses::{Addresses, PublicRegistries};
use crate::places::Place;
use crate::protocol::Protocol;
use crate::requests::PackageRequest;

/// Marks each request that has a place for which the user's registry does not stand.
/// One such declaration is enough, since the name is the same in all of them.
pub(crate) fn withhold(requests: &mut [PackageRequest], addresses: &Addresses, public: &PublicRegistries<'_>) {
    for request in requests {
        let Some((registry, protocol)) = addresses.of(request).zip(request.protocol) else { continue };
        let is_served = |place: &Place| {
            place.is_at(registry.base.as_str())
                || addresses.mirrored.iter().any(|mirrored| place.is_at(mirrored.base.as_str()))
                || (protocol == Protocol::Pypi && place.is_public_python_file())
                || public.include(protocol, place)
        };
        request.elsewhere = request.places.iter().find(|place| !is_served(place)).cloned();
    }
}
