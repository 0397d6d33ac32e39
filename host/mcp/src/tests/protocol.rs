//! What each tool answers, and that nothing a client sends ends the session.

use super::*;

#[test]
fn every_tool_is_listed_as_read_only_with_its_arguments_described() {
    let response = Client::new().ask("tools/list", json!({}));
    let tools = response["result"]["tools"].as_array().unwrap();
    assert_eq!(
        tools.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(),
        ["brief", "build_plan", "slice", "why", "diff"]
    );
    for tool in tools {
        let hints =
            json!({"readOnlyHint": true, "destructiveHint": false, "idempotentHint": true, "openWorldHint": false});
        assert_eq!(tool["annotations"], hints);
        assert!(tool["description"].as_str().unwrap().len() > 50);
        assert_eq!(tool["inputSchema"]["type"], "object");
        for argument in tool["inputSchema"]["properties"].as_object().unwrap().values() {
            assert!(argument["description"].is_string() && argument.get("format").is_none(), "{argument}");
        }
    }
}

#[test]
fn each_call_gives_the_facts_as_they_are_then() {
    let mut client = Client::new();
    assert!(client.call("brief", json!({})).unwrap().contains("# `shop`"));
    assert_eq!(client.json("build_plan", json!({}))["data"]["projects"][0]["test"]["run"], "npm test");
    for name in ["notes", "acme.notes"] {
        assert_eq!(client.json("slice", json!({"name": name}))["data"]["slice"], json!({"count": 1}));
    }
    let row = json!({"probe": "acme.notes", "slice": "notes", "status": "ok"});
    assert_eq!(client.json("slice", json!({"name": null, "offset": null}))["data"]["probes"][1], row);
    assert_eq!(client.json("why", json!({"package": "ms"}))["data"]["outcome"], "found");

    client.store("shop/old", &facts(["ms"]));
    assert_eq!(client.json("diff", json!({"base": "old"}))["summary"], "No changes");
    client.store("shop", &facts(["debug"]));
    assert_eq!(client.json("why", json!({"package": "ms"}))["data"]["outcome"], "absent");
    let diff = client.json("diff", json!({"base": "dir:old", "fail_on": ["package.added"]}));
    assert_eq!(diff["summary"], "2 changes: 2 low. The gate fails");
    client.hang_up().unwrap();
}

#[test]
fn a_bad_argument_is_a_tool_error_that_names_it() {
    let mut client = Client::new();
    for (tool, arguments, words) in [
        ("brief", json!({"path": 7}), "path: invalid type"),
        ("brief", json!({"repo": "."}), "unknown field `repo`"),
        ("brief", json!({"path": "lost"}), "cannot open `lost`"),
        ("brief", json!({"path": "a\u{0}b"}), r"a\u{0}b"),
        ("brief", json!({"path": FACTS}), "is not a folder"),
        ("brief", json!({"path": "\u{e0041}".repeat(50_000)}), "…"),
        ("build_plan", json!({"offset": -1}), "offset: invalid value"),
        ("build_plan", json!({"pointer": "/projects", "offset": u64::MAX}), "has a length of 1"),
        ("build_plan", json!({"pointer": "projects"}), "one of /projects, /diagnostics"),
        ("slice", json!({"name": "nope"}), "choose from acme.graph, acme.notes, build_plan"),
        ("why", json!({"package": " "}), "`package` or `advisories` is needed"),
        ("why", json!({"package": "CVE-2024-12345"}), "is an advisory"),
        ("why", json!({"package": "ms", "base_sbom": FACTS}), "needs `sbom`"),
        ("why", json!({"package": "ms", "sbom": "."}), "not a regular file"),
        ("why", json!({"advisories": ""}), "an empty path"),
        ("diff", json!({}), "missing field `base`"),
        ("diff", json!({"base": "dir:.", "fail_on": ["hgih"]}), "matches no kind"),
    ] {
        client.refuses(tool, arguments, words);
    }
    assert_eq!(client.ask("tools/call", json!({"name": "breif"}))["error"]["code"], -32602);
    assert_eq!(client.ask("tools/call", json!({"name": "brief"}))["result"]["isError"], false);
    assert_eq!(client.ask("tools/call", json!({"name": "brief", "arguments": "."}))["error"]["code"], -32602);
}

#[test]
fn a_malformed_line_costs_only_itself_before_the_handshake_and_after() {
    let deep = "[".repeat(100_000);
    let lines: [&[u8]; 9] = [
        b"",
        b"not json",
        b"\xff\xfe",
        b"[]",
        br#"{"jsonrpc": "2.0", "id": 1, "method": "tools/ca"#,
        br#"{"jsonrpc": "2.0", "id": 2, "result": {}}"#,
        br#"{"jsonrpc": "2.0", "id": 3, "error": {"code": 1, "message": ""}}"#,
        br#"{"jsonrpc": "2.0", "id": 4, "method": "initialize", "params": 5}"#,
        deep.as_bytes(),
    ];
    let mut client = Client::before_handshake(&["shop"]);
    for line in lines {
        client.send(line);
    }
    assert_eq!(client.handshake()["result"]["serverInfo"]["name"], "codegenie");
    for line in lines {
        client.send(line);
        client.call("brief", json!({})).unwrap();
    }
    client.hang_up().unwrap();
}

#[test]
fn a_crash_costs_only_its_call() {
    let mut client = Client::new();
    client.write("shop/broken/facts.json", "{");
    client.refuses("brief", json!({"path": "broken"}), "crashed");
    client.call("brief", json!({})).unwrap();
}

#[test]
fn a_client_may_leave_without_a_word() {
    Client::before_handshake(&["shop"]).hang_up().unwrap();
}

#[test]
fn a_probe_that_gave_nothing_is_not_an_empty_answer() {
    let mut client = Client::new();
    let mut facts = facts(["ms"]);
    facts["probes"] = json!({});
    facts["probe_status"]["build_plan"] = status("failed");
    facts["probe_status"]["acme.notes"] = status("skipped");
    facts["diagnostics"] =
        json!([{"probe": "build_plan", "severity": "error", "id": "probe.trapped", "message": "it fell"}]);
    client.store("shop", &facts);
    client.refuses("build_plan", json!({}), "its facts are unknown: it fell");
    client.refuses("slice", json!({"name": "acme.notes"}), "started without the probe");
    assert!(client.call("brief", json!({})).unwrap().contains("- 2 probes failed or left out"));
    assert!(
        client.json("diff", json!({"base": "dir:."}))["caveats"].to_string().contains("2 probes failed or left out")
    );
}

#[test]
fn no_reply_holds_a_character_that_a_person_cannot_see() {
    let mut client = Client::new();
    let hidden = "a\u{e0041}\u{202e}\u{1b}b";
    let mut facts = facts([hidden]);
    facts["probes"]["acme.notes"]["notes"] = json!({hidden: hidden});
    facts["repo"]["root"] = hidden.into();
    client.store("shop", &facts);
    for (tool, arguments) in
        [("brief", json!({})), ("slice", json!({"name": "notes"})), ("why", json!({"package": "a*"}))]
    {
        let text = client.call(tool, arguments).unwrap();
        assert!(text.contains("202e") && !text.contains(['\u{e0041}', '\u{202e}', '\u{1b}']), "{text}");
    }
}
