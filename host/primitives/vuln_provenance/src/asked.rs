//! Finds the packages that a user's words name.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_document::{Ecosystem, Ecosystems, Order, Purl, loosest_spelling};
use codegenie_sdk::path;

use crate::app::{stated, written_in};
use crate::deployed::{ACTIONS, repository_of};
use crate::evidence::Evidence;
use crate::outcome::{Cause, Doubt};
use crate::subject::Subject;
use crate::{modules, notation};

/// Whether `word` has the form of an id such as `CVE-2021-23337`, `GHSA-35jh-r3h4-6jhm` or `DSA-5587-1`.
pub fn looks_like_advisory(word: &str) -> bool {
    let Some((prefix, rest)) = word.split_once('-').filter(|_| !word.contains('@')) else { return false };
    let has_serial =
        rest.split(['-', ':']).any(|part| part.len() > 3 && part.bytes().all(|byte| byte.is_ascii_digit()));
    let is_prefix = prefix.len() > 1 && prefix.bytes().all(|byte| byte.is_ascii_uppercase());
    (prefix.eq_ignore_ascii_case("ghsa") && rest.len() == 14) || (has_serial && (is_prefix || prefix == "cve"))
}

/// The id of an advisory means nothing without its record.
pub fn require_records(word: &str, has_records: bool) -> Result<()> {
    if looks_like_advisory(word) && !has_records {
        let error = Error::usage(format!("`{word}` is an advisory, and there are none to look it up in"));
        return Err(error.hint("pass `--advisories` with its OSV record, or name the package"));
    }
    Ok(())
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
    /// Takes `name`, `name@versions`, pip's `name[extra]>=version`, a purl, or another tool's [`notation`].
    pub(crate) fn parse(text: &str, evidence: &Evidence<'_>) -> Result<Self> {
        let asked = match evidence.snapshot.ecosystems.parse_purl(text) {
            Some(purl) => Self::of_purl(purl),
            None => Self::of_any_notation(text, evidence),
        };
        let is_no_name = asked.name.contains(|one: char| one.is_whitespace() || "\"',;|".contains(one))
            || asked.name.starts_with("pkg:");
        if is_no_name && asked.any_version(evidence).is_empty() {
            let error = Error::usage(format!("`{text}` is not understood as a package"));
            return Err(error.hint("name one, as in `lodash`, `lodash@4.17.20` or `pkg:npm/lodash`"));
        }
        let has_operator = |versions: &&str| versions.starts_with(['<', '>', '=', '!', '~', '^', '[', '(']);
        if let Some(range) = asked.versions.as_deref().filter(has_operator).filter(|range| !Order::is_range(range)) {
            let error = Error::usage(format!("`{range}` is no range of versions"));
            return Err(error.hint("write it as in `'lodash@>=4 <4.17.21'`"));
        }
        if let Some(range) = asked.versions.as_deref().filter(|range| Order::is_empty(range)) {
            let error = Error::usage(format!("no version lies in `{range}`"));
            return Err(error.hint("a comma or a space means \"and\"; put `||` between alternatives"));
        }
        Ok(asked)
    }

    /// What `text` means as it stands, and what it means in another tool's notation, if it could be in one.
    /// Among many repositories, `redis:7` may be an image in one and a package in the next.
    pub(crate) fn readings(text: &str, evidence: &Evidence<'_>) -> Result<(Self, Option<Self>)> {
        let chosen = Self::parse(text, evidence)?;
        if chosen.is_purl() {
            return Ok((chosen, None));
        }
        let is_package = |name: &str| evidence.subjects.iter().any(|one| !one.is_image() && one.is_called(name));
        Ok((Self::of_words(text), Self::of_notation(text, is_package)))
    }

    fn of_notation(text: &str, is_package: impl Fn(&str) -> bool) -> Option<Self> {
        let (name, versions) = notation::split(text, is_package)?;
        Some(Self { shown: text.to_owned(), ..Self::of_words(&format!("{name}@{versions}")) })
    }

    /// The name in `text`, as it stands or as a purl has it.
    pub(crate) fn name_in(text: &str, ecosystems: &Ecosystems) -> String {
        ecosystems.parse_purl(text).map_or_else(|| Self::of_words(text), Self::of_purl).name
    }

    fn of_purl(Purl { ecosystem, name, version }: Purl) -> Self {
        let shown = version.as_ref().map_or_else(|| name.clone(), |version| format!("{name}@{version}"));
        Self { shown, name, versions: version, ecosystem: Some(ecosystem) }
    }

    /// `a:1` is first an image or an artifact of that name, if there is one.
    fn of_any_notation(text: &str, evidence: &Evidence<'_>) -> Self {
        let plain = Self::of_words(text);
        let (images, packages): (Vec<_>, Vec<_>) = evidence.subjects.iter().partition(|one| one.is_image());
        let is_package = |name: &str| packages.iter().any(|one| one.is_called(name));
        let Some(other) = Self::of_notation(text, is_package) else { return plain };
        let is_image = !is_package(&other.name) && images.iter().any(|one| plain.may_respell_image(&one.name));
        if is_image || !plain.any_version(evidence).is_empty() { plain } else { other }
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
        if self.prefers_packages() && !named.iter().all(|subject| subject.is_image()) {
            named.retain(|subject| !subject.is_image());
        }
        let named = named.into_iter();
        let Some(wanted) = &self.versions else { return named.cloned().collect() };
        let fitting = named.filter_map(|subject| match &subject.version {
            Some(own) => locked_at(subject, self.versions_of(evidence, subject, own), wanted, unjudged),
            None => unlocked_at(evidence, subject, wanted, unjudged),
        });
        fitting.collect()
    }

    /// An image is often called after the package in it, which is what a bare name means.
    pub(crate) fn prefers_packages(&self) -> bool {
        self.versions.is_none() && !self.name.contains('*')
    }

    /// The version or the range, if any is asked for.
    pub(crate) fn versions(&self) -> Option<&str> {
        self.versions.as_deref()
    }

    /// Those that it has under the name that was asked: its `own`, or its source package's.
    fn versions_of<'e>(&self, evidence: &Evidence<'e>, subject: &Subject, own: &'e str) -> Vec<&'e str> {
        let order = subject.ecosystem.versions;
        let sources = evidence.copies(subject).map(|(_, copy)| copy.source());
        let of_sources = sources.filter(|(name, _)| fits(&self.name, name)).map(|(_, version)| version);
        // The file name of a source RPM lacks the epoch.
        let mut versions: Vec<&str> =
            of_sources.map(|version| if order.split_epoch(own).1 == version { own } else { version }).collect();
        // A rebuild's version, such as `1.0-1+b1`, only adds to its source's, and goes with either name.
        if versions.iter().all(|version| own.starts_with(version)) || fits(&self.name, &subject.name) {
            versions.push(own);
        }
        versions
    }

    /// By its own name, an alias in a manifest, an image's `name:tag`, a path in a module, or a distribution's
    /// source package.
    pub(crate) fn any_version<'e>(&self, evidence: &'e Evidence<'_>) -> Vec<&'e Subject> {
        let declared = evidence.apps.iter().flat_map(|app| app.project.declared());
        let aliased: BTreeSet<&str> =
            declared.filter(|(_, one)| one.name == self.name).filter_map(|(_, one)| one.resolved.as_deref()).collect();
        let candidates = || evidence.subjects.iter().filter(|subject| self.could_be_of(&subject.ecosystem));
        let named = candidates().filter(|subject| {
            self.names(subject)
                || (!aliased.is_empty() && aliased.contains(subject.to_string().as_str()))
                || evidence.copies(subject).any(|(_, copy)| fits(&self.name, copy.source().0))
        });
        let named: BTreeSet<&Subject> = named.chain(modules::holding(evidence, candidates(), &self.name)).collect();
        if named.is_empty() {
            return candidates().filter(|subject| self.names_in_other_case(subject)).collect();
        }
        named.into_iter().collect()
    }

    /// By its own name, the path of an action in its repository, or an image's `name:tag`.
    pub(crate) fn names(&self, subject: &Subject) -> bool {
        let own = if subject.ecosystem.name == ACTIONS { repository_of(&self.name) } else { &self.name };
        is_named(&subject.ecosystem.key(own), &subject.ecosystem.key(&subject.name))
            || (self.name.contains(':') && subject.image_reference().is_some_and(|whole| fits(&self.name, &whole)))
    }

    /// Many scanners write a purl in lower case.
    pub(crate) fn names_in_other_case(&self, subject: &Subject) -> bool {
        self.is_purl() && subject.name.eq_ignore_ascii_case(&self.name)
    }

    /// Whether `name` is the one that was asked, letter for letter.
    pub(crate) fn is_spelt(&self, name: &str) -> bool {
        self.name == name
    }

    fn is_purl(&self) -> bool {
        self.ecosystem.is_some()
    }

    /// Those that are not called so, but are spelt alike, or whose path holds it or lies above it.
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

    /// Whether `version` may be among those that are asked for.
    pub(crate) fn may_want(&self, ecosystem: &Ecosystem, version: &str) -> bool {
        self.versions.as_ref().is_none_or(|wanted| ecosystem.versions.holds(wanted, version) != Some(false))
    }

    /// Whether it is an import path below `module`.
    pub(crate) fn is_in(&self, module: &str) -> bool {
        modules::holds(module, &self.name)
    }

    /// syft has names of its own for most purl types, so only two known ecosystems rule each other out.
    pub(crate) fn could_be_of(&self, ecosystem: &Ecosystem) -> bool {
        self.ecosystem.as_deref().is_none_or(|asked| asked == ecosystem || !asked.is_known() || !ecosystem.is_known())
    }

    /// Whether a purl says that it is of this type.
    pub(crate) fn is_of(&self, ecosystem: &str) -> bool {
        self.ecosystem.as_ref().is_some_and(|own| own.name == ecosystem)
    }

    /// Whether `word` is the last part of its name, as `cache` is of `tools/cache:7`.
    pub(crate) fn ends_in(&self, word: &str) -> bool {
        !word.is_empty() && path::file_name(self.without_tag()) == word
    }

    /// Whether it is the image `name` respelt, at a tag that could be `tag`. `18-slim` could be `18.1`, and not `20`.
    pub(crate) fn may_be_image(&self, name: &str, tag: Option<&str>) -> bool {
        let own_tag = self.name[self.without_tag().len()..].trim_start_matches(':');
        let mut pairs = leading_numbers(own_tag).zip(leading_numbers(tag.unwrap_or_default()));
        self.may_respell_image(name) && pairs.all(|(own, other)| own == other)
    }

    /// Whether it is the image `name` with a tag, or with more or less of a registry and a namespace.
    fn may_respell_image(&self, name: &str) -> bool {
        let own = self.without_tag();
        let ends = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
        name != self.name && (own == name || ends(own, name) || ends(name, own))
    }

    fn without_tag(&self) -> &str {
        self.name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(&self.name, |(name, _)| name)
    }

    /// Whether only an image could have it.
    pub(crate) fn is_system(&self) -> bool {
        self.ecosystem.as_deref().is_some_and(Ecosystem::is_system)
    }
}

