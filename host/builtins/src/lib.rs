//! The built-in probes, precompiled and embedded by the build script.
//!
//! They come out as the same [`Probe`] that any other component does, with no privilege.

use codegenie_base::{Error, Result};
use codegenie_document::Digest;
use codegenie_gather::{Manifest, Probe};
use codegenie_sandbox::Precompiled;

struct Embedded {
    manifest: &'static str,
    digest: &'static str,
    code: &'static [u8],
}

#[allow(unsafe_code, reason = "`embed!` names a section")]
static EMBEDDED: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/probes.rs"));

/// Every built-in probe, by name. No code is loaded until one has to run.
pub fn probes() -> Result<Vec<Probe>> {
    let probe = |embedded: &Embedded| -> Result<Probe, String> {
        #[allow(unsafe_code)]
        // SAFETY: the build script wrote these bytes straight from `precompile`, and wrapped them in `embed!`.
        let code = unsafe { Precompiled::embedded(embedded.code) };
        Ok(Probe::new(Manifest::parse(embedded.manifest)?, Digest::try_from(embedded.digest.to_owned())?, code))
    };
    EMBEDDED
        .iter()
        .map(|embedded| probe(embedded).map_err(|cause| Error::failed("a built-in probe is broken").because(cause)))
        .collect()
}
