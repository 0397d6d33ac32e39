//! The operating system's sandboxes, and how each is told what a command may touch.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fmt, fs};

use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;

use super::checkout;
use crate::process::{self, Deadline};

const BUBBLEWRAP_FLAGS: &str = "--unshare-all --die-with-parent --new-session --cap-drop ALL --proc /proc --dev /dev";

pub(crate) enum Kind {
    Bubblewrap(PathBuf),
    Seatbelt(PathBuf),
    None,
}

impl Kind {
    /// A sandbox that is installed, and works here.
    pub(crate) fn choose(is_wanted: bool, programs: &Programs) -> Result<Self> {
        if !is_wanted {
            return Ok(Self::None);
        }
        let is_macos = cfg!(target_os = "macos");
        let (name, trial) = if is_macos { ("sandbox-exec", "-n no-network") } else { ("bwrap", "--ro-bind / /") };
        let refused = |why: String| {
            Error::failed(format!("there is no sandbox: {why}"))
                .hint("install bubblewrap, or pass `--no-sandbox` to let the model run anything as you")
        };
        let program = programs.find(name).ok_or_else(|| refused(format!("`{name}` is not on PATH")))?;
        let words =
            trial.split(' ').chain(BUBBLEWRAP_FLAGS.split(' ').filter(|_| !is_macos)).chain(["/bin/sh", "-c", ":"]);
        let tried = process::run(Command::new(&program).args(words), Deadline::after(Duration::from_secs(30)))?;
        if !tried.succeeded() {
            return Err(refused(format!("`{name}` {}: {}", tried.ending(), tried.output.trim())));
        }
        Ok(if is_macos { Self::Seatbelt(program) } else { Self::Bubblewrap(program) })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Bubblewrap(_) => "bubblewrap",
            Self::Seatbelt(_) => "sandbox-exec",
            Self::None => "none",
        })
    }
}

/// What one command may touch.
pub(super) struct View<'a> {
    pub(super) worktree: &'a Path,
    /// The user's own, which it must not see.
    pub(super) checkout: &'a Path,
    /// Its home and temporary folder.
    pub(super) home: &'a Path,
    pub(super) readable: Vec<&'a PathBuf>,
    /// The store, for the install.
    pub(super) writable: Option<&'a Path>,
    /// Files that bubblewrap shows, each with its place inside.
    pub(super) placed: Vec<[PathBuf; 2]>,
    pub(super) shares_network: bool,
}

impl Kind {
    /// A program that runs its further arguments within `view`.
    pub(super) fn command(&self, view: &View<'_>) -> Command {
        match self {
            Self::Bubblewrap(program) => bubblewrap(program, view),
            Self::Seatbelt(program) => seatbelt(program, view),
            Self::None => Command::new("/usr/bin/env"),
        }
    }

    /// Where a command finds the folder `home`.
    pub(super) fn home_inside<'a>(&self, home: &'a Path) -> &'a Path {
        if matches!(self, Self::Bubblewrap(_)) { Path::new("/tmp") } else { home }
    }
}

/// It starts from an empty file system, so that whatever is not named does not exist, sockets included.
fn bubblewrap(program: &Path, view: &View<'_>) -> Command {
    let View { worktree, checkout, .. } = *view;
    let mut bwrap = Command::new(program);
    bwrap.args(BUBBLEWRAP_FLAGS.split(' ')).args(view.shares_network.then_some("--share-net"));
    bwrap.arg("--bind").arg(view.home).arg("/tmp");
    let (inside, outside): (Vec<&PathBuf>, Vec<_>) =
        view.readable.iter().partition(|path| path.starts_with(checkout) && **path != checkout);
    for path in &outside {
        match fs::read_link(path).ok().filter(|_| path.parent() == Some(Path::new("/"))) {
            Some(target) => bwrap.arg("--symlink").args([&target, path]),
            None => bwrap.arg("--ro-bind-try").args([path, path]),
        };
    }
    // It may lie in a folder that is shown, such as `/usr/src`.
    if outside.iter().any(|path| checkout.starts_with(path)) {
        bwrap.arg("--tmpfs").arg(checkout);
    }
    for path in &inside {
        bwrap.arg("--ro-bind-try").args([path, path]);
    }
    for [link, target] in checkout::links(checkout, worktree, &inside) {
        bwrap.arg("--symlink").args([target, link]);
    }
    for pair in &view.placed {
        bwrap.arg("--ro-bind").args(pair);
    }
    for folder in view.writable.into_iter().chain([worktree]) {
        bwrap.arg("--bind").args([folder, folder]);
    }
    let pointer = worktree.join(".git");
    bwrap.arg("--ro-bind").args([&pointer, &pointer]);
    bwrap.args(["--remount-ro", "/", "--chdir"]).arg(worktree).arg("--");
    bwrap
}

/// Paths are parameters, so none can change the profile.
fn seatbelt(program: &Path, view: &View<'_>) -> Command {
    let mut command = Command::new(program);
    let pointer = view.worktree.join(".git");
    let mut profile = "(version 1) (deny default) (allow process-exec process-fork sysctl-read file-read-metadata) \
                       (allow signal (target same-sandbox)) (allow file-read* (literal \"/\") (subpath \"/dev\")) \
                       (allow file-write-data (literal \"/dev/null\"))"
        .to_owned();
    let reads = view.readable.iter().map(|path| ("allow file-read*", path.as_path()));
    let writes = [view.worktree, view.home].into_iter().chain(view.writable).map(|path| ("allow file*", path));
    for (index, (rule, path)) in reads.chain(writes).chain([("deny file-write*", pointer.as_path())]).enumerate() {
        let mut parameter = OsString::from(format!("P{index}="));
        parameter.push(path.canonicalize().unwrap_or(path.to_owned()));
        command.arg("-D").arg(parameter);
        profile += &format!(" ({rule} (subpath (param \"P{index}\")))");
    }
    command
        .arg("-p")
        .arg(profile + if view.shares_network { " (allow network* mach-lookup system-socket)" } else { "" });
    command
}
