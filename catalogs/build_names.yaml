# The names that a build plan goes by. Case is ignored, and `*` stands for any text.
catalog_version: 1
entries:
  # Tasks, the best first. A `-` stands for `:` and `_` too.
  - {name: build_tasks, meaning: build_task, names: [build, compile, build-all, build-prod]}
  - {name: test_tasks, meaning: test_task, names: [test, tests, test-unit, unit-test, unit-tests, unittest, unit, local-test, test-ci, test-all, test-run, phpunit, pytest]}
  - {name: lint_tasks, meaning: lint_task, names: [lint, lint-check, lint-all, eslint, lint-js, lint-code, clippy, phpcs, code-sniffer]}
  # Folders.
  - {name: docs_folders, meaning: docs_folder, names: [doc, docs, documentation, website, "*-docs", "docs-*"]}
  - {name: example_folders, meaning: example_folder, names: ["example*", sample, samples, demo, demos, "*-example", "*-examples", "*-sample", "*-demo", playground, playgrounds, sandbox, templates, "template-*", starters]}
  - {name: e2e_folders, meaning: e2e_folder, names: ["*e2e*", test, tests, spec, testapp, "test-*", "*-tests", "*_tests", integration, acceptance, playwright, cypress, "load*test*", loadgenerator]}
  - {name: tooling_folders, meaning: tooling_folder, names: [".*", tools, tooling, scripts, script, hack, ci, build, dist, buildsrc, build-logic, "bench*", perf, "perf-*", fuzz, xtask, dev, contrib, extra, packaging, assets, static, fastlane]}
  - {name: vendored_folders, meaning: vendored_folder, names: [node_modules, vendor, third_party, third-party, bower_components, site-packages, .venv, venv, .yarn, .tox, "*{{*"]}
  - {name: source_folders, meaning: source_folder, names: [src, lib, public, app]}
  # Words in commands, and in the names of jobs and workflows.
  - {name: not_local, meaning: not_local, names: [docker, docker-compose, podman, sudo, kubectl, GOOS=windows, GOOS=darwin, GOOS=freebsd]}
  - {name: rewriting_flags, meaning: rewriting_flag, names: [--fix, --write, --apply]}
  - {name: other_jobs, meaning: other_job, names: [release, publish, deploy, docker, codeql, stale, "label*", docs, pages, nightly, windows, cross, downstream]}
  - {name: other_work, meaning: other_work, names: [e2e, integration, smoke, "bench*", fuzz, miri, "wasm*", "sonar*", deploy, publish, examples, watch]}
