//! Markdown and SARIF, and hostile text in every format.

use std::process::Command;
use std::sync::Once;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::support::*;

const PAYLOAD: &str =
    "` ``` [x](https://evil.test) <img src=x> @evil | \"] \n::error::evil ##[error]evil ##vso[evil] {0}\n\n# evil";

pub fn official(name: &str) -> Value {
    static FETCHED: Once = Once::new();
    FETCHED.call_once(|| _ = Run::of(Command::new(project("tests/fetch-schemas")).current_dir(project(""))).succeeds());
    read_json(&project(&format!("target/schemas/{name}.json")))
}

/// Everything that it can name is the payload.
pub fn poisoned() -> Scratch {
    let scratch = Scratch::healthy();
    scratch.commit();
    let folder = PAYLOAD.replace('/', "");
    let manifest = json!({"name": PAYLOAD, "workspaces": ["*"], "scripts": {"build": PAYLOAD, PAYLOAD: "a"}, "dependencies": {PAYLOAD: PAYLOAD}});
    let entry = json!({"name": PAYLOAD, "version": PAYLOAD, "resolved": PAYLOAD, "integrity": PAYLOAD});
    scratch.write("package.json", manifest.to_string()).write(format!("{folder}/package.json"), "{");
    scratch.write("package-lock.json", json!({"packages": {"node_modules/a": entry}}).to_string());
    scratch.write("::error::evil/Dockerfile", "FROM a\nEXPOSE 1\nRUM");
    scratch
}

#[test]
#[ignore = "needs the official schemas"]
fn sarif_is_valid_and_has_no_link_or_placeholder() {
    let scratch = poisoned();
    for command in ["gather", "diff HEAD"] {
        let log = scratch.run(&format!("{command} --format sarif")).succeeds().json();
        assert_valid(&official("sarif"), &log);
        let results = log["runs"][0]["results"].as_array().unwrap();
        let texts: String = results.iter().map(|result| result["message"]["text"].as_str().unwrap()).collect();
        assert!(texts.contains(r"\[x\](") && texts.contains("{{0}}") && !texts.contains("[x]"), "{texts}");
        let place = json!({"artifactLocation": {"uri": "%3A%3Aerror%3A%3Aevil/Dockerfile", "uriBaseId": "%SRCROOT%"}, "region": {"startLine": 3}});
        assert!(results.iter().any(|result| result["locations"][0]["physicalLocation"] == place));
    }
    assert_valid(&official("sarif"), &Scratch::empty().run("gather --format sarif").json());
}

#[test]
fn in_markdown_the_repositorys_text_is_only_ever_code() {
    let scratch = poisoned();
    for command in ["gather", "diff HEAD"] {
        let page = scratch.run(&format!("{command} --format markdown")).succeeds().prints("evil").stdout;
        let mut in_picture = false;
        for event in Parser::new_ext(&page, Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => in_picture = !in_picture,
                Event::Text(text) if in_picture => assert!(
                    !text.contains(['<', '@', '`', '(']) && text.lines().all(|line| line.matches('"').count() <= 2),
                    "{text}"
                ),
                Event::Text(text) => assert!(!text.contains("evil"), "{text}"),
                Event::Html(_)
                | Event::InlineHtml(_)
                | Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Table(_)) => panic!("{event:?}"),
                _ => {}
            }
        }
    }
}

#[test]
fn no_output_holds_a_command_for_the_ci_runner() {
    let scratch = poisoned();
    let gathers = ["summary", "yaml", "json", "markdown", "cyclonedx", "spdx", "sarif"]
        .map(|format| format!("gather --format {format}"));
    let diffs = ["summary", "json", "markdown", "sarif"]
        .map(|format| format!("diff HEAD --fail-on package.native_added --format {format}"));
    for line in gathers.into_iter().chain(diffs).chain(["gather --no-cache -v".to_owned()]) {
        let Run { stdout, stderr, .. } = scratch.run(&line);
        let printed = stdout + &stderr;
        assert!(printed.contains("evil") && !printed.contains("##[") && !printed.contains("##vso["), "{line}");
        assert!(!printed.lines().any(|line| line.trim_start().starts_with("::")), "{line}");
    }
    assert_eq!(
        scratch.gather("").slice("node_build_system")["commands"]["build"],
        PAYLOAD,
        "data is escaped, never altered"
    );
}

#[test]
fn invisible_characters_are_spelt_out_in_every_format() {
    const INVISIBLE: [char; 5] = ['\u{200b}', '\u{202e}', '\u{fe0f}', '\u{e0041}', '\u{e0100}'];
    let scratch = Scratch::healthy();
    scratch.commit();
    let script = format!("größe{}", String::from_iter(INVISIBLE));
    scratch.scripts(json!({"build": script, "postinstall": script})).write(format!("{script}/package.json"), "{");
    let gathers = ["summary", "yaml", "json", "markdown", "sarif"].map(|format| format!("gather --format {format}"));
    let diffs = ["summary", "json", "markdown", "sarif"].map(|format| format!("diff HEAD --format {format}"));
    for line in gathers.into_iter().chain(diffs) {
        let Run { stdout, stderr, .. } = scratch.run(&line);
        let printed = stdout + &stderr;
        assert!(printed.contains("größe") && !printed.contains(INVISIBLE), "{line}");
    }
    scratch.run("gather --format markdown").prints(r"größe\u{200b}\u{202e}\u{fe0f}\u{e0041}\u{e0100}");
    scratch.run("gather --format yaml").prints(r"größe\u200b\u202e\ufe0f\U000e0041\U000e0100");
    assert_eq!(scratch.gather("").slice("node_build_system")["commands"]["build"], script);
}

#[test]
fn the_brief_matches_its_snapshot() {
    let page = Scratch::fixture("node_monorepo_turbo").run("gather --format markdown").succeeds().stdout;
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, { insta::assert_snapshot!("brief", page) });
}
