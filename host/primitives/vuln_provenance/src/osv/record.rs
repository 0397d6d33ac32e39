//! One OSV record, and whether it covers a version.

use codegenie_document::{Ecosystem, Order};
use serde::Deserialize;

use crate::sbom::or_default;

/// `related` is not read: it names other flaws.
#[derive(Debug, Deserialize)]
pub(super) struct Record {
    pub(super) id: String,
    pub(super) modified: Option<String>,
    pub(super) withdrawn: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    aliases: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    upstream: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) affected: Vec<Affected>,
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
    pub(super) fn other_ids(&self) -> impl Iterator<Item = &String> {
        self.aliases.iter().chain(&self.upstream)
    }

    pub(super) fn is_called(&self, id: &str) -> bool {
        self.other_ids().chain([&self.id]).any(|own| own.eq_ignore_ascii_case(id))
    }
}

impl Affected {
    pub(super) fn judge(&self, ecosystem: &Ecosystem, version: Option<&str>) -> Verdict {
        let Some(version) = version else { return Verdict::Unjudged("nothing locks its version".to_owned()) };
        let ranges = self.ranges.iter().filter(|range| range.kind != "GIT" && !range.events.is_empty());
        let verdicts = ranges.map(|range| range.judge(ecosystem, version).unwrap_or_else(Verdict::Unjudged));
        let best = verdicts.chain(self.judge_by_list(ecosystem, version)).max();
        best.unwrap_or_else(|| Verdict::Unjudged("the record gives no versions".to_owned()))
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
    format!("`{text:.100}` is no version of {}", ecosystem.name)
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
            Verdict::Unjudged("`main` is no version of npm".to_owned())
        );
        assert_eq!(entry.judge(&ecosystems().named("npm"), Some("nightly")), Verdict::Affected { fixed_in: None });
    }
}
