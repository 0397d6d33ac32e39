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

fn refusal(status: u16, body: Value) -> Reply {
    Reply::Whole(status, Vec::new(), body.to_string())
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_overflows_of_text_generation_inference_and_together_are_known() {
    let project = Project::new();
    project.write("long.txt", "a line of text\n".repeat(1000)).commit();
    let read = |line: u32| call("read", json!({"path": "long.txt", "line": line}));
    let too_many = "Input validation error: `inputs` must have less than 4096 tokens. Given: 9000";
    let no_room = "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8193. Given: 9000";
    project.model([
        read(1),
        read(2),
        refusal(422, json!({"error": too_many, "error_type": "validation"})),
        read(3),
        refusal(400, json!({"error": {"message": no_room, "type": "invalid_request_error", "code": null}})),
        write("sum.js", RIGHT),
    ]);
    project.implement("--no-reflect").succeeds();
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn reasoning_and_signatures_are_sent_back_in_later_turns_and_after_a_stop() {
    let project = Project::new();
    let signature = json!({"google": {"thought_signature": "c2lnbmF0dXJl"}});
    let mut signed = tool_call("write", json!({"path": "sum.js", "content": WRONG}));
    signed["extra_content"] = signature.clone();
    let calling = json!({"role": "assistant", "content": "", "tool_calls": [signed], "reasoning_content": "First."});
    let ending = json!({"role": "assistant", "content": "Done.", "reasoning_content": "", "extra_content": signature});
    project
        .model([message(calling.clone()), message(ending.clone()), Reply::status(402)])
        .implement("--fix-failing-base")
        .exits(1, "402");
    let before = project.asked().pop().unwrap();
    project.model([write("sum.js", RIGHT)]).resume("--no-reflect").succeeds();
    for request in [&before, &project.asked()[0]] {
        assert_eq!([&request["messages"][2], &request["messages"][4]], [&calling, &ending]);
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn a_minute_of_rate_limits_is_waited_out_in_plain_sight() {
    let project = Project::new();
    let first = std::sync::OnceLock::new();
    let server = Server::start(move |request| match first.get_or_init(|| request.at).elapsed().as_secs() {
        0..60 => refusal(429, json!({"error": {"message": "Slow down"}})),
        _ if request.body.contains("Wrote") => say("Done."),
        _ => write("sum.js", RIGHT),
    });
    Run::of(&mut project.bare(&format!("--endpoint {}/v1 --no-reflect", server.url)))
        .exits(0, "trying again in 16.0 s, since the server answered 429: Slow down");
    assert!(server.requests().len() < 15);
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_servers_own_words_are_shown() {
    let project = Project::new();
    for (status, body, shown) in [
        (200, json!({"error": {"message": "No credit"}}), "sent no chat completion: No credit"),
        (404, json!({"detail": "No such model"}), "answered 404: No such model"),
        (422, json!({"detail": [{"loc": ["body"], "msg": "No tools"}]}), "answered 422: No tools"),
    ] {
        project.model([refusal(status, body)]).implement("").exits(1, shown);
    }
}

#[test]
#[ignore = "needs bubblewrap and Node"]
fn the_key_comes_from_the_variable_that_is_named_and_is_kept_out_of_every_file() {
    let project = Project::new();
    project.implement("--api-key-env MY_KEY").exits(1, "`MY_KEY`, which `--api-key-env` names, is not set");
    let keys = [("MY_KEY", "open-sesame"), ("HF_TOKEN", "not-this-one")];
    project.model([refusal(401, json!({"error": "open-sesame is wrong"}))]);
    let run = Run::of(project.command("--api-key-env MY_KEY").envs(keys)).exits(1, "<REDACTED:token> is wrong");
    let saved = std::fs::read_to_string(project.state().join("state.json")).unwrap();
    assert!(![run.stdout, run.stderr, project.audit(), saved].concat().contains("open-sesame"));

    project.model([write("sum.js", RIGHT)]);
    Run::of(project.bare(&format!("--resume {}", project.id())).envs(keys)).succeeds();
    assert!(project.server.requests().iter().all(|request| request.headers["authorization"] == "Bearer open-sesame"));
}
