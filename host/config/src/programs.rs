//! Finds and runs the user's own programs, in a way that the scanned repository has no say in.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use codegenie_repo::Root;
use rustix::process::{Pid, Signal, kill_process_group};

/// `PATH`, without the folders that are relative or that a repository controls.
#[derive(Clone, Debug)]
pub struct Programs {
    checkout: Option<Root>,
    folders: Vec<PathBuf>,
}

impl Programs {
    /// Those that `root` did not supply.
    pub fn outside(root: Option<&Root>) -> Self {
        let home = env::home_dir();
        // Scanning one package of a checkout doesn't make the checkout's `node_modules/.bin` safe.
        let mut above = root.into_iter().flat_map(|root| root.path().ancestors());
        let checkout = above.find(|folder| folder.join(".git").exists() && Some(*folder) != home.as_deref());
        let checkout = checkout.and_then(|folder| Root::open(folder).ok()).or_else(|| root.cloned());
        let mut programs = Self { checkout, folders: Vec::new() };
        let path = env::var_os("PATH").unwrap_or_default();
        programs.folders = env::split_paths(&path).filter(|folder| programs.is_outside(folder)).collect();
        programs
    }

    /// Whether the repository has no say in what is at `path`.
    pub fn is_outside(&self, path: &Path) -> bool {
        path.is_absolute() && self.checkout.as_ref().is_none_or(|checkout| !checkout.controls(path))
    }

    /// The folders that are searched.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Where `name` is installed.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let executable =
            |path: &Path| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
        self.folders.iter().map(|folder| folder.join(name)).find(|path| executable(path) && self.is_outside(path))
    }

    /// `name`, to be run in `/` with this `PATH`, and of the other variables only those that are `kept`.
    pub fn command(&self, name: &str, kept: impl Fn(&str) -> bool) -> Option<Command> {
        let is_kept = |name: &str, value: &Path| if name == "HOME" { self.is_outside(value) } else { kept(name) };
        let variables =
            env::vars_os().filter(|(name, value)| name.to_str().is_some_and(|name| is_kept(name, value.as_ref())));
        let mut command = Command::new(self.find(name)?);
        command.current_dir("/").env_clear().envs(variables).env("PATH", env::join_paths(&self.folders).ok()?);
        Some(command)
    }
}

/// The start of what `command` prints, if it succeeds in time.
pub fn ask(command: &mut Command, time_limit: Duration, max_bytes: u64) -> Option<String> {
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0).spawn().ok()?;
    let stdout = child.stdout.take()?;
    let group = Pid::from_child(&child);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut printed = Vec::new();
        let read = stdout.take(max_bytes).read_to_end(&mut printed);
        let succeeded = child.wait().is_ok_and(|status| status.success());
        sender.send((read.is_ok() && succeeded).then_some(printed))
    });
    let Ok(printed) = receiver.recv_timeout(time_limit) else {
        // A version manager's shim has children of its own.
        let _ = kill_process_group(group, Signal::KILL);
        return None;
    };
    Some(codegenie_sdk::text::decode(printed?))
}
