//! A pipeline as it is read: what the slice tells of it, and what choosing its commands needs besides.

use std::collections::{BTreeMap, BTreeSet};

use codegenie_facts::slices::ci::{self, Uses};

/// How deep actions, includes, templates and references may call each other.
pub(crate) const MAX_DEPTH: usize = 20;
/// What `ci.depth_cap_exceeded` says.
pub(crate) const TOO_LARGE: &str =
    "what it refers to goes in a circle or grows too large, so some commands are left out";

/// A file that was read, kept for the rules.
pub(crate) struct Source {
    pub(crate) format: Format,
    pub(crate) text: String,
    pub(crate) filled: Filled,
}

/// For each text that refers to GitLab's inputs, what the includes of its file made of it.
pub(crate) type Filled = BTreeMap<String, BTreeSet<String>>;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Format {
    /// A workflow or an action. One file can be named as both, so the rules go by what it holds.
    Github,
    /// Another provider's pipeline, include or template.
    OtherYaml,
    /// Its scripts, each with the line on which it starts.
    Jenkinsfile(Vec<(u32, String)>),
}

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

impl Source {
    pub(crate) fn new(format: Format, text: &str) -> Self {
        Self { format, text: text.to_owned(), filled: Filled::new() }
    }
}

impl Workflow {
    /// Adds the next YAML document of the same file.
    pub(crate) fn followed_by(mut self, next: Self) -> Self {
        self.triggers.extend(next.triggers);
        self.jobs.extend(next.jobs);
        Self { name: next.name.or(self.name), ..self }
    }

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
