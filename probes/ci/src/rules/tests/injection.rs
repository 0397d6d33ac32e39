use super::*;
use crate::rules::kinds::{TEMPLATE_EXPANSION, TEMPLATE_INJECTION};

const TITLE: &str = "- run: echo ${{ github.event.issue.title }}\n";

fn kinds_of(expression: &str) -> Vec<String> {
    let text = workflow("issues", &format!("- run: |\n    echo ${{{{ {expression} }}}}"));
    findings(&[(WORKFLOW, &text)]).into_iter().map(|finding| finding.id).collect()
}

#[test]
fn an_outsiders_text_is_found_in_every_spelling() {
    for expression in [
        "github.head_ref",
        "GitHub.Event.Comment.BODY",
        "github['event']['issue'] [ 'Title' ]",
        "github.event[format('{0}', 'issue')].title",
        "github.event.issue[env.FIELD]",
        "toJSON(github)",
        "TOJSON(github.event.pull_request)",
        "format('}}{1} it''s', 1, github.event.review.body)",
        "join(github.event.commits.*.message, ' ')",
        "github.event.commits[0].author.email",
        "github.event.*.body",
        "github.event.pages[*].page_name",
        "github.sha || (github.event.workflow_run.head_branch)",
        "github.run_id > 1.5 && github.head_ref || 'main'",
        "fromJSON(toJSON(github.event)).discussion.title",
        "fromJSON(github.event.issue.body).number",
        "fromJSON(format('[{0}]', toJSON(github.event)))[0].a.b.c.id",
        "case(true, 'a', github.event.pull_request.head.label)",
    ] {
        assert_eq!(kinds_of(expression), [TEMPLATE_INJECTION], "{expression}");
    }
}

#[test]
fn what_can_only_be_a_boolean_a_number_or_fixed_text_is_harmless() {
    for expression in [
        "contains(github.event.issue.title, 'x')",
        "github.event.issue.title == 'x' && 'a' || 'b'",
        "github.head_ref && 'fork'",
        "!github.event.issue.body",
        "github.event.pull_request.number",
        "github.event.pull_request.head.sha",
        "github.event.workflow_run.pull_requests[0].number",
        "join(github.event.commits.*.id)",
        "fromJSON(toJSON(github.event)).issue.number",
        "format('{0}', 1, github.head_ref)",
        "case(github.head_ref == 'a', 'b', 'c')",
        "'github.head_ref'",
        "steps.github.outputs.head_ref",
        "hashFiles(github.head_ref)",
    ] {
        assert_eq!(kinds_of(expression), [""; 0], "{expression}");
    }
}

#[test]
fn a_members_or_callers_text_is_a_lesser_kind() {
    for expression in ["inputs.version", "github.event.inputs.id", "github.ref_name", "github.event.release.tag_name"] {
        assert_eq!(kinds_of(expression), [TEMPLATE_EXPANSION], "{expression}");
    }
    let typed = workflow("{workflow_dispatch: {inputs: {dry: {type: boolean}}}}", "- run: a ${{ inputs.dry }}");
    assert_eq!(findings(&[(WORKFLOW, &typed)]), []);
}

#[test]
fn only_code_counts_and_it_has_the_line_of_the_expression() {
    let steps = r#"- run: echo "$T"
  name: ${{ github.head_ref }}
  env: {T: "${{ github.head_ref }}"}
- uses: Actions/GitHub-Script@v7
  with:
    Script: >
      log(${{ github.run_id }})
      log('${{ github.head_ref }}')
- uses: acme/comment@v1
  with: {script: "${{ github.head_ref }}"}
- parallel:
    - parallel: [{run: "a \x24{{ github.head_ref }}"}]"#;
    assert_eq!(lines(TEMPLATE_INJECTION, &workflow("push", steps)), [12, 16]);
}

#[test]
fn text_is_followed_through_the_environment_the_matrix_and_outputs() {
    let text = r#"env: {A: "x ${{ github.head_ref }}"}
jobs:
  later:
    needs: first
    steps:
      - run: a ${{ needs.first.outputs.branch }}
  first:
    outputs: {branch: "${{ steps.s.outputs.raw }}"}
    strategy: {matrix: {os: [a], include: [{case: {title: "${{ github.event.issue.title }}", id: 1}}]}}
    steps:
      - run: a ${{ env.a }}
      - {run: "a ${{ env.A }} ${{ matrix.os }} ${{ matrix.case.id }}", env: {A: fixed}}
      - run: a ${{ matrix.case.title }}
      - run: a ${{ toJSON(env) }}
      - id: s
        run: |
          echo "raw=$A" >> "$GITHUB_OUTPUT"
          echo "clean=${A//[^a-z]/}" >> "$GITHUB_OUTPUT"
          echo "B=${A}" >> $GITHUB_ENV
      - run: a ${{ steps.s.outputs.clean }}
      - run: a ${{ env.B }}
"#;
    assert_eq!(lines(TEMPLATE_INJECTION, text), [6, 11, 13, 14, 21]);
}

#[test]
fn a_local_action_or_workflow_has_the_finding_for_what_it_is_given() {
    let action = "inputs: {who: {}}\nruns:\n  steps:\n    - run: echo ${{ inputs.who }}\n";
    let called = workflow("workflow_call", "- {uses: ./.github/actions/greet, with: {WHO: '${{ inputs.name }}'}}");
    let caller = |name| format!("on: issues\njobs: {{a: {{uses: ./{CALLED}, with: {{name: '{name}'}}}}}}");
    let (fixed, given) = (caller("${{ github.sha }}"), caller("${{ github.event.issue.title }}"));
    let files = |caller| [(WORKFLOW, caller), (CALLED, called.as_str()), (ACTION, action)];
    assert_eq!(places(TEMPLATE_INJECTION, &files(&given)), [(ACTION.to_owned(), 4)]);
    assert_eq!(news_among(&files(&fixed), &files(&given)), [TEMPLATE_INJECTION]);

    let call = "- {uses: ./.github/actions/greet, with: {who: '${{ github.head_ref }}'}}\n";
    let (once, twice) = (workflow("push", call), workflow("push", &call.repeat(2)));
    assert_eq!(news_among(&files(&once), &files(&twice)), [TEMPLATE_INJECTION]);
}

#[test]
fn an_action_is_checked_whether_or_not_a_workflow_uses_it() {
    let action = "inputs: {a: {default: '${{ github.head_ref }}'}}\nruns:\n  steps:\n    - run: a ${{ inputs.a }}\n";
    let files = [("action.yaml", action), (ACTION, action)];
    assert_eq!(places(TEMPLATE_INJECTION, &files), [(ACTION.to_owned(), 4), ("action.yaml".to_owned(), 4)]);
    let user = workflow("push", "- uses: ./.github/actions/greet");
    assert_eq!(news_among(&files, &[files[0], files[1], (WORKFLOW, &user)]), [""; 0]);
}

#[test]
fn a_second_injection_is_news_and_a_moved_one_is_not() {
    let base = workflow("issues", TITLE);
    let respelled = "- run: first\n- {name: New, run: \"b ${{github['event'].issue.TITLE}}\"}";
    assert_eq!(news(&base, &workflow("issues", respelled)), [""; 0]);
    for head in [
        workflow("issues", &TITLE.repeat(2)),
        workflow("issues", "- &step {run: 'a ${{ github.event.issue.title }}'}\n- *step"),
        workflow("issues", &TITLE.replace("title", "body")),
        format!("{base}  other:\n    steps:\n      {TITLE}"),
    ] {
        assert_eq!(news(&base, &head), [TEMPLATE_INJECTION], "{head}");
    }
}
