name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  # Building runs the build scripts of every dependency, so this job can write nothing.
  build:
    strategy:
      matrix:
        # The binary needs a glibc as new as the one that it was built on.
        runner: [ubuntu-22.04, ubuntu-22.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup default 1.95
      - run: make test-all dist
      - name: Check that the tag is the version
        run: test "$(target/release/codegenie --version)" = "codegenie ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist/

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*.tar.gz ./*.sha256
        env:
          GH_TOKEN: ${{ github.token }}
