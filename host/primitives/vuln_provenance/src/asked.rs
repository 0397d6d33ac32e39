//! Finds the packages that a user's words name.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_document::{Ecosystem, Ecosystems, Order, Purl, loosest_spelling};

use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};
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
    /// A `*` in it stands for any text.
    name: String,
    /// A version or a range.
    versions: Option<String>,
    /// Only a purl says.
    ecosystem: Option<Arc<Ecosystem>>,
}

impl Asked {
    /// Takes `name`, `name@versions`, pip's `name[extra]>=version`, or a purl.
    pub(crate) fn parse(text: &str, ecosystems: &Ecosystems) -> Result<Self> {
        let asked = ecosystems.parse_purl(text).map_or_else(|| Self::of_words(text), Self::of_purl);
        let has_operator = |versions: &&str| versions.starts_with(['<', '>', '=', '!', '~', '^', '[', '(']);
        if let Some(range) = asked.versions.as_deref().filter(has_operator).filter(|range| !Order::is_range(range)) {
            let error = Error::usage(format!("`{range}` is no range of versions"));
            return Err(error.hint("write it as in `'lodash@>=4 <4.17.21'`"));
        }
        Ok(asked)
    }

    fn of_purl(Purl { ecosystem, name, version }: Purl) -> Self {
        let shown = version.as_ref().map_or_else(|| name.clone(), |version| format!("{name}@{version}"));
        Self { shown, name, versions: version, ecosystem: Some(ecosystem) }
    }

    fn of_words(text: &str) -> Self {
        // The `@` of a scope is part of the name.
        let end = text.match_indices(['@', '<', '>', '=', '!', '~']).map(|(at, _)| at).find(|at| *at > 0);
        let (name, rest) = text.split_at(end.unwrap_or(text.len()));
        let versions = rest.strip_prefix('@').unwrap_or(rest).trim();
        let exact = versions.strip_prefix("==").filter(|version| !version.contains(['=', ',', '<', '>']));
        Self {
            shown: text.to_owned(),
            name: name.split('[').next().unwrap_or(name).trim().to_owned(),
            versions: Some(exact.unwrap_or(versions).trim())
                .filter(|versions| !["", "*"].contains(versions))
                .map(str::to_owned),
            ecosystem: None,
        }
    }

    /// Those of the name and versions. Each that may or may not be one of them goes into `unjudged`.
    pub(crate) fn subjects(&self, evidence: &Evidence<'_>, unjudged: &mut BTreeSet<Doubt>) -> BTreeSet<Subject> {
        let mut named = self.any_version(evidence);
        // An image is often called after the package in it, which is what a bare name means.
        let is_image = |subject: &&Subject| subject.ecosystem.tooling && subject.ecosystem.osv.is_none();
        if self.versions.is_none() && !self.name.contains('*') && !named.iter().all(is_image) {
            named.retain(|subject| !is_image(subject));
        }
        let named = named.into_iter();
        let Some(wanted) = &self.versions else { return named.cloned().collect() };
        let fitting = named.filter_map(|subject| match &subject.version {
            Some(own) => locked_at(evidence, subject, own, wanted, unjudged),
            None => unlocked_at(evidence, subject, wanted, unjudged),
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
            is_named(&subject.ecosystem.key(&self.name), &subject.ecosystem.key(&subject.name))
                || (!aliased.is_empty() && aliased.contains(subject.to_string().as_str()))
                || evidence.copies(subject).any(|(_, copy)| fits(&self.name, copy.source().0))
        });
        let named: Vec<&Subject> = named.collect();
        if named.is_empty() && self.ecosystem.is_some() {
            // Many scanners write a purl in lower case.
            return candidates().filter(|subject| subject.name.eq_ignore_ascii_case(&self.name)).collect();
        }
        named
    }

    /// Those that are not called so, but are spelt alike, or whose path holds it or lies above it, as a Go module's may.
    pub(crate) fn similar<'e>(&self, evidence: &'e Evidence<'_>) -> Vec<&'e Subject> {
        let has_part =
            |name: &str| name.contains('/') && name.split('/').any(|part| part.eq_ignore_ascii_case(&self.name));
        let asked = loosest_spelling(&self.name);
        let is_below = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        let is_alike = |name: &str| {
            let own = loosest_spelling(name);
            name != self.name && (own == asked || is_below(&own, &asked) || is_below(&asked, &own))
        };
        evidence.subjects.iter().filter(|subject| has_part(&subject.name) || is_alike(&subject.name)).collect()
    }

