//! What one spec's runs keep between them, in a folder of the user's that no sandbox can see.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use codegenie_base::digest::sha256;
use codegenie_base::files::create_private;
use codegenie_base::{Cause, Error, Result};
use codegenie_config::folders;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::git::{Base, Repository};
use crate::options::{EngineChoice, Options};
use crate::report::Report;

const FILE: &str = "state.json";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    #[default]
    Build,
    Verify,
    Fix,
    Review,
    Publish,
    Done,
}

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct State {
    version: u32,
    #[serde(flatten)]
    pub(crate) origin: Resumed,
    pub(crate) base: Base,
    /// The worktree's own git directory. Its `.git` file is never trusted to say.
    pub(crate) git_dir: Option<PathBuf>,
    pub(crate) progress: Progress,
}

/// How far one run has come.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct Progress {
    pub(crate) phase: Phase,
    pub(crate) fixes: u32,
    /// While it is set, the change is what the index has, and the files may hold something else.
    pub(crate) is_staged: bool,
    /// The files that the model's tools have written.
    pub(crate) written: BTreeSet<String>,
    /// Whatever the engine needs to go on with its conversation.
    pub(crate) memory: Value,
    pub(crate) summary: String,
    pub(crate) report: Option<Report>,
    pub(crate) review: Option<String>,
}

/// What a run was started with.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Resumed {
    /// The user's repository.
    pub repository: PathBuf,
    /// The spec.
    pub spec: PathBuf,
    /// The engine that was chosen.
    pub engine: EngineChoice,
    /// The commands that replaced the gathered ones.
    pub verify: Vec<String>,
}

impl Options {
    /// A resumed run keeps its engine and commands, unless others are named. It keeps no permission.
    pub fn resuming(self, run: Resumed) -> Self {
        let is_same_engine = self.engine.kind.is_none() || self.engine.kind == run.engine.kind;
        let earlier = if is_same_engine { run.engine } else { EngineChoice::default() };
        Self {
            engine: EngineChoice {
                kind: self.engine.kind.or(earlier.kind),
                model: self.engine.model.or(earlier.model),
                endpoint: self.engine.endpoint.or(earlier.endpoint),
            },
            verify: if self.verify.is_empty() { run.verify } else { self.verify },
            resume: true,
            ..self
        }
    }
}

impl State {
    pub(crate) fn new(origin: Resumed, base: Base, git_dir: Option<PathBuf>, progress: Progress) -> Self {
        Self { version: VERSION, origin, base, git_dir, progress }
    }
}

pub(crate) struct Folder {
    pub(crate) id: String,
    pub(crate) path: PathBuf,
}

/// What the run called `id` was started with, if it has not finished.
pub fn resume(id: &str) -> Result<Resumed> {
    let all = parent()?;
    let known: Vec<String> = fs::read_dir(&all)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    let folder = known.iter().find(|name| *name == id).map(|id| Folder { id: id.clone(), path: all.join(id) });
    match folder.map(|folder| folder.load()).transpose()?.flatten() {
        Some(state) if state.progress.phase != Phase::Done => Ok(state.origin),
        Some(state) => Err(Error::usage(format!("the run `{id}` has finished"))
            .hint(format!("to go on with its branch, name the spec `{}`", state.origin.spec.display()))),
        None => Err(Error::usage(format!("there is no run `{id}`")).suggest(id, known.iter().map(String::as_str))),
    }
}

fn parent() -> Result<PathBuf> {
    let folder = folders::state().map(|folder| folder.join("implement"));
    folder.ok_or_else(|| Error::failed("there is no home folder to work in").hint("set `XDG_STATE_HOME`"))
}

impl Folder {
    /// One for each repository and branch. It need not exist.
    pub(crate) fn of(repository: &Repository, branch: &str) -> Result<Self> {
        let digest = sha256(repository.common_dir.as_os_str().as_encoded_bytes());
        let id = format!("{}-{digest:.6}", branch.rsplit('/').next().unwrap_or(branch));
        let path = parent()?.join(&id);
        if repository.root().controls(&path) {
            return Err(Error::cannot("work in", &path, "it lies inside the repository")
                .hint("set `XDG_STATE_HOME` to a folder outside it"));
        }
        Ok(Self { id, path })
    }

    /// Makes the folder, and keeps other runs out until the file is dropped.
    pub(crate) fn lock(&mut self) -> Result<File> {
        let made = create_private(&self.path).and_then(|()| self.path.canonicalize());
        self.path = made.map_err(|error| Error::cannot("make", &self.path, error))?;
        let file = File::create(self.path.join("lock")).map_err(|error| Error::cannot("work in", &self.path, error))?;
        file.try_lock()
            .map_err(|_| Error::failed(format!("the run `{}` is already under way in another process", self.id)))?;
        Ok(file)
    }

    pub(crate) fn load(&self) -> Result<Option<State>> {
        let path = self.path.join(FILE);
        let bad = |cause: Cause| {
            Error::cannot("use", &path, cause).hint("remove that file to start afresh; the branch keeps its work")
        };
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => match serde_json::from_slice::<State>(&read.map_err(|error| bad(error.into()))?)
                .map_err(|error| bad(error.into()))?
            {
                state if state.version == VERSION => Ok(Some(state)),
                _ => Err(bad("a later codegenie wrote it".into())),
            },
        }
    }

    pub(crate) fn save(&self, state: &State) -> Result<()> {
        self.write(FILE, &serde_json::to_string(state).map_err(Error::failed)?).map(drop)
    }

    /// Replaces a file in it, and gives its path.
    pub(crate) fn write(&self, name: &str, content: &str) -> Result<PathBuf> {
        let replace = |path: &Path| -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
            file.write_all(content.as_bytes())?;
            Ok(file.persist(path).map(drop)?)
        };
        let path = self.path.join(name);
        replace(&path).map_err(|error| Error::cannot("write", &path, error)).map(|()| path)
    }
}
