//! The `brief` tool.

use codegenie_base::Result;
use codegenie_report::brief;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Served, Tool};
use crate::caveats::Caveats;
use crate::reply;

/// A page of Markdown on how to work in a repository: its commands, layout, entry points and dependencies, and what
/// was not read. Call this first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Brief {
    /// The repository, or a folder of it. Default: the first served folder.
    path: Option<String>,
}

impl Tool for Brief {
    const NAME: &str = "brief";
    const TITLE: &str = "Brief of a repository";

    fn call(self, served: &Served) -> Result<String> {
        let snapshot = served.snapshot(self.path.as_deref())?;
        Ok(reply::markdown(&brief::render(&snapshot)?, &Caveats::of_run(&snapshot.document)))
    }
}
