# What actions and commands do, for the workflow rules. Case is ignored in actions and inputs, and `*/` stands for any owner.
catalog_version: 1
entries:
  # `inputs` hold the code.
  - name: script_inputs
    role: runs_code
    actions: ["*/github-script", appleboy/ssh-action, jannekem/run-python-script-action, amadevus/pwsh-script, reactivecircus/android-emulator-runner]
    inputs: [script, pre-emulator-launch-script]
  - {name: azure_scripts, role: runs_code, actions: [azure/cli, azure/powershell], inputs: [inlineScript]}
  - name: command_inputs
    role: runs_code
    actions: [nick-fields/retry, nick-invision/retry, wandalen/wretry.action, cloudflare/wrangler-action, mikefarah/yq, sergeysova/jq-action,
      devcontainers/ci, cypress-io/github-action]
    inputs: [command, on_retry_command, new_command_on_retry, preCommands, postCommands, cmd, runCmd, build, start]
  - name: run_inputs
    role: runs_code
    actions: [addnab/docker-run-action, uraimo/run-on-arch-action, cross-platform-actions/action, vmactions/freebsd-vm, vmactions/openbsd-vm,
      vmactions/netbsd-vm, coactions/setup-xvfb, gabrielbb/xvfb-action]
    inputs: [run, prepare, install, setup]

  # `inputs` and a command's arguments say what is checked out.
  - name: checkout
    role: checks_out
    actions: ["*/checkout"]
    inputs: [ref, repository]
    commands: [git fetch, git checkout, git switch, git pull, git merge, git rebase, git cherry-pick, git reset, git restore, git clone,
      git worktree add, git remote add, gh repo clone]
  - {name: pull_request_checkout, role: checks_out_head, actions: [dawidd6/action-checkout-pr], commands: [gh pr checkout, gh pr co, gh co, hub pr checkout]}

  # With `inputs`, one of them must be set. An input that has its value in `unless` turns the action's role off.
  - {name: cache, role: restores_cache, actions: ["*/cache", "*/cache/restore", swatinem/rust-cache], unless: {lookup-only: "true"}}
  - {name: compiler_caches, role: restores_cache, actions: [mozilla-actions/sccache-action, hendrikmuhs/ccache-action, determinatesystems/magic-nix-cache-action]}
  - {name: cache_on_request, role: restores_cache, actions: [actions/setup-node, actions/setup-python, actions/setup-java, actions/setup-dotnet, pnpm/action-setup, pdm-project/setup-pdm], inputs: [cache]}
  - {name: cache_by_default, role: restores_cache, actions: [actions/setup-go, actions-rust-lang/setup-rust-toolchain, jdx/mise-action], unless: {cache: "false"}}
  - {name: bundler_cache, role: restores_cache, actions: [ruby/setup-ruby], inputs: [bundler-cache]}
  - {name: uv_cache, role: restores_cache, actions: [astral-sh/setup-uv], unless: {enable-cache: "false", restore-cache: "false"}}
  - {name: gradle_cache, role: restores_cache, actions: [gradle/actions/setup-gradle, gradle/gradle-build-action], unless: {cache-disabled: "true", cache-write-only: "true"}}
  - {name: layer_cache, role: restores_cache, actions: ["*/build-push-action"], inputs: [cache-from], unless: {no-cache: "true"}}
  - name: package_publishers
    role: publishes
    actions: [pypa/gh-action-pypi-publish, js-devtools/npm-publish, rubygems/release-gem, rust-lang/crates-io-auth-action,
      cycjimmy/semantic-release-action, softprops/action-gh-release, ncipollo/release-action, actions/upload-release-asset,
      svenstaro/upload-release-action, redhat-actions/push-to-registry]
    commands: [npm publish, pnpm publish, yarn publish, yarn npm publish, bun publish, deno publish, jsr publish, lerna publish,
      changeset publish, semantic-release, vsce publish, twine upload, uv publish, poetry publish, pdm publish, hatch publish, flit publish,
      cargo publish, gem push, mvn deploy, mvnw deploy, gradle publish, gradlew publish, dotnet nuget push, nuget push, docker push,
      docker buildx build --push, podman push, helm push, gh release create, gh release upload]
  - {name: changesets, role: publishes, actions: [changesets/action], inputs: [publish]}
  - {name: image_push, role: publishes, actions: ["*/build-push-action", "*/bake-action"], inputs: [push]}
  - {name: goreleaser, role: publishes, actions: [goreleaser/goreleaser-action], unless: {install-only: "true", args: check}}
