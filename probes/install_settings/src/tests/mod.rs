//! Each test writes a file and compares the findings with what a reviewer should see.

mod hostile;
mod jvm;
mod node;
mod others;
mod python;

use codegenie_probe_common::testing::gather;
use codegenie_sdk::findings::{Event, Finding};

use crate::InstallSettings;

fn findings(files: &[(&str, &str)]) -> Vec<Finding> {
    let gathered = gather::<InstallSettings>(files);
    assert_eq!(gathered.diagnostics, []);
    gathered.findings
}

fn brief(finding: &Finding) -> String {
    let kind = finding.id.split_once('.').map_or("", |(_, kind)| kind);
    format!("{kind} {} = {}", finding.subject, finding.value.as_deref().unwrap_or("-"))
}

/// One file's findings in the order of their lines, each as `line kind subject = value`.
fn found(file: &str, text: &str) -> Vec<String> {
    let mut findings = findings(&[(file, text)]);
    findings.sort_by_key(|finding| finding.line);
    findings.iter().map(|finding| format!("{} {}", finding.line.unwrap_or(0), brief(finding))).collect()
}

/// Each finding as `path kind subject = value`.
fn found_in(files: &[(&str, &str)]) -> Vec<String> {
    findings(files).iter().map(|finding| format!("{} {}", finding.path, brief(finding))).collect()
}

/// The kinds that ask to be reported when a file goes from `before` to `after`.
fn reported(file: &str, before: &str, after: &str) -> Vec<String> {
    let base = findings(&[(file, before)]);
    let head = findings(&[(file, after)]);
    let twin = |one: &Finding, side: &[Finding]| {
        side.iter().find(|other| other.id == one.id && other.subject == one.subject).cloned()
    };
    let arrived = head.iter().filter(|one| match twin(one, &base) {
        Some(old) => old.value != one.value && one.is_reported(Event::Changed),
        None => one.is_reported(Event::New),
    });
    let gone = base.iter().filter(|one| twin(one, &head).is_none() && one.is_reported(Event::Gone));
    arrived.chain(gone).map(|finding| finding.id.clone()).collect()
}

const NOTHING: [&str; 0] = [];
