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
const LOCK: &str = "lock";
pub(crate) const BRIEF: &str = "brief.md";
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
    /// Why the last turn that wrote code did not finish, as a clause. While it is set, the run can't pass.
    pub(crate) unfinished: Option<String>,
    /// Of the spec as the model was last given it.
    pub(crate) spec_digest: Option<String>,
    /// The error that stopped it, without secrets.
    pub(crate) stopped_by: Option<String>,
    /// Where it left its branch, once it is done.
    pub(crate) final_commit: Option<String>,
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
        // A key is not sent to another server unasked.
        let is_same_server = self.engine.endpoint.is_none() || self.engine.endpoint == earlier.endpoint;
        Self {
            engine: EngineChoice {
                kind: self.engine.kind.or(earlier.kind),
                model: self.engine.model.or(earlier.model),
                endpoint: self.engine.endpoint.or(earlier.endpoint),
                api_key_env: self.engine.api_key_env.or(earlier.api_key_env.filter(|_| is_same_server)),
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
    match Folder::named(id)?.load()? {
        Some(state) if state.progress.phase != Phase::Done => Ok(state.origin),
        Some(state) => Err(Error::usage(format!("the run `{id}` has finished"))
            .hint(format!("to go on with its branch, name the spec `{}`", state.origin.spec.display()))),
        None => Err(Error::usage(format!("there is no run `{id}`")).hint("`--list` shows the stopped ones")),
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

    /// Those of every repository, by id.
    pub(crate) fn all() -> Result<Vec<Self>> {
        let parent = parent()?;
        let entries = match fs::read_dir(&parent) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listed => listed.map_err(|error| Error::cannot("read", &parent, error))?,
        };
        let folders = entries.flatten().filter(|entry| entry.path().is_dir());
        let mut ids: Vec<String> = folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        ids.sort();
        Ok(ids.into_iter().map(|id| Self { path: parent.join(&id), id }).collect())
    }

    /// One that exists.
    pub(crate) fn named(id: &str) -> Result<Self> {
        let mut all = Self::all()?;
        match all.iter().position(|folder| folder.id == id) {
            Some(index) => Ok(all.swap_remove(index)),
            None => {
                let known = all.iter().map(|folder| folder.id.as_str());
                Err(Error::usage(format!("there is no run `{id}`")).suggest(id, known))
            }
        }
    }

    pub(crate) fn worktree(&self) -> PathBuf {
        self.path.join("worktree")
    }

    /// It is written as a run starts.
    pub(crate) fn brief(&self) -> PathBuf {
        self.path.join(BRIEF)
    }

    pub(crate) fn is_locked(&self) -> bool {
        File::open(self.path.join(LOCK)).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    /// Makes the folder, and keeps other runs out until the file is dropped.
    pub(crate) fn lock(&mut self) -> Result<File> {
        let made = create_private(&self.path).and_then(|()| self.path.canonicalize());
        self.path = made.map_err(|error| Error::cannot("make", &self.path, error))?;
        let file = File::create(self.path.join(LOCK)).map_err(|error| Error::cannot("work in", &self.path, error))?;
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

    pub(crate) fn remove_state(&self) -> Result<()> {
        let path = self.path.join(FILE);
        fs::remove_file(&path).map_err(|error| Error::cannot("remove", &path, error))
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
