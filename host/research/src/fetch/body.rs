//! A reply's body, which is counted, timed and hashed as it is read, and never held whole.

use std::io::{self, BufReader, Read};
use std::time::Instant;

use codegenie_http::{Response, Trouble};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::Failure;

pub(crate) struct Body {
    response: Response,
    max_bytes: u64,
    read: u64,
    deadline: Instant,
    hasher: Sha256,
    /// Set when reading fails, which the parser could only report as bad JSON.
    failure: Option<Failure>,
}

pub(super) fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

impl Body {
    pub(super) fn new(response: Response, max_bytes: u64, deadline: Instant) -> Self {
        Self { response, max_bytes, read: 0, deadline, hasher: Sha256::new(), failure: None }
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        header(&self.response, name)
    }

    pub(crate) fn media_type(&self) -> String {
        let whole = self.header("content-type").unwrap_or_default();
        format!("{:.100}", whole.split(';').next().unwrap_or_default().trim().to_ascii_lowercase())
    }

    pub(crate) fn json<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        if !self.media_type().ends_with("json") {
            return Err(format!("has the type `{}`, and not JSON", self.media_type()));
        }
        let parsed = serde_json::from_reader(BufReader::with_capacity(64 << 10, self));
        // The message may quote the reply, which is never passed on.
        parsed.map_err(|error| {
            let what = if error.is_data() { "does not have the expected shape" } else { "is not valid JSON" };
            format!("{what}, at line {} column {}", error.line(), error.column())
        })
    }

    /// What `parse` keeps, and the digest of all of it.
    pub(super) fn parse<T>(&mut self, parse: impl Fn(&mut Self) -> Result<T, String>) -> Result<(T, String), Failure> {
        if self.response.content_length().is_some_and(|length| length > self.max_bytes) {
            return Err(self.too_large());
        }
        let parsed = parse(self)
            .and_then(|kept| io::copy(self, &mut io::sink()).map(|_| kept).map_err(|error| error.to_string()));
        let kept = parsed
            .map_err(|how| self.failure.take().unwrap_or(Failure::Invalid(format!("sent a reply that {how}"))))?;
        Ok((kept, hex::encode(self.hasher.finalize_reset())))
    }

    fn too_large(&self) -> Failure {
        Failure::Invalid(format!("sent a reply larger than the limit of {} MiB", self.max_bytes >> 20))
    }
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A parser that tidies up after an error would wait all over again.
        if self.failure.is_some() {
            return Err(io::ErrorKind::Other.into());
        }
        let broken = |trouble: Trouble| Failure::Broken(trouble.words().to_owned());
        let failure = match self.response.read(buffer) {
            Err(error) => broken(Trouble::of(&error)),
            Ok(count) if self.read + count as u64 > self.max_bytes => self.too_large(),
            Ok(_) if Instant::now() > self.deadline => broken(Trouble::TimedOut),
            Ok(count) => {
                self.read += count as u64;
                self.hasher.update(&buffer[..count]);
                return Ok(count);
            }
        };
        self.failure = Some(failure);
        Err(io::ErrorKind::Other.into())
    }
}
