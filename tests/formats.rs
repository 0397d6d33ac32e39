//! Markdown, CycloneDX and SARIF.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::Once;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::plug_in;
use crate::support::*;

const PAYLOAD: &str =
    "` ``` [x](https://evil.test) <img src=x> @evil | \"] \n::error::evil ##[error]evil ##vso[evil] {0}\n\n# evil";

fn official(name: &str) -> Value {
    static FETCHED: Once = Once::new();
    FETCHED.call_once(|| _ = Run::of(Command::new(project("tests/fetch-schemas")).current_dir(project(""))).succeeds());
    read_json(&project(&format!("target/schemas/{name}.json")))
}

/// Gives the bill, once it has passed the schema and every reference in it leads somewhere.
fn bill(scratch: &Scratch, flags: &str) -> Value {
    let mut schema = official("bom-1.6");
    for name in ["jsf-0.82", "spdx"] {
        schema["definitions"][name] = official(name);
        schema["definitions"][name]["$id"] = format!("{name}.SNAPSHOT.schema.json").into();
    }
    let bill = scratch.run(&format!("gather --format cyclonedx {flags}")).succeeds().json();
    assert_valid(&schema, &bill);
    let components = bill["components"].as_array().unwrap().iter().chain([&bill["metadata"]["component"]]);
    let known: BTreeSet<_> = components.map(|component| component["bom-ref"].as_str().unwrap()).collect();
    for edges in bill["dependencies"].as_array().unwrap() {
        assert!(
            edges["dependsOn"]
                .as_array()
                .unwrap()
                .iter()
                .chain([&edges["ref"]])
                .all(|one| known.contains(one.as_str().unwrap())),
            "{edges}"
        );
    }
    bill
}

/// Everything that it can name is the payload.
fn poisoned() -> Scratch {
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

/// Packages of several kinds, from several places.
fn assorted() -> Scratch {
    let scratch = Scratch::empty();
    let packages = json!({
        "node_modules/@acme/web": {"version": "1.0.0+b", "integrity": format!("sha512-{}/w==", "////".repeat(21)), "dependencies": {"ms": "*"}},
        "node_modules/ms": {"version": "2.0.0", "resolved": "git+https://git.example.test/a/ms.git#abc"},
        "node_modules/jest": {"version": "3.0.0"},
    });
    scratch
        .write("package-lock.json", json!({"packages": packages}).to_string())
        .write("requirements.txt", "Flask_Login==0.6\nsix>=1");
    scratch.write("package.json", r#"{"dependencies": {"@acme/web": "*"}, "devDependencies": {"jest": "*"}}"#);
    scratch
}

#[test]
#[ignore = "needs the official schemas"]
fn every_bill_is_valid() {
    for name in FIXTURES {
        assert_eq!(bill(&Scratch::fixture(name), "")["specVersion"], "1.6");
    }
    let licensed = plug_in::nest();
    assert_eq!(items(&bill(&licensed, plug_in::PROBE)["components"]).len(), 3);
    assert_eq!(bill(&assorted(), "")["specVersion"], "1.6");
    assert_eq!(bill(&poisoned(), "")["compositions"][0]["aggregate"], "incomplete");
}

#[test]
fn a_bill_has_purls_hashes_scopes_and_edges() {
    let bill = assorted().run("gather --format cyclonedx").succeeds().json();
    let libraries: Vec<_> =
        bill["components"].as_array().unwrap().iter().filter(|one| one["type"] == "library").collect();
    let (web, ms) = (
        "pkg:npm/%40acme/web@1.0.0%2Bb",
        "pkg:npm/ms@2.0.0?vcs_url=git%2Bhttps:%2F%2Fgit.example.test%2Fa%2Fms.git%23abc",
    );
    assert_eq!(
        libraries.iter().map(|one| json!([one["purl"], one["scope"]])).collect::<Value>(),
        json!([
            [web, "required"],
            ["pkg:npm/jest@3.0.0", "excluded"],
            [ms, "required"],
            ["pkg:pypi/flask-login@0.6", "required"],
            ["pkg:pypi/six", "required"]
        ])
    );
    assert_eq!(libraries[0]["hashes"], json!([{"alg": "SHA-512", "content": "ff".repeat(64)}]));
    assert!(bill["dependencies"].as_array().unwrap().contains(&json!({"ref": web, "dependsOn": [ms]})));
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
    let gathers =
        ["summary", "yaml", "json", "markdown", "cyclonedx", "sarif"].map(|format| format!("gather --format {format}"));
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
fn the_brief_matches_its_snapshot() {
    let page = Scratch::fixture("node_monorepo_turbo").run("gather --format markdown").succeeds().stdout;
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, { insta::assert_snapshot!("brief", page) });
}
