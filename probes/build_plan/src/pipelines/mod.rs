//! Picks, for each project and step, the command of its CI that would best run on a developer's machine.

mod scripts;

use codegenie_facts::slices::build_plan;
use codegenie_probe_common::FastMap;
use codegenie_probe_common::shell::Command;
use codegenie_sdk::{Host, Result, caps, yaml};
use serde::Deserialize;

use crate::catalog::{Catalog, Manager, Runtime, Step};
use crate::files::{Files, extension};
use crate::names::{Meaning, words};
use crate::projects::Project;
use scripts::{Scanner, Sighting};

/// A longer command is a script, and no use in a plan.
const MAX_LENGTH: usize = 300;

/// Less is better: whether it needs services, and how many words it has.
type Cost = (bool, usize);

/// By folder, runtime and step.
pub(crate) struct Pipelines<'a>(FastMap<(&'a str, &'a str, Step), (Cost, build_plan::Command)>);

impl<'a> Pipelines<'a> {
    /// A pipeline that can't be read is for the `ci` probe to report.
    pub(crate) fn read(
        host: &impl Host,
        files: &Files<'a>,
        catalog: &Catalog,
        projects: &[(&Project<'a>, &Manager)],
    ) -> Result<Self> {
        #[derive(Deserialize)]
        struct Provider {
            marker_paths: Vec<String>,
        }
        let mut in_folder = FastMap::<&str, Vec<(&Project<'a>, &Manager)>>::default();
        for &(project, manager) in projects {
            in_folder.entry(project.folder).or_default().push((project, manager));
        }
        let in_use =
            catalog.runtimes.iter().filter(|runtime| projects.iter().any(|(one, _)| one.runtime.name == runtime.name));
        let tools = in_use.flat_map(|runtime| runtime.tools.values().flatten());
        let programs = codegenie_probe_common::sorted(tools.filter_map(|tool| tool.split(' ').next()));

        let mut pipelines = Self(FastMap::default());
        let providers = host.catalog_entries::<Provider>("ci_providers")?;
        for file in providers.iter().flat_map(|provider| files.matching(".", &provider.marker_paths)) {
            if catalog.names.is_other_job(file.name) {
                continue;
            }
            let text = host.read_text(file.path, caps::FILE).unwrap_or_default();
            if !programs.iter().any(|program| text.contains(program)) {
                continue;
            }
            let mut scanner = Scanner::new(&catalog.names, &text);
            match extension(file.name) {
                "yml" | "yaml" => scanner.yaml(&yaml::parse(&text).unwrap_or_default()),
                _ => scanner.jenkinsfile(),
            }
            for sighting in &scanner.found {
                for (project, manager) in in_folder.get(sighting.cwd.as_str()).into_iter().flatten() {
                    // What another manager runs would miss this one's install.
                    let mut rivals = catalog.managers_of(project.runtime);
                    if manager.runs(&sighting.command) || !rivals.any(|rival| rival.runs(&sighting.command)) {
                        pipelines.consider(catalog, project, file.path, sighting);
                    }
                }
            }
        }
        Ok(pipelines)
    }

    pub(crate) fn best(&self, project: &Project<'a>, step: Step) -> Option<build_plan::Command> {
        self.0.get(&(project.folder, project.runtime.name.as_str(), step)).map(|(_, command)| command.clone())
    }

    fn consider(&mut self, catalog: &Catalog, project: &Project<'a>, file: &str, sighting: &Sighting) {
        let Sighting { command, cwd, line, needs_services } = sighting;
        let runtime = project.runtime;
        let Some(step) = step_of(runtime, command) else { return };
        let text = &command.text;
        let is_literal = text.len() <= MAX_LENGTH && !text.contains(['$', '%', '\\']) && !text.contains("{{");
        let is_local = !text.split(' ').any(|word| catalog.names.is(Meaning::NotLocal, word));
        if !is_literal || !is_local || catalog.names.is_in(Meaning::OtherWork, text) || is_partial(runtime, command) {
            return;
        }
        let cost = (*needs_services, words(text).count());
        let key = (project.folder, runtime.name.as_str(), step);
        if self.0.get(&key).is_none_or(|(best, _)| cost < *best) {
            let kept: Vec<&str> =
                text.split(' ').filter(|word| !runtime.dropped_flags.iter().any(|flag| flag == word)).collect();
            let source = format!("{file}:{line}");
            self.0.insert(key, (cost, build_plan::Command { run: kept.join(" "), cwd: cwd.clone(), source }));
        }
    }
}

/// The step for which the command runs one of the runtime's tools, itself or through a manager's `run`.
pub(crate) fn step_of(runtime: &Runtime, command: &Command) -> Option<Step> {
    let inner = match command.words.as_slice() {
        [_, run, rest @ ..] if run == "run" && !rest.is_empty() => {
            Some(Command { text: String::new(), words: rest.to_vec() })
        }
        _ => None,
    };
    let runs = |tools: &[String]| command.runs_any(tools) || inner.as_ref().is_some_and(|inner| inner.runs_any(tools));
    runtime.tools.iter().find(|(_, tools)| runs(tools)).map(|(step, _)| *step)
}

/// Whether a flag or a path confines it to a part of the project, or sends it elsewhere.
fn is_partial(runtime: &Runtime, command: &Command) -> bool {
    command.words.iter().skip(1).any(|word| {
        let flag = word.split('=').next().unwrap_or(word);
        let is_deep_path = flag == word && word.trim_start_matches("./").trim_end_matches('/').contains('/');
        let is_module_task = word.starts_with(':');
        is_deep_path || is_module_task || runtime.narrowing.iter().any(|narrowing| narrowing == flag)
    })
}
