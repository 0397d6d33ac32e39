//! One OSV record, and whether it covers a version.

use codegenie_document::{Ecosystem, Order};
use serde::Deserialize;

use crate::sbom::or_default;

#[derive(Debug, Deserialize)]
pub(super) struct Record {
    pub(super) id: String,
    pub(super) modified: Option<String>,
    pub(super) withdrawn: Option<String>,
    pub(super) summary: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    aliases: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    upstream: Vec<String>,
    /// Other flaws, unless [`Self::take_cves_from_related`] finds otherwise.
    #[serde(default, deserialize_with = "or_default")]
    related: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) affected: Vec<Affected>,
    #[serde(default, deserialize_with = "or_default")]
    database_specific: DatabaseSpecific,
}

/// Each database has its own fields here, of any shape.
#[derive(Debug, Default, Deserialize)]
struct DatabaseSpecific {
    #[serde(default)]
    cwe_ids: serde_json::Value,
}

#[derive(Debug, Deserialize)]
pub(super) struct Affected {
    #[serde(default, deserialize_with = "or_default")]
    pub(super) package: Package,
    #[serde(default, deserialize_with = "or_default")]
    ranges: Vec<Range>,
    #[serde(default, deserialize_with = "or_default")]
    versions: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Package {
    pub(super) ecosystem: String,
    pub(super) name: String,
}

#[derive(Debug, Deserialize)]
struct Range {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default, deserialize_with = "or_default")]
    events: Vec<Event>,
}

/// Exactly one is set.
#[derive(Debug, Deserialize)]
struct Event {
    introduced: Option<String>,
    fixed: Option<String>,
    last_affected: Option<String>,
    limit: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Introduced,
    Fixed,
    LastAffected,
}

/// Of several, the greatest stands.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Clear,
    Unjudged(String),
    Affected { fixed_in: Option<String> },
}

impl Record {
    /// OSV's own records of malware have a prefix, and GitHub's the weakness "embedded malicious code".
    pub(super) fn is_about_malware(&self) -> bool {
        let weaknesses = self.database_specific.cwe_ids.as_array().into_iter().flatten();
        self.other_ids().chain([&self.id]).any(|id| id.starts_with("MAL-"))
            || weaknesses.into_iter().any(|id| id == "CWE-506")
    }

    /// A distribution's record that has no CVE elsewhere lists those that it fixes in `related`.
    pub(super) fn take_cves_from_related(&mut self) {
        let is_cve = |id: &String| id.starts_with("CVE-");
        if !self.other_ids().chain([&self.id]).any(is_cve) {
            self.upstream.extend(self.related.drain(..).filter(is_cve));
        }
    }

    pub(super) fn other_ids(&self) -> impl Iterator<Item = &String> {
        self.aliases.iter().chain(&self.upstream)
    }

    pub(super) fn is_called(&self, id: &str) -> bool {
        self.other_ids().chain([&self.id]).any(|own| own.eq_ignore_ascii_case(id))
    }
}

/// `Debian` and `12`, of `Debian:12`.
pub(super) fn split_release(ecosystem: &str) -> (&str, &str) {
    let (name, release) = ecosystem.split_once(':').unwrap_or((ecosystem, ""));
    (name.trim(), release)
}

impl Affected {
    fn events(&self) -> impl Iterator<Item = &Event> {
        self.ranges.iter().filter(|range| range.kind != "GIT").flat_map(|range| &range.events)
    }

    pub(super) fn fixes(&self) -> impl Iterator<Item = &str> {
        self.events().filter_map(|event| event.fixed.as_deref())
    }

    /// Every version that it writes, but for the 0 that stands for the start.
    pub(super) fn bounds(&self) -> impl Iterator<Item = &str> {
        let of_events = self.events().flat_map(|one| [&one.introduced, &one.fixed, &one.last_affected, &one.limit]);
        of_events.flatten().chain(&self.versions).map(String::as_str).filter(|text| !["0", "*"].contains(text))
    }

    pub(super) fn judge(&self, ecosystem: &Ecosystem, version: Option<&str>) -> Verdict {
        let Some(version) = version else { return Verdict::Unjudged("nothing locks its version".to_owned()) };
        let ranges = self.ranges.iter().filter(|range| range.kind != "GIT" && !range.events.is_empty());
        let verdicts = ranges.map(|range| range.judge(ecosystem, version).unwrap_or_else(Verdict::Unjudged));
        let best = verdicts.chain(self.judge_by_list(ecosystem, version)).max();
        if best == Some(Verdict::Clear) {
            return self.judge_as_build(ecosystem.versions, version);
        }
        best.unwrap_or_else(|| Verdict::Unjudged("the record gives no versions".to_owned()))
    }

