# Shows what a merge request changes about the build and the supply chain. Set CODEGENIE_URL to the
# address of a release's tarball, and CODEGENIE_SHA256 to its checksum.
codegenie:
  image: buildpack-deps:bookworm-scm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  inherit: {default: false, variables: false}
  variables:
    GIT_CHECKOUT: "false"
    GIT_DEPTH: "0"
    FAIL_ON: high
    # The ids of changes that may pass, separated by commas or white space.
    ACCEPT: ""
    # A file of changes that may pass. A path in the repository is read from the base commit.
    ACCEPT_FILE: ""
  script:
    - cd "$(mktemp -d)"
    - curl --fail --silent --show-error --location --output codegenie.tar.gz "$CODEGENIE_URL"
    - echo "$CODEGENIE_SHA256  codegenie.tar.gz" | sha256sum --check
    - tar -xzf codegenie.tar.gz --strip-components 1
    # A file in the current folder would be read in place of the base commit's.
    - mkdir empty && cd empty
    - accept_file=${ACCEPT_FILE#"$CI_PROJECT_DIR"/}
    - set -f -- ${accept_file:+"--accept-file=$accept_file"}
    - for id in $(printf '%s' "$ACCEPT" | tr ',\r' '  '); do set -- "$@" "--accept=$id"; done
    - >-
      ../bin/codegenie diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
      --repo "$CI_PROJECT_DIR" --no-exec --fail-on "$FAIL_ON" "$@"
