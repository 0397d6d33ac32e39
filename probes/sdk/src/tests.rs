use proptest::prelude::*;
use serde_json::{Value, json};

use crate::testing::{MemoryRepo, assert_readers_agree};
use crate::{Context, Host, Manifest, Node, Probe, Refusal, RefusalKind, Report, json, jsonc, toml, yaml};

type Reader = fn(&str) -> Result<Node<'_>, Refusal>;

const READERS: [Reader; 3] = [json::parse, jsonc::parse, yaml::parse];

fn refusal(reader: Reader, text: &str) -> (RefusalKind, Option<u32>) {
    let refusal = reader(text).unwrap_err();
    (refusal.kind, refusal.line)
}

#[test]
fn every_reader_gives_the_line_of_a_key() {
    for read in READERS {
        let root = read("{\n\"a\": {\n\n\"b\":\n [1]}}").unwrap();
        assert_eq!((root["a"].line(), root["a"]["b"].line()), (2, 4));
    }
    assert_eq!(toml::parse("[a]\nx = 1\n[b]\n[a.c]\ny = 2").unwrap()["a"]["c"]["y"].line(), 5);
}

#[test]
fn the_last_of_equal_keys_wins_in_a_small_map_and_a_large_one() {
    let many: String = (0..30).map(|key| format!("\"k{key}\": 0, ")).collect();
    for (read, filler) in READERS.into_iter().flat_map(|read| [(read, ""), (read, many.as_str())]) {
        let text = format!("{{\"a\": 1, \"a\": 2, {filler}\"a\": 3}}");
        let root = read(&text).unwrap();
        assert_eq!(root.entries().filter(|(key, _)| *key == "a").count(), 1);
        assert_eq!(root.entries().next().map(|(key, value)| (key, value.text())), Some(("a", Some("3"))));
    }
}

#[test]
fn sixty_four_levels_are_read_and_one_more_is_refused() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    for read in READERS {
        assert!(read(&nested(64)).is_ok());
        assert_eq!(refusal(read, &nested(65)).0, RefusalKind::DepthCapExceeded);
        assert_eq!(refusal(read, &nested(100_000)).0, RefusalKind::DepthCapExceeded);
    }
    assert!(json::compact(&nested(64)).is_ok());
    assert_eq!(json::compact(&nested(65)).unwrap_err().kind, RefusalKind::DepthCapExceeded);
    assert_eq!(refusal(toml::parse, &format!("a = {}", nested(70))).0, RefusalKind::DepthCapExceeded);
}

#[test]
fn a_merge_conflict_is_named_with_its_line() {
    for read in READERS {
        let refusal = read("{\n\"a\": 1,\n<<<<<<< HEAD\n\"b\": 1\n=======\n\"b\": 2\n>>>>>>> x\n}").unwrap_err();
        assert!(refusal.to_string().starts_with("line 3: it holds the markers"), "{refusal}");
    }
}

#[test]
fn only_jsonc_takes_comments_and_trailing_commas() {
    let text = "{\n// note\n\"a\": \"/* kept */\",\n}";
    assert_eq!(jsonc::parse(text).unwrap().to_json(), json!({"a": "/* kept */"}));
    assert_eq!(refusal(json::parse, text), (RefusalKind::Malformed, Some(2)));
    assert_eq!(json::compact(text).unwrap_err().line, Some(2));
    assert!(jsonc::parse("// nothing").unwrap().is_null());
}

#[test]
fn compacting_keeps_strings_and_mends_half_a_surrogate_pair() {
    let compacted = json::compact("{ \"a b\\\"\": [\"\\ud83d\\ude00 \\ud83d\"] }\n").unwrap();
    assert_eq!(json::parse(&compacted).unwrap().to_json(), json!({"a b\"": ["😀 \u{fffd}"]}));
    assert!(json::compact("[1 2]").is_err());
}

