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
    Run::of(&mut project.bare("--push-pr --model opus")).exits(0, "building with Claude Code");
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
        ("echo not logged in >&2", "exited with 0 and gave no result: not logged in"),
        ("sleep 600", "ran out of time"),
    ] {
        stand_in(&project, &format!("printf '{RIGHT}' > sum.js; {ending}"));
        Run::of(&mut project.bare("--engine claude --push-pr --agent-timeout 2")).exits(1, cause).prints("stopped");
    }
    assert_eq!((project.changed().as_str(), project.forge_verbs().as_str()), ("sum.js", ""));
}
