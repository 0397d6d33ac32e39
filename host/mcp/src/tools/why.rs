//! The `why` tool.

use codegenie_base::words::counted;
use codegenie_base::{Error, Result};
use codegenie_vuln_provenance::{Advisories, Answers, Evidence, LEFT_OUT, Outcome, Sbom, looks_like_advisory, why};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Served, Tool};
use crate::caveats::Caveats;
use crate::reply::Answer;

/// Whether a package is in a repository, by which chain of dependencies, and which file to change. With advisories:
/// which packages they affect. The outcome is `found`, `absent` or `cannot_tell`; only `absent` rules a package out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Why {
    /// `NAME`, `NAME@VERSION`, `NAME@<VERSION`, a glob such as `@scope/*`, a purl, or the id of an advisory. Needed unless `advisories` are given.
    package: Option<String>,
    /// The repository, or a folder of it. Default: the first served folder.
    path: Option<String>,
    /// The path of OSV records in a served folder: a JSON file, a zip or a folder.
    advisories: Option<String>,
    /// The path of the image's SBOM in a served folder, as syft's JSON.
    sbom: Option<String>,
    /// Likewise, of the image that it was built on.
    base_sbom: Option<String>,
    /// A JSON pointer to one part of the answer, as `left_out` gives it. Default: all.
    #[serde(default)]
    pointer: String,
    /// How many entries of that part to skip.
    #[serde(default)]
    offset: usize,
}

impl Tool for Why {
    const NAME: &str = "why";
    const TITLE: &str = "Where a package comes from";

    fn call(self, served: &Served) -> Result<String> {
        let asked = self.asked()?;
        let advisories = self.advisories.as_deref().map(|path| served.folders.file_or_tree(path)).transpose()?;
        let sbom = self.sbom.as_deref().map(|path| served.folders.file(path)).transpose()?;
        let base = self.base_sbom.as_deref().map(|path| served.folders.file(path)).transpose()?;

        let sbom = sbom.as_deref().map(Sbom::read).transpose()?;
        let base = base.as_deref().map(Sbom::read).transpose()?;
        let snapshot = served.snapshot(self.path.as_deref())?;
        let evidence = Evidence::new(&snapshot, sbom.as_ref(), base.as_ref())?;
        let advisories = advisories.map(|path| Advisories::read(&path, &evidence, asked)).transpose()?;
        let answers = why(&evidence, asked, advisories.as_ref())?;

        let caveats = Caveats::default()
            .not_read(answers.not_read.len())
            .count(answers.doubts.len(), "doubt", "that could hide a package", "/doubts")
            .count(answers.warnings.len(), "warning", "of what could not be read or judged", "/warnings");
        Answer { summary: self.summary(&answers), caveats, data: answers }.page(&self.pointer, self.offset)
    }
}

impl Why {
    fn asked(&self) -> Result<Option<&str>> {
        let asked = self.package.as_deref().map(str::trim).filter(|word| !word.is_empty());
        if self.base_sbom.is_some() && self.sbom.is_none() {
            return Err(Error::usage("`base_sbom` needs `sbom`"));
        }
        match asked {
            _ if self.advisories.is_some() => Ok(asked),
            None => Err(Error::usage("`package` or `advisories` is needed")),
            Some(id) if looks_like_advisory(id) => {
                let error = Error::usage(format!("`{id}` is an advisory, and there are none to look it up in"));
                Err(error.hint("pass `advisories` with its OSV record, or name the package"))
            }
            Some(_) => Ok(asked),
        }
    }

    fn summary(&self, answers: &Answers) -> String {
        let what = if self.advisories.is_some() { "affected package" } else { "such package" };
        let place = if self.sbom.is_some() { "the repository or the image" } else { "the repository" };
        let results = counted(answers.results.len() as u64, "result");
        match answers.outcome {
            Outcome::Found if answers.doubts.is_empty() => format!("found: {results}"),
            Outcome::Found => format!("found: {results}, and there may be more"),
            Outcome::Absent => format!("absent: no {what} is in {place}. {LEFT_OUT}"),
            Outcome::CannotTell => format!("cannot_tell: no {what} was found, but one may be there"),
        }
    }
}
