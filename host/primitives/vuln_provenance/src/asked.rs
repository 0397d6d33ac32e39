//! Finds the packages that a user's words name.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use codegenie_document::graph::split_id;
use codegenie_document::{Ecosystem, Ecosystems, Purl};

use crate::evidence::Evidence;
use crate::subject::Subject;

/// Whether `word` has the form of an id such as `CVE-2021-23337`, `GHSA-35jh-r3h4-6jhm` or `DSA-5587-1`.
pub fn looks_like_advisory(word: &str) -> bool {
    let Some((prefix, rest)) = word.split_once('-').filter(|_| !word.contains('@')) else { return false };
    let has_serial =
        rest.split(['-', ':']).any(|part| part.len() > 3 && part.bytes().all(|byte| byte.is_ascii_digit()));
    let is_prefix = prefix.len() > 1 && prefix.bytes().all(|byte| byte.is_ascii_uppercase());
    (prefix.eq_ignore_ascii_case("ghsa") && rest.len() == 14) || (has_serial && (is_prefix || prefix == "cve"))
}

/// A package, as the user asked for it.
pub(crate) struct Asked {
    /// As it was written, or as `name@version` for a purl.
    shown: String,
    name: String,
    version: Option<String>,
    /// Only a purl says.
    ecosystem: Option<Arc<Ecosystem>>,
}

impl Asked {
    /// Takes `name`, `name@version`, pip's `name[extra]==version`, or a purl.
    pub(crate) fn parse(text: &str, ecosystems: &Ecosystems) -> Self {
        if let Some(Purl { ecosystem, name, version }) = ecosystems.parse_purl(text) {
            let shown = version.as_ref().map_or_else(|| name.clone(), |version| format!("{name}@{version}"));
            return Self { shown, name, version, ecosystem: Some(ecosystem) };
        }
        let (name, version) =
            text.split_once("==").map_or_else(|| split_id(text), |(name, version)| (name, Some(version)));
        Self {
            shown: text.to_owned(),
            name: name.split('[').next().unwrap_or(name).to_owned(),
            version: version.filter(|version| !version.is_empty()).map(str::to_owned),
            ecosystem: None,
        }
    }

    /// Those of the name and version.
    pub(crate) fn subjects(&self, evidence: &Evidence<'_>) -> BTreeSet<Subject> {
        let fitting =
            self.any_version(evidence).into_iter().filter_map(|subject| match (&self.version, &subject.version) {
                (None, _) => Some(subject.clone()),
                (Some(wanted), Some(own)) => {
                    let same = |own: &str| subject.ecosystem.versions.same(wanted, own);
                    (same(own) || evidence.copies(subject).any(|(_, copy)| same(copy.source().1)))
                        .then(|| subject.clone())
                }
                // A range that nothing locks could give that version.
                (Some(wanted), None) => Some(Subject { version: Some(wanted.clone()), ..subject.clone() })
                    .filter(|exact| evidence.is_declared(exact)),
            });
        fitting.collect()
    }

    /// By its own name, an alias in a manifest, or the name of a distribution's source package.
    pub(crate) fn any_version<'e>(&self, evidence: &'e Evidence<'_>) -> Vec<&'e Subject> {
        let declared = evidence.apps.iter().flat_map(|app| app.project.declared());
        let aliased: BTreeSet<&str> =
            declared.filter(|(_, one)| one.name == self.name).filter_map(|(_, one)| one.resolved.as_deref()).collect();
        let candidates = || evidence.subjects.iter().filter(|subject| self.could_be_of(&subject.ecosystem));
        let named = candidates().filter(|subject| {
            subject.is_called(&self.name)
                || (!aliased.is_empty() && aliased.contains(subject.to_string().as_str()))
                || evidence.copies(subject).any(|(_, copy)| copy.source().0 == self.name)
        });
        let named: Vec<&Subject> = named.collect();
        if named.is_empty() && self.ecosystem.is_some() {
            // Many scanners write a purl in lower case.
            return candidates().filter(|subject| subject.name.eq_ignore_ascii_case(&self.name)).collect();
        }
        named
    }

    /// syft has names of its own for most purl types, so only two known ecosystems rule each other out.
    fn could_be_of(&self, ecosystem: &Ecosystem) -> bool {
        self.ecosystem.as_deref().is_none_or(|asked| asked == ecosystem || !asked.is_known() || !ecosystem.is_known())
    }
}

impl fmt::Display for Asked {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.shown)
    }
}
