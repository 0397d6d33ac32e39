//! Holds the Yarn 1 scanner to what can be read off the file's own text, with no second parser.

use proptest::prelude::*;

use super::formats::CLASSIC;
use super::*;
use crate::lockfile::yarn_scanner::{Entry, scan};

const FIXTURE: &str = include_str!("../../../../fixtures/node_yarn_legacy/yarn.lock");

fn assert_agreement(text: &str, entries: &[Entry<'_>]) {
    let lines: Vec<&str> = text.lines().collect();
    let starts_entry = |line: &&str| !line.trim().is_empty() && !line.starts_with([' ', '#']);
    assert_eq!(entries.len(), lines.iter().copied().filter(starts_entry).count(), "one entry for each header");

    // An escape makes a value differ from its spelling.
    for entry in entries.iter().filter(|_| !text.contains('\\')) {
        let header = lines[entry.line as usize - 1];
        let body: Vec<&str> =
            lines[entry.line as usize..].iter().copied().take_while(|line| !starts_entry(line)).collect();
        let on_one_line = |indent: &str, key: &str, value: &str| {
            body.iter().any(|line| line.starts_with(indent) && line.contains(key) && line.contains(value))
        };
        assert!(entry.patterns.iter().all(|pattern| header.contains(pattern.as_ref())), "each name is in its header");
        assert!(on_one_line("  ", "version", &entry.version), "each version stands under its name");
        assert!(entry.dependencies.iter().all(|dependency| on_one_line("    ", &dependency.name, &dependency.range)));
    }
}

#[test]
fn every_entry_and_dependency_line_of_a_healthy_file_is_accounted_for() {
    for text in [CLASSIC, FIXTURE] {
        assert_agreement(text, &scan(text).unwrap());
        let scanned: usize = scan(text).unwrap().iter().map(|entry| entry.dependencies.len()).sum();
        assert_eq!(scanned, text.lines().filter(|line| line.starts_with("    ")).count());
    }
}

#[test]
fn broken_syntax_is_refused_at_its_line() {
    for line in ["\"open@1:", "a@1 b@1:", "a@1", "   version 1", "  resolved \"a\\x\"", "\tversion 1", "<<<<<<< HEAD"] {
        assert_eq!(scan(&format!("ok@1:\n  version \"1\"\n{line}\n")).unwrap_err().line, Some(3), "{line}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]
    #[test]
    fn whatever_is_accepted_after_damage_still_agrees_with_its_text(bytes in mutated(CLASSIC)) {
        let text = codegenie_sdk::text::decode(bytes);
        match scan(&text) {
            Ok(entries) => assert_agreement(&text, &entries),
            Err(refusal) => prop_assert!(refusal.line.is_some_and(|line| line as usize <= text.lines().count())),
        }
    }
}
