//! Reads the `[workspace]` table of a `Cargo.toml`.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_probe_common::workspace_globs::{Negation, WorkspaceGlobs};
use codegenie_sdk::{Node, Refusal, path};

use crate::declaration::{Request, locate};
use crate::values::{list, table, text};

/// Each is tried on each crate. Members without a wildcard don't count.
const MAX_GLOBS: usize = 256;

pub(crate) struct Workspace {
    named: BTreeSet<String>,
    globs: WorkspaceGlobs,
    excluded: BTreeSet<String>,
    pub(crate) license: Option<String>,
    pub(crate) dependencies: BTreeMap<String, Request>,
}

impl Workspace {
    pub(crate) fn parse(folder: &str, node: &Node) -> Result<Self, Refusal> {
        let members = &node["members"];
        let (globs, named): (Vec<_>, Vec<_>) =
            strings(members)?.into_iter().partition(|member| member.contains(['*', '?', '[']));
        if globs.len() > MAX_GLOBS {
            return Err(Refusal::malformed(members.line(), format!("`members` has more than {MAX_GLOBS} globs")));
        }
        let globs: Vec<String> = globs.iter().map(|glob| unhidden(glob)).collect();
        let globs = WorkspaceGlobs::new(&unhidden(folder), &globs, Negation::Final);
        let request = |(name, value): (&str, &Node)| Ok((name.to_owned(), Request::parse(folder, name, value)?));
        Ok(Self {
            named: named.iter().map(|member| locate(folder, member)).collect(),
            globs: globs.map_err(|refusal| Refusal::malformed(members.line(), refusal.message))?,
            excluded: strings(&node["exclude"])?.iter().map(|written| locate(folder, written)).collect(),
            license: text(&node["package"]["license"])?.map(str::to_owned),
            dependencies: table(&node["dependencies"])?.map(request).collect::<Result<_, Refusal>>()?,
        })
    }

    pub(crate) fn lists(&self, folder: &str) -> bool {
        self.named.contains(folder) || self.globs.select(&unhidden(folder))
    }

    /// `exclude` holds folders, not globs, and gives way to a member that is spelt out.
    pub(crate) fn excludes(&self, folder: &str) -> bool {
        let is_within = |folders: &BTreeSet<String>| path::ancestors(folder).any(|above| folders.contains(above));
        is_within(&self.excluded) && !is_within(&self.named)
    }
}

/// Cargo's wildcards match hidden folders, which `WorkspaceGlobs` passes over. No real name holds a NUL.
fn unhidden(written: &str) -> String {
    let is_hidden = |name: &str| name.starts_with('.') && !matches!(name, "." | "..");
    let unhide = |name: &str| if is_hidden(name) { format!("\0{name}") } else { name.to_owned() };
    written.split('/').map(unhide).collect::<Vec<_>>().join("/")
}

fn strings(node: &Node) -> Result<Vec<String>, Refusal> {
    list(node)?.iter().map(|item| Ok(text(item)?.unwrap_or_default().to_owned())).collect()
}
