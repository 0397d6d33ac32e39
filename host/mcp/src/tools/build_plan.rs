//! The `build_plan` tool.

use codegenie_base::Result;
use codegenie_base::words::counted;
use codegenie_document::slices::Slice as _;
use codegenie_document::slices::build_plan::{self, Plan};
use codegenie_document::{Diagnostic, UnreadFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::slice::diagnostics_of;
use super::{Served, Tool};
use crate::caveats::Caveats;
use crate::reply::Answer;

/// How each project is installed, built, tested and linted, the main one first: each command with the folder to run it
/// in and the file that it comes from, and the runtime's version. This tool runs none of them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BuildPlan {
    /// The repository, or a folder of it. Default: the first served folder.
    path: Option<String>,
    /// A JSON pointer to one part of the answer, as `left_out` gives it. Default: all.
    #[serde(default)]
    pointer: String,
    /// How many entries of that part to skip.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize)]
struct Plans<'a> {
    projects: Vec<Plan>,
    diagnostics: Vec<&'a Diagnostic>,
    not_read: &'a [UnreadFile],
}

impl Tool for BuildPlan {
    const NAME: &str = "build_plan";
    const TITLE: &str = "Commands to install, build and test";

    fn call(self, served: &Served) -> Result<String> {
        let document = served.snapshot(self.path.as_deref())?.document;
        let diagnostics = diagnostics_of(&document, build_plan::BuildPlan::PROBE)?;
        let projects = document.slice::<build_plan::BuildPlan>()?.unwrap_or_default().projects;
        let answer = Answer {
            summary: format!("{} found", counted(projects.len() as u64, "project")),
            caveats: Caveats::default().not_read(document.not_read.len()).diagnostics(diagnostics.iter().copied()),
            data: Plans { projects, diagnostics, not_read: &document.not_read },
        };
        answer.page(&self.pointer, self.offset)
    }
}
