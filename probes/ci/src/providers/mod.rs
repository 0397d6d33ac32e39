//! Reads each provider's files into a [`Workflow`].

mod azure;
mod circleci;
mod expressions;
mod github;
mod gitlab;
mod jenkins;

use std::collections::BTreeSet;

use codegenie_facts::slices::ci::Uses;
use codegenie_probe_common::{accept_or_skip, optional, sorted};
use codegenie_sdk::{Confidence, Node, Place, Refusal, Repo, Report, caps, path, yaml};
use serde::Deserialize;

use crate::pipeline::Workflow;

/// How deep actions, includes, templates and references may call each other.
const MAX_DEPTH: usize = 20;
/// How many bytes they may add to one workflow. A few lines that each call the next twice would otherwise fill any memory.
const MAX_EXPANSION: usize = 4 << 20;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Parser {
    GithubActions,
    GitlabCi,
    Circleci,
    Jenkins,
    AzurePipelines,
}

/// Reads workflows, and collects what is reported across all of them.
pub(crate) struct Reader<'a> {
    repo: &'a dyn Repo,
    pub(crate) report: &'a mut Report,
    /// Those of the entry file being read.
    pub(crate) uses: Uses,
    pub(crate) node_versions: BTreeSet<String>,
    /// The entry file being read, and the bytes that it may still expand by.
    entry: String,
    budget: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(repo: &'a dyn Repo, report: &'a mut Report) -> Self {
        Self { repo, report, uses: Uses::default(), node_versions: BTreeSet::new(), entry: String::new(), budget: 0 }
    }

    pub(crate) fn workflow(&mut self, parser: Parser, provider: &str, file: &str) -> Option<Workflow> {
        (self.entry, self.budget) = (file.to_owned(), MAX_EXPANSION);
        let read = self.repo.read_text(file, caps::FILE).and_then(|text| match parser {
            Parser::GithubActions => Ok(github::read(self, &document(&text)?)),
            Parser::GitlabCi => Ok(gitlab::read(self, &document(&text)?)),
            Parser::Circleci => Ok(circleci::read(self, &document(&text)?)),
            Parser::AzurePipelines => Ok(azure::read(self, &document(&text)?)),
            Parser::Jenkins => Ok(jenkins::read(self, &text)),
        });
        let mut workflow = self.accept(file, read)?;
        workflow.jobs.sort_by(|a, b| a.id.cmp(&b.id));
        Some(Workflow {
            path: file.to_owned(),
            provider: provider.to_owned(),
            triggers: sorted(workflow.triggers),
            uses: Uses { path: file.to_owned(), ..std::mem::take(&mut self.uses) },
            ..workflow
        })
    }

    fn accept<T>(&mut self, file: &str, result: Result<T, Refusal>) -> Option<T> {
        accept_or_skip(self.report, "ci", "ci.workflow_parse_error", file, result)
    }

    /// Hands a file that a pipeline refers to over to `visit`. Gives false only if there is no such file.
    fn with_file(&mut self, file: &str, depth: usize, visit: impl FnOnce(&mut Self, &Node<'_>)) -> bool {
        let Some(read) = optional(self.repo.read_text(file, caps::FILE)).transpose() else { return false };
        if let Some(text) = self.accept(file, read)
            && self.may_expand(depth, text.len())
            && let Some(root) = self.accept(file, document(&text))
        {
            visit(self, &root);
        }
        true
    }

    fn may_expand(&mut self, depth: usize, bytes: usize) -> bool {
        let left = self.budget.checked_sub(bytes.max(64)).filter(|_| depth < MAX_DEPTH);
        self.budget = left.unwrap_or(0);
        if left.is_none() {
            let message = "what it refers to goes in a circle or grows too large, so some commands are left out";
            self.report.warn("ci.depth_cap_exceeded", &self.entry, message).lower(Confidence::Low);
        }
        left.is_some()
    }

    fn not_followed(&mut self, id: &str, place: impl Into<Place>, what: &str) {
        self.report
            .warn(id, place, format!("`{what}` is not in the repository, so what it runs is left out"))
            .lower(Confidence::Medium);
    }

    /// Notes the version of a `node` image: `20` for `node:20-alpine`.
    fn note_image(&mut self, image: &str) {
        let (name, tag) = path::file_name(image.split('@').next().unwrap_or(image)).split_once(':').unwrap_or_default();
        let version = tag.split('-').next().unwrap_or(tag);
        // A tag such as `alpine` names only a system.
        let is_version = version.starts_with(|first: char| first.is_ascii_digit())
            || matches!(version, "lts" | "latest" | "current");
        if name == "node" && is_version {
            self.note_node_version(version);
        }
    }

    fn note_node_version(&mut self, version: &str) {
        let version = version.trim();
        if !version.is_empty() && !version.contains('$') && !version.contains("<<") {
            self.node_versions.insert(version.to_owned());
        }
    }
}

/// The last document, since GitLab puts a `spec` header before the pipeline.
fn document(text: &str) -> Result<Node<'_>, Refusal> {
    let root = yaml::parse_all(text)?.pop().unwrap_or_default();
    if root.is_map() || root.is_null() {
        Ok(root)
    } else {
        Err(Refusal::malformed(root.line(), "it does not hold a YAML map"))
    }
}

/// Calls `visit` with each scalar below `node`, and the key that it stands under.
fn each_scalar<'n>(key: &'n str, node: &'n Node<'_>, visit: &mut impl FnMut(&'n str, &'n str)) {
    node.text().into_iter().for_each(|text| visit(key, text));
    node.items().iter().for_each(|item| each_scalar(key, item, visit));
    node.entries().for_each(|(key, value)| each_scalar(key, value, visit));
}
