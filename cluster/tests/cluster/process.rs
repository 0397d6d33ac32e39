//! Programs that run beside a test, and end with it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

/// Only a test that fails waits for this long.
const DEADLINE: Duration = Duration::from_secs(240);

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < DEADLINE, "it never came to pass");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub struct Process {
    child: Child,
    logs: TempDir,
    /// What ends it, and all its children, at once.
    last_signal: Signal,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let logs = TempDir::new().unwrap();
        let [out, err] = ["out", "err"].map(|name| File::create(logs.path().join(name)).unwrap());
        let child = command.stdin(Stdio::null()).stdout(out).stderr(err).spawn().unwrap();
        Self { child, logs, last_signal: Signal::KILL }
    }

    pub fn ended_by(mut self, signal: Signal) -> Self {
        self.last_signal = signal;
        self
    }

    pub fn stdout(&self) -> String {
        self.log("out")
    }

    pub fn stderr(&self) -> String {
        self.log("err")
    }

    /// Waits until it has printed `text`.
    #[track_caller]
    pub fn says(&mut self, text: &str) -> &mut Self {
        wait_until(|| {
            let has_ended = self.has_ended();
            let has_said = (self.stdout() + &self.stderr()).contains(text);
            assert!(has_said || !has_ended, "it ended without saying `{text}`");
            has_said
        });
        self
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub fn exits_with(&mut self, code: i32) -> &mut Self {
        wait_until(|| self.has_ended());
        assert_eq!(self.child.wait().unwrap().code(), Some(code));
        self
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        if !self.has_ended() {
            kill_process(Pid::from_child(&self.child), signal).unwrap();
        }
        self
    }

    fn log(&self, name: &str) -> String {
        let file: PathBuf = self.logs.path().join(name);
        String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal(self.last_signal).child.wait().unwrap();
        if std::thread::panicking() {
            eprintln!("--- process {}\n{:.3000}{:.3000}", self.child.id(), self.stdout(), self.stderr());
        }
    }
}
