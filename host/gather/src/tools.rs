//! Asks a local program for its version, in a way that the scanned repository has no say in.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;
use std::{env, thread};

use codegenie_repo::Root;
use rustix::process::{Pid, Signal, kill_process_group};

/// The programs that a manifest's `tools` may name. Not a catalog: each is code that runs unconfined.
pub(crate) const ALLOWED: [&str; 1] = ["node"];
const TIME_LIMIT: Duration = Duration::from_secs(5);
const MAX_BYTES: u64 = 256;

#[derive(Debug, Default)]
pub(crate) struct Tools([OnceLock<Option<String>>; ALLOWED.len()]);

impl Tools {
    /// The first line that `tool --version` prints. It runs at most once.
    pub(crate) fn version(&self, tool: &str, root: &Root) -> Option<String> {
        let index = ALLOWED.iter().position(|allowed| *allowed == tool)?;
        self.0[index].get_or_init(|| run(tool, root)).clone()
    }
}

fn run(tool: &str, root: &Root) -> Option<String> {
    let home = env::home_dir();
    // Scanning one package of a checkout doesn't make the checkout's `node_modules/.bin` safe.
    let checkout =
        root.path().ancestors().find(|folder| folder.join(".git").exists() && Some(*folder) != home.as_deref());
    let checkout = checkout.and_then(|folder| Root::open(folder).ok());
    let safe = |path: &Path| path.is_absolute() && !checkout.as_ref().unwrap_or(root).controls(path);

    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).filter(|folder| safe(folder)).collect();
    let executable =
        |path: &Path| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    let program = folders.iter().map(|folder| folder.join(tool)).find(|path| executable(path) && safe(path))?;

    let mut child = Command::new(program)
        .arg("--version")
        .current_dir("/")
        .env_clear()
        .env("PATH", env::join_paths(&folders).ok()?)
        .envs(home.clone().filter(|home| safe(home)).map(|home| ("HOME", home)))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .ok()?;
    let (stdout, group) = (child.stdout.take()?, Pid::from_child(&child));
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut printed = Vec::new();
        let read = stdout.take(MAX_BYTES).read_to_end(&mut printed);
        let succeeded = child.wait().is_ok_and(|status| status.success());
        sender.send((read.is_ok() && succeeded).then_some(printed))
    });
    let Ok(printed) = receiver.recv_timeout(TIME_LIMIT) else {
        // A version manager's shim has children of its own.
        let _ = kill_process_group(group, Signal::KILL);
        return None;
    };
    Some(String::from_utf8_lossy(&printed?).lines().next()?.trim().to_owned())
}
