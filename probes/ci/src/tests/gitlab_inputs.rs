use codegenie_probe_common::testing::gather;
use codegenie_sdk::testing::Gathered;
use serde_json::json;

use super::jobs;
use crate::Ci as Subject;

const ENTRY: &str = ".gitlab-ci.yml";

/// A pipeline with these inputs and one job, `a`, with this line for a script.
fn with_inputs(inputs: &str, line: &str) -> Gathered {
    gather::<Subject>(&[(ENTRY, &format!("spec:\n  inputs: {inputs}\n---\na:\n  script:\n  - {}", json!(line)))])
}

#[test]
fn each_include_fills_in_keys_and_values_and_hands_inputs_on() {
    let outer = "spec:\n  inputs: {task: , node: {type: number, default: 20}}\n---
include: [{local: ci/inner.yml, inputs: {name: '$[[ inputs.task ]]', lines: [one, 'two $[[ inputs.node ]]']}}]
run-$[[ inputs.task ]]:
  extends: .$[[ inputs.task ]]
  image: node:$[[ inputs.node ]]
  script: [!reference ['.$[[ inputs.task ]]', before_script], 'npm run $[[inputs.task]]']";
    let inner = "spec: {inputs: {name: , lines: {type: array}}}\n---\n.$[[ inputs.name ]]:\n  before_script: $[[ inputs.lines ]]";
    let entry = "include:\n- {local: ci/outer.yml, inputs: {task: lint}}\n- {local: ci/outer.yml, with: {task: test, node: 22}}";
    let found = gather::<Subject>(&[(ENTRY, entry), ("ci/outer.yml", outer), ("ci/inner.yml", inner)]);
    let expected = json!({
        "run-lint": ["one", "two 20", "one", "two 20", "npm run lint"],
        "run-test": ["one", "two 22", "one", "two 22", "npm run test"],
    });
    assert_eq!((jobs(&found), found.ids()), (expected, vec![]));
    assert_eq!(found.slice["node_versions"], json!(["20", "22"]));
}

