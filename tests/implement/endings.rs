//! Turns that the model did not finish, and the limits on a whole run.

use super::*;

fn ended_by(finish_reason: &str, message: Value) -> Reply {
    Reply::json(json!({"choices": [{"message": message, "finish_reason": finish_reason}]}))
}

fn cut_write(path: &str) -> Reply {
    ended_by("length", json!({"tool_calls": [tool_call("write", json!({"path": path, "content": "half"}))]}))
}

/// A reply that costs 1,000 tokens.
fn counted(message: Value) -> Reply {
    Reply::json(json!({"choices": [{"message": message}], "usage": {"prompt_tokens": 900, "completion_tokens": 100}}))
}

fn counted_write(path: &str, content: &str) -> Reply {
    counted(json!({"tool_calls": [tool_call("write", json!({"path": path, "content": content}))]}))
}

impl Project {
    #[track_caller]
    pub(super) fn assert_unfinished(&self, run: &Run, why: &str) {
        assert_eq!(read_json(&self.state().join("state.json"))["progress"]["unfinished"], why);
        assert!(run.code == Some(7) && run.stdout.contains(why) && self.is_draft(), "{run:?}");
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_model_that_runs_out_of_replies_does_not_pass_though_the_tests_do() {
    let project = Project::new();
    project.model([write("sum.js", RIGHT), call("list", "")]);
    let run = project.implement("--push-pr --no-reflect --max-iterations 2 --verify-passes 0");
    project.assert_unfinished(&run, "the model used all of its 2 replies");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_later_turn_that_finishes_makes_up_for_one_that_did_not() {
    let project = Project::new();
    project.model([write("sum.js", WRONG), call("list", ""), write("sum.js", RIGHT)]);
    project.implement("--no-reflect --max-iterations 2 --fix-failing-base").succeeds();
    assert!(project.told()[1].contains("ended early: the model used all of its 2 replies"), "{:?}", project.told());
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_calls_of_a_cut_reply_are_never_run() {
    let project = Project::new();
    project.model([cut_write("half.js"), write("sum.js", RIGHT)]).implement("--no-reflect").exits(0, "cut short");
    assert!(project.told()[0].contains("none of its tool calls was run"));
    assert_eq!(project.changed(), "sum.js");

    project.model([cut_write("half.js"), ended_by("length", json!({"content": "Next I"})), cut_write("half.js")]);
    let run = project.implement("--push-pr --no-reflect --verify-passes 0");
    project.assert_unfinished(&run, "the model's last reply was cut short (length)");
    assert_eq!((project.changed().as_str(), project.asked().len()), ("sum.js", 3));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_model_that_goes_round_in_circles_is_warned_and_then_stopped() {
    for (cycle, requests) in [(&["date +%N"][..], 6), (&["ls", "pwd"][..], 11)] {
        let project = Project::new();
        let calls = cycle.iter().cycle().take(40).map(|command| shell(command));
        project.model([write("sum.js", RIGHT)].into_iter().chain(calls));
        let run = project.implement("--push-pr --no-reflect --verify-passes 0");
        project.assert_unfinished(&run, "the model repeated the same calls 5 times");
        assert_eq!(project.asked().len(), requests);
        assert!(project.told().last().unwrap().contains("or you will be stopped"));
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn tokens_are_counted_from_usage_or_else_estimated() {
    let project = Project::new();
    project.model([counted_write("sum.js", RIGHT), counted(json!({"content": "Done."})), counted(json!({}))]);
    project.implement("").succeeds().prints("3,000 (2,700 in, 300 out)\n");
    assert!(project.audit().contains(r#""tokens":{"input":2700,"output":300,"is_estimated":false}"#));

    project.model([call("list", "")]).implement("--max-tokens 100").exits(1, "gives no `usage`").prints("estimated");
    assert_eq!(project.asked().len(), 1);
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn max_tokens_is_for_all_the_specs_and_stops_a_run_that_can_be_resumed() {
    let project = Project::new();
    project.write("docs/specs/then.md", "# Then");
    project.model([counted_write("sum.js", RIGHT), counted_write("more.js", ""), counted_write("never.js", "")]);
    project
        .implement("--max-tokens 1500 --allow-path .github/** --fix-failing-base")
        .exits(1, "the model has used 2,000 tokens, and the limit is 1,500")
        .exits(1, "docs/specs/then.md: it was not started")
        .prints("docs/specs/sum.md: stopped")
        .prints(" --fix-failing-base --allow-path '.github/**' --max-tokens 1500\n");
    assert_eq!((project.changed().as_str(), project.asked().len()), ("more.js\nsum.js", 2));
    project.model([]).resume("--no-reflect").succeeds();
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_deadline_ends_a_command_of_the_models() {
    let project = Project::new();
    project.model([write("sum.js", RIGHT), shell("sleep 600")]);
    project.implement("--deadline 10s").exits(1, "the deadline has passed").prints("sum.md: stopped");
    project.model([write("sum.js", RIGHT)]).resume("--no-reflect").succeeds();
    project.implement("--deadline soon").exits(2, "as in 900, 45m or 2h");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_deadline_ends_a_check_and_that_is_no_failure_of_the_change() {
    let project = Project::new();
    project.model([write("sum.js", RIGHT)]);
    let started = std::time::Instant::now();
    Run::of(project.command("--deadline 10").args(["--verify", "if test -e sum.js; then sleep 120; fi"]))
        .exits(1, "the deadline has passed")
        .prints("sum.md: stopped");
    assert!(started.elapsed().as_secs() < 100 && !project.audit().contains(r#""event":"verify""#));
}
