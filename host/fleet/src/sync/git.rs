//! Runs the user's git, with their configuration and credentials, and with no way to prompt.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use codegenie_base::{Error, Result};
use codegenie_config::programs::Programs;

use super::process_group::ProcessGroup;

/// They would point git at another repository, as they do inside a hook.
const DROPPED_VARIABLES: [&str; 10] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_GRAFT_FILE",
];
const VARIABLES: [(&str, &str); 6] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    // An empty one turns `core.askPass` off too.
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    // SSH then leaves the terminal alone, and every question of its own is refused.
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
    // A local partial clone would else follow its own configuration to get what it lacks.
    ("GIT_NO_LAZY_FETCH", "1"),
];
const SETTINGS: [&str; 6] = [
    "credential.interactive=false",
    "protocol.ext.allow=never",
    "core.hooksPath=/dev/null",
    "gc.auto=0",
    "maintenance.auto=false",
    // Each fetch is one file, whose growth can be watched.
    "fetch.unpackLimit=1",
];
const TICK: Duration = Duration::from_millis(50);
const MAX_OUTPUT_BYTES: u64 = 64 << 10;
/// The lines of git's that say nothing of the cause.
const ADVICE: [&str; 3] = ["hint:", "warning:", "Warning: Permanently added"];

/// Git, for one thread.
pub(super) struct Git<'a> {
    programs: &'a Programs,
    time_limit: Duration,
    group: Option<ProcessGroup>,
}

impl<'a> Git<'a> {
    pub(super) fn new(programs: &'a Programs, time_limit: Duration) -> Self {
        Self { programs, time_limit, group: None }
    }

    /// The commit that the remote's default branch is at.
    pub(super) fn head(&mut self, remote: &str) -> Result<String> {
        let listed = self.run(None, &["ls-remote", "--", remote, "HEAD"], &|| Ok(()))?;
        let head = listed.lines().find_map(|line| line.strip_suffix("\tHEAD"));
        let is_id = |id: &&str| [40, 64].into_iter().any(|length| codegenie_base::digest::is_hex(id, length));
        let missing = || Error::failed("it has no commit, or its HEAD names a branch that it lacks");
        head.filter(is_id).map(str::to_owned).ok_or_else(missing)
    }

    /// Gives what it prints. It is ended once it is out of time, or `check` fails.
    pub(super) fn run(
        &mut self,
        git_dir: Option<&Path>,
        arguments: &[&str],
        check: &dyn Fn() -> Result<()>,
    ) -> Result<String> {
        let name = format!("git {}", arguments[0]);
        let unstarted = |error: io::Error| Error::failed(format!("cannot run `{name}`")).because(error);
        let group = self.group.take().map_or_else(ProcessGroup::start, Ok).map_err(unstarted)?;
        let mut child = group.spawn(self.command(git_dir)?.args(arguments)).map_err(unstarted)?;
        let stderr = child.stderr.take();
        let complaints = in_background(move || start_of(stderr));
        let ended = in_background(move || (start_of(child.stdout.take()), child.wait()));

        let (printed, status) = match self.wait(&name, &ended, check) {
            Ok(ended) => ended,
            Err(error) => {
                group.kill();
                return Err(error);
            }
        };
        self.group = Some(group);
        let status = status.map_err(unstarted)?;
        if status.success() {
            return Ok(printed);
        }
        // A connection that SSH keeps open may hold the pipe for good.
        let complaints = complaints.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
        Err(Error::failed(format!("`{name}` failed")).because(cause(&complaints).unwrap_or_else(|| status.to_string())))
    }

    fn command(&self, git_dir: Option<&Path>) -> Result<Command> {
        let mut git = self.programs.command("git", |name| !DROPPED_VARIABLES.contains(&name)).ok_or_else(missing)?;
        git.envs(VARIABLES).args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        git.args(git_dir.iter().flat_map(|folder| [OsStr::new("--git-dir"), folder.as_os_str()]));
        git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(git)
    }

    fn wait<T>(&self, name: &str, ended: &Receiver<T>, check: &dyn Fn() -> Result<()>) -> Result<T> {
        let started = Instant::now();
        while started.elapsed() < self.time_limit {
            match ended.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => check()?,
                ended => return ended.map_err(Error::failed),
            }
        }
        let seconds = self.time_limit.as_secs();
        Err(Error::failed(format!("`{name}` took more than {seconds} s (`--fetch-timeout`)")))
    }
}

pub(super) fn missing() -> Error {
    Error::failed("git is not on the PATH").hint("install git 2.29 or later")
}

fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || _ = sender.send(work()));
    receiver
}

/// It reads to the end, so that the writer never blocks.
fn start_of(pipe: Option<impl Read>) -> String {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        let _ = pipe.by_ref().take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes);
        let _ = io::copy(&mut pipe, &mut io::sink());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The first of git's own complaints, after what SSH or the server said just before it.
fn cause(complaints: &str) -> Option<String> {
    let is_advice = |line: &str| line.is_empty() || ADVICE.iter().any(|start| line.starts_with(start));
    let lines: Vec<&str> = complaints.lines().map(str::trim).filter(|line| !is_advice(line)).collect();
    let last = lines.iter().position(|line| line.starts_with("fatal: ")).or(lines.len().checked_sub(1))?;
    let shown = lines[last.saturating_sub(1)..=last].iter().map(|line| line.trim_start_matches("fatal: "));
    Some(shown.map(|line| line.trim_end_matches('.')).collect::<Vec<_>>().join("; "))
}