#[test]
fn yaml_scalars_follow_the_core_schema_and_keep_their_spelling() {
    let root = yaml::parse("on: [no, 22:22, 1.10, '1.10', ~, True, 0x1F, 1.2.3, !!str 5]").unwrap();
    assert_eq!(root["on"].to_json(), json!(["no", "22:22", 1.1, "1.10", null, true, "0x1F", "1.2.3", "5"]));
    assert_eq!(root["on"].items()[2].text(), Some("1.10"));
}

#[test]
fn yaml_merges_let_own_keys_and_earlier_sources_win() {
    let root = yaml::parse("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  <<: [*a, *b]\n  x: 3").unwrap();
    assert_eq!(root["c"].to_json(), json!({"x": 3, "y": 1, "z": 2}));
}

#[test]
fn yaml_aliases_cannot_add_size_or_depth_past_the_caps() {
    let level = |n: usize, items: &str| format!("a{}: &a{0} [{}]\n", n + 1, items.replace('*', &format!("*a{n}")));
    let wide: String = (0..20).map(|n| level(n, "*, *, *, *")).collect();
    let deep: String = (0..70).map(|n| level(n, "*")).collect();
    for bomb in [wide, deep] {
        assert_eq!(refusal(yaml::parse, &format!("a0: &a0 x\n{bomb}")).0, RefusalKind::DepthCapExceeded);
    }
    assert_eq!(refusal(yaml::parse, "a: &a [*a]").0, RefusalKind::Malformed);
}

#[test]
fn yaml_keeps_an_applications_tag_and_refuses_one_that_builds_objects() {
    let root = yaml::parse("a: !reference [b, c]").unwrap();
    assert_eq!((root["a"].tag(), root["a"].items().len()), (Some("reference"), 2));
    assert_eq!(refusal(yaml::parse, "\na: !!python/object/apply:os.system [x]"), (RefusalKind::Malformed, Some(2)));
}

#[test]
fn yaml_as_people_indent_it_is_read() {
    for (text, value) in [
        ("a:\n  b: [\n    1,\n  ]\n", json!({"a": {"b": [1]}})),
        ("a:\n  b: {\n    c: 1\n  }\n", json!({"a": {"b": {"c": 1}}})),
        ("a:\n  b: [\n  1, 2\n  ]\n", json!({"a": {"b": [1, 2]}})),
        ("a:\n  b: \"one\n  two\"\n", json!({"a": {"b": "one two"}})),
        ("a:\t1\t# note\n\t\nb: 2\n", json!({"a": 1, "b": 2})),
        ("a: \"x\"# note\n", json!({"a": "x"})),
    ] {
        assert_eq!(yaml::parse(text).map(|root| root.to_json()), Ok(value), "{text:?}");
    }
}

#[test]
fn lenient_indentation_keeps_lines_and_does_not_excuse_an_open_bracket() {
    let root = yaml::parse("a:\n  b: [\n\"x\",\n'y''\nz'\n]\nc: 1").unwrap();
    assert_eq!((root["a"]["b"].to_json(), root["c"].line()), (json!(["x", "y' z"]), 7));
    assert_eq!(refusal(yaml::parse, "a:\n  b: [\"x\",\nc: 1\n").0, RefusalKind::Malformed);
}

#[test]
fn empty_yaml_documents_are_dropped() {
    assert_eq!(yaml::parse_all("---\n---\na: 1\n---\n# note\n---\nb: 2\n").unwrap().len(), 2);
}

struct Nosy;

impl Probe for Nosy {
    type Slice = Value;

    fn manifest() -> Manifest {
        Manifest::new("test.nosy", "1", "")
            .slice("nosy", "{}")
            .reads(&["*.md"])
            .requires(&["ci"])
            .fuel(1)
            .memory_bytes(2)
            .timeout_seconds(3)
    }

    fn gather(host: &impl Host, report: &mut Report) -> crate::Result<Value> {
        for (file, cap) in [("a.md", 9), ("a.md", 1), ("b.md", 9), ("secret", 9)] {
            report.accept("file", file, host.read(file, cap));
        }
        Ok(json!([host.slice("ci"), host.slice("other"), host.catalog("c"), host.tool_version("node"), host.config()]))
    }
}

