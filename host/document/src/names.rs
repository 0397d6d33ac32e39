//! Strings that are checked once, where they enter, and safe as file names and keys from then on.

use std::fmt;

use codegenie_base::digest::{is_hex, sha256};
use serde::{Deserialize, Serialize};

/// Whether `text` is a lower-case letter, then up to 63 of those, digits and any of `also`.
pub fn is_word(text: &str, also: &[char]) -> bool {
    text.len() <= 64
        && text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || also.contains(&c))
}

macro_rules! checked_string {
    ($(#[$doc:meta])* $name:ident, $expected:literal, $valid:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// It, as text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                let valid: fn(&str) -> bool = $valid;
                if valid(&text) { Ok(Self(text)) } else { Err(format!("`{text:.80}` is not {}", $expected)) }
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                text.to_owned().try_into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

checked_string! {
    /// `name` for a built-in probe, `publisher.name` for any other.
    ProbeName,
    "a probe's name: `publisher.name`, in lower-case letters, digits, `_` and `-`",
    |text| text.splitn(2, '.').all(|part| is_word(part, &['_', '-']))
}

checked_string! {
    /// `subject.problem`.
    DiagnosticId,
    "a diagnostic id: `subject.problem`, in lower-case letters, digits and `_`",
    |text| text.split_once('.').is_some_and(|(subject, problem)| is_word(subject, &['_']) && is_word(problem, &['_']))
}

checked_string! {
    /// `subject.kind` for a built-in probe's, and `publisher.kind` for any other's.
    FindingId,
    "a finding's id: `publisher.kind`, in lower-case letters, digits, `_` and `-`",
    |text| text.contains('.') && text.len() <= 200 && text.split('.').all(|part| is_word(part, &['_', '-']))
}

checked_string! {
    /// Identifies a component: `sha256:` and what `sha256sum` prints for its file.
    Digest,
    "a digest: `sha256:` and 64 hexadecimal digits",
    |text| text.strip_prefix("sha256:").is_some_and(|hex| is_hex(hex, 64))
}

impl ProbeName {
    /// Whether it has no publisher.
    pub fn is_built_in(&self) -> bool {
        self.publisher().is_none()
    }

    /// What stands before the dot.
    pub fn publisher(&self) -> Option<&str> {
        self.0.split_once('.').map(|(publisher, _)| publisher)
    }
}

impl FindingId {
    /// What stands before the first dot.
    pub fn subject(&self) -> &str {
        self.0.split('.').next().unwrap_or_default()
    }
}

impl DiagnosticId {
    /// One of the host's own ids.
    pub fn known(id: &'static str) -> Self {
        Self(id.to_owned())
    }
}

impl Digest {
    /// The digest of a component.
    pub fn of(wasm: &[u8]) -> Self {
        Self(format!("sha256:{}", sha256(wasm)))
    }

    /// It, without the algorithm.
    pub fn hex(&self) -> &str {
        self.0.trim_start_matches("sha256:")
    }
}
