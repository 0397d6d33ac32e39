//! The `claude` engine, with a stand-in that speaks its stream.

use super::*;

/// Logs each call, and then does as `script` says. `$prompt` is what it was asked.
fn stand_in(project: &Project, script: &str) {
    let start =
        r#"prompt=$(cat); echo "$*" >> "$HOME/flags"; echo '{"type":"system","subtype":"init","session_id":"s-1"}'"#;
    project.program("../bin/claude", &format!("{start}\n{script}"));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn claude_gets_no_tool_that_runs_anything_and_continues_its_session() {
    let project = Project::new();
    let used = json!({"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "Write", "input": {"content": token()}}]}});
    stand_in(
        &project,
        &format!(
            r#"case $prompt in
             *"did not pass"*) printf '{RIGHT}' > sum.js; echo "gitdir: /elsewhere" > .git ;;
             *"Review this"*) echo x > sum.js; echo x > extra.js ;;
             *"Add two numbers"*) printf '{WRONG}' > sum.js; echo '{used}' ;;
           esac
           echo '{{"type":"result","subtype":"success","is_error":false,"result":"Fine."}}'"#
        ),
    );
    Run::of(&mut project.bare("--push-pr --model opus --fix-failing-base")).exits(0, "building with Claude Code");
    assert_eq!(
        (project.changed().as_str(), project.remote(&format!("show {BRANCH}:sum.js")).as_str()),
        ("sum.js", RIGHT.trim())
    );
    assert!(project.audit().contains(r#""tool":"Write","arguments":{"content":"<REDACTED:github_token>"}"#));
    insta::assert_snapshot!(project.read("../home/flags"));
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn success_is_read_from_the_result_event_and_not_the_exit_code() {
    let project = Project::new();
    for (ending, cause) in [
        (
            r#"echo '{"type":"result","subtype":"success","is_error":true,"result":"Credit is too low"}'"#,
            "Credit is too low",
        ),
        (
            r#"echo '{"type":"result","subtype":"error_during_execution","is_error":true,"errors":["One","Two"]}'"#,
            "reported `error_during_execution`: One; Two",
        ),
        ("echo not logged in >&2", "exited with 0 and gave no result: not logged in"),
        ("sleep 600", "ran out of time"),
    ] {
        stand_in(&project, &format!("printf '{RIGHT}' > sum.js; {ending}"));
        Run::of(&mut project.bare("--engine claude --push-pr --agent-timeout 2")).exits(1, cause).prints("stopped");
    }
    assert_eq!((project.changed().as_str(), project.forge_verbs().as_str()), ("sum.js", ""));
}

/// A stand-in that writes the right code, prints `events`, and then does as `then` says.
fn printing(project: &Project, events: &[Value], then: &str) {
    let lines: String = events.iter().map(|event| format!("echo '{event}'\n")).collect();
    stand_in(project, &format!("printf '{RIGHT}' > sum.js\n{lines}{then}"));
}

fn reading(reply: &str) -> Value {
    let call = json!({"type": "tool_use", "name": "Read", "input": {"file_path": "sum.js"}});
    let usage = json!({"input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 1});
    json!({"type": "assistant", "message": {"id": reply, "content": [call], "usage": usage}})
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_turn_that_claude_did_not_finish_does_not_pass() {
    let success = |reason| json!({"type": "result", "subtype": "success", "result": "Fine.", "stop_reason": reason});
    for (events, why) in [
        (vec![json!({"type": "result", "subtype": "error_max_turns"})], "the model used all of its 50 replies"),
        (vec![success("max_tokens")], "the model's last reply was cut short (max_tokens)"),
        ([vec![reading("a"); 5], vec![success("end_turn")]].concat(), "the model repeated the same calls 5 times"),
    ] {
        let project = Project::new();
        printing(&project, &events, "");
        project.assert_unfinished(&Run::of(&mut project.bare("--push-pr --no-reflect --verify-passes 0")), why);
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn each_reply_of_claudes_is_counted_once() {
    let project = Project::new();
    let usage = json!({"input_tokens": 200, "cache_read_input_tokens": 1800, "output_tokens": 70});
    let result = json!({"type": "result", "subtype": "success", "result": "Fine.", "usage": usage});
    printing(&project, &[reading("a"), reading("a"), reading("b"), result], "");
    Run::of(&mut project.bare("--no-reflect")).succeeds().prints("2,070 (2,000 in, 70 out)\n");
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn claude_is_ended_as_soon_as_it_is_out_of_tokens() {
    let project = Project::new();
    printing(&project, &[reading("a"), reading("b")], r#"sleep 20; touch "$HOME/went-on""#);
    Run::of(&mut project.bare("--max-tokens 1500")).exits(1, "the limit is 1,500").prints("sum.md: stopped");
    assert!(!project.home.join("went-on").exists());
}
