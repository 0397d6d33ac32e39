use super::*;
use crate::rules::kinds::*;

const HEAD: &str = "- {uses: actions/checkout@v4, with: {ref: '${{ github.event.pull_request.head.sha }}'}}";

#[test]
fn a_checkout_of_the_head_is_found_however_it_is_done() {
    for (steps, line) in [
        (HEAD, 5),
        ("- uses: Actions/Checkout@v4\n  with:\n    REF: refs/pull/${{ github.event.number }}/merge", 7),
        ("- {uses: actions/checkout@v4, with: {ref: \"${{ format('refs/pull/{0}/head', 1) }}\"}}", 5),
        (
            "- {uses: actions/checkout@v4, with: {repository: '${{ github.event.workflow_run.head_repository.full_name }}'}}",
            5,
        ),
        ("- {uses: actions/checkout@v4, with: {ref: '${{ env.R }}'}, env: {R: '${{ github.head_ref }}'}}", 5),
        ("- {uses: actions/checkout@v4, with: {ref: '${{ fromJSON(steps.pr.outputs.result).head.sha }}'}}", 5),
        ("- {uses: actions/checkout@v7, with: {allow-unsafe-pr-checkout: true}}", 5),
        ("- run: |\n    git status\n    gh pr checkout 1", 7),
        ("- run: git fetch origin pull/$N/head:pr", 5),
        ("- run: git -C a checkout \"$GITHUB_HEAD_REF\"", 5),
        ("- run: |\n    SHA=${{ github.event.pull_request.merge_commit_sha }}\n    git reset --hard ${SHA}", 7),
    ] {
        assert_eq!(lines(UNTRUSTED_CHECKOUT, &workflow("[workflow_run]", steps)), [line], "{steps}");
        assert_eq!(lines(UNTRUSTED_CHECKOUT, &workflow("pull_request", steps)), [0; 0], "{steps}");
    }
}

#[test]
fn a_checkout_of_the_base_is_harmless() {
    let steps = "- uses: actions/checkout@v4
- {uses: actions/checkout@v4, with: {ref: '${{ github.event.pull_request.base.sha }}', path: '${{ github.head_ref }}'}}
- run: echo gh pr checkout ${{ github.event.pull_request.head.sha }} && git pull origin auto-pull/main";
    let text = workflow("pull_request_target", steps);
    assert_eq!((lines(UNTRUSTED_CHECKOUT, &text), lines(OUTSIDER_TRIGGER, &text)), (vec![], vec![1]));
}

#[test]
fn a_trigger_that_makes_a_checkout_unsafe_is_news() {
    assert_eq!(news(&workflow("pull_request", HEAD), &workflow("pull_request_target", HEAD)), [UNTRUSTED_CHECKOUT]);
    let both = workflow("[pull_request_target, issue_comment]", HEAD);
    assert_eq!(news(&workflow("issue_comment", HEAD), &both), [UNTRUSTED_CHECKOUT]);
    assert_eq!(news(&both, &workflow("issue_comment", &HEAD.replace("v4", "v5"))), [""; 0]);

    let caller = format!(
        "on: pull_request_target\njobs: {{a: {{uses: ./{CALLED}, with: {{r: '${{{{ github.head_ref }}}}'}}}}}}"
    );
    let called = workflow("workflow_call", "- {uses: actions/checkout@v4, with: {ref: '${{ inputs.r }}'}}");
    assert_eq!(places(UNTRUSTED_CHECKOUT, &[(WORKFLOW, &caller), (CALLED, &called)]), [(CALLED.to_owned(), 5)]);
}

#[test]
fn only_wider_permissions_are_news() {
    let text = |shared: &str, own: &str| format!("permissions: {shared}\njobs: {{a: {{permissions: {own}}}, b: {{}}}}");
    let (read, write) = ("{contents: read}", "{contents: write}");
    for (base, head, expected) in [
        ((read, "~"), (read, "write-all"), &[WRITE_ALL][..]),
        ((read, "~"), (read, write), &[WRITE_PERMISSION]),
        ((read, write), (write, "~"), &[WRITE_PERMISSION]),
        ((read, read), ("~", read), &[PERMISSIONS_REMOVED]),
        (("~", read), ("~", "~"), &[PERMISSIONS_REMOVED]),
        ((write, "~"), (read, write), &[]),
        (("write-all", "~"), (write, "write-all"), &[]),
        (("~", read), ("read-all", "~"), &[]),
    ] {
        assert_eq!(news(&text(base.0, base.1), &text(head.0, head.1)), expected, "{base:?} to {head:?}");
    }
    assert_eq!(news(&text(read, "~"), "permissions: {}\njobs: {renamed: {}}"), [""; 0]);
    assert_eq!(lines(WRITE_ALL, "jobs:\n  a:\n    permissions: write-all"), [3]);
}

