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

    /// The model writes `sum.js`, and then the server refuses it.
    fn stop_after_writing(&self, content: &str) {
        self.model([write("sum.js", content), Reply::status(402)]).implement("").exits(1, "answered 402");
    }

    /// Puts the state of a stopped run as the first release wrote it, with this `progress`.
    fn save_as_first_release(&self, progress: Value) {
        let file = self.state().join("state.json");
        let now = read_json(&file);
        let state = json!({
            "version": 1,
            "repository": now["repository"],
            "spec": now["spec"],
            "engine": {"kind": "huggingface", "model": null, "endpoint": now["engine"]["endpoint"]},
            "verify": [],
            "base": {"commit": now["base"]["commit"], "branch": "main"},
            "git_dir": now["git_dir"],
            "progress": progress,
        });
        std::fs::write(file, state.to_string()).unwrap();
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
    let check = format!("rm sum.js || exit; {HANG}");
    let mut child = project.start_until_it_hangs(project.command("").args(["--verify", &check]));
    child.kill().and_then(|()| child.wait()).unwrap();
    project.assert_nothing_is_left_running();
    project.model([]).resume("--no-reflect --verify true").succeeds();
    assert_eq!((project.changed().as_str(), project.asked().len()), ("sum.js", 0));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_resumed_run_sees_an_edited_spec() {
    let project = Project::new();
    project.stop_after_writing(RIGHT);
    project.write("docs/specs/sum.md", "# Add `sum`\n\nAdd any count of numbers.\n");
    project.model([]).resume("--no-reflect").exits(0, "the spec has changed");
    let history = project.asked()[0]["messages"].to_string();
    assert!(history.contains("any count") && history.contains("already done") && !history.contains("Add two numbers"));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn stopped_runs_are_listed_and_can_be_abandoned() {
    let project = Project::new();
    project.run("implement --list").exits(0, "no stopped run");
    project.stop_after_writing(WRONG);
    let id = project.id();
    let listed = project.run("implement --list").succeeds();
    listed.prints(&format!("{id}: stopped while building")).prints("docs/specs/sum.md").prints("answered 402");

    project.run("implement --abandon sum").exits(2, &format!("did you mean `{id}`?"));
    project.run(&format!("implement --abandon {id}")).succeeds().prints("abandoned");
    assert_eq!(project.run("implement --list").succeeds().stdout, "");
    assert!(!project.state().join("worktree").exists() && project.audit().contains("answered 402"));
    project.resume("").exits(2, "there is no run");
    project.git(&format!("switch -q {BRANCH}"));
    assert_eq!(project.read("sum.js"), WRONG);
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_run_that_is_under_way_is_not_abandoned() {
    let project = Project::new();
    let mut child = project.start_until_it_hangs(&mut project.model([shell(HANG)]).command(""));
    project.run("implement --list").succeeds().prints("under way");
    project.run(&format!("implement --abandon {}", project.id())).exits(1, "already under way");
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    child.wait().unwrap();
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_run_that_the_first_release_stopped_is_resumed() {
    let project = Project::new();
    project.stop_after_writing(WRONG);
    let memory = json!([
        {"role": "system", "content": "You implement one spec."},
        {"role": "user", "content": "Implement this spec.\n\n# Add `sum`\n\nAdd two numbers.\n"},
        {"role": "assistant", "content": "", "tool_calls": [tool_call("write", json!({"path": "sum.js", "content": WRONG}))]},
        {"role": "tool", "tool_call_id": "1", "content": "Wrote 31 bytes."},
        {"role": "assistant", "content": "Done."},
    ]);
    let checks = json!([{"what": "npm run test", "failure": "It exited with 1.\n-1 == 3"}]);
    project.save_as_first_release(json!({
        "phase": "fix", "fixes": 1, "is_staged": false, "written": ["sum.js"], "memory": memory, "summary": "Done.",
        "report": {"verdict": "failed", "checks": checks, "has_secrets": false, "strays": []}, "review": null,
    }));
    project.run("implement --list").succeeds().prints("stopped while fixing");
    project.model([write("sum.js", RIGHT)]).resume("--no-reflect").exits(0, "fixing, round 1 of 3");
    let asked = project.asked();
    let (last, history) = items(&asked[0]["messages"]).split_last().unwrap();
    assert_eq!(history, items(&memory));
    assert!(last["content"].as_str().unwrap().contains("-1 == 3"));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_turn_that_ran_out_of_replies_under_the_first_release_stays_unfinished() {
    let project = Project::new();
    project.stop_after_writing(RIGHT);
    project.save_as_first_release(json!({
        "phase": "verify", "fixes": 0, "is_staged": false, "written": ["sum.js"], "memory": null,
        "summary": "The model was stopped after 50 replies.", "report": null, "review": null,
    }));
    let run = project.model([]).resume("--push-pr --no-reflect --verify-passes 0");
    project.assert_unfinished(&run, "the model used all of its replies");
}
