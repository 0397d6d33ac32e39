//! The `find` tool, which is offered only with a fleet.

use std::sync::Arc;

use codegenie_base::words::{counted, grouped};
use codegenie_base::{Error, Result};
use codegenie_fleet_core::{Found, Scope, find};
use codegenie_vuln_provenance::{LEFT_OUT, Outcome, Question};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Served, Tool};
use crate::caveats::Caveats;
use crate::reply::Answer;

/// Which repositories of the user's fleet have a package, an action or an image, and by which chain of dependencies,
/// as of their last sync. The outcome is `found`, `absent` or `cannot_tell`; only `absent` rules a package out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Find {
    /// `NAME`, `NAME@VERSION`, `NAME@<VERSION`, a glob such as `@scope/*`, a purl, or the id of an advisory. Needed unless `advisories` are given.
    package: Option<String>,
    /// The path of OSV records in a served folder: a JSON file, a zip or a folder.
    advisories: Option<String>,
    /// Whether to include what a repository had at an earlier sync.
    #[serde(default)]
    ever: bool,
    /// A JSON pointer to one part of the answer, as `left_out` gives it. Default: all.
    #[serde(default)]
    pointer: String,
    /// How many entries of that part to skip.
    #[serde(default)]
    offset: usize,
}

impl Tool for Find {
    const NAME: &str = "find";
    const TITLE: &str = "Which repositories have a package";
    const NEEDS_FLEET: bool = true;

    fn call(self, served: &Served) -> Result<String> {
        let fleet = served.fleet.as_ref().ok_or_else(|| Error::usage("no fleet is served"))?;
        let advisories = self.advisories.as_deref().map(|path| served.folders.file_or_tree(path)).transpose()?;
        let asked = self.package.as_deref().filter(|word| !word.trim().is_empty());
        let question = Question::new(asked, advisories.as_deref(), Arc::clone(&fleet.ecosystems))?;
        let found = find(&fleet.store, &question, Scope { ever: self.ever, max_age: None })?;

        let coverage = &found.coverage;
        let caveats = Caveats::default()
            .count(coverage.not_covered.len(), "repo", "not covered", "/not_covered")
            .count(coverage.doubts.len(), "doubt", "that could hide a package in any", "/doubts")
            .count(coverage.warnings.len(), "warning", "of what was left out", "/warnings");
        Answer { summary: summary(&found), caveats, data: found }.page(&self.pointer, self.offset)
    }
}

fn summary(Found { outcome, results, coverage, .. }: &Found) -> String {
    let results = counted(results.len() as u64, "result");
    let as_of = coverage.as_of.map_or(String::new(), |time| format!(", as of {}", String::from(time)));
    match outcome {
        Outcome::Found if coverage.is_whole() => format!("found: {results}{as_of}"),
        Outcome::Found => format!("found: {results}{as_of}, and there may be more"),
        Outcome::Absent => {
            format!("absent: it is in none of the fleet's {}{as_of}. {LEFT_OUT}", grouped(coverage.repos as u64))
        }
        Outcome::CannotTell => "cannot_tell: it was not found, but may be there".to_owned(),
    }
}
