//! Follows `include` and `extends` from the compose files of a repository to their services.

use std::collections::BTreeSet;

use codegenie_facts::slices::deployment::Workload;
use codegenie_probe_common::variables;
use codegenie_sdk::{Confidence, path};

use crate::compose::{Definition, Extends, Service};
use crate::files::Files;

/// Levels of `extends` above one service.
const MAX_DEPTH: usize = 32;
/// Bases visited for one service. Only a file of several documents can give one more than a chain.
const MAX_VISITS: usize = 256;
/// Bytes that all services together may inherit. Many that extend one large base would else fill the slice.
const MAX_INHERITED: usize = 16 << 20;

/// A service is listed under the file that defines it, however many include that file.
pub(crate) fn workloads(files: &mut Files<'_>) -> Vec<Workload> {
    let mut pending = files.compose_paths.clone();
    let mut seen: BTreeSet<String> = pending.iter().cloned().collect();
    let mut resolver = Resolver { files, budget: MAX_INHERITED, chain: Vec::new(), visits: 0, is_cut_short: false };
    let mut workloads = Vec::new();
    while let Some(file) = pending.pop() {
        let Some(parsed) = resolver.files.compose_file(&file) else { continue };
        for (written, line) in &parsed.includes {
            match locate(&file, written).filter(|included| resolver.files.compose_file(included).is_some()) {
                Some(included) => pending.extend(seen.insert(included.clone()).then_some(included)),
                None => resolver.unresolved((&file, *line), &format!("`{written}`")),
            }
        }
        for (name, definitions) in &parsed.services {
            for definition in definitions {
                workloads.push(resolver.service(&file, name, definition).into_workload(&file, name));
            }
        }
    }
    workloads
}

/// The path in the repository that `file` names. A variable counts as its default.
pub(crate) fn locate(file: &str, written: &str) -> Option<String> {
    let filled = variables::expand(written, |_| None);
    path::resolve(path::parent(file), &filled).filter(|_| !filled.contains([':', '$']))
}

struct Resolver<'a, 'f> {
    files: &'a mut Files<'f>,
    budget: usize,
    /// The file and name of each service on the way from the one at hand.
    chain: Vec<(String, String)>,
    visits: usize,
    is_cut_short: bool,
}

impl Resolver<'_, '_> {
    fn service(&mut self, file: &str, name: &str, definition: &Definition) -> Service {
        let Some(extends) = &definition.extends else { return definition.own.clone() };
        self.chain = vec![(file.to_owned(), name.to_owned())];
        self.visits = 0;
        let mut service = Service::default();
        self.inherit(&mut service, file, extends);
        service.apply(&definition.own);
        if std::mem::take(&mut self.is_cut_short) {
            let message = format!("what `{name}` extends goes in a circle or on too far, so some of it is left out");
            let place = (file, extends.line);
            self.files.report.warn("deployment.depth_cap_exceeded", place, message).lower(Confidence::Low);
        }
        service
    }

    /// Lays what `extends` names, which stands in `file`, over `service`: the farthest base first.
    fn inherit(&mut self, service: &mut Service, file: &str, extends: &Extends) {
        let base_file = extends.file.as_ref().map_or(Some(file.to_owned()), |written| locate(file, written));
        let parsed = base_file.as_ref().and_then(|base_file| self.files.compose_file(base_file));
        let definitions = parsed.as_ref().and_then(|parsed| parsed.services.get(&extends.service));
        let (Some(base_file), Some(definitions)) = (base_file, definitions) else {
            let what = format!("the service `{}` of `{}`", extends.service, extends.file.as_deref().unwrap_or(file));
            return self.unresolved((file, extends.line), &what);
        };
        let link = (base_file.clone(), extends.service.clone());
        if self.chain.len() > MAX_DEPTH || self.chain.contains(&link) {
            self.is_cut_short = true;
            return;
        }
        self.chain.push(link);
        for definition in definitions {
            if !self.may_copy(&definition.own) {
                break;
            }
            if let Some(further) = &definition.extends {
                self.inherit(service, &base_file, further);
            }
            let mut base = definition.own.clone();
            base.relocate(path::parent(&base_file), path::parent(&self.chain[0].0));
            service.apply(&base);
        }
        self.chain.pop();
    }

    fn may_copy(&mut self, base: &Service) -> bool {
        self.visits += 1;
        if self.budget > 0 {
            self.budget = self.budget.saturating_sub(base.weight());
        }
        let is_allowed = self.budget > 0 && self.visits <= MAX_VISITS;
        self.is_cut_short |= !is_allowed;
        is_allowed
    }

    fn unresolved(&mut self, place: (&str, u32), what: &str) {
        let message = format!("{what} is not in the repository, so what it sets is left out");
        self.files.report.warn("deployment.include_unresolved", place, message).lower(Confidence::Medium);
    }
}
