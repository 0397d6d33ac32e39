//! One dependency as PEP 508 writes it.

use std::convert::Infallible;
use std::fmt;
use std::path::Path;

use codegenie_sdk::Report;
use codegenie_sdk::text::excerpt;
use pep508_rs::{Pep508Url, VersionOrUrl};

/// Far above any real one, and keeps the quoting of a broken one cheap.
pub(crate) const MAX_LENGTH: usize = 2000;

const OPERATORS: [char; 5] = ['<', '>', '=', '!', '~'];

#[derive(Clone, Debug, Default)]
pub(crate) struct Requirement {
    pub(crate) name: String,
    pub(crate) extras: Vec<String>,
    pub(crate) specifier: Option<String>,
    pub(crate) condition: Option<Condition>,
}

/// What limits a requirement to some platforms.
#[derive(Clone, Debug, Default)]
pub(crate) struct Condition {
    /// Empty if it is said in another way, or too long to judge.
    pub(crate) marker: String,
    /// Poetry's range of Pythons.
    pub(crate) python: Option<String>,
}

impl Condition {
    pub(crate) fn new(marker: Option<&str>, python: Option<&str>) -> Self {
        let kept = |text: Option<&str>| text.filter(|text| text.len() <= MAX_LENGTH).map(str::to_owned);
        Self { marker: kept(marker).unwrap_or_default(), python: kept(python) }
    }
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

#[derive(Clone, Debug)]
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
            report.error(
                &format!("{subject}.malformed"),
                place,
                format!("`{}` is not a requirement: {cause}", excerpt(text)),
            )
        };
        Self::parse(text).map_err(malformed).ok()
    }

    /// As PEP 508 writes it, without its marker.
    pub(crate) fn written(&self) -> String {
        let extras = if self.extras.is_empty() { String::new() } else { format!("[{}]", self.extras.join(",")) };
        let specifier = self.specifier.as_deref().unwrap_or_default();
        let joint = if specifier.is_empty() || specifier.starts_with(OPERATORS) { "" } else { " " };
        format!("{}{extras}{joint}{specifier}", self.name)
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
            condition: whole[text.len()..].split_once(';').map(|(_, marker)| Condition::new(Some(marker), None)),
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

/// A name by PEP 503: lower case, with each run of `-`, `_` and `.` made one `-`.
pub(crate) fn normalised(name: &str) -> String {
    name.split(['-', '_', '.']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}
