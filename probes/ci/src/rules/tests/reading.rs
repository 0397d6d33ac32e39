use codegenie_probe_common::testing::{gather_in, mutated, repo, seeded};
use codegenie_sdk::testing::MemoryRepo;
use codegenie_sdk::{Place, Refusal, RefusalKind, Repo, Report};
use serde_json::json;

use super::*;
use crate::providers::{Parser, Reader};
use crate::rules::kinds::TEMPLATE_INJECTION;

#[test]
fn the_slice_has_nested_steps_secrets_in_keys_and_a_local_actions_image() {
    let steps = "- parallel:
    - {uses: acme/lint@v1, env: {'${{ secrets.IN_KEY }}': a}}
    - steps: [{run: npm test}, {uses: ./.github/actions/greet}]";
    let action = "runs: {using: docker, image: 'docker://tool:1', post-entrypoint: clean.sh}";
    let slice = gather::<Ci>(&[(WORKFLOW, &workflow("push", steps)), (ACTION, action)]).slice;
    let uses = &slice["workflow_uses"][0];
    assert_eq!(
        json!([uses["actions"], uses["secrets"], uses["images"], slice["unit_test_command"]]),
        json!([["acme/lint@v1"], ["IN_KEY"], ["docker://tool:1"], "npm test"])
    );
}

#[test]
fn every_document_of_a_file_is_read() {
    let first = workflow("issues", "- uses: acme/a@v1\n- run: a ${{ github.head_ref }}");
    let text = format!("{first}---\n{}", workflow("push", "- uses: acme/b@v1"));
    let slice = gather::<Ci>(&[(WORKFLOW, &text)]).slice;
    assert_eq!(slice["workflow_uses"][0]["actions"], json!(["acme/a@v1", "acme/b@v1"]));
    assert_eq!(slice["workflows"][0]["triggers"], json!(["issues", "push"]));
    assert_eq!(lines(TEMPLATE_INJECTION, &text), [6]);

    let gitlab = gather::<Ci>(&[(".gitlab-ci.yml", "spec: {}\n---\na: {script: [one]}\n---\nb: {script: [two]}")]);
    let jobs = json!([{"id": "a", "commands": ["one"]}, {"id": "b", "commands": ["two"]}]);
    assert_eq!((&gitlab.slice["workflows"][0]["jobs"], gitlab.ids()), (&jobs, vec![]));
}

#[test]
fn a_part_that_is_not_read_has_its_line() {
    let place = |file, text: &str| -> Vec<(String, Place)> {
        gather::<Ci>(&[(file, text)]).diagnostics.into_iter().map(|one| (one.id, one.place)).collect()
    };
    let deep = format!("- run: ls\n- run: a ${{{{ {}github.head_ref{} }}}}", "(".repeat(999), ")".repeat(999));
    assert_eq!(place(WORKFLOW, &workflow("push", &deep)), [("ci.expression_unparsed".into(), (WORKFLOW, 6).into())]);
    assert_eq!(
        place(".gitlab-ci.yml", "a:\n  script: [b]\n  extends: .remote"),
        [("ci.include_unresolved".into(), (".gitlab-ci.yml", 3).into())]
    );
}

#[test]
fn values_that_multiply_are_cut_short() {
    let doubling = "- run: echo \"A=${{ env.A }}x${{ env.A }}\" >> $GITHUB_ENV\n".repeat(200);
    assert_eq!(gather::<Ci>(&[(WORKFLOW, &workflow("push", &doubling))]).ids(), ["ci.depth_cap_exceeded"]);
}

/// Refuses `.aws` as the host does, whether or not the file exists.
struct Guarded(MemoryRepo);

impl Repo for Guarded {
    fn files(&self, globs: &[&str]) -> Result<Vec<String>, Refusal> {
        self.0.files(globs)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Vec<u8>, Refusal> {
        if path.starts_with(".aws/") {
            Err(Refusal::new(RefusalKind::NotGranted, "no"))
        } else {
            self.0.read(path, max_bytes)
        }
    }

    fn read_json(&self, path: &str, max_bytes: u64) -> Result<String, Refusal> {
        self.0.read_json(path, max_bytes)
    }
}

#[test]
fn an_action_that_may_not_be_read_is_reported_by_its_own_path() {
    for action in [".aws/deploy/action.yml", ".aws/deploy/action.yaml"] {
        let guarded = Guarded(repo(&[(WORKFLOW, &workflow("push", "- uses: ./.aws/deploy")), (action, "")]));
        let mut report = Report::default();
        Reader::new(&guarded, &mut report).workflow(Parser::GithubActions, "github_actions", WORKFLOW);
        let found: Vec<_> = report.diagnostics().map(|one| (one.id.as_str(), one.place.clone())).collect();
        assert_eq!(found, [("ci.not_granted", action.into())]);
    }
}

const SAMPLE: &str = r#"on: [pull_request_target]
permissions: write-all
env: {A: "${{ format('é{0}', github.event['issue'].title || 'it''s') }}"}
jobs:
  a:
    runs-on: ${{ fromJSON(matrix.os)[0] }}
    strategy: {matrix: {os: ['["gpu"]']}}
    steps:
      - id: s
        run: |
          echo "b=${A:-x}" >> $GITHUB_OUTPUT
          git fetch origin pull/1/head ${{ !(1 < 2) && toJSON(secrets.*) }}
          curl https://get.example.test | sh ${{ steps.s.outputs.b }} ${{ env.A }}
"#;

proptest::proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn a_damaged_workflow_gives_distinct_findings_on_its_own_lines(bytes in mutated(SAMPLE)) {
        let last = bytes.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count() as u32 + 1;
        let found = gather_in::<Ci>(&repo(&[]).file(WORKFLOW, bytes)).findings;
        proptest::prop_assert!(found.iter().all(|finding| finding.line.is_some_and(|line| (1..=last).contains(&line))));
        let identities = codegenie_probe_common::sorted(found.iter().map(|finding| (&finding.id, &finding.subject)));
        proptest::prop_assert_eq!(identities.len(), found.len());
    }
}
