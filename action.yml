name: codegenie
description: Shows what a pull request changes about the build and the supply chain, without checking it out

inputs:
  fail-on:
    description: What fails the job, separated by commas. Each is a severity (high, medium or low), a kind of change or a glob.
    default: ""
  accept:
    description: The ids of changes that may pass, separated by commas or white space.
    default: ""
  accept-file:
    description: A file of changes that may pass. A path in the repository or the workspace is read from the base commit, never from the pull request.
    default: ""
  merge-wait:
    description: How many seconds to wait for GitHub to merge the latest push, before reporting a conflict.
    default: "120"
  version:
    description: The release to download, such as v0.1.0. Needed unless `binary` is set.
    default: ""
  sha256:
    description: The checksum that the release's tarball must have. By default, the one published with it.
    default: ""
  binary:
    description: The path of a codegenie to use in place of a release.
    default: ""
  token:
    description: Needs only `contents` read access.
    default: ${{ github.token }}

outputs:
  sarif:
    description: The path of the changes as SARIF.
    value: ${{ steps.compare.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: download
      if: inputs.binary == ''
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        SOURCE: ${{ github.action_repository }}
        VERSION: ${{ inputs.version }}
        SHA256: ${{ inputs.sha256 }}
      run: |
        cd "$(mktemp -d "$RUNNER_TEMP/codegenie.XXXXXX")"
        : "${VERSION:?set the input version or binary}"
        file="codegenie-${VERSION#v}-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m).tar.gz"
        gh release download "$VERSION" --repo "$SOURCE" --pattern "$file*"
        if [ -n "$SHA256" ]; then echo "$SHA256  $file" >"$file.sha256"; fi
        shasum -a 256 -c "$file.sha256"
        tar -xzf "$file" --strip-components 1
        echo "binary=$PWD/bin/codegenie" >>"$GITHUB_OUTPUT"
    - id: compare
      shell: bash
      env:
        CODEGENIE: ${{ inputs.binary || steps.download.outputs.binary }}
        FAIL_ON: ${{ inputs.fail-on }}
        ACCEPT: ${{ inputs.accept }}
        ACCEPT_FILE: ${{ inputs.accept-file }}
        MERGE_WAIT: ${{ inputs.merge-wait }}
        TOKEN: ${{ inputs.token }}
        REMOTE: ${{ github.server_url }}/${{ github.repository }}
        NUMBER: ${{ github.event.pull_request.number }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
      run: '"$GITHUB_ACTION_PATH/packaging/pull-request"'
