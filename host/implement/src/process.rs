//! Runs a program so that it, and all that it starts, can be ended.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use codegenie_base::{Error, Result};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGTERM};

use crate::memory;

const TICK: Duration = Duration::from_millis(10);
/// Between asking a group to end and killing it, and for its last output to arrive.
const GRACE: Duration = Duration::from_secs(1);
const MEMORY_INTERVAL: Duration = Duration::from_millis(200);
const MAX_LINE: u64 = 16 << 20;
/// Of the start of the output, and again of its end.
const KEPT_BYTES: usize = 8 << 10;
/// Of the output that is kept whole.
const MAX_FULL_BYTES: usize = 16 << 20;

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, SIGTERM, SIGINT and SIGHUP make each run stop in good order.
pub fn catch_signals() -> Result<()> {
    let catch = |number: i32| signal_hook::flag::register_usize(number, Arc::clone(&SIGNAL), number as usize).map(drop);
    [SIGTERM, SIGINT, SIGHUP]
        .into_iter()
        .try_for_each(catch)
        .map_err(|error| Error::failed(format!("cannot catch signals: {error}")))
}

/// The signal that was caught, if any was.
pub fn signal() -> Option<u8> {
    Some(SIGNAL.load(Ordering::Relaxed) as u8).filter(|number| *number != 0)
}

/// When work must stop: at a time, or at a signal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline(Instant);

impl Deadline {
    pub(crate) fn after(time: Duration) -> Self {
        Self(Instant::now() + time)
    }

    pub(crate) fn at_most(self, time: Duration) -> Self {
        Self(self.0.min(Instant::now() + time))
    }

    pub(crate) fn check(self) -> Result<()> {
        not_interrupted()?;
        if Instant::now() < self.0 {
            Ok(())
        } else {
            Err(Error::failed("the model ran out of time").hint("raise `--agent-timeout`"))
        }
    }

    pub(crate) fn sleep(self, time: Duration) -> Result<()> {
        let end = Instant::now() + time;
        while Instant::now() < end {
            self.check()?;
            std::thread::sleep(TICK);
        }
        Ok(())
    }

    /// Waits for work that can't be cancelled, and leaves it behind if need be.
    pub(crate) fn wait_for<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || _ = sender.send(work()));
        loop {
            match receiver.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => self.check()?,
                ended => return ended.map_err(Error::failed),
            }
        }
    }
}

pub(crate) fn not_interrupted() -> Result<()> {
    crate::budget::within_deadline()?;
    signal().map_or(Ok(()), |_| Err(Error::failed("it was interrupted")))
}

#[derive(Debug)]
pub(crate) struct Finished {
    /// None if it ran out of time. For a signal, 128 and its number.
    pub(crate) code: Option<i32>,
    /// The start and the end of what it printed.
    pub(crate) output: String,
    /// All that it printed, or the first 16 MiB. Lines of stdout and stderr mix in no sure order.
    pub(crate) full_output: String,
    /// Whether it printed more than `full_output` holds.
    pub(crate) is_cut: bool,
}

impl Finished {
    pub(crate) fn succeeded(&self) -> bool {
        self.code == Some(0)
    }

    /// Adds a line of our own to its output.
    pub(crate) fn note(&mut self, line: &str) {
        for output in [&mut self.output, &mut self.full_output] {
            let gap = if output.is_empty() || output.ends_with('\n') { "" } else { "\n" };
            output.extend([gap, line, "\n"]);
        }
    }

    pub(crate) fn ending(&self) -> String {
        self.code.map_or("ran out of time".to_owned(), |code| format!("exited with {code}"))
    }
}

/// Keeps whole lines where it can, since half a token no longer has a shape that can be redacted.
#[derive(Default)]
struct Excerpt {
    start: String,
    end: VecDeque<String>,
    end_bytes: usize,
    left_out: usize,
    full: String,
    is_cut: bool,
}

impl Excerpt {
    fn push(&mut self, mut line: String) {
        self.is_cut |= self.full.len() + line.len() > MAX_FULL_BYTES;
        if !self.is_cut {
            self.full.push_str(&line);
        }
        if line.len() > KEPT_BYTES {
            let kept = &line[..line.floor_char_boundary(KEPT_BYTES)];
            line = format!("{} …\n", kept.trim_end_matches(|c: char| c.is_alphanumeric() || "-_/:+=".contains(c)));
        }
        if self.end.is_empty() && self.start.len() + line.len() <= KEPT_BYTES {
            return self.start.push_str(&line);
        }
        self.end_bytes += line.len();
        self.end.push_back(line);
        while self.end_bytes > KEPT_BYTES && self.end.len() > 1 {
            self.end_bytes -= self.end.pop_front().map_or(0, |line| line.len());
            self.left_out += 1;
        }
    }

    fn finish(self, code: Option<i32>) -> Finished {
        let gap = (self.left_out > 0).then(|| format!("… {} lines are left out …\n", self.left_out));
        let output = [self.start].into_iter().chain(gap).chain(self.end).collect();
        Finished { code, output, full_output: self.full, is_cut: self.is_cut }
    }
}

/// A signal is an error; a time-out is not.
pub(crate) fn run(command: &mut Command, deadline: Deadline) -> Result<Finished> {
    converse(command, String::new(), deadline, &mut |_| false)
}