#[test]
fn secrets_that_are_not_named_are_found() {
    let text = "env:
  A: ${{ toJson(SECRETS) }}
jobs:
  a:
    env:
      B: |
        ${{ secrets.NAMED }} ${{ secrets['NAMED'] }} ${{ steps.secrets.outputs.a }}
        ${{ join(secrets.*) }}
      C: ${{ secrets[matrix.name] }}
      ${{ toJSON(secrets) }}: d
  b: {uses: acme/flows/.github/workflows/a.yml@v1, secrets: inherit}
  c: {uses: ./.github/workflows/a.yml, secrets: inherit}
";
    assert_eq!((lines(ALL_SECRETS, text), lines(UNNAMED_SECRETS, text)), (vec![2, 8, 10, 11], vec![9, 12]));
    assert_eq!(news(text, &text.replace("@v1", "@v2")), [""; 0]);
    assert_eq!(news(text, &text.replace("acme/", "other/")), [ALL_SECRETS]);
}

#[test]
fn a_runner_that_github_does_not_host_is_found() {
    for (runs_on, count) in [
        ("Self-Hosted", 1),
        ("[self-hosted, linux, x64]", 1),
        ("linux", 1),
        ("ubuntu-in-the-cellar", 1),
        ("{group: builders, labels: [ubuntu-latest]}", 1),
        ("'${{ matrix.own }}'", 1),
        ("'${{ vars.RUNNER }}'", 1),
        (r#""${{ fromJSON('[\"gpu\"]') }}""#, 1),
        ("ubuntu-24.04-arm", 0),
        ("'${{ matrix.os }}-latest'", 0),
        ("'ubuntu-${{ inputs.version }}'", 0),
        (r#""${{ github.ref == 'a' && 'macos-15' || 'windows-2025' }}""#, 0),
    ] {
        let matrix = "{os: [ubuntu, macos], own: [macos-14], include: [{own: [self-hosted, arm64]}]}";
        let text = format!("jobs:\n  a:\n    runs-on: {runs_on}\n    strategy: {{matrix: {matrix}}}");
        assert_eq!(lines(SELF_HOSTED_RUNNER, &text), vec![3; count], "{runs_on}");
    }
}

#[test]
fn a_piped_download_is_found_in_every_providers_scripts() {
    let pipe = "curl -fsS https://get.example.test/v1.2/install | sh";
    let github = workflow("push", &format!("- name: {pipe}\n  run: |\n    ls\n    {pipe}"));
    for (file, text, line) in [
        (WORKFLOW, github.clone(), 8),
        (".gitlab-ci.yml", format!("a:\n  script:\n    - ls\n    - {pipe}"), 4),
        (".circleci/config.yml", format!("jobs:\n  a:\n    steps:\n      - run: {pipe}"), 4),
        ("azure-pipelines.yml", format!("steps:\n  - bash: {pipe}"), 2),
        ("Jenkinsfile", format!("node {{\n sh '''\n {pipe}\n'''\n}}"), 3),
    ] {
        let found = gather::<Ci>(&[(file, &text)]).findings;
        let found: Vec<_> = found.iter().map(|finding| (finding.id.as_str(), finding.line)).collect();
        assert_eq!(found, [(PIPED_DOWNLOAD, Some(line))], "{file}");
    }
    assert_eq!(news(&github, &github.replace("v1.2", "v1.3")), [""; 0]);
    assert_eq!(news(&github, &github.replace("get.", "other.")), [PIPED_DOWNLOAD]);
    assert_eq!(news(&workflow("push", ""), &github.replace("| sh", "| jq .")), [""; 0]);
}

#[test]
fn a_cache_counts_only_in_a_job_that_publishes() {
    let node = "- {uses: actions/setup-node@v4, with: {cache: npm}}";
    for (on, first, second, count) in [
        ("push", node, "- run: npm publish", 1),
        ("push", "- uses: actions/cache/restore@v4", "- {uses: docker/build-push-action@v6, with: {push: true}}", 1),
        ("release", "- uses: actions/setup-go@v5", "", 1),
        ("{push: {tags: [v*]}}", node, "", 1),
        ("{push: {tags: [v*], branches: [main]}}", node, "", 0),
        ("push", node, "- run: npm publish --dry-run", 0),
        ("push", node, "- {uses: docker/build-push-action@v6, with: {push: false}}", 0),
        ("release", "- {uses: actions/setup-go@v5, with: {cache: false}}", "- uses: actions/cache/save@v4", 0),
        ("release", "- uses: actions/setup-node@v4", "- run: npm publish", 0),
    ] {
        let text = workflow(on, &format!("{first}\n{second}"));
        assert_eq!(lines(CACHE_IN_RELEASE, &text), vec![5; count], "{text}");
    }
    let user = workflow("push", "- uses: ./.github/actions/greet\n- run: cargo publish");
    let files = [(WORKFLOW, user.as_str()), (ACTION, "runs:\n  steps: [{uses: actions/cache@v4}]")];
    assert_eq!(places(CACHE_IN_RELEASE, &files), [(ACTION.to_owned(), 2)]);
}
