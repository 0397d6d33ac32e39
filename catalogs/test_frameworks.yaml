# Where nothing else decides between two frameworks, the earlier one is reported.
catalog_version: 1
entries:
  - name: vitest
    kind: unit
    commands: [vitest]
    packages: [vitest]
  - name: jest
    kind: unit
    commands: [jest, react-scripts test, craco test]
    packages: [jest]
    test_folders: [__tests__]
  - name: mocha
    kind: unit
    commands: [mocha, _mocha, ts-mocha]
    packages: [mocha]
    test_folders: [test]
  - name: tap
    kind: unit
    commands: [tap]
    packages: [tap]
    test_folders: [test, tests, __tests__]
  - name: ava
    kind: unit
    commands: [ava]
    packages: [ava]
    test_folders: [test, tests, __tests__]
  - name: jasmine
    kind: unit
    commands: [jasmine]
    packages: [jasmine, jasmine-core]
    test_suffixes: [Spec, _spec, -spec]
  - name: bun_test
    kind: unit
    commands: [bun test]
    imports: ["bun:test"]
    test_suffixes: [_test, _spec]
  - name: node_test
    kind: unit
    commands: [node --test, tsx --test, borp]
    imports: ["node:test"]
    test_folders: [test]
    test_suffixes: [_test, -test]
  - name: playwright
    kind: e2e
    commands: [playwright test]
    packages: ["@playwright/test"]
    config_files: [playwright.config.*]
    test_folders: [e2e, e2e-tests, e2e_tests, playwright]
    test_suffixes: [.e2e, .e2e-spec, .e2e.test, .e2e.spec]
  - name: cypress
    kind: e2e
    commands: [cypress run, cypress open]
    packages: [cypress]
    config_files: [cypress.config.*, cypress.json]
    test_folders: [cypress]
    test_suffixes: [.cy]
