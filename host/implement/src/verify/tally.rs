//! Reads from a runner's output which tests ran.

use std::collections::BTreeMap;

use codegenie_base::Result;
use codegenie_config::{Catalogs, bad_entry};
use regex::{Captures, Regex, RegexBuilder};
use serde::Deserialize;

const CATALOG: &str = "test_reports";

/// An entry of the catalog.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Runner {
    summaries: Vec<String>,
    passed: Vec<String>,
    failed: Vec<String>,
}

pub(crate) struct Runners {
    /// By runner.
    summaries: Vec<Vec<Regex>>,
    passed: Vec<Regex>,
    failed: Vec<Regex>,
}

/// How often each name was seen. Tests of different files may share one.
type Names = BTreeMap<String, u64>;

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    has_summary: bool,
    /// Without those that were skipped.
    ran: u64,
    failed: u64,
    pub(super) skipped: u64,
    passed_names: Names,
    failed_names: Names,
}

impl Runners {
    pub(crate) fn load(catalogs: &Catalogs) -> Result<Self> {
        let runners: Vec<Runner> = catalogs.entries(CATALOG)?;
        // ASCII's classes make far smaller automata, and runners write no other digits.
        let compile = |pattern: &String| {
            let pattern = pattern.replace(r"\d", "[0-9]").replace(r"\w", "[[:word:]]");
            RegexBuilder::new(&pattern).multi_line(true).crlf(true).build().map_err(|error| bad_entry(CATALOG, error))
        };
        let all = |part: fn(&Runner) -> &Vec<String>| runners.iter().flat_map(part).map(compile).collect::<Result<_>>();
        Ok(Self {
            summaries: runners
                .iter()
                .map(|runner| runner.summaries.iter().map(compile).collect())
                .collect::<Result<_>>()?,
            passed: all(|runner| &runner.passed)?,
            failed: all(|runner| &runner.failed)?,
        })
    }

    pub(super) fn tally(&self, output: &str) -> Tally {
        let output = anstream::adapter::strip_str(output).to_string();
        let names = |patterns: &[Regex]| {
            let mut names = Names::new();
            for found in patterns.iter().flat_map(|pattern| pattern.captures_iter(&output)) {
                *names.entry(found.name("name").map_or("", |name| name.as_str()).trim().to_owned()).or_default() += 1;
            }
            names
        };
        let mut tally =
            Tally { passed_names: names(&self.passed), failed_names: names(&self.failed), ..Tally::default() };
        for patterns in &self.summaries {
            let found: Vec<Captures<'_>> = patterns.iter().flat_map(|pattern| pattern.captures_iter(&output)).collect();
            let [total, passed, failed, errors, skipped] =
                ["total", "passed", "failed", "errors", "skipped"].map(|group| sum(&found, group));
            tally.has_summary |= !found.is_empty();
            tally.ran += total.saturating_sub(skipped).max(passed + failed + errors);
            tally.failed += failed + errors;
            tally.skipped += skipped;
        }
        tally
    }
}

