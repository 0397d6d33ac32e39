//! The gate that a user builds from severities, and from names and globs of kinds.

use std::collections::BTreeSet;

use codegenie_base::{Error, Result};
use codegenie_document::Severity;
use globset::Glob;

use crate::kind::Kind;
use crate::rules::{self, COVERAGE_LOST, LIFECYCLE_CHANGED, SCRIPT_CHANGED};

/// What fails a comparison.
#[derive(Debug, Default)]
pub(crate) struct Gate {
    /// It, and all that is worse.
    mildest: Option<Severity>,
    matched: BTreeSet<String>,
    named_in_full: BTreeSet<String>,
}

impl Gate {
    /// A pattern that matches none of the host's kinds and none of `findings` is refused, since it would let everything pass.
    pub(crate) fn new<'a>(patterns: &[String], findings: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut known: Vec<&str> = findings.collect();
        known.extend(rules::ALL.iter().map(Kind::name));
        known.dedup();
        let mut gate = Self::default();
        for pattern in patterns {
            gate.add(pattern.trim(), &known)?;
            // Or else breaking a file would be the way past any gate.
            gate.matched.insert(COVERAGE_LOST.name().to_owned());
        }
        if gate.matched.contains(SCRIPT_CHANGED.name()) {
            gate.matched.insert(LIFECYCLE_CHANGED.name().to_owned());
        }
        Ok(gate)
    }

    fn add(&mut self, pattern: &str, known: &[&str]) -> Result<()> {
        if let Some(severity) = Severity::ALL.into_iter().find(|severity| severity.name() == pattern) {
            self.mildest = self.mildest.max(Some(severity));
            return Ok(());
        }
        let glob = Glob::new(pattern).ok().map(|glob| glob.compile_matcher());
        let names: Vec<&str> =
            known.iter().copied().filter(|name| glob.as_ref().is_some_and(|glob| glob.is_match(name))).collect();
        if names.is_empty() {
            let choices = Severity::ALL.map(Severity::name).into_iter().chain(known.iter().copied());
            return Err(Error::usage(format!("`{pattern}` matches no kind of change")).suggest(pattern, choices));
        }
        if names.contains(&pattern) {
            self.named_in_full.insert(pattern.to_owned());
        }
        self.matched.extend(names.into_iter().map(str::to_owned));
        Ok(())
    }

    pub(crate) fn stops(&self, kind: &Kind) -> bool {
        self.matched.contains(kind.name()) || self.mildest.is_some_and(|mildest| kind.severity <= mildest)
    }

    pub(crate) fn needs_certainty(&self, kind: &Kind) -> bool {
        self.named_in_full.contains(kind.name())
    }
}

#[cfg(test)]
mod tests {
    use codegenie_document::{FindingKind, ProbeName};

    use super::*;
    use crate::rules::{PACKAGE_ADDED, SOURCE_CHANGED, SOURCE_TO_HTTPS};

    fn banned(severity: Severity) -> Kind {
        let probe = ProbeName::try_from("acme.words".to_owned()).unwrap();
        Kind::of_finding(&probe, "acme.banned", &FindingKind::new(severity, "A word."))
    }

    fn gate(patterns: &str) -> Result<Gate> {
        Gate::new(&patterns.split(',').map(str::to_owned).collect::<Vec<_>>(), ["acme.banned"].into_iter())
    }

    #[test]
    fn a_severity_stops_itself_and_all_above_it_and_asks_for_no_certainty() {
        let kinds = [SOURCE_CHANGED, banned(Severity::Medium), PACKAGE_ADDED];
        for (patterns, stopped) in [("high", 1), ("medium", 2), ("low,high", 3)] {
            let gate = gate(patterns).unwrap();
            assert_eq!(kinds.iter().take_while(|kind| gate.stops(kind)).count(), stopped, "{patterns}");
            assert!(!kinds.iter().any(|kind| gate.needs_certainty(kind)));
        }
    }

    #[test]
    fn a_name_stops_its_milder_cases_too() {
        assert!(gate("package.source_changed").unwrap().stops(&SOURCE_TO_HTTPS));
        assert!(!gate("medium").unwrap().stops(&SOURCE_TO_HTTPS));
    }

    #[test]
    fn a_finding_is_named_like_any_other_kind() {
        let finding = banned(Severity::Low);
        assert!(gate("acme.*").unwrap().stops(&finding) && gate("acme.*").unwrap().stops(&COVERAGE_LOST));
        assert!(!gate("package.*").unwrap().stops(&finding));
        assert_eq!(gate("acme.baned").unwrap_err().hint.unwrap(), "did you mean `acme.banned`?");
    }
}