    /// `2.6.0+cpu` sorts after `2.6.0`, and has its flaws unless a fix tells such builds apart.
    fn judge_as_build(&self, order: Order, version: &str) -> Verdict {
        let releases = self.events().filter_map(|event| event.last_affected.as_ref()).chain(&self.versions);
        let verdicts = releases.filter_map(|release| {
            let verdict = match order.is_build_of(version, release) {
                Some(false) => return None,
                Some(true) => Verdict::Affected { fixed_in: None },
                None => Verdict::Unjudged(format!("it may be only a build of `{release:.100}`")),
            };
            self.fixes().all(|fix| order.is_build_of(fix, release) == Some(false)).then_some(verdict)
        });
        verdicts.max().unwrap_or(Verdict::Clear)
    }

    fn judge_by_list(&self, ecosystem: &Ecosystem, version: &str) -> Option<Verdict> {
        let order = ecosystem.versions;
        if self.versions.iter().any(|listed| order.same(listed, version)) {
            return Some(Verdict::Affected { fixed_in: None });
        }
        if self.versions.is_empty() {
            return None;
        }
        // Where there is no order, a list is all that a record can go by.
        if order != Order::Numeric && order.parse(version).is_none() {
            return Some(Verdict::Unjudged(no_version(ecosystem, version)));
        }
        let floats = order.ceiling(version).is_some();
        let may_be_listed = floats && self.versions.iter().any(|listed| order.holds(version, listed) == Some(true));
        Some(if may_be_listed { Verdict::Unjudged(partly_covered(version)) } else { Verdict::Clear })
    }
}

fn no_version(ecosystem: &Ecosystem, text: &str) -> String {
    format!("`{text:.100}` can't be compared with other {} versions", ecosystem.name)
}

fn partly_covered(version: &str) -> String {
    format!("`{version}` floats, and the record covers only part of what it can mean")
}

impl Range {
    fn judge<'a>(&'a self, ecosystem: &Ecosystem, version: &'a str) -> Result<Verdict, String> {
        let order = if self.kind == "SEMVER" && ecosystem.versions == Order::Numeric {
            Order::Semver
        } else {
            ecosystem.versions
        };
        let parse = |text: &'a str| order.parse(text).ok_or_else(|| no_version(ecosystem, text));
        // None sorts first, as an `introduced` of 0 must.
        let mut events = Vec::new();
        for event in &self.events {
            let changes = [
                (Change::Introduced, &event.introduced),
                (Change::Fixed, &event.fixed),
                (Change::LastAffected, &event.last_affected),
            ];
            for (change, text) in changes.into_iter().filter_map(|(change, text)| Some((change, text.as_deref()?))) {
                let at = if change == Change::Introduced && text == "0" { None } else { Some(parse(text)?) };
                events.push((at, change, text));
            }
        }
        // Malware is listed from 0 on, which needs no order.
        if matches!(events[..], [(None, ..)]) && self.events.len() == 1 {
            return Ok(Verdict::Affected { fixed_in: None });
        }
        let own = Some(parse(version)?);
        let limits = self.events.iter().filter_map(|event| event.limit.as_deref());
        if let ceiling @ Some(_) = order.ceiling(version) {
            let is_within = |at: &Option<_>| own < *at && *at < ceiling;
            let splits =
                events.iter().any(|(at, change, _)| is_within(at) || (*change == Change::LastAffected && *at == own));
            if splits || limits.clone().any(|limit| is_within(&order.parse(limit))) {
                return Err(partly_covered(version));
            }
        }
        let below: Vec<bool> =
            limits.map(|limit| Ok(limit.contains('*') || own < Some(parse(limit)?))).collect::<Result<_, String>>()?;

        events.sort_by(|a, b| (&a.0, a.1 == Change::LastAffected).cmp(&(&b.0, b.1 == Change::LastAffected)));
        let passed = events
            .partition_point(|(at, change, _)| if *change == Change::LastAffected { *at < own } else { *at <= own });
        let is_affected = events[..passed].last().is_some_and(|(_, change, _)| *change == Change::Introduced);
        if !is_affected || !(below.is_empty() || below.contains(&true)) {
            return Ok(Verdict::Clear);
        }
        let fix = events[passed..].iter().find(|(_, change, _)| *change == Change::Fixed);
        Ok(Verdict::Affected { fixed_in: fix.map(|(_, _, text)| (*text).to_owned()) })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::tests::ecosystems;

