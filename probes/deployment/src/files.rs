//! The YAML files of the repository, and the workloads in each.

use std::collections::BTreeMap;

use codegenie_probe_common::accept_or_skip;
use codegenie_probe_common::fixtures::Fixtures;
use codegenie_probe_common::ports::PortBudget;
use codegenie_sdk::{Confidence, Host, Node, Refusal, RefusalKind, Repo, Report, Result, caps, path, yaml};
use memchr::memmem;

use crate::{compose, kubernetes};
use codegenie_facts::slices::deployment::Chart;
use codegenie_facts::slices::deployment::Workload;

/// Large, and never a deployment. Not reading them also keeps this probe cached across an upgrade.
const LOCKFILES: [&str; 1] = ["pnpm-lock.yaml"];

pub(crate) struct Files<'a> {
    pub(crate) repo: &'a dyn Repo,
    pub(crate) report: &'a mut Report,
    /// Every YAML file and `Kustomization` outside fixtures, sorted.
    pub(crate) paths: Vec<String>,
    workloads: BTreeMap<String, Vec<Workload>>,
    ports: PortBudget,
}

impl<'a> Files<'a> {
    pub(crate) fn list(host: &'a impl Host, report: &'a mut Report, fixtures: &Fixtures) -> Result<Self> {
        let paths = fixtures.named(host, ["*.yaml", "*.yml", "Kustomization"])?;
        Ok(Self { repo: host, report, paths, workloads: BTreeMap::new(), ports: PortBudget::default() })
    }

    pub(crate) fn accept<T>(&mut self, file: &str, result: std::result::Result<T, Refusal>) -> Option<T> {
        accept_or_skip(self.report, "deployment", "deployment.parse_error", file, result)
    }

    /// The text of a file that is known to matter.
    pub(crate) fn text(&mut self, file: &str) -> Option<String> {
        let read = self.repo.read_text(file, caps::FILE);
        self.accept(file, read)
    }

    pub(crate) fn all_workloads(&mut self, charts: &[Chart]) -> Vec<Workload> {
        let templates: Vec<String> = charts.iter().map(|chart| path::join(&chart.path, "templates/")).collect();
        let is_charts_own = |file: &str| {
            templates.iter().any(|folder| file.starts_with(folder))
                || (path::file_name(file).starts_with("values")
                    && charts.iter().any(|chart| chart.path == path::parent(file)))
        };
        let candidates: Vec<String> = self
            .paths
            .iter()
            .filter(|file| !LOCKFILES.contains(&path::file_name(file)) && !is_charts_own(file))
            .cloned()
            .collect();
        candidates.iter().flat_map(|file| self.workloads(file).unwrap_or_default().to_vec()).collect()
    }

    /// The workloads in a file, by kind and name. None if there is no such file.
    pub(crate) fn workloads(&mut self, file: &str) -> Option<&[Workload]> {
        if !self.workloads.contains_key(file) {
            let mut found = match self.repo.read_text(file, caps::FILE) {
                Ok(text) => self.scan(file, &text),
                Err(refusal) if refusal.kind == RefusalKind::NotFound => return None,
                // Such as `.env.yaml`: it was never meant for us.
                Err(refusal) if refusal.kind == RefusalKind::NotGranted => Vec::new(),
                Err(refusal) => self.accept(file, Err(refusal)).unwrap_or_default(),
            };
            found.sort_by(|a, b| (&a.kind, &a.name).cmp(&(&b.kind, &b.name)));
            self.workloads.insert(file.to_owned(), found);
        }
        self.workloads.get(file).map(Vec::as_slice)
    }

    fn scan(&mut self, file: &str, text: &str) -> Vec<Workload> {
        let holds = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
        if !holds("services") && !holds("kind") {
            return Vec::new();
        }
        // One broken document need not cost the others.
        let documents = yaml::parse_all(text).unwrap_or_else(|_| {
            each_document(text).flat_map(|(line, part)| self.parse_part(file, line, part)).collect()
        });
        let mut workloads = Vec::new();
        for document in &documents {
            kubernetes::collect(file, document, &mut workloads);
            workloads.extend(compose::services(file, document, &mut self.ports, self.report));
        }
        workloads
    }

    /// Most YAML has nothing to do with deployment, so a broken document matters only if it looks the part.
    fn parse_part<'t>(&mut self, file: &str, lines_before: u32, text: &'t str) -> Vec<Node<'t>> {
        let refusal = match yaml::parse_all(text) {
            Ok(documents) => return documents,
            Err(refusal) => Refusal { line: refusal.line.map(|line| line + lines_before), ..refusal },
        };
        if text.lines().any(|line| kubernetes::names_workload(line) || line.trim_end() == "services:") {
            if text.contains("{{") || text.contains("{%") {
                let message = "it is a template, and is not rendered, so its workloads are left out";
                self.report
                    .warn("deployment.template_unrendered", (file, refusal.line), message)
                    .lower(Confidence::Medium);
            } else {
                self.accept::<()>(file, Err(refusal));
            }
        }
        Vec::new()
    }
}

/// Splits a stream before each `---`, giving each part with the number of lines before it.
fn each_document(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let ends = memmem::find_iter(text.as_bytes(), b"\n---").map(|at| at + 1).chain([text.len()]);
    let (mut start, mut lines) = (0, codegenie_sdk::text::Lines::new(text));
    ends.map(move |end| (lines.at(start) - 1, &text[std::mem::replace(&mut start, end)..end]))
}
