//! Runs a shell command that can write only the worktree, and sees no home, secret or network.

mod environment;
mod visible;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fmt, fs};

use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;

use crate::git::Worktree;
use crate::inputs::Inputs;
use crate::process::{self, Deadline, Finished};
use crate::state::Folder;

/// Of the repository's git directory. Its `config` may hold credentials, and git does without it.
const GIT_PARTS: [&str; 5] = ["HEAD", "objects", "refs", "packed-refs", "shallow"];
const BUBBLEWRAP_FLAGS: &str =
    "--unshare-all --die-with-parent --new-session --cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp";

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Network {
    Closed,
    /// For the dependency install alone.
    Open,
}

pub(crate) struct Sandbox<'a> {
    kind: &'a Kind,
    worktree: PathBuf,
    /// Holds each command's own home and temporary folder, where the sandbox has none to give.
    scratch: PathBuf,
    readable: Vec<PathBuf>,
    variables: Vec<(OsString, OsString)>,
    install: environment::Install,
}

impl<'a> Sandbox<'a> {
    /// `commands` are those that will be run, whose programs must be found inside.
    pub(crate) fn new(
        kind: &'a Kind,
        inputs: &Inputs<'_>,
        folder: &Folder,
        worktree: &Worktree<'_>,
        commands: &[&str],
    ) -> Result<Self> {
        let mut readable = visible::toolchains(inputs.programs(), commands, inputs.root().path());
        readable.extend(GIT_PARTS.map(|part| inputs.repository.common_dir.join(part)));
        readable.extend(["HEAD", "index", "commondir"].map(|part| worktree.git_dir.join(part)));
        let objects = inputs.repository.common_dir.join("objects");
        let borrowed = fs::read_to_string(objects.join("info/alternates")).unwrap_or_default();
        readable.extend(
            borrowed
                .lines()
                .filter_map(|line| objects.join(line).canonicalize().ok())
                .filter(|path| path.ends_with("objects")),
        );
        readable.extend(inputs.config.implement.readable.iter().cloned());
        Ok(Self {
            kind,
            variables: environment::common(inputs, &worktree.path),
            install: environment::Install::new(inputs, folder)?,
            worktree: worktree.path.clone(),
            scratch: folder.path.clone(),
            readable,
        })
    }

    pub(crate) fn run(&self, script: &str, network: Network, deadline: Deadline) -> Result<Finished> {
        let scratch =
            tempfile::tempdir_in(&self.scratch).map_err(|error| Error::cannot("write to", &self.scratch, error))?;
        let is_open = network == Network::Open;
        let readable: Vec<&PathBuf> =
            self.readable.iter().chain(self.install.readable.iter().filter(|_| is_open)).collect();
        let (mut command, temporary) = match self.kind {
            Kind::Bubblewrap(program) => (self.bubblewrap(program, &readable, is_open), Path::new("/tmp")),
            Kind::Seatbelt(program) => (self.seatbelt(program, &readable, is_open, scratch.path()), scratch.path()),
            Kind::None => (Command::new("/usr/bin/env"), scratch.path()),
        };
        let variables = self.variables.iter().chain(self.install.variables.iter().filter(|_| is_open));
        command.args(["/bin/sh", "-c", "--", script]).current_dir(&self.worktree).env_clear().envs(variables.cloned());
        process::run(command.env("HOME", temporary).env("TMPDIR", temporary), deadline)
    }

    /// It starts from an empty file system, so that whatever is not named does not exist, sockets included.
    fn bubblewrap(&self, program: &Path, readable: &[&PathBuf], is_open: bool) -> Command {
        let mut bwrap = Command::new(program);
        bwrap.args(BUBBLEWRAP_FLAGS.split(' ')).args(is_open.then_some("--share-net"));
        for path in readable {
            match fs::read_link(path).ok().filter(|_| path.parent() == Some(Path::new("/"))) {
                Some(target) => bwrap.arg("--symlink").args([&target, path]),
                None => bwrap.arg("--ro-bind-try").args([path, path]),
            };
        }
        let (worktree, pointer) = (&self.worktree, self.worktree.join(".git"));
        bwrap.arg("--bind").args([worktree, worktree]).arg("--ro-bind").args([&pointer, &pointer]);
        bwrap.args(["--remount-ro", "/", "--chdir"]).arg(worktree).arg("--");
        bwrap
    }

    /// Paths are parameters, so none can change the profile.
    fn seatbelt(&self, program: &Path, readable: &[&PathBuf], is_open: bool, temporary: &Path) -> Command {
        let (mut command, pointer) = (Command::new(program), self.worktree.join(".git"));
        let mut profile =
            "(version 1) (deny default) (allow process-exec process-fork sysctl-read file-read-metadata) \
                           (allow signal (target same-sandbox)) (allow file-read* (literal \"/\") (subpath \"/dev\")) \
                           (allow file-write-data (literal \"/dev/null\"))"
                .to_owned();
        let reads = readable.iter().map(|path| ("allow file-read*", path.as_path()));
        let writes =
            [("allow file*", self.worktree.as_path()), ("allow file*", temporary), ("deny file-write*", &pointer)];
        for (index, (rule, path)) in reads.chain(writes).enumerate() {
            let real = path.canonicalize().unwrap_or(path.to_owned());
            command.arg("-D").arg([OsString::from(format!("P{index}=")), real.into()].join(std::ffi::OsStr::new("")));
            profile += &format!(" ({rule} (subpath (param \"P{index}\")))");
        }
        command.arg("-p").arg(profile + if is_open { " (allow network* mach-lookup system-socket)" } else { "" });
        command
    }
}