fn sum(found: &[Captures<'_>], group: &str) -> u64 {
    found.iter().filter_map(|one| one.name(group)?.as_str().parse::<u32>().ok()).map(u64::from).sum()
}

impl Tally {
    /// How many tests passed. None if the output doesn't say.
    pub(super) fn passed(&self) -> Option<u64> {
        if self.is_counted() {
            return Some(self.ran.saturating_sub(self.failed));
        }
        let named = self.passed_names.values().sum();
        (self.has_summary || named > 0).then_some(named)
    }

    /// Whether the runner counts single tests, and not only packages or tasks.
    pub(super) fn is_counted(&self) -> bool {
        self.ran > 0
    }

    /// How many ran, if that is more than pass `now`.
    pub(super) fn more_than(&self, now: &Self) -> Option<u64> {
        let named = || self.passed_names.values().chain(self.failed_names.values()).sum();
        Some(if self.is_counted() { self.ran } else { named() }).filter(|ran| *ran > now.passed().unwrap_or(0))
    }

    /// The tests that ran, and don't pass `now`.
    pub(super) fn lost(&self, now: &Self) -> Vec<String> {
        let mut ran = self.passed_names.clone();
        for (name, times) in &self.failed_names {
            *ran.entry(name.clone()).or_default() += times;
        }
        ran.retain(|name, times| now.passed_names.get(name) < Some(times));
        ran.into_keys().collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;

    fn tally(output: &str) -> Tally {
        static RUNNERS: LazyLock<Runners> =
            LazyLock::new(|| Runners::load(&Catalogs::with(&Default::default()).unwrap()).unwrap());
        RUNNERS.tally(output)
    }

    #[test]
    fn each_runners_summary_gives_what_passed_without_what_was_skipped() {
        for output in [
            "ℹ tests 4\nℹ pass 3\nℹ fail 0\nℹ skipped 1\n",
            "a test: # pass 1\nb test: # pass 2\r\n",
            "Test Suites: 1 passed, 1 total\nTests:       1 skipped, 3 passed, 4 total\n",
            " Test Files  1 passed (1)\n      Tests  \x1b[32m3 passed\x1b[39m | 1 skipped (4)\n",
            "  3 passing (4ms)\n  1 pending\n",
            "  3 tests passed\n  1 test skipped\n",
            " 3 pass\n 1 skip\n 0 fail\n",
            "4 examples, 0 failures, 1 pending\n",
            "===== 3 passed, 1 skipped, 2 warnings in 0.12s =====\n",
            "1 failed, 3 passed, 5 subtests passed in 61.20s (0:01:01)\n",
            "Ran 5 tests in 0.001s\n\nOK (skipped=1, expected failures=1)\n",
            "test result: ok. 2 passed; 0 failed; 1 ignored\ntest result: ok. 1 passed; 0 failed; 0 ignored\n",
            "     Summary [   0.004s] 3 tests run: 3 passed, 1 skipped\n",
            "ok  \ta\t0.1s\nok  \tb\t(cached)\nok  \tc\t0.1s\tcoverage: 5.0% of statements\n?   \td\t[no test files]\n",
            "[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 1 s\n\
             [WARNING] Tests run: 4, Failures: 0, Errors: 0, Skipped: 1\n",
            "4 runs, 9 assertions, 0 failures, 0 errors, 1 skips\n",
            "OK (3 tests, 5 assertions)\n",
            "Tests: 4, Assertions: 5, Skipped: 1.\n",
            "  Tests:    1 skipped, 3 passed (5 assertions)\n",
            "Passed!  - Failed:     0, Passed:     3, Skipped:     1, Total:     4\n",
        ] {
            assert_eq!(tally(output).passed(), Some(3), "{output}");
        }
    }

    #[test]
    fn what_is_skipped_or_expected_to_fail_is_counted() {
        for output in [
            "ℹ pass 3\nℹ skipped 1\nℹ todo 1\n",
            "Tests:       2 skipped, 3 passed, 5 total\n",
            "      Tests  3 passed | 2 skipped (5)\n",
            "== 3 passed, 1 skipped, 1 xfailed in 0.1s ==\n",
            "Ran 5 tests in 0.001s\n\nOK (skipped=1, expected failures=1)\n",
            "test result: ok. 3 passed; 0 failed; 2 ignored\n",
        ] {
            assert_eq!((tally(output).passed(), tally(output).skipped), (Some(3), 2), "{output}");
        }
    }

    #[test]
    fn no_test_is_told_from_an_unknown_runner() {
        for output in [
            "# tests 0\n# pass 0\n# fail 0\n",
            "No tests found, exiting with code 0\n",
            "==== no tests ran in 0.01s ====\n",
            "2 skipped in 0.01s\n",
            "Ran 2 tests in 0.000s\n\nOK (skipped=2)\n",
            "test result: ok. 0 passed; 0 failed; 2 ignored\n",
            "ok  \tshop\t0.002s [no tests to run]\n",
            "[INFO] Tests are skipped.\n",
            "> Task :app:test NO-SOURCE\n",
        ] {
            assert_eq!(tally(output).passed(), Some(0), "{output}");
        }
        assert_eq!(tally("all is well\nBuilt 3 modules in 0.2s\n").passed(), None);
    }

    #[test]
    fn a_test_that_ran_is_lost_unless_it_passes_as_often() {
        let base = tally(
            "test a ... ok\ntest a ... ok\ntest b ... FAILED\ntest c ... ok\ntest src/lib.rs - f (line 3) ... ok\n\
             test result: FAILED. 4 passed; 1 failed\n",
        );
        let now = tally(
            "test a ... ok\ntest b ... ignored\ntest c ... ok\ntest src/lib.rs - f (line 9) ... ok\n\
             test result: ok. 3 passed; 0 failed\n",
        );
        assert_eq!((base.lost(&now), base.more_than(&now)), (vec!["a".to_owned(), "b".to_owned()], Some(5)));
        assert_eq!((now.lost(&now).len(), now.more_than(&now), now.more_than(&tally(""))), (0, None, Some(3)));
    }
}
