//! Keeps git and all that it starts from outliving their time, or us, even if we are killed.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

/// The pipe that it reads closes when we die.
const WATCHDOG: &str = "read -r line || kill -s KILL 0";

/// A process group, led by a shell that ends it unless it is dropped in good order.
pub(super) struct ProcessGroup(Child);

impl ProcessGroup {
    pub(super) fn start() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHDOG]).env_clear().current_dir("/").process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(Pid::from_child(&self.0).as_raw_nonzero().get()).spawn()
    }

    /// The leader is not reaped before this, so that its number can't have passed to a stranger.
    pub(super) fn kill(self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.0.stdin.take().map(|mut pipe| pipe.write_all(b"\n"));
        let _ = self.0.wait();
    }
}