/// The same, but it is ended if its processes together hold more than `limit` bytes of memory.
pub(crate) fn run_within(command: &mut Command, deadline: Deadline, limit: u64) -> Result<Finished> {
    let measured = Cell::new(Instant::now());
    let is_over = Cell::new(false);
    let is_enough = |process: u32| {
        if measured.get().elapsed() >= MEMORY_INTERVAL {
            is_over.set(memory::exceeds(process, limit));
            measured.set(Instant::now());
        }
        is_over.get()
    };
    let mut finished = supervise(command, String::new(), deadline, &mut |_| false, &is_enough)?;
    if is_over.get() {
        finished.code = Some(128 + SIGKILL);
        finished.note(&format!("It was ended for using more than {limit} bytes of memory (`implement.memory_bytes`)."));
    }
    Ok(finished)
}

/// Gives `input` to the program, and each line of its stdout to `take`, which says whether it had a use for it.
pub(crate) fn converse(
    command: &mut Command,
    input: String,
    deadline: Deadline,
    take: &mut dyn FnMut(&str) -> bool,
) -> Result<Finished> {
    converse_until(command, input, deadline, take, &|| false)
}

/// The same, but it is ended, as at a time-out, once `is_enough` says so.
pub(crate) fn converse_until(
    command: &mut Command,
    input: String,
    deadline: Deadline,
    take: &mut dyn FnMut(&str) -> bool,
    is_enough: &dyn Fn() -> bool,
) -> Result<Finished> {
    supervise(command, input, deadline, take, &|_| is_enough())
}

/// `is_enough` is given the program's process id.
fn supervise(
    command: &mut Command,
    input: String,
    deadline: Deadline,
    take: &mut dyn FnMut(&str) -> bool,
    is_enough: &dyn Fn(u32) -> bool,
) -> Result<Finished> {
    not_interrupted()?;
    let program = command.get_program().to_owned();
    let failed = |error: io::Error| Error::cannot("run", program.as_ref(), error);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0)
        .spawn()
        .map_err(failed)?;
    let (group, stdin) = (Pid::from_child(&child), child.stdin.take());
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let (sender, lines) = mpsc::sync_channel(16);
    child.stdout.take().into_iter().for_each(|pipe| forward(pipe, true, sender.clone()));
    child.stderr.take().into_iter().for_each(|pipe| forward(pipe, false, sender.clone()));
    drop(sender);

    let mut excerpt = Excerpt::default();
    // Says whether more may come.
    let mut listen = || match lines.recv_timeout(TICK) {
        Ok((is_stdout, line)) => {
            if !(is_stdout && take(&line)) {
                excerpt.push(line);
            }
            true
        }
        Err(error) => error == RecvTimeoutError::Timeout,
    };
    // It is not reaped yet, so that its number can't pass to a stranger before the group is killed.
    let has_ended = || {
        !matches!(
            waitid(WaitId::Pid(group), WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT),
            Ok(None)
        )
    };
    let mut wait_while = |go_on: &dyn Fn() -> bool| {
        while !has_ended() && go_on() {
            if !listen() {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    };
    wait_while(&|| deadline.check().is_ok() && !is_enough(child.id()));
    let is_in_time = has_ended();
    let (_, asked) = (kill_process_group(group, Signal::TERM), Instant::now());
    wait_while(&|| asked.elapsed() < GRACE);
    let (_, killed) = (kill_process_group(group, Signal::KILL), Instant::now());
    while killed.elapsed() < GRACE && listen() {}

    let status = child.wait().map_err(failed)?;
    not_interrupted()?;
    let code = status.code().or(std::os::unix::process::ExitStatusExt::signal(&status).map(|number| 128 + number));
    Ok(excerpt.finish(code.filter(|_| is_in_time)))
}

fn forward(pipe: impl Read + Send + 'static, is_stdout: bool, lines: mpsc::SyncSender<(bool, String)>) {
    std::thread::spawn(move || {
        let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
        while pipe.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).is_ok_and(|count| count > 0)
            && lines.send((is_stdout, String::from_utf8_lossy(&line).into_owned())).is_ok()
        {
            line.clear();
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn the_limit_on_memory_is_for_all_its_processes_together() {
        let hold = "(held=$(head -c 30000000 /dev/zero | tr '\\0' x); sleep 2; :) &";
        let within = |copies: usize| {
            let script = hold.repeat(copies) + " wait";
            run_within(Command::new("sh").args(["-c", &script]), Deadline::after(Duration::from_secs(600)), 150_000_000)
        };
        assert!(within(1).unwrap().succeeded());
        assert!(within(8).unwrap().output.contains("more than 150000000 bytes of memory"));
    }

    #[test]
    fn a_flood_of_output_keeps_its_start_and_its_end() {
        let finished =
            run(Command::new("sh").args(["-c", "seq 100000; exit 3"]), Deadline::after(Duration::from_secs(600)))
                .unwrap();
        assert_eq!(finished.ending(), "exited with 3");
        assert_eq!((finished.full_output.lines().count(), finished.is_cut), (100_000, false));
        assert!(
            finished.output.starts_with("1\n2\n")
                && finished.output.ends_with("\n100000\n")
                && finished.output.len() < 3 * KEPT_BYTES
        );
    }
}