    /// The versions of 1 to 5 that are affected, each with its fix.
    fn affected(events: Value) -> String {
        let entry = Affected::deserialize(json!({"ranges": [{"type": "ECOSYSTEM", "events": events}]})).unwrap();
        let found = ["1", "2", "3", "4", "5"].into_iter().filter_map(|version| {
            match entry.judge(&ecosystems().named("pypi"), Some(version)) {
                Verdict::Affected { fixed_in } => Some(format!("{version}>{}", fixed_in.unwrap_or_default())),
                _ => None,
            }
        });
        found.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn events_are_sorted_and_only_a_fix_is_exclusive() {
        assert_eq!(
            affected(json!([{"fixed": "5"}, {"introduced": "4"}, {"fixed": "2"}, {"introduced": "0"}])),
            "1>2 4>5"
        );
        assert_eq!(affected(json!([{"introduced": "2"}, {"last_affected": "3"}])), "2> 3>");
        assert_eq!(affected(json!([{"last_affected": "3"}, {"introduced": "3"}])), "3>");
        assert_eq!(
            affected(json!([{"introduced": "2"}, {"fixed": "3"}, {"introduced": "3"}, {"fixed": "4"}])),
            "2>3 3>4"
        );
        assert_eq!(affected(json!([{"introduced": "2"}, {"fixed": "2"}])), "");
        assert_eq!(affected(json!([{"introduced": "0"}, {"limit": "3"}])), "1> 2>");
    }

    #[test]
    fn a_floating_tag_is_judged_only_by_a_record_that_covers_all_of_it_or_none() {
        let actions: Ecosystem = serde_json::from_value(json!({"name": "github", "versions": "tag"})).unwrap();
        let judge = |entry: Value, tags: &str| -> String {
            let entry = Affected::deserialize(entry).unwrap();
            let signs = tags.split(' ').map(|tag| match entry.judge(&actions, Some(tag)) {
                Verdict::Affected { .. } => '!',
                Verdict::Unjudged(_) => '?',
                Verdict::Clear => '.',
            });
            signs.collect()
        };
        let range = |events| json!({"ranges": [{"type": "ECOSYSTEM", "events": events}]});
        let tags = "v3 v4 v4.0 v4.1 v4.1.2 v4.1.3 v5 main 8f4b7f84864484a7bf31766abe9204da3cbe65b3";
        assert_eq!(judge(range(json!([{"introduced": "4.0.0"}, {"fixed": "4.1.3"}])), tags), ".?!?!..??");
        assert_eq!(judge(range(json!([{"introduced": "0"}, {"fixed": "5"}])), tags), "!!!!!!.??");
        assert_eq!(judge(range(json!([{"introduced": "0"}, {"last_affected": "4.0.0"}])), tags), "!??....??");
        assert_eq!(judge(json!({"versions": ["4.1.2"]}), tags), ".?.?!..??");
    }

    #[test]
    fn a_build_has_the_flaws_of_its_release() {
        let judge = |ecosystem, entry: &Value, version| {
            Affected::deserialize(entry).unwrap().judge(&ecosystems().named(ecosystem), Some(version))
        };
        let ending = |end| json!({"ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, end]}]});
        for entry in [ending(json!({"last_affected": "2.6.0"})), json!({"versions": ["2.6.0"]})] {
            for ecosystem in ["pypi", "npm", "cargo", "golang", "nuget", "composer", "maven", "github"] {
                assert_eq!(judge(ecosystem, &entry, "2.6.0+cpu"), Verdict::Affected { fixed_in: None }, "{ecosystem}");
                assert_eq!(judge(ecosystem, &entry, "2.6.1+cpu"), Verdict::Clear, "{ecosystem}");
            }
            assert!(matches!(judge("maven", &entry, "2.6.0-jre"), Verdict::Unjudged(_)));
        }
        assert_eq!(judge("pypi", &ending(json!({"fixed": "2.6.0"})), "2.6.0+cpu"), Verdict::Clear);

        let mut patched = ending(json!({"fixed": "2.6.0+2"}));
        patched["versions"] = json!(["2.6.0"]);
        for ecosystem in ["pypi", "pub"] {
            assert_eq!(judge(ecosystem, &patched, "2.6.0+1"), Verdict::Affected { fixed_in: Some("2.6.0+2".into()) });
            assert_eq!(judge(ecosystem, &patched, "2.6.0+2"), Verdict::Clear);
        }
    }

    #[test]
    fn an_entry_with_only_commits_clears_nothing() {
        let ranges = json!([{"type": "GIT", "events": [{"introduced": "0"}, {"fixed": "8f4b7f8"}]}]);
        let entry = Affected::deserialize(json!({"ranges": ranges})).unwrap();
        let verdict = entry.judge(&ecosystems().named("pypi"), Some("1.0"));
        assert_eq!(verdict, Verdict::Unjudged("the record gives no versions".to_owned()));
    }

    #[test]
    fn a_version_that_has_no_order_is_not_called_clear() {
        let ranges = json!([{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "2.0.0"}]}]);
        let entry = Affected::deserialize(json!({"ranges": ranges, "versions": ["nightly"]})).unwrap();
        assert_eq!(
            entry.judge(&ecosystems().named("npm"), Some("main")),
            Verdict::Unjudged("`main` can't be compared with other npm versions".to_owned())
        );
        assert_eq!(entry.judge(&ecosystems().named("npm"), Some("nightly")), Verdict::Affected { fixed_in: None });
    }
}
