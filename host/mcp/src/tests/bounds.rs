//! A long answer is cut, and never into an all-clear.

use super::*;

/// 3,000 packages beside 2,000 files that are not read.
fn crowded() -> Client {
    let client = Client::new();
    let mut facts = facts((0..3000).map(|index| format!("package-{index}")));
    let unread = |index| json!({"path": format!("app{index}/deno.lock"), "ecosystem": "npm", "kind": "lockfile"});
    facts["not_read"] = (0..2000).map(unread).collect();
    client.store("shop", &facts);
    client
}

#[test]
fn every_page_counts_what_was_not_read() {
    let mut client = crowded();
    client.store("shop/old", &facts(["ms"]));
    for (tool, mut arguments, list) in [
        ("build_plan", json!({}), "/projects"),
        ("slice", json!({}), "/probes"),
        ("slice", json!({"name": "notes"}), "/slice"),
        ("why", json!({"package": "package-*"}), "/results"),
        ("diff", json!({"base": "old"}), "/changes"),
    ] {
        let first = client.json(tool, arguments.clone());
        assert!(first["data"]["not_read"].as_array().unwrap().len() > 10, "{tool}");
        assert!(
            first["left_out"]
                .as_array()
                .unwrap()
                .iter()
                .any(|cut| cut["pointer"] == "/not_read" && cut["total"] == 2000)
        );
        assert!(first["more"].is_string() && first["caveats"][0].as_str().unwrap().starts_with("2,000 files not read"));

        arguments["pointer"] = list.into();
        let part = client.json(tool, arguments);
        assert_eq!((&part["summary"], &part["caveats"]), (&first["summary"], &first["caveats"]));
    }
}

#[test]
fn doubts_and_lost_coverage_are_not_pushed_out_by_results() {
    let mut client = crowded();
    let why = client.json("why", json!({"package": "package-*"}));
    assert_eq!(why["summary"], "found: 3,000 results, and there may be more");
    assert_eq!(why["data"]["doubts"][0]["cause"], "file_not_read");
    let missing = client.json("why", json!({"package": "left-pad", "pointer": "/results"}));
    assert!(missing["summary"].as_str().unwrap().starts_with("cannot_tell"));

    client.store("shop/old", &facts(["ms"]));
    let caveats = client.json("diff", json!({"base": "old", "pointer": "/base"}))["caveats"].to_string();
    assert!(caveats.contains("2,001 places that cannot be judged"), "{caveats}");

    let mut broken = facts(["ms"]);
    broken["probe_status"]["acme.notes"] = status("failed");
    broken["diagnostics"] = json!([{"probe": "acme.notes", "severity": "error", "id": "probe.trapped", "message": ""}]);
    client.store("shop", &broken);
    let caveats = client.json("diff", json!({"base": "old", "pointer": "/base"}))["caveats"].to_string();
    assert!(caveats.contains("1 change of the kind coverage.lost"), "{caveats}");
}

#[test]
fn the_pages_of_a_list_add_up_to_it() {
    let mut client = crowded();
    let mut paths = Vec::new();
    let mut offset = Some(0);
    while let Some(from) = offset {
        let page = client.json("slice", json!({"pointer": "/not_read", "offset": from}));
        paths.extend(page["data"].as_array().unwrap().iter().map(|file| file["path"].clone()));
        offset = page["left_out"][0]["offset"].as_u64();
    }
    assert_eq!(paths, (0..2000).map(|index| format!("app{index}/deno.lock")).collect::<Vec<_>>());
}

#[test]
fn a_long_brief_keeps_the_start_of_every_section_and_closes_its_blocks() {
    let lines = "- ünïcödé\n".repeat(5000);
    let page = format!(
        "# shop\n\n## Scripts\n\n{lines}\n## Workspace\n\n```mermaid\n{lines}```\n\n## Not read\n\n- mix.exs\n"
    );
    let text = crate::reply::markdown(&page, &crate::caveats::Caveats::default().not_read(1));
    assert!(
        text.len() <= MAX_BYTES && text.contains("## Not read\n\n- mix.exs\n") && text.contains("- 1 file not read")
    );
    assert_eq!(text.matches("```").count(), 2);
    assert_eq!(text.matches("Left out here").count(), 2);
}