    /// Whether `name` could be meant, in an ecosystem whose rules are unknown.
    pub(crate) fn could_name(&self, name: &str) -> bool {
        is_named(&loosest_spelling(&self.name), &loosest_spelling(name))
    }

    /// syft has names of its own for most purl types, so only two known ecosystems rule each other out.
    pub(crate) fn could_be_of(&self, ecosystem: &Ecosystem) -> bool {
        self.ecosystem.as_deref().is_none_or(|asked| asked == ecosystem || !asked.is_known() || !ecosystem.is_known())
    }

    /// Whether only an image could have it.
    pub(crate) fn is_system(&self) -> bool {
        self.ecosystem.as_deref().is_some_and(Ecosystem::is_system)
    }
}

/// People leave the group out of `group:artifact`.
fn is_named(pattern: &str, name: &str) -> bool {
    fits(pattern, name) || name.split_once(':').is_some_and(|(_, artifact)| fits(pattern, artifact))
}

/// Whether `name` is `pattern`, with any text for each `*`.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest| middle.split('*').try_fold(rest, |rest: &str, piece| Some(rest.split_once(piece)?.1));
    inner.and_then(after).is_some()
}

/// `subject`, if its version or that of its source package is `wanted`.
fn locked_at(
    evidence: &Evidence<'_>,
    subject: &Subject,
    own: &str,
    wanted: &str,
    unjudged: &mut BTreeSet<Doubt>,
) -> Option<Subject> {
    let order = subject.ecosystem.versions;
    let versions = evidence.copies(subject).map(|(_, copy)| copy.source().1).chain([own]);
    let verdicts: Vec<_> =
        versions.map(|own| if own == wanted { Some(true) } else { order.holds(wanted, own) }).collect();
    if verdicts.contains(&Some(true)) {
        return Some(subject.clone());
    }
    if verdicts.contains(&None) {
        let ecosystem = &subject.ecosystem.name;
        let cause = match order.parse(own) {
            None => format!("`{own:.100}` is no version of {ecosystem}"),
            Some(_) if order.ceiling(own).is_some() => format!("`{own}` floats"),
            Some(_) => format!("that is no version or range of {ecosystem}"),
        };
        unjudged.insert(Doubt::new(Cause::VersionNotJudged, format!("`{subject}` may be `{wanted}`: {cause}")));
    }
    None
}

/// `subject` at the version `wanted`, if that is exact and a range that nothing locks could give it.
fn unlocked_at(
    evidence: &Evidence<'_>,
    subject: &Subject,
    wanted: &str,
    unjudged: &mut BTreeSet<Doubt>,
) -> Option<Subject> {
    for app in &evidence.apps {
        for (importer, dependency) in app.unlocked(subject) {
            let specifier = dependency.unaliased().1;
            if subject.ecosystem.admits_any(specifier, wanted) {
                let file = app.project.manifest(importer, dependency);
                let specifier = specifier.unwrap_or("*");
                let details = format!(
                    "`{subject}` may be `{wanted}`: `{file}` asks for `{specifier:.100}`, and nothing locks it"
                );
                unjudged.insert(Doubt::new(Cause::VersionNotJudged, details).at(file));
            }
        }
    }
    if evidence.copies(subject).next().is_some() {
        let details = format!("`{subject}` may be `{wanted}`: the SBOM gives it no version");
        unjudged.insert(Doubt::new(Cause::VersionNotJudged, details));
    }
    let is_exact = subject.ecosystem.versions.is_exact(wanted);
    let exact = Subject { version: Some(wanted.to_owned()), ..subject.clone() };
    (is_exact && evidence.is_declared(&exact)).then_some(exact)
}

impl fmt::Display for Asked {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        for (pattern, name) in [("@next/*", "@next/env"), ("*", ""), ("*-core", "a-core"), ("a*b*c*d", "a-b-c-d")] {
            assert!(fits(pattern, name), "{pattern}");
        }
        for (pattern, name) in [("@next/*", "next"), ("ab*ba", "aba"), ("a*c*b*d", "a-b-c-d"), ("a", "ab")] {
            assert!(!fits(pattern, name), "{pattern}");
        }
    }
}
