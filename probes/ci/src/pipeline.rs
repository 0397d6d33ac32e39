//! A pipeline, in the same shape whichever provider runs it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Workflow {
    /// Its entry file.
    pub(crate) path: String,
    /// The provider that runs it.
    pub(crate) provider: String,
    /// Its own name.
    pub(crate) name: Option<String>,
    /// The names of the events that start it.
    pub(crate) triggers: Vec<String>,
    /// Its jobs, by id. GitLab's hidden jobs are none.
    pub(crate) jobs: Vec<Job>,
    #[serde(skip)]
    pub(crate) uses: Uses,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Uses {
    /// The workflow's file.
    pub(crate) path: String,
    /// The secrets that it names.
    pub(crate) secrets: BTreeSet<String>,
    /// Whether it can reach every secret, as `secrets: inherit`, `toJSON(secrets)` and a computed name do.
    pub(crate) all_secrets: bool,
    /// The remote actions and workflows that it uses.
    pub(crate) actions: BTreeSet<String>,
    /// The images of its jobs and services as written, and its `docker://` steps with that prefix.
    pub(crate) images: BTreeSet<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Job {
    /// Its key; in Azure its `job` or `deployment`, and in Jenkins its stage.
    pub(crate) id: String,
    /// Its shell steps in order, one entry a step, with those of local actions, templates and includes in place.
    pub(crate) commands: Vec<String>,
    /// The actions, orb steps and tasks that it uses, as written.
    #[serde(skip)]
    pub(crate) actions: Vec<String>,
    /// The scripts that it hands to an action to run.
    #[serde(skip)]
    pub(crate) wrapped_commands: Vec<String>,
    /// The local workflow that it calls.
    #[serde(skip)]
    pub(crate) calls: Option<String>,
    /// Whether it waits for a person, a schedule or a tag, whatever starts its pipeline.
    #[serde(skip)]
    pub(crate) occasional: bool,
    /// Which of its commands run in a folder of their own.
    #[serde(skip)]
    pub(crate) elsewhere: Vec<usize>,
}

impl Job {
    pub(crate) fn new(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }

    pub(crate) fn run(&mut self, script: &str, folder: Option<&str>) {
        if folder.is_some_and(|folder| !matches!(folder, "." | "./")) {
            self.elsewhere.push(self.commands.len());
        }
        self.commands.push(script.trim().to_owned());
    }
}
