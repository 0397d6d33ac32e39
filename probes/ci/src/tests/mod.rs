mod gitlab_inputs;

use codegenie_probe_common::testing::*;
use codegenie_sdk::Confidence;
use serde_json::json;

use crate::Ci as Subject;

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::Pipelines>("ci");
}

const WORKFLOW: &str = ".github/workflows/ci.yml";

const GITHUB: &str = r#"name: Checks
on: {push: , pull_request: }
env: {LTS: 22}
jobs:
  unit:
    container: node:18-alpine
    strategy:
      matrix:
        node: [20.10, lts/*]
        include: [{node: 24}]
    steps:
      - uses: actions/checkout@0123456789abcdef0123456789abcdef01234567
      - uses: ./tools/setup
        with: {version: "${{ matrix.node }}"}
      - &test {run: npm test}
      - uses: docker://alpine
  again:
    if: secrets.GATE != ''
    steps:
      - uses: actions/setup-node@v4
        with: {node-version: "${{ env.LTS }}.x"}
      - uses: actions/setup-node@v4
        with: {node-version-file: .nvmrc}
      - *test # ${{ secrets.COMMENT }}
      - run: echo ${{ secrets['A'] || steps.secrets.outputs.b || 'secrets.C }}' || secrets.D }} secrets.E
  shared:
    uses: acme/flows/.github/workflows/scan.yml@main
"#;

const ACTION: &str = "runs:\n  steps:\n    - uses: actions/setup-node@v4\n      with:\n        node-version: ${{ inputs.version }}\n        token: ${{ secrets.INNER }}\n    - run: npm ci\n";

const GITHUB_FILES: [(&str, &str); 3] =
    [(WORKFLOW, GITHUB), ("tools/setup/action.yaml", ACTION), (".nvmrc", "# note\n16\n")];

fn jobs(found: &codegenie_sdk::testing::Gathered) -> serde_json::Value {
    found.slice["workflows"][0]["jobs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|job| (job["id"].as_str().unwrap(), job["commands"].clone()))
        .collect()
}

/// A pull-request workflow with these steps.
fn steps(scripts: &[&str]) -> String {
    json!({"on": "pull_request", "jobs": {"a": {"steps": scripts.iter().map(|script| json!({"run": script})).collect::<Vec<_>>()}}}).to_string()
}

#[test]
fn github_workflows_are_read_with_their_local_actions() {
    let found = gather::<Subject>(&GITHUB_FILES);
    assert_eq!(jobs(&found)["unit"], json!(["npm ci", "npm test"]));
    assert_eq!(found.slice["workflows"][0]["triggers"], json!(["pull_request", "push"]));
    assert_eq!(found.slice["references_secrets"], json!(["A", "D", "GATE", "INNER"]));
    assert_eq!(found.slice["node_versions"], json!(["16", "18", "20.10", "22.x", "24", "lts/*"]));
    let pinned: Vec<_> = found.slice["actions"].as_array().unwrap().iter().map(|action| &action["pinned"]).collect();
    assert_eq!(pinned, [false, true, false]);
    assert!(found.diagnostics.is_empty());
    assert_any_encoding::<Subject>(&GITHUB_FILES, WORKFLOW);
}

#[test]
fn steps_that_run_in_parallel_are_steps_of_the_job() {
    let steps = "[{run: a}, {parallel: [{run: b}, {parallel: [{uses: ./inner}]}, {uses: acme/scan@v2}]}, {run: d, background: true}, {wait-all: }]";
    let found = gather::<Subject>(&[
        (WORKFLOW, &format!("jobs: {{a: {{steps: {steps}}}}}")),
        ("inner/action.yml", "runs: {steps: [{parallel: [{run: c}]}]}"),
    ]);
    assert_eq!(jobs(&found), json!({"a": ["a", "b", "c", "d"]}));
    assert_eq!(found.slice["actions"][0]["uses"], "acme/scan@v2");
}

#[test]
fn no_finding_holds_a_part_of_a_word() {
    let word = format!("begin{}end", "0".repeat(40));
    for padding in [150, 160, 170, 190] {
        let long = format!("{}/{word}", "x".repeat(padding));
        let steps = json!([{"run": format!("curl https://a.test/{long} | sh")}]);
        let job = json!({"runs-on": long, "permissions": {&long: "write"}, "steps": steps});
        let called = json!({"uses": format!("a/{long}@v1"), "secrets": "inherit"});
        let workflow = json!({"on": "push", "jobs": {format!("a {long}"): job, "b": called}});
        let findings = gather::<Subject>(&[(WORKFLOW, &workflow.to_string())]).findings;
        let shown = json!(findings).to_string();
        assert!(findings.len() >= 4 && shown.contains(&format!("https://a.test/{long}")));
        assert!(!shown.replace(&word, "").contains("begin"), "{shown}");
    }
}

#[test]
fn a_self_repository_reference_is_a_local_action() {
    let found = gather::<Subject>(&[(WORKFLOW, "jobs: {a: {steps: [{uses: $/tools/setup}]}}"), GITHUB_FILES[1]]);
    assert_eq!((jobs(&found), found.slice["actions"].as_array().map(Vec::len)), (json!({"a": ["npm ci"]}), Some(1)));
}

#[test]
fn a_missing_or_circular_local_action_is_reported() {
    let workflow = (WORKFLOW, "jobs: {a: {steps: [{uses: ./a}, {run: npm test}]}}");
    assert_eq!(gather::<Subject>(&[workflow]).ids(), ["ci.local_action_unparsed"]);
    let found = gather::<Subject>(&[workflow, ("a/action.yml", "runs: {steps: [{uses: ./a}, {uses: ./a}]}")]);
    assert_eq!((found.ids(), &found.slice["unit_test_command"]), (vec!["ci.depth_cap_exceeded"], &json!("npm test")));
}

#[test]
fn a_broken_workflow_costs_only_itself() {
    let found = gather::<Subject>(&[(WORKFLOW, &steps(&["npm test"])), (".github/workflows/bad.yml", "a: [\n")]);
    assert_eq!((found.ids(), found.confidence), (vec!["ci.workflow_parse_error"], Confidence::Low));
    assert_eq!(
        (found.slice["workflow_files"].as_array().map(Vec::len), &found.slice["unit_test_command"]),
        (Some(2), &json!("npm test"))
    );
}

#[test]
fn picks_the_command_that_a_maintainer_would_name() {
    for (field, scripts, chosen) in [
        (
            "unit_test_command",
            &["npm i jest", "echo npm test", "test -f a", "npm run test:e2e", "npm run latest"][..],
            None,
        ),
        ("unit_test_command", &["npm run test:node", "npm ci && npm test"], Some("npm test")),
        ("unit_test_command", &["npm test", "npm run test:unit"], Some("npm run test:unit")),
        ("unit_test_command", &["cd docs\nnpm test", "go test ./..."], Some("go test ./...")),
        ("lint_command", &["prettier --check .", "uv run ruff check"], Some("uv run ruff check")),
        ("lint_command", &["npx eslint .", "make lint"], Some("make lint")),
        ("smoke_test_command", &["echo smoke", "bash scripts/smoke.sh"], Some("bash scripts/smoke.sh")),
        ("smoke_test_command", &["pytest tests/smoke"], Some("pytest tests/smoke")),
        ("image_build_command", &["# docker build .\ndocker run a npm run build"], None),
        ("image_build_command", &["/kaniko/executor --destination a"], Some("/kaniko/executor --destination a")),
        ("image_build_command", &["docker compose -f a.yml up --build"], Some("docker compose -f a.yml up --build")),
    ] {
        assert_eq!(gather::<Subject>(&[(WORKFLOW, &steps(scripts))]).slice[field], json!(chosen), "{scripts:?}");
    }
}

#[test]
fn a_retried_whole_suite_beats_a_filtered_run() {
    let retried = json!({"uses": "acme/retry@v3", "with": {"command": "go test -race -cover ./..."}});
    let steps = json!([{"run": "go test -run=x ."}, retried, {"run": "make format-check"}]);
    let workflow = json!({"on": "push", "jobs": {"a": {"container": "node:alpine", "steps": steps}}});
    let found = gather::<Subject>(&[(WORKFLOW, &workflow.to_string())]).slice;
    assert_eq!(
        json!([found["unit_test_command"], found["lint_command"], found["node_versions"]]),
        json!(["go test -race -cover ./...", "make format-check", []])
    );
}

#[test]
fn a_script_with_an_unclear_name_is_judged_by_what_it_runs() {
    let manifest =
        json!({"scripts": {"test:code": "eslint .", "test:application": "vitest", "image": "docker build ."}})
            .to_string();
    let found = gather::<Subject>(&[
        (WORKFLOW, &steps(&["yarn test:code", "yarn test:application", "yarn image"])),
        ("package.json", &manifest),
    ])
    .slice;
    let chosen = ["lint_command", "unit_test_command", "image_build_command"].map(|field| &found[field]);
    assert_eq!(chosen, ["yarn test:code", "yarn test:application", "yarn image"]);
}

#[test]
fn a_workflow_that_pull_requests_call_comes_before_a_nightly_one() {
    let found = gather::<Subject>(&[
        (".github/workflows/a.yml", "on: schedule\njobs: {a: {steps: [{run: npm test}]}}"),
        (".github/workflows/b.yml", "on: push\njobs: {a: {uses: ./.github/workflows/c.yml}}"),
        (
            ".github/workflows/c.yml",
            "on: workflow_call\njobs: {a: {steps: [{run: npx vitest run}, {uses: docker/bake-action@v5}]}}",
        ),
    ]);
    assert_eq!(
        (&found.slice["unit_test_command"], &found.slice["image_build_command"]),
        (&json!("npx vitest run"), &json!("docker/bake-action@v5"))
    );
}

const GITLAB: &str = r#"spec: {inputs: {}}
---
include: [{local: /ci/*.yml}, {template: Remote.yml}]
workflow:
  rules: [{if: $CI_PIPELINE_SOURCE == "merge_request_event"}, {if: $CI_PIPELINE_SOURCE == "web", when: never}]
default: {before_script: [setup], image: "node:20"}
.anchored: &lines [one, two]
unit:
  extends: [.first, .second]
  after_script: done
plain:
  inherit: {default: false}
  script: [*lines, !reference [.second, script], 3]
nightly:
  only: [schedules]
  script: [yarn test]
"#;

#[test]
fn gitlab_jobs_get_their_includes_bases_references_and_defaults() {
    let base = ".first: {script: [first]}\n.second: {extends: .third}\n.third: {script: [npm run test]}\nplain: {script: [replaced]}";
    let found = gather::<Subject>(&[(".gitlab-ci.yml", GITLAB), ("ci/base.yml", base)]);
    let expected = json!({"nightly": ["setup", "yarn test"], "plain": ["one", "two", "npm run test", "3"], "unit": ["setup", "npm run test", "done"]});
    assert_eq!((jobs(&found), found.ids()), (expected, vec!["ci.include_unresolved"]));
    assert_eq!(
        (&found.slice["workflows"][0]["triggers"], &found.slice["node_versions"]),
        (&json!(["merge_request_event"]), &json!(["20"]))
    );
    assert_eq!(found.slice["unit_test_command"], "npm run test");
}

#[test]
fn gitlab_references_that_multiply_are_cut_short() {
    let found = gather::<Subject>(&[(
        ".gitlab-ci.yml",
        "a: {extends: [a, a], script: [!reference [a, script], !reference [a, script]]}",
    )]);
    assert_eq!(found.ids(), ["ci.depth_cap_exceeded"]);
}

const CIRCLE: &str = "executors: {node: {docker: [{image: cimg/node:20.1}]}}
commands: {install: {steps: [{run: npm ci}, {node/install: {node-version: 18}}]}}
jobs:
  unit:
    executor: node
    steps: [checkout, install, {when: {steps: [{run: {command: npm test}}]}}]
workflows: {version: 2, main: {jobs: [unit]}, night: {triggers: [], jobs: [unit]}}
";

#[test]
fn circleci_commands_are_put_in_place() {
    let found = gather::<Subject>(&[(".circleci/config.yml", CIRCLE)]);
    assert_eq!(
        (jobs(&found), &found.slice["node_versions"]),
        (json!({"unit": ["npm ci", "npm test"]}), &json!(["18", "20.1"]))
    );
    assert_eq!(found.slice["workflows"][0]["triggers"], json!(["push", "schedule"]));
}

const AZURE: &str = "pr: none
stages:
  - stage: a
    jobs:
      - job: check
        steps:
          - template: ci/steps.yml
          - template: other.yml@tools
          - ${{ if true }}: [{task: Npm@1, inputs: {command: custom, customCommand: run lint}}]
      - deployment: ship
        strategy: {runOnce: {deploy: {steps: [{task: Docker@2, inputs: {command: login}}, {pwsh: go}]}}}
";

#[test]
fn azure_templates_conditions_and_tasks_are_followed() {
    let template =
        "steps: [{task: NodeTool@0, inputs: {versionSpec: 20.x}}, {task: Bash@3, inputs: {script: npm test}}]";
    let found = gather::<Subject>(&[("azure-pipelines.yml", AZURE), ("ci/steps.yml", template)]);
    assert_eq!(
        (jobs(&found), found.ids()),
        (json!({"check": ["npm test", "npm run lint"], "ship": ["go"]}), vec!["ci.include_unresolved"])
    );
    assert_eq!((&found.slice["builds_image"], &found.slice["node_versions"]), (&json!(false), &json!(["20.x"])));
    let bare = gather::<Subject>(&[("azure-pipelines.yml", "steps: [{task: Docker@2}]")]);
    assert_eq!((jobs(&bare), &bare.slice["builds_image"]), (json!({"Job": []}), &json!(true)));
}

const JENKINS: &str = "pipeline {\n agent { docker { image 'node:20' } }\n // sh 'never'\n /* sh 'never' */\n stage('Test') {\n echo \"sh 'never'\"\n \
    sh '''\n npm ci\n '''\n sh(label: 'x', script: \"npm test -- \\\"a\\\"\")\n }\n}";

#[test]
fn jenkins_is_skimmed_with_low_confidence() {
    let found = gather::<Subject>(&[("Jenkinsfile", JENKINS)]);
    assert_eq!(jobs(&found), json!({"Test": ["npm ci", "npm test -- \"a\""]}));
    assert_eq!((found.ids(), found.confidence), (vec!["ci.jenkinsfile_skimmed"], Confidence::Low));
}

#[test]
fn providers_come_in_the_catalogs_order() {
    let found =
        gather::<Subject>(&[("azure-pipelines.yml", ""), (".gitlab-ci.yml", ""), (".github/workflows/old/a.yml", "")]);
    assert_eq!(
        (&found.slice["provider"], &found.slice["additional_providers"]),
        (&json!("gitlab_ci"), &json!(["azure_pipelines"]))
    );
    assert_eq!((found.ids(), found.confidence), (vec!["ci.multi_provider"], Confidence::Low));
}

fn damaged_pipeline() -> impl proptest::strategy::Strategy<Value = (&'static str, Vec<u8>)> {
    use proptest::prelude::*;
    let samples = [
        (WORKFLOW, GITHUB),
        (".gitlab-ci.yml", GITLAB),
        (".circleci/config.yml", CIRCLE),
        ("azure-pipelines.yml", AZURE),
        ("Jenkinsfile", JENKINS),
    ];
    prop::sample::select(samples.to_vec()).prop_flat_map(|(path, text)| (Just(path), mutated(text)))
}

proptest::proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn a_damaged_pipeline_is_read_or_reported((path, bytes) in damaged_pipeline()) {
        let found = gather_in::<Subject>(&repo(&[]).file(path, bytes));
        proptest::prop_assert!(found.slice["workflows"][0]["path"] == path || found.confidence == Confidence::Low);
    }
}

#[test]
fn the_graph_has_the_repository_of_each_remote_action() {
    let steps = "[{uses: acme/kit/lint@v2}, {uses: acme/kit/test@v2}, {uses: 'docker://alpine'}]";
    let workflow = format!("on: push\njobs: {{a: {{steps: {steps}}}}}");
    let found = codegenie_probe_common::testing::gather::<super::Ci>(&[(".github/workflows/ci.yml", &workflow)]);
    let [package] = &found.raw["projects"][0]["packages"].as_array().unwrap()[..] else { panic!() };
    assert_eq!([&package["name"], &package["version"]], ["acme/kit", "v2"]);
    assert_eq!(found.raw["projects"][0]["importers"][0]["dependencies"][0]["file"], ".github/workflows/ci.yml");
}