/// 18 and 1, of `v18.1-slim`.
fn leading_numbers(tag: &str) -> impl Iterator<Item = u64> {
    let version = tag.trim_start_matches('v').split('-').next().unwrap_or_default();
    version.split('.').map_while(|part| part.parse().ok())
}

/// People leave the group out of `group:artifact`, or join the two as a purl does.
fn is_named(pattern: &str, name: &str) -> bool {
    let is_short_for = |parts: (&str, &str)| fits(pattern, parts.1) || pattern.split_once('/') == Some(parts);
    fits(pattern, name) || name.split_once(':').is_some_and(is_short_for)
}

/// Whether `name` is `pattern`, with any text for each `*`.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest| middle.split('*').try_fold(rest, |rest: &str, piece| Some(rest.split_once(piece)?.1));
    inner.and_then(after).is_some()
}

/// `subject`, if one of its `versions` is `wanted`.
pub(crate) fn locked_at(
    subject: &Subject,
    versions: Vec<&str>,
    wanted: &str,
    unjudged: &mut BTreeSet<Doubt>,
) -> Option<Subject> {
    let order = subject.ecosystem.versions;
    let verdicts: Vec<_> =
        versions.iter().map(|own| if *own == wanted { Some(true) } else { order.holds(wanted, own) }).collect();
    if verdicts.contains(&Some(true)) {
        return Some(subject.clone());
    }
    if let Some((own, _)) = versions.iter().zip(verdicts).find(|(_, verdict)| verdict.is_none()) {
        let cause = match order.parse(own) {
            None => format!("`{own:.100}` can't be compared with other versions"),
            Some(_) if order.ceiling(own).is_some() => format!("`{own}` floats"),
            Some(_) => format!("`{wanted}` can't be compared with other versions"),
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
            if let Some(cause) = left_open(subject, dependency.unaliased().1, wanted) {
                let file = written_in(&app.project, importer, dependency);
                let details = format!("`{subject}` may be `{wanted}`: `{file}` {cause}");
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

/// What a manifest does, if an install could follow its `specifier` to a version that is `wanted`.
pub(crate) fn left_open(subject: &Subject, specifier: Option<&str>, wanted: &str) -> Option<String> {
    subject.ecosystem.admits_any(specifier, wanted).then(|| match stated(specifier) {
        Some(range) => format!("asks for `{range:.100}`, and nothing locks it"),
        None => "names no version, and nothing in the repository gives one".to_owned(),
    })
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