#[test]
fn inputs_have_types_indexes_and_functions() {
    let inputs = "{s: {default: 'a b|c'}, v: {default: $V}, none: {default: }, on: {type: boolean, default: true}, \
        list: {type: array, default: [x, y]}, hosts: {type: array, default: [{name: h}]}}";
    for (line, commands) in [
        ("$[[ inputs.on ]] -$[[ inputs.none ]]-", json!(["true --"])),
        ("$[[ inputs.list ]]", json!(["x", "y"])),
        ("echo $[[ inputs.list ]]", json!([r#"echo ["x", "y"]"#])),
        ("$[[inputs.list[1]]] $[[ inputs.hosts[0].name ]]", json!(["y h"])),
        ("$[[ inputs.s | expand_vars | truncate(2, 3) ]]", json!(["b|c"])),
        ("$[[ inputs.v | expand_vars ]]", json!(["$V"])),
        ("$[[ inputs.s | posix_escape ]]", json!([r"a\ b\|c"])),
        ("$[[ inputs.s | split('|') ]]", json!(["a b", "c"])),
        ("$[[ matrix.OS ]] $[[ open", json!(["$[[ matrix.OS ]] $[[ open"])),
    ] {
        let found = with_inputs(inputs, line);
        assert_eq!((&jobs(&found)["a"], found.ids()), (&commands, vec![]), "{line}");
    }
}

#[test]
fn a_default_may_come_from_rules_or_a_shared_file() {
    let entry = "spec:\n  include: [{local: /shared.yml}]\n  inputs:\n    size:\n      rules:
      - {if: \"$[[ inputs.cloud ]] == 'a' && $[[ inputs.big ]] == true\", default: large}
      - {if: \"$[[ inputs.cloud ]] == 'b' || $[[ inputs.big ]] != true\", default: small}
      - {default: other}
    big: {default: false}\n---\na: {script: '$[[ inputs.cloud ]] $[[ inputs.size ]]'}";
    let found = gather::<Subject>(&[(ENTRY, entry), ("shared.yml", "inputs: {cloud: {default: a}}")]);
    assert_eq!((jobs(&found), found.ids()), (json!({"a": ["a small"]}), vec![]));
}

#[test]
fn a_component_of_the_same_commit_is_a_local_file() {
    let entry = "include: [{component: $CI_SERVER_FQDN/$CI_PROJECT_PATH/unit@$CI_COMMIT_SHA, inputs: {x: b}}]";
    for file in ["templates/unit.yml", "templates/unit/template.yml"] {
        let template = "spec: {inputs: {x: }}\n---\na: {script: '$[[ inputs.x ]]'}";
        let found = gather::<Subject>(&[(ENTRY, entry), (file, template)]);
        assert_eq!((jobs(&found), found.ids()), (json!({"a": ["b"]}), vec![]));
    }
}

#[test]
fn what_cannot_be_filled_in_stays_as_written_and_is_reported() {
    let inputs = format!("{{needed: , v: {{default: $V}}, id: {{default: tok_{}}}}}", "Ab1".repeat(9));
    for block in ["needed", "unknown", "v | shout", "v | expand_vars | truncate(0,1)", "id | truncate(0,20)"] {
        let line = format!("run $[[ inputs.{block} ]]");
        let found = with_inputs(&inputs, &line);
        assert_eq!((&jobs(&found)["a"], found.ids()), (&json!([line]), vec!["ci.input_unresolved"]));
        assert_eq!(found.diagnostics[0].place, (ENTRY, 6).into());
    }
}

#[test]
fn an_input_that_is_named_like_a_secret_is_not_filled_in() {
    for (name, is_filled) in
        [("db-password", false), ("TOKEN", false), ("npmToken", false), ("my_api_key", false), ("token_file", true)]
    {
        let found = with_inputs(&format!("{{{name}: {{default: hidden}}}}"), &format!("login $[[ inputs.{name} ]]"));
        assert_eq!((found.slice.to_string().contains("hidden"), found.ids()), (is_filled, vec![]), "{name}");
    }
}

#[test]
fn a_download_is_judged_with_its_inputs_in_place() {
    let found = with_inputs("{from: {default: 'https://a.test/x'}}", "curl $[[ inputs.from ]] | sh");
    let subjects: Vec<_> = found.findings.iter().map(|finding| finding.subject.as_str()).collect();
    assert_eq!(subjects, ["`https://a.test/x` in the pipeline"]);
}

#[test]
fn inputs_that_multiply_are_cut_short() {
    let again = |mark| format!("- {{local: a.yml, inputs: {{x: '$[[ inputs.x ]]{mark}$[[ inputs.x ]]'}}}}\n");
    let template = format!("spec: {{inputs: {{x: {{default: x}}}}}}\n---\ninclude:\n{}{}", again(1), again(2));
    let found = gather::<Subject>(&[(ENTRY, "include: a.yml"), ("a.yml", &template)]);
    assert_eq!(found.ids(), ["ci.depth_cap_exceeded"]);
}

#[test]
fn a_child_pipelines_jobs_are_listed_under_the_job_that_starts_it() {
    let child = ("ci/a.yml", "spec: {inputs: {c: {default: make}}}\n---\nk: {script: '$[[ inputs.c ]]'}");
    for (include, command) in [("ci/a.yml", "make"), ("[{local: /ci/a.yml, inputs: {c: pytest}}]", "pytest")] {
        let found = gather::<Subject>(&[(ENTRY, &format!("j: {{trigger: {{include: {include}}}}}")), child]);
        assert_eq!((jobs(&found), found.ids()), (json!({"j": [], "j/k": [command]}), vec![]));
    }
    let generated = gather::<Subject>(&[(ENTRY, "j: {trigger: {include: [{artifact: ci/a.yml, job: g}]}}"), child]);
    assert_eq!((jobs(&generated), generated.ids()), (json!({"j": []}), vec!["ci.include_unresolved"]));
    let circle = gather::<Subject>(&[(ENTRY, "j: {trigger: {include: .gitlab-ci.yml}}")]);
    assert_eq!(jobs(&circle), json!({"j": [], "j/j": [], "j/j/j": []}));
}
