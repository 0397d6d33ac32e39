//! The files of the repository that may deploy something, and the workloads in each.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use codegenie_facts::slices::deployment::{Chart, Workload};
use codegenie_probe_common::fixtures::Fixtures;
use codegenie_probe_common::ports::PortBudget;
use codegenie_probe_common::{accept_or_skip, optional};
use codegenie_sdk::{Confidence, Host, Node, Refusal, RefusalKind, Repo, Report, Result, caps, json, path, yaml};
use memchr::memmem;

use crate::compose::{self, ComposeFile};
use crate::outline::{Outline, WorkloadKinds};
use crate::{json_manifests, kubernetes, templates};

/// Large, and never a deployment. Not reading them also keeps this probe cached across an upgrade.
const LOCKFILES: [&str; 1] = ["pnpm-lock.yaml"];

pub(crate) struct Files<'a> {
    pub(crate) repo: &'a dyn Repo,
    pub(crate) report: &'a mut Report,
    /// Every YAML file and `Kustomization` outside fixtures, sorted.
    pub(crate) paths: Vec<String>,
    json_paths: Vec<String>,
    template_paths: Vec<String>,
    pub(crate) kinds: WorkloadKinds,
    /// The files that show by their name or content that they are compose's.
    pub(crate) compose_paths: Vec<String>,
    compose_files: BTreeMap<String, Option<Rc<ComposeFile>>>,
    workloads: BTreeMap<String, Vec<Workload>>,
    ports: PortBudget,
}

impl<'a> Files<'a> {
    pub(crate) fn list(host: &'a impl Host, report: &'a mut Report, fixtures: &Fixtures) -> Result<Self> {
        let paths = fixtures.named(host, ["*.yaml", "*.yml", "Kustomization"])?;
        Ok(Self {
            repo: host,
            report,
            paths,
            json_paths: json_manifests::candidates(host, fixtures)?,
            template_paths: templates::list(host, fixtures)?,
            kinds: WorkloadKinds::load(host)?,
            compose_paths: Vec::new(),
            compose_files: BTreeMap::new(),
            workloads: BTreeMap::new(),
            ports: PortBudget::default(),
        })
    }

    pub(crate) fn accept<T>(&mut self, file: &str, result: std::result::Result<T, Refusal>) -> Option<T> {
        accept_or_skip(self.report, "deployment", "deployment.parse_error", file, result)
    }

    /// The text of a file that is known to matter.
    pub(crate) fn text(&mut self, file: &str) -> Option<String> {
        let read = self.repo.read_text(file, caps::FILE);
        self.accept(file, read)
    }

