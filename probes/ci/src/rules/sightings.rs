//! Collects findings, and numbers those that share a subject, so that an old one never covers a new one.

use std::collections::BTreeMap;

use codegenie_sdk::Report;
use codegenie_sdk::findings::{Event, Finding};

/// For a finding that `diff` is not to report: one without a value never changes.
pub(super) const NEVER: &[Event] = &[Event::Changed];

/// The findings of each id, path and subject, by their site.
#[derive(Default)]
pub(super) struct Sightings(BTreeMap<[String; 3], BTreeMap<String, Finding>>);

impl Sightings {
    /// Adds a finding that counts once, however often it is seen.
    pub(super) fn add(&mut self, finding: Finding) {
        self.add_at(String::new(), finding);
    }

    /// Adds a finding that counts once for each `site`, which is never published and so needn't be stable.
    pub(super) fn add_at(&mut self, site: String, finding: Finding) {
        let identity = [&finding.id, &finding.path, &finding.subject].map(String::clone);
        self.0.entry(identity).or_default().entry(site).or_insert(finding);
    }

    pub(super) fn publish(self, report: &mut Report) {
        for sites in self.0.into_values() {
            let mut alike: Vec<Finding> = sites.into_values().collect();
            alike.sort_by_key(|finding| finding.line);
            for (earlier, mut finding) in alike.into_iter().enumerate() {
                finding.place = job_in(&finding.subject).map(str::to_owned);
                if earlier > 0 {
                    finding.subject = format!("{} ({})", finding.subject, earlier + 1);
                }
                report.add_finding(finding);
            }
        }
    }
}

/// Such as "job `test`".
fn job_in(subject: &str) -> Option<&str> {
    const START: &str = "job `";
    let job = &subject[subject.find(START)?..];
    Some(&job[..=START.len() + job[START.len()..].find('`')?])
}

/// The first words of a name that is repeated in many findings. No word is cut, since the host would not
/// know a part of a secret for one.
pub(super) fn clipped(name: &str) -> &str {
    const MAX_BYTES: usize = 200;
    if name.len() <= MAX_BYTES {
        return name;
    }
    let start = &name[..name.floor_char_boundary(MAX_BYTES)];
    start.rsplit_once(char::is_whitespace).map_or("…", |(words, _)| words)
}
