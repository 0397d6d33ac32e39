//! Lists the runs that have not finished, and gives one up.

use std::fs;
use std::path::PathBuf;

use codegenie_base::{Error, Result};

use crate::git::Repository;
use crate::state::{Folder, Phase, Resumed, State};

/// A run that has not finished.
#[derive(Debug)]
pub struct Stopped {
    /// What `--resume` and `--abandon` take.
    pub id: String,
    /// What it was started with.
    pub origin: Resumed,
    /// What it was doing, such as `building`.
    pub phase: &'static str,
    /// Why it stopped. None if it was killed, or has not stopped.
    pub cause: Option<String>,
    /// Whether another process is working on it.
    pub is_under_way: bool,
}

/// Those of every repository, by id. One whose state can't be read is an error in its place.
pub fn stopped_runs() -> Result<Vec<Result<Stopped>>> {
    Ok(Folder::all()?.iter().filter_map(|folder| describe(folder).transpose()).collect())
}

fn describe(folder: &Folder) -> Result<Option<Stopped>> {
    let Some(State { origin, progress, .. }) = folder.load()? else { return Ok(None) };
    let phase = match progress.phase {
        Phase::Build => "building",
        Phase::Verify => "verifying",
        Phase::Fix => "fixing",
        Phase::Review => "reviewing",
        Phase::Publish => "publishing",
        Phase::Done => return Ok(None),
    };
    let is_under_way = folder.is_locked();
    Ok(Some(Stopped { id: folder.id.clone(), origin, phase, cause: progress.stopped_by, is_under_way }))
}

/// Removes a stopped run's worktree and conversation. Its branch stays, and its folder, which is returned.
pub fn abandon(id: &str) -> Result<PathBuf> {
    let mut folder = Folder::named(id)?;
    let _lock = folder.lock()?;
    let repository = match folder.load() {
        Ok(Some(state)) if state.progress.phase != Phase::Done => Repository::open(&state.origin.repository).ok(),
        Ok(_) => {
            return Err(Error::usage(format!("the run `{id}` is not stopped")).hint("`--list` shows those that are"));
        }
        // A state that can't be read is one more reason to give up.
        Err(_) => None,
    };
    let worktree = folder.worktree();
    if worktree.exists() {
        fs::remove_dir_all(&worktree).map_err(|error| {
            Error::cannot("remove", &worktree, error).hint("a test may have left a folder that needs `chmod -R u+rwX`")
        })?;
    }
    if let Some(repository) = repository {
        repository.forget_worktree(&worktree);
    }
    folder.remove_state()?;
    Ok(folder.path)
}
