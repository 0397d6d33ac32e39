//! One dependency as PEP 508 writes it.

use std::convert::Infallible;
use std::fmt;
use std::path::Path;

use codegenie_sdk::Report;
use pep508_rs::pep440_rs::{Version, VersionSpecifiers};
use pep508_rs::{Pep508Url, VersionOrUrl};

/// Far above any real one, and keeps the quoting of a broken one cheap.
pub(crate) const MAX_LENGTH: usize = 2000;

const OPERATORS: [char; 5] = ['<', '>', '=', '!', '~'];

#[derive(Clone, Debug, Default)]
pub(crate) struct Requirement {
    pub(crate) name: String,
    pub(crate) extras: Vec<String>,
    pub(crate) specifier: Option<String>,
    /// Whether a marker limits it to some platforms.
    pub(crate) is_conditional: bool,
}

/// The section that declares a dependency.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Main,
    Extra(String),
    Development(String),
}

impl Group {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Main => "main",
            Self::Extra(name) | Self::Development(name) => name,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) requirement: Requirement,
    pub(crate) group: Group,
    pub(crate) file: String,
}

/// An address as written. The library's own type would fill in `${VARIABLES}` and need a working directory.
#[derive(Debug)]
struct Address(String);

impl Pep508Url for Address {
    type Err = Infallible;

    fn parse_url(url: &str, _: Option<&Path>) -> Result<Self, Infallible> {
        Ok(Self(url.to_owned()))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Requirement {
    /// A broken one is reported under `subject`, and costs only itself.
    pub(crate) fn read(text: &str, report: &mut Report, subject: &str, place: (&str, u32)) -> Option<Self> {
        let malformed = |cause| {
            report.error(&format!("{subject}.malformed"), place, format!("`{text:.80}` is not a requirement: {cause}"))
        };
        Self::parse(text).map_err(malformed).ok()
    }

    /// The one version that it allows, if there is only one.
    pub(crate) fn pin(&self) -> Option<&str> {
        pin(self.specifier.as_deref()?)
    }

    /// Where it is fetched from, if it says so in place of versions.
    pub(crate) fn address(&self) -> Option<&str> {
        self.specifier.as_deref().filter(|specifier| !specifier.starts_with(OPERATORS))
    }

    pub(crate) fn parse(whole: &str) -> Result<Self, String> {
        // A marker says where a dependency applies, which isn't reported. After an address it needs a space before it.
        let is_address = whole.split(';').next().is_some_and(|start| start.contains('@'));
        let text = if is_address {
            whole.split(" ;").next().and_then(|text| text.split("; ").next())
        } else {
            whole.split(';').next()
        }
        .unwrap_or(whole);
        if text.len() > MAX_LENGTH {
            return Err(format!("it is longer than {MAX_LENGTH} bytes"));
        }
        check_name_ends(text)?;
        let parsed: pep508_rs::Requirement<Address> =
            text.parse().map_err(|error: pep508_rs::Pep508Error<Address>| error.message.to_string())?;
        // The library sorts the clauses and respells the versions, so they are taken from the text.
        let clauses = || {
            text[text.find(OPERATORS)?..].chars().filter(|c| !c.is_whitespace() && *c != ')').collect::<String>().into()
        };
        Ok(Self {
            name: parsed.name.to_string(),
            extras: parsed.extras.iter().map(ToString::to_string).collect(),
            specifier: match parsed.version_or_url {
                Some(VersionOrUrl::Url(address)) => Some(address.0),
                Some(VersionOrUrl::VersionSpecifier(_)) => clauses(),
                None => None,
            },
            is_conditional: text.len() < whole.len(),
        })
    }
}

/// The library panics on a name or an extra that ends in punctuation, and a panic would cost the whole probe.
fn check_name_ends(text: &str) -> Result<(), String> {
    let names = text.split(['@', '<', '>', '=', '!', '~']).next().unwrap_or(text);
    let mut words = names.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
    if words.any(|word| word.ends_with(['-', '_', '.'])) {
        Err("a name must end in a letter or a digit".to_owned())
    } else {
        Ok(())
    }
}

/// The version in `==1.0`.
pub(crate) fn pin(specifier: &str) -> Option<&str> {
    let version = specifier.strip_prefix("==")?.trim_start_matches('=').trim();
    (!version.is_empty() && !version.contains([',', '*'])).then_some(version)
}

/// Whether `version` fits `specifier`. What PEP 440 can't judge, such as an address, fits.
pub(crate) fn admits(specifier: Option<&str>, version: &str) -> bool {
    let range = specifier.and_then(|specifier| specifier.parse::<VersionSpecifiers>().ok());
    range.is_none_or(|range| version.parse::<Version>().ok().is_none_or(|version| range.contains(&version)))
}

/// A name by PEP 503: lower case, with each run of `-`, `_` and `.` made one `-`.
pub(crate) fn normalised(name: &str) -> String {
    name.split(['-', '_', '.']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}
