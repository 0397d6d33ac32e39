//! The chat engine, with a server and a model that misbehave.

use super::*;

#[test]
#[ignore = "needs bubblewrap and Node"]
fn mistakes_are_answered_and_passing_failures_retried() {
    let project = Project::new();
    project.write("dos.txt", "one\r\ntwo\r\n").commit();
    project.model([
        Reply::status(429).header("retry-after", 0),
        Reply::status(503),
        call("write", r#"{"path": "sum.js", "con"#),
        call("write", json!({"path": "sum.js"})),
        call("delete", "{}"),
        call("edit", json!({"path": "dos.txt", "old": "o", "new": "x"})),
        call("edit", json!({"path": "dos.txt", "old": "one\ntwo", "new": "1\n2"})),
        call("read", json!({"path": "./dos.txt", "line": 2})),
        call("search", json!({"pattern": "sum\\(1"})),
        call("list", json!({"path": "docs"})),
        write("sum.js", RIGHT),
    ]);
    Run::of(project.command("--no-reflect --model tiny").env("HF_TOKEN", "open-sesame")).succeeds();

    let expected = [
        "Error: the arguments are not",
        "Error: missing field `content`",
        "Error: there is no such tool",
        "Error: `old` must",
        "Wrote 6 bytes",
        "2\n",
        "sum.test.js:1: ",
        "docs/specs/sum.md\n",
    ];
    project.told()[2..].iter().zip(expected).for_each(|(answer, start)| assert!(answer.starts_with(start), "{answer}"));
    let last = project.asked().pop().unwrap();
    assert_eq!([&last["model"], &last["messages"][2]["tool_calls"][0]["function"]["arguments"]], ["tiny", "{}"]);
    assert!(
        project
            .server
            .requests()
            .iter()
            .all(|request| request.method == "POST" && request.headers["authorization"] == "Bearer open-sesame")
    );
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_refusal_stops_the_run_without_its_token_and_iterations_are_bounded() {
    let project = Project::new();
    project.model([Reply::Whole(401, Vec::new(), json!({"error": {"message": "open-sesame is wrong"}}).to_string())]);
    Run::of(project.command("").env("HF_TOKEN", "open-sesame")).exits(1, "answered 401: <REDACTED:token> is wrong");
    project.model((0..9).map(|_| Reply::status(500).header("retry-after", 0))).implement("").exits(1, "answered 500");
    assert_eq!(project.asked().len(), 6);
    project
        .model((0..9).map(|_| call("list", "")))
        .implement("--max-iterations 2 --verify-passes 0")
        .exits(1, "No file was changed");
    assert_eq!(project.asked().len(), 2);
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_history_is_trimmed_when_the_server_says_that_it_is_too_long() {
    let project = Project::new();
    project.write("long.txt", "a line of text\n".repeat(1000)).commit();
    let read = || call("read", json!({"path": "long.txt"}));
    let too_long = Reply::Whole(
        400,
        Vec::new(),
        r#"{"error": {"message": "the request exceeds the available context size"}}"#.to_owned(),
    );
    project.model([read(), read(), too_long, write("sum.js", RIGHT)]).implement("--no-reflect").succeeds();
    let [.., refused, trimmed, _] = &project.asked()[..] else { panic!() };
    assert!(trimmed.to_string().len() + 10_000 < refused.to_string().len());
    assert_eq!(trimmed["messages"][1], refused["messages"][1]);
}
