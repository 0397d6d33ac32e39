//! Reads each provider's files into a [`Workflow`].

mod azure;
mod circleci;
mod github;
mod gitlab;
mod jenkins;

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::slices::ci::Uses;
use codegenie_probe_common::{accept_or_skip, optional, sorted};
use codegenie_sdk::{Confidence, Node, Place, Refusal, Repo, Report, caps, path, yaml};
use serde::Deserialize;

use crate::catalog::Catalog;
use crate::pipeline::{Format, MAX_DEPTH, Source, TOO_LARGE, Workflow};

/// How many bytes actions, includes, templates and references may add to one workflow.
/// A few lines that each call the next twice would otherwise fill any memory.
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
    /// Only GitLab's inputs need it, so it stays empty for other providers.
    pub(crate) catalog: Catalog,
    pub(crate) report: &'a mut Report,
    /// Those of the entry file being read.
    pub(crate) uses: Uses,
    pub(crate) node_versions: BTreeSet<String>,
    /// Every file that was read, by its path.
    pub(crate) sources: BTreeMap<String, Source>,
    /// The entry file being read, and the bytes that it may still expand by.
    entry: String,
    budget: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(repo: &'a dyn Repo, report: &'a mut Report) -> Self {
        Self {
            repo,
            catalog: Catalog::default(),
            report,
            uses: Uses::default(),
            node_versions: BTreeSet::new(),
            sources: BTreeMap::new(),
            entry: String::new(),
            budget: 0,
        }
    }

    pub(crate) fn workflow(&mut self, parser: Parser, provider: &str, file: &str) -> Option<Workflow> {
        (self.entry, self.budget) = (file.to_owned(), MAX_EXPANSION);
        let read = self.repo.read_text(file, caps::FILE).and_then(|text| match parser {
            Parser::GithubActions => {
                self.each_document(&text, Format::Github, |reader, _, root| github::read(reader, root))
            }
            Parser::GitlabCi => self.each_document(&text, Format::OtherYaml, gitlab::read),
            Parser::Circleci => {
                self.each_document(&text, Format::OtherYaml, |reader, _, root| circleci::read(reader, root))
            }
            Parser::AzurePipelines => {
                self.each_document(&text, Format::OtherYaml, |reader, _, root| azure::read(reader, root))
            }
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

    /// Reads the actions that the repository offers and no workflow of its own uses.
    pub(crate) fn unused_actions(&mut self) -> Result<Vec<Uses>, Refusal> {
        let mut all = Vec::new();
        for file in self.repo.files(&["action.{yml,yaml}", ".github/actions/**/action.{yml,yaml}"])? {
            (self.entry, self.budget) = (file.clone(), MAX_EXPANSION);
            github::keep_action(self, &file, 0, &mut all);
        }
        Ok(all)
    }

    fn each_document(
        &mut self,
        text: &str,
        format: Format,
        read: fn(&mut Self, &Node<'_>, &Node<'_>) -> Workflow,
    ) -> Result<Workflow, Refusal> {
        let Documents { header, roots } = Documents::parse(text)?;
        self.sources.insert(self.entry.clone(), Source::new(format, text));
        Ok(roots.iter().map(|root| read(self, &header, root)).fold(Workflow::default(), Workflow::followed_by))
    }

    fn accept<T>(&mut self, file: &str, result: Result<T, Refusal>) -> Option<T> {
        accept_or_skip(self.report, "ci", "ci.workflow_parse_error", file, result)
    }

    /// Hands each document of a file that a pipeline refers to over to `visit`.
    /// Gives false only if there is no such file.
    fn with_file(
        &mut self,
        file: &str,
        format: Format,
        depth: usize,
        mut visit: impl FnMut(&mut Self, &Node<'_>),
    ) -> bool {
        self.with_header_and_file(file, format, depth, |reader, _, root| visit(reader, root))
    }

    /// Like [`Self::with_file`], with the file's header before each document.
    fn with_header_and_file(
        &mut self,
        file: &str,
        format: Format,
        depth: usize,
        mut visit: impl FnMut(&mut Self, &Node<'_>, &Node<'_>),
    ) -> bool {
        let Some(read) = optional(self.repo.read_text(file, caps::FILE)).transpose() else { return false };
        if let Some(text) = self.accept(file, read)
            && self.may_expand(depth, text.len())
            && let Some(Documents { header, roots }) = self.accept(file, Documents::parse(&text))
        {
            // Being included by another provider must not hide a file from GitHub's rules.
            if self.sources.get(file).is_none_or(|known| known.format != format && format == Format::Github) {
                self.sources.insert(file.to_owned(), Source::new(format, &text));
            }
            for root in &roots {
                visit(self, &header, root);
            }
        }
        true
    }

    fn may_expand(&mut self, depth: usize, bytes: usize) -> bool {
        let left = self.budget.checked_sub(bytes.max(64)).filter(|_| depth < MAX_DEPTH);
        self.budget = left.unwrap_or(0);
        if left.is_none() {
            self.report.warn("ci.depth_cap_exceeded", &self.entry, TOO_LARGE).lower(Confidence::Low);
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

struct Documents<'t> {
    /// The document with `spec` that GitLab puts before a pipeline, or null.
    header: Node<'t>,
    /// At least one.
    roots: Vec<Node<'t>>,
}

impl<'t> Documents<'t> {
    fn parse(text: &'t str) -> Result<Self, Refusal> {
        let mut documents = yaml::parse_all(text)?;
        let last = documents.pop().unwrap_or_default();
        if !last.is_map() && !last.is_null() {
            return Err(Refusal::malformed(last.line(), "it does not hold a YAML map"));
        }
        let is_body = |root: &Node<'_>| root.entries().any(|(key, _)| key != "spec");
        let (mut roots, headers): (Vec<_>, Vec<_>) = documents.into_iter().partition(is_body);
        roots.push(last);
        Ok(Self { header: headers.into_iter().find(Node::is_map).unwrap_or_default(), roots })
    }
}
