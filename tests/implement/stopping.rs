//! Signals, time-outs and crashes, and going on after them.

use std::io::Read;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::*;

/// Holds a lock for as long as any of its processes lives, one of them in the background.
const HANG: &str = "exec 9> .codegenie-lock; flock 9; sleep 600 & touch started; sleep 600";

impl Project {
    fn start_until_it_hangs(&self, command: &mut Command) -> Child {
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !files_below(&self.home).iter().any(|file| file.ends_with("worktree/started")) {
            assert!(child.try_wait().unwrap().is_none(), "it ended early");
            std::thread::sleep(Duration::from_millis(20));
        }
        child
    }

    fn assert_nothing_is_left_running(&self) {
        self.tool(&format!("flock --timeout 60 {}/worktree/.codegenie-lock true", self.state().display())).succeeds();
    }

    fn resume(&self, flags: &str) -> Run {
        Run::of(&mut self.bare(&format!("--resume {} {flags}", self.state().file_name().unwrap().display())))
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn sigterm_ends_every_process_and_the_run_is_resumed() {
    for sandbox in ["", "--no-sandbox"] {
        let project = Project::new();
        project.model([write("sum.js", WRONG), shell(HANG)]);
        let mut child = project.start_until_it_hangs(&mut project.command(sandbox));
        project.implement(sandbox).exits(1, "already under way");
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(143));
        project.assert_nothing_is_left_running();
        assert_eq!(project.git(&format!("show {BRANCH}:sum.js")), WRONG.trim());

        project.model([write("sum.js", RIGHT)]).resume(&format!("--push-pr {sandbox}")).succeeds();
        let history = project.asked()[0]["messages"].to_string();
        assert!(history.contains("a - b") && history.contains("You were interrupted"), "{history}");
        assert_eq!(project.remote(&format!("show {BRANCH}:sum.js")), RIGHT.trim());
        project.resume("").exits(2, "has finished");
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_time_out_ends_a_command_or_a_silent_model_and_can_be_resumed() {
    let project = Project::new();
    project
        .model([shell(HANG)])
        .implement("--agent-timeout 2")
        .exits(1, "ran out of time")
        .prints("implement --resume sum-");
    project.assert_nothing_is_left_running();
    project
        .model([Reply::Raw(|stream| stream.read(&mut [0]).map(drop))])
        .resume("--agent-timeout 1")
        .exits(1, "ran out of time");
    project.model([write("sum.js", RIGHT)]).resume("").succeeds();
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_kill_during_verification_loses_none_of_the_change() {
    let project = Project::new();
    project.model([write("sum.js", RIGHT)]);
    let mut child = project.start_until_it_hangs(project.command("").args(["--verify", &format!("rm sum.js; {HANG}")]));
    child.kill().and_then(|()| child.wait()).unwrap();
    project.assert_nothing_is_left_running();
    project.model([]).resume("--no-reflect --verify true").succeeds();
    assert_eq!((project.changed().as_str(), project.asked().len()), ("sum.js", 0));
}
