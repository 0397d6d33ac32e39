# Names that the workflow rules know. Case is ignored. In a dotted path, `*` stands for any one key;
# in another name, a final `*` stands for any ending.
catalog_version: 1
entries:
  - name: discussions
    role: outsider_text
    names: [github.event.issue.title, github.event.issue.body, github.event.pull_request.title, github.event.pull_request.body,
      github.event.discussion.title, github.event.discussion.body, github.event.answer.body, github.event.review.body,
      github.event.comment.body, github.event.comment.path, github.event.comment.diff_hunk, github.event.review_comment.body,
      github.event.changes.title, github.event.changes.body, github.event.changes.new_issue.title, github.event.changes.new_issue.body,
      github.event.pull_request.auto_merge.commit_title, github.event.pull_request.auto_merge.commit_message,
      github.event.pages.*.page_name, github.event.pages.*.title, github.event.pages.*.summary]
  - name: branches_and_forks
    role: outsider_text
    names: [github.head_ref, github.event.pull_request.head.ref, github.event.pull_request.head.label,
      github.event.pull_request.head.repo.default_branch, github.event.pull_request.head.repo.description,
      github.event.pull_request.head.repo.homepage, github.event.pull_request.head.user.name, github.event.pull_request.head.user.email,
      github.event.pull_request.user.name, github.event.pull_request.user.email,
      github.event.forkee.default_branch, github.event.forkee.description, github.event.forkee.homepage]
  - name: commits
    role: outsider_text
    names: [github.event.commits.*.message, github.event.commits.*.author.name, github.event.commits.*.author.email,
      github.event.commits.*.committer.name, github.event.commits.*.committer.email,
      github.event.commits.*.added, github.event.commits.*.modified, github.event.commits.*.removed,
      github.event.head_commit.message, github.event.head_commit.author.name, github.event.head_commit.author.email,
      github.event.head_commit.committer.name, github.event.head_commit.committer.email,
      github.event.head_commit.added, github.event.head_commit.modified, github.event.head_commit.removed,
      github.event.merge_group.head_commit.message, github.event.merge_group.head_commit.author, github.event.merge_group.head_commit.committer,
      github.event.commit.commit.message, github.event.commit.commit.author, github.event.commit.commit.committer]
  - name: other_runs
    role: outsider_text
    names: [github.event.workflow_run.head_branch, github.event.workflow_run.display_title, github.event.workflow_run.path,
      github.event.workflow_run.head_commit.message, github.event.workflow_run.head_commit.author, github.event.workflow_run.head_commit.committer,
      github.event.workflow_run.head_repository.description, github.event.workflow_run.pull_requests.*.head.ref,
      github.event.check_suite.head_branch, github.event.check_suite.pull_requests.*.head.ref,
      github.event.check_suite.head_commit.message, github.event.check_suite.head_commit.author, github.event.check_suite.head_commit.committer,
      github.event.check_run.check_suite.head_branch, github.event.check_run.pull_requests.*.head.ref,
      github.event.check_run.check_suite.pull_requests.*.head.ref]
  - name: callers_and_members
    role: insider_text
    names: [inputs, github.event, github.ref, github.ref_name, github.base_ref, github.workflow, github.workflow_ref]
  # The last key of a path in an event, where it holds a number, a boolean, a hash or one of a few words.
  - name: fixed_fields
    role: fixed_field
    names: [number, id, run_id, run_number, run_attempt, check_suite_id, workflow_id, sha, head_sha, merge_commit_sha, base_sha, commit_id,
      tree_id, before, after, action, state, status, conclusion, event, author_association, draft, merged, fork, private, prerelease,
      created, deleted, forced, locked, additions, deletions, changed_files, commits, comments, created_at, updated_at, closed_at,
      merged_at, published_at]
  - name: head_of_a_pull_request
    role: head
    names: [github.head_ref, github.event.after, github.event.pull_request.head, github.event.pull_request.merge_commit_sha,
      github.event.workflow_run.head_sha, github.event.workflow_run.head_branch, github.event.workflow_run.head_commit,
      github.event.workflow_run.head_repository, github.event.workflow_run.pull_requests.*.head]
  # An `issue_comment` event doesn't hold the head, so a step has to look it up.
  - name: head_that_a_step_looked_up
    role: head
    names: [steps.*.outputs.head_sha, steps.*.outputs.head_ref, steps.*.outputs.head-sha, steps.*.outputs.head-ref,
      steps.*.outputs.pr_sha, steps.*.outputs.pr_ref, steps.*.outputs.*.head, steps.*.outputs.*.data.head,
      steps.*.outputs.*.merge_commit_sha]
  - {name: head_in_text, role: head_marker, names: [pull/, headRefOid, headRefName]}
  - {name: privileged_triggers, role: privileged_trigger, names: [pull_request_target, workflow_run, issue_comment]}
  - {name: publishing_triggers, role: publishing_trigger, names: [release]}
  - name: hosted_runners
    role: hosted_runner
    names: [ubuntu-latest*, ubuntu-slim, ubuntu-1*, ubuntu-2*, windows-latest*, windows-1*, windows-2*, macos-latest*, macos-1*, macos-2*]
  - {name: runner_traits, role: runner_trait, names: [linux, windows, macos, x64, arm, arm64]}
  - name: token_scopes
    role: permission
    names: [actions, artifact-metadata, attestations, checks, contents, deployments, discussions, id-token, issues, packages, pages,
      pull-requests, repository-projects, security-events, statuses]
  - name: last_words_of_secret_inputs
    role: credential_word
    names: [apikey, auth, credential, credentials, pass, passphrase, passwd, password, pat, pwd, secret, token,
      access_key, api_key, license_key, private_key, secret_key, signing_key, ssh_key]
