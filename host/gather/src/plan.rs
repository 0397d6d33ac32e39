//! Settles, before any repository is touched, which probes run and on what terms.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_config::Config;
use codegenie_document::{Ecosystem, Ecosystems, ProbeName};
use codegenie_repo::Globs;
use codegenie_sandbox::Limits;

use crate::grants::{Grants, SensitiveFiles, granted};
use crate::limits;
use crate::manifest::Manifest;
use crate::probe::Probe;

/// The probes that the user asked for.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// If any are named, only these run, with what they require.
    pub only: Vec<String>,
    /// These don't run.
    pub skip: Vec<String>,
}

/// A probe with the user's settings applied.
pub(crate) struct Planned {
    pub(crate) probe: Probe,
    pub(crate) selected: bool,
    /// The probes that must be done before it starts.
    pub(crate) after: Vec<ProbeName>,
    /// The ecosystem of its graph, unless that is of tooling, and so small.
    pub(crate) bulky_graph: Option<Arc<Ecosystem>>,
    pub(crate) applies_when: Globs,
    pub(crate) grants: Grants,
    pub(crate) limits: Limits,
    pub(crate) config: Arc<str>,
}

impl Planned {
    pub(crate) fn manifest(&self) -> &Manifest {
        self.probe.manifest()
    }
}

pub(crate) fn plan(
    probes: Vec<Probe>,
    absent: &[ProbeName],
    selection: &Selection,
    config: &Config,
    sensitive: &Arc<[SensitiveFiles]>,
    ecosystems: &Ecosystems,
) -> Result<Vec<Arc<Planned>>> {
    let after: Vec<Vec<ProbeName>> = probes.iter().map(|probe| predecessors(probe.manifest(), &probes)).collect();
    let selected = Requirements::new(&probes, &after, absent, config)?.select(selection)?;
    let planned = probes.into_iter().zip(after).map(|(probe, after)| {
        let manifest = probe.manifest();
        let own = config.probes.get(manifest.name.as_str()).cloned().unwrap_or_default();
        let bad_glob =
            |error| Error::failed(format!("a glob for probe `{}` is not valid", manifest.name)).because(error);
        Ok(Arc::new(Planned {
            selected: selected.contains(manifest.name.as_str()),
            bulky_graph: manifest
                .graph
                .as_ref()
                .map(|graph| ecosystems.named(&graph.ecosystem))
                .filter(|one| !one.tooling),
            // The loader has compiled an outside probe's globs once.
            applies_when: Globs::deferred(&manifest.applies_when).map_err(bad_glob)?,
            grants: Grants::new(&manifest.reads, &granted(manifest, config), Arc::clone(sensitive))
                .map_err(bad_glob)?,
            limits: limits::of(manifest, config),
            config: serde_json::Value::Object(own.config).to_string().into(),
            after,
            probe,
        }))
    });
    planned.collect()
}

fn predecessors(manifest: &Manifest, probes: &[Probe]) -> Vec<ProbeName> {
    let graphs = probes.iter().map(Probe::manifest).filter(|other| other.graph.is_some() && manifest.follows_graphs());
    manifest.requires.iter().chain(graphs.map(|other| &other.name)).cloned().collect()
}

/// Each probe's name, and the names that it requires. All are known, and none leads back to itself.
struct Requirements<'a>(BTreeMap<&'a str, Vec<&'a str>>);

impl<'a> Requirements<'a> {
    fn new(probes: &'a [Probe], after: &'a [Vec<ProbeName>], absent: &'a [ProbeName], config: &Config) -> Result<Self> {
        let mut graph = Self(BTreeMap::new());
        for (Manifest { name, .. }, requires) in probes.iter().map(Probe::manifest).zip(after) {
            if graph.0.insert(name.as_str(), requires.iter().map(|name| name.as_str()).collect()).is_some() {
                return Err(Error::failed(format!("two probes are named `{name}`")));
            }
        }
        for name in absent {
            graph.0.entry(name.as_str()).or_default();
        }
        // Settings for an outside probe may wait for a run that has it; a built-in name is just wrong.
        for name in config.probes.keys().filter(|name| !name.contains('.')) {
            graph.known(name, || {
                Error::failed(format!("your configuration has settings for `{name}`, which is no probe"))
            })?;
        }
        let mut cleared = BTreeSet::new();
        for &name in graph.0.keys() {
            graph.check(&mut vec![name], &mut cleared)?;
        }
        Ok(graph)
    }

    fn known(&self, name: &str, error: impl Fn() -> Error) -> Result<&'a str> {
        self.0.get_key_value(name).map(|(name, _)| *name).ok_or_else(|| error().suggest(name, self.0.keys().copied()))
    }

    fn check(&self, chain: &mut Vec<&'a str>, cleared: &mut BTreeSet<&'a str>) -> Result<()> {
        let Some(&name) = chain.last().filter(|name| !cleared.contains(*name)) else { return Ok(()) };
        for &required in &self.0[name] {
            self.known(required, || Error::failed(format!("probe `{name}` requires `{required}`, which is no probe")))?;
            let repeats = chain.contains(&required);
            chain.push(required);
            if repeats {
                return Err(Error::failed(format!("probes require each other in a cycle: {}", chain.join(" → "))));
            }
            self.check(chain, cleared)?;
            chain.pop();
        }
        cleared.insert(name);
        Ok(())
    }

    fn select(&self, selection: &Selection) -> Result<BTreeSet<String>> {
        let named = |names: &[String]| -> Result<Vec<&str>> {
            names
                .iter()
                .map(|name| self.known(name, || Error::usage(format!("there is no probe named `{name}`"))))
                .collect()
        };
        let skipped = named(&selection.skip)?;
        let mut wanted =
            if selection.only.is_empty() { self.0.keys().copied().collect() } else { named(&selection.only)? };
        let mut selected = BTreeSet::new();
        while let Some(name) = wanted.pop() {
            if !skipped.contains(&name) && selected.insert(name.to_owned()) {
                wanted.extend(&self.0[name]);
            }
        }
        Ok(selected)
    }
}
