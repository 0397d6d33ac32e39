//! Keeps replies between runs and repositories. It knows nothing of what they mean, and any failure is a miss.
//!
//! An entry is its own SHA-256, a line break and an [`Envelope`]. Its key names the request alone.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use codegenie_base::digest::sha256;
use codegenie_base::files::{TEMPORARY_PREFIX, create_private};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Raise it only when stored replies can no longer be read at all.
const ADAPTER_VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub(crate) struct Envelope<T> {
    /// What the adapter kept; none for a 404.
    pub(crate) body: Option<T>,
    /// Of the body as it was sent.
    pub(crate) sha256: String,
    pub(crate) media_type: String,
    pub(crate) final_url: String,
    pub(crate) etag: Option<String>,
    pub(crate) last_modified: Option<String>,
    /// In seconds, by the run's clock.
    pub(crate) fetched_at: i64,
    pub(crate) validated: Moment,
    /// A registry may answer 404 to whoever has no credentials.
    pub(crate) had_credentials: bool,
    /// The first release kept no details of each version from a registry's reply.
    #[serde(default)]
    pub(crate) has_details: bool,
}

/// By the run's clock and by the real one, so that nothing lives for ever under `SOURCE_DATE_EPOCH`.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Moment([i64; 2]);

impl Moment {
    pub(crate) fn new(clock: Timestamp) -> Self {
        Self([clock.as_second(), Timestamp::now().as_second()])
    }

    pub(crate) fn seconds_from(self, other: Self) -> u64 {
        self.0[0].abs_diff(other.0[0]).max(self.0[1].abs_diff(other.0[1]))
    }
}

pub(crate) struct Store(pub(crate) Option<PathBuf>);

impl Store {
    /// Only the preferred type counts, so that accepting one more loses no stored reply.
    pub(crate) fn key(url: &str, accept: &str) -> String {
        let accept = accept.split(',').next();
        sha256(serde_json::json!([ADAPTER_VERSION, url, accept]).to_string().as_bytes())
    }

    pub(crate) fn read<T: DeserializeOwned>(&self, key: &str) -> Option<Envelope<T>> {
        let text = fs::read_to_string(self.0.as_ref()?.join(key)).ok()?;
        let (_, json) = text.split_once('\n').filter(|(digest, json)| *digest == sha256(json.as_bytes()))?;
        serde_json::from_str(json).ok()
    }

    pub(crate) fn write<T: Serialize>(&self, key: &str, envelope: &Envelope<T>) {
        let write = |folder: &PathBuf| -> io::Result<()> {
            let json = serde_json::to_string(envelope)?;
            create_private(folder)?;
            let mut file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile_in(folder)?;
            write!(file, "{}\n{json}", sha256(json.as_bytes()))?;
            Ok(file.persist(folder.join(key)).map(drop)?)
        };
        if let Some(Err(error)) = self.0.as_ref().map(write) {
            tracing::warn!(event = "cache.write_failed", cause = %error.kind());
        }
    }
}
