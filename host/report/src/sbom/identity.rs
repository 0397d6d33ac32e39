//! Names a bill by what it says.

use codegenie_base::digest::sha256;
use codegenie_base::{Error, Result, json};
use serde::Serialize;

/// `urn:uuid:…`, the same for the same `content`, which should leave out the time.
pub(super) fn urn(content: &impl Serialize) -> Result<String> {
    let digest = sha256(json::line(content)?.as_bytes());
    let mut bytes = [0; 16];
    hex::decode_to_slice(&digest[..32], &mut bytes)
        .map_err(|error| Error::failed("a digest is not hex").because(error))?;
    // Many validators know no version past 5, which is the one for a hash of a name.
    Ok(uuid::Builder::from_sha1_bytes(bytes).into_uuid().urn().to_string())
}