#[test]
fn the_memory_repo_grants_only_what_the_manifest_asks_for() {
    let repo =
        MemoryRepo::new().file("a.md", "text").file("secret", "").with_tool("node", "v1").with_catalog("c", &json!({}));
    let repo = repo.with_slice("ci", &json!(1)).with_slice("other", &json!(2)).with_config(&json!({"a": 1}));
    let gathered = repo.gather::<Nosy>();
    assert_eq!(gathered.slice, json!(["1", null, null, null, r#"{"a":1}"#]));
    assert_eq!(gathered.ids(), ["file.size_cap_exceeded", "file.not_found", "file.not_granted"]);
    assert!(repo.catalog_entries::<Value>("missing").is_err());
    assert_eq!(json!(Nosy::manifest())["limits"], json!({"fuel": 1, "memory_bytes": 2, "timeout_seconds": 3}));
}

#[test]
fn a_refusal_from_a_later_host_counts_as_unreadable() {
    assert_eq!(RefusalKind::from_name("not_a_file"), RefusalKind::NotAFile);
    assert_eq!(RefusalKind::from_name("too_new"), RefusalKind::Unreadable);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 5000, ..ProptestConfig::default() })]

    #[test]
    fn the_json_readers_agree_with_serde(text in r#"([\[\]{},: \n]|"a"|"é\\n"|1|null|\\|"){0,10}"#) {
        let expected = serde_json::from_str::<Value>(&text).ok();
        prop_assert_eq!(json::parse(&text).ok().map(|root| root.to_json()), expected.clone());
        prop_assert_eq!(json::compact(&text).ok().map(|text| serde_json::from_str(&text).unwrap()), expected);
    }

    #[test]
    fn a_yaml_refusal_has_a_line_of_the_text(text in "([-\\[\\]{},:? \n#|>'\"!é]|&a|\\*a|<<|---|a){0,16}") {
        if let Err(refusal) = yaml::parse_all(&text) {
            prop_assert!(refusal.line.is_some_and(|line| line as usize <= text.lines().count() + 2));
        }
    }
}

/// Asserts that the readers agree on generated texts, and that enough of those were the quick ones' to read.
fn assert_agreement_on(texts: impl Strategy<Value = String>) {
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let samples = (0..60_000).map(|_| proptest::strategy::ValueTree::current(&texts.new_tree(&mut runner).unwrap()));
    let taken = samples.filter(|text| text.trim().len() > 8 && assert_readers_agree(text)).count();
    assert!(taken > 1000, "{taken}");
}

#[test]
fn the_quick_yaml_reader_agrees_with_the_general_one() {
    let key = r#"(a|b|c d|/e@1|1\.0|True|~|'f'|"g: h"|<<|é)"#;
    let value = r#"(a|1\.10|null|a b|a:b|a#b|'x'|"y"|''|\{\}|\[\]|\[a, 'b'\]|\{a: b, c: \[d:e\]\}|\||\|-)"#;
    let slip = r#"( | #|[-:,#'"\[\]{}&*!?|>%\\.]|\n| \n)"#;
    let line = format!("(|||  |  |    | )(||||- ){slip}?{key}:( {value}|| {value}{slip}{value}?)\n");
    let texts = format!(
        "(a: ?{value}?\n|{key}:\n|  {key}: {value}\n|(  )?- {value}\n|    text\n|---\n|\n| *# note\n|{line}){{1,5}}"
    );
    assert_agreement_on(proptest::string::string_regex(&texts).unwrap());
}

#[test]
fn the_quick_json_reader_agrees_with_the_general_ones() {
    let value = r#"("a"|"0123456789é\\n"|"\\u00e9\\""|"\\ud800"|"\t"|0|01|12|1\.5|true|nul|\[\]|\{\}|\[1,\n"b",?\])"#;
    let texts = format!(r#"[ \n]?\{{(\n *"[ab]" ?:[ \n]?{value}[,,,\n]){{0,3}}("c":{value})?\}}[ \n,]?"#);
    assert_agreement_on(proptest::string::string_regex(&texts).unwrap());
}
