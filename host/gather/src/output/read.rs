//! Reads earlier output back, whole or not at all.

use rustix::fs::FlockOperation;

use super::{DOCUMENT, OutputFolder, RAW};
use crate::names::sha256;
use crate::{Document, Error, Facts, Result, SCHEMA_VERSION};

impl OutputFolder {
    /// The document and its raw artifacts. The audit records may have been left behind, but if
    /// there are any, the newest must agree.
    pub fn facts(&self) -> Result<Facts> {
        let _lock = self.lock(FlockOperation::LockShared);
        let bad = |file: &str, cause: &dyn std::fmt::Display| {
            Error::failed(format!("cannot use `{}`: {cause}", self.path().join(file).display()))
                .hint("run `codegenie gather` to write the output afresh")
        };
        if let Some((file, cause)) = self.newest_record().and_then(|_| self.verify().damaged.into_iter().next()) {
            return Err(bad(&file, &cause));
        }
        let yaml = self.read(DOCUMENT).map_err(|error| bad(DOCUMENT, &error))?;
        let document: Document = serde_yaml::from_slice(&yaml).map_err(|error| bad(DOCUMENT, &error))?;
        if document.schema_version.split('.').next() != SCHEMA_VERSION.split('.').next() {
            let cause =
                format!("its format is {:.20}, and this codegenie reads {SCHEMA_VERSION}", document.schema_version);
            return Err(bad(DOCUMENT, &cause));
        }
        let promised =
            document.probe_status.iter().filter_map(|(name, status)| Some((name, status.raw_sha256.as_ref()?)));
        let raw = promised.map(|(name, digest)| {
            let file = format!("{RAW}/{name}.json");
            let bytes = self.read(&file).map_err(|error| bad(&file, &error))?;
            let json = String::from_utf8(bytes).ok().filter(|json| sha256(json.as_bytes()) == *digest);
            Ok((
                name.to_string(),
                json.ok_or_else(|| bad(&file, &"it is not the one that the document was written with"))?,
            ))
        });
        Ok(Facts { file_sha256: Some(sha256(&yaml)), raw: raw.collect::<Result<_>>()?, document })
    }
}
