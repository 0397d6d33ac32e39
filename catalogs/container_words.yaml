# Words that tell what a Dockerfile or a compose file is for. By default a word counts in a file's name,
# as a whole folder, and as the name of a stage, a profile or an environment.
catalog_version: 1
entries:
  - {name: .devcontainer, purpose: devcontainer}
  - {name: devcontainer, purpose: devcontainer}
  - {name: .devcontainers, purpose: devcontainer}
  - {name: .codesandbox, purpose: devcontainer}
  - {name: .gitpod, purpose: devcontainer}
  - {name: gitpod, purpose: devcontainer}
  - {name: dev, purpose: development, in: [file, folder, setting, service]}
  - {name: development, purpose: development, in: [file, folder, setting, service]}
  - {name: develop, purpose: development}
  - {name: devel, purpose: development}
  - {name: local, purpose: development}
  - {name: localdev, purpose: development}
  - {name: debug, purpose: development}
  - {name: .dev, purpose: development, in: [folder]}
  - {name: .ddev, purpose: development, in: [folder]}
  - {name: devenv, purpose: development, in: [folder]}
  - {name: dev-env, purpose: development, in: [folder]}
  - {name: local-dev, purpose: development, in: [folder]}
  - {name: override, purpose: development, in: [file]}
  - {name: test, purpose: test, in: [file, folder, setting, service]}
  - {name: tests, purpose: test, in: [file, folder, setting, service]}
  - {name: e2e, purpose: test, in: [file, folder, setting, service]}
  - {name: testing, purpose: test}
  - {name: unittest, purpose: test}
  - {name: ci, purpose: test, in: [file]}
  - {name: integration, purpose: test, in: [file]}
  - {name: cypress, purpose: test, in: [file, folder]}
  - {name: playwright, purpose: test, in: [file, folder]}
  - {name: spec, purpose: test, in: [folder]}
  - {name: e2e-tests, purpose: test, in: [folder]}
  - {name: e2e_tests, purpose: test, in: [folder]}
  - {name: integration-test, purpose: test, in: [folder]}
  - {name: integration-tests, purpose: test, in: [folder]}
  - {name: integration_tests, purpose: test, in: [folder]}
  - {name: prod, purpose: product}
  - {name: production, purpose: product}
  - {name: release, purpose: product}
  - {name: staging, purpose: product}
  - {name: deploy, purpose: product}
  - {name: runtime, purpose: product, in: [setting]}
  - {name: runner, purpose: product, in: [setting]}
  - {name: final, purpose: product, in: [setting]}

  # A mount with one of these in its path holds settings or data, even where those are scripts.
  - {name: etc, purpose: product, in: [mount]}
  - {name: conf, purpose: product, in: [mount]}
  - {name: config, purpose: product, in: [mount]}
  - {name: data, purpose: product, in: [mount]}
  - {name: nginx, purpose: product, in: [mount]}
  - {name: init, purpose: product, in: [mount]}
  - {name: initdb, purpose: product, in: [mount]}
  - {name: docker-entrypoint-initdb.d, purpose: product, in: [mount]}
  - {name: scripts, purpose: product, in: [mount]}
  - {name: migrations, purpose: product, in: [mount]}
  - {name: plugins, purpose: product, in: [mount]}
  - {name: themes, purpose: product, in: [mount]}
  - {name: static, purpose: product, in: [mount]}

  # A repository that only deploys others' images has files in these too.
  - {name: shell, purpose: product, in: [language]}
  - {name: powershell, purpose: product, in: [language]}
  - {name: terraform, purpose: product, in: [language]}
