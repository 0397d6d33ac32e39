name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # An advisory can appear without a change here.
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup default 1.95
      # The tests' scanners and servers come from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      # Ubuntu keeps user namespaces from programs that it doesn't know.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - if: github.event_name == 'pull_request'
        uses: ./
        with:
          binary: target/release/codegenie

  advisories:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup default 1.95
      - run: make advisories