    /// The first document of a file that should have one. Whether a tool reads more depends on its version.
    pub(crate) fn only_document<'t>(&mut self, file: &str, text: &'t str) -> Option<Node<'t>> {
        let documents = self.accept(file, yaml::parse_all(text))?;
        if documents.len() > 1 {
            let message = "it has several YAML documents, and only the first is read";
            self.report.warn("deployment.document_ignored", file, message).lower(Confidence::Medium);
        }
        Some(documents.into_iter().next().unwrap_or_default())
    }

    /// Looks into every file that is not a chart's own. Gives the Kubernetes workloads, and keeps the compose files.
    pub(crate) fn scan_all(&mut self, charts: &[Chart]) -> Vec<Workload> {
        let charts: BTreeSet<&str> = charts.iter().map(|chart| chart.path.as_str()).collect();
        let is_templates =
            |folder: &str| path::file_name(folder) == "templates" && charts.contains(path::parent(folder));
        let is_charts_own = |file: &str| {
            path::ancestors(path::parent(file)).any(is_templates)
                || (path::file_name(file).starts_with("values") && charts.contains(path::parent(file)))
        };
        let mut all = Vec::new();
        for file in self.paths.clone() {
            let name = path::file_name(&file);
            if LOCKFILES.contains(&name) || is_charts_own(&file) {
                continue;
            }
            match self.repo.read_text(&file, caps::FILE) {
                // Such as `.env.yaml`, which is withheld for what it is. A file under `.kube/` may be a manifest.
                Err(refusal) if refusal.kind == RefusalKind::NotGranted && name.starts_with('.') => {}
                read => all.extend_from_slice(self.scan(&file, read)),
            }
        }
        for file in std::mem::take(&mut self.json_paths).iter().filter(|file| !is_charts_own(file)) {
            match self.repo.read_text(file, caps::FILE) {
                Ok(text) if !json_manifests::has_manifest_keys(&text) => {}
                Err(refusal) if refusal.kind == RefusalKind::NotGranted && !json_manifests::is_kubectls(file) => {}
                read => all.extend_from_slice(self.scan(file, read)),
            }
        }
        for file in std::mem::take(&mut self.template_paths).iter().filter(|file| !is_charts_own(file)) {
            self.skim_template(file);
        }
        all
    }

    /// Reports it if its rendered form would run containers.
    fn skim_template(&mut self, file: &str) {
        let text = match self.repo.read_text(file, caps::FILE) {
            Err(refusal) if refusal.kind == RefusalKind::NotGranted && !json_manifests::is_kubectls(file) => return,
            read => self.accept(file, read).unwrap_or_default(),
        };
        if !["image", "kind", "build"].iter().any(|word| text.contains(word)) {
            return;
        }
        let outline = Outline::of(&text, &self.kinds);
        if outline.is_workload() || outline.has_services || (compose::is_named_so(file) && text.contains("image:")) {
            kubernetes::report_template(file, self.report);
        }
    }

    /// The Kubernetes workloads of a file that a kustomization names. None if there is no such file.
    pub(crate) fn workloads(&mut self, file: &str) -> Option<&[Workload]> {
        if self.workloads.contains_key(file) {
            return self.workloads.get(file).map(Vec::as_slice);
        }
        let read = optional(self.repo.read_text(file, caps::FILE)).transpose()?;
        Some(self.scan(file, read))
    }

    /// A file that is known to be compose's, whatever it looks like. None if there is no such file.
    pub(crate) fn compose_file(&mut self, file: &str) -> Option<Rc<ComposeFile>> {
        if let Some(known) = self.compose_files.get(file) {
            return known.clone();
        }
        let found = optional(self.repo.read_text(file, caps::FILE)).transpose().map(|read| {
            let text = self.accept(file, read).unwrap_or_default();
            let documents = self.documents(file, &text, true);
            Rc::new(ComposeFile::new(file, &documents, &mut self.ports, self.report))
        });
        self.compose_files.insert(file.to_owned(), found.clone());
        found
    }

    fn scan(&mut self, file: &str, read: std::result::Result<String, Refusal>) -> &[Workload] {
        let text = self.accept(file, read).unwrap_or_default();
        let holds = |word: &str| memmem::find(text.as_bytes(), word.as_bytes()).is_some();
        let is_named_compose = compose::is_named_so(file);
        let mut workloads = Vec::new();
        if is_named_compose || holds("services") || holds("kind") {
            let documents = self.documents(file, &text, is_named_compose);
            for document in &documents {
                kubernetes::collect(file, document, &mut workloads, self.report);
            }
            // Compose merges the documents of a file, so a later one need only override.
            if is_named_compose || documents.iter().any(compose::runs_something) {
                let parsed = ComposeFile::new(file, &documents, &mut self.ports, self.report);
                self.compose_files.insert(file.to_owned(), Some(Rc::new(parsed)));
                self.compose_paths.push(file.to_owned());
            }
        }
        self.workloads.entry(file.to_owned()).or_insert(workloads)
    }

    /// One broken document need not cost the others.
    fn documents<'t>(&mut self, file: &str, text: &'t str, is_compose: bool) -> Vec<Node<'t>> {
        // JSON may be indented with tabs, which YAML may not.
        if let Some(document) = file.ends_with(".json").then(|| json::parse(text).ok()).flatten() {
            return vec![document];
        }
        yaml::parse_all(text).unwrap_or_else(|_| {
            each_document(text).flat_map(|(line, part)| self.parse_part(file, line, part, is_compose)).collect()
        })
    }

    /// Most YAML has nothing to do with deployment, so a broken document matters only if it looks the part.
    fn parse_part<'t>(&mut self, file: &str, lines_before: u32, text: &'t str, is_compose: bool) -> Vec<Node<'t>> {
        let refusal = match yaml::parse_all(text) {
            Ok(documents) => return documents,
            Err(refusal) => Refusal { line: refusal.line.map(|line| line + lines_before), ..refusal },
        };
        let outline = Outline::of(text, &self.kinds);
        let may_run_containers = is_compose || outline.has_services || outline.is_workload();
        if outline.is_template {
            if may_run_containers {
                kubernetes::report_template(file, self.report);
            }
        } else if may_run_containers || outline.is_manifest() {
            self.accept::<()>(file, Err(refusal));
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
