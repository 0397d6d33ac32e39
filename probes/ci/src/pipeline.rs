//! A pipeline as it is read: what the slice tells of it, and what choosing its commands needs besides.

use codegenie_facts::slices::ci::{self, Uses};

#[derive(Default)]
pub(crate) struct Workflow {
    pub(crate) path: String,
    pub(crate) provider: String,
    pub(crate) name: Option<String>,
    pub(crate) triggers: Vec<String>,
    pub(crate) jobs: Vec<Job>,
    pub(crate) uses: Uses,
}

#[derive(Default)]
pub(crate) struct Job {
    pub(crate) id: String,
    pub(crate) commands: Vec<String>,
    /// The actions, orb steps and tasks that it uses, as written.
    pub(crate) actions: Vec<String>,
    /// The scripts that it hands to an action to run.
    pub(crate) wrapped_commands: Vec<String>,
    /// The local workflow that it calls.
    pub(crate) calls: Option<String>,
    /// Whether it waits for a person, a schedule or a tag, whatever starts its pipeline.
    pub(crate) occasional: bool,
    /// Which of its commands run in a folder of their own.
    pub(crate) elsewhere: Vec<usize>,
}

impl Workflow {
    pub(crate) fn publish(self) -> ci::Workflow {
        let jobs = self.jobs.into_iter().map(|Job { id, commands, .. }| ci::Job { id, commands }).collect();
        ci::Workflow { path: self.path, provider: self.provider, name: self.name, triggers: self.triggers, jobs }
    }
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
