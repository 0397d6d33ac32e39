# Tools that pipelines run. JavaScript's test runners are in test_frameworks.
catalog_version: 1
entries:
  - {name: pytest, purpose: unit_test, commands: [pytest, py.test, unittest, tox, nox]}
  - {name: go_test, purpose: unit_test, commands: [go test, gotestsum]}
  - {name: cargo_test, purpose: unit_test, commands: [cargo test, cargo nextest run]}
  - {name: jvm_test, purpose: unit_test, commands: [mvn test, mvn verify, mvnw test, mvnw verify, gradle test, gradlew test, gradlew check, sbt test]}
  - {name: other_test, purpose: unit_test, commands: [dotnet test, deno test, ng test, karma start, rspec, phpunit, mix test, swift test, flutter test, bazel test, ctest]}
  - {name: javascript_lint, purpose: lint, commands: [eslint, oxlint, biome lint, biome check, biome ci, tslint, standard, xo, stylelint, deno lint, ng lint, next lint]}
  - {name: python_lint, purpose: lint, commands: [ruff check, flake8, pylint], actions: [astral-sh/ruff-action]}
  - {name: go_lint, purpose: lint, commands: [golangci-lint run, go vet, staticcheck], actions: [golangci/golangci-lint-action]}
  - {name: other_lint, purpose: lint, commands: [cargo clippy, rubocop, pre-commit run, prek run], actions: [pre-commit/action]}
  - {name: secondary_checks, purpose: format_check, commands: [prettier --check, prettier -c, black --check, ruff format --check, cargo fmt --check, helm lint, ct lint, hadolint, shellcheck, yamllint, markdownlint, actionlint]}
  - name: docker
    purpose: image_build
    commands: [docker build, docker image build, docker builder build, docker buildx build, docker buildx bake, docker bake]
    actions: ["*/build-push-action", "*/bake-action", docker/build, Docker]
  - name: compose
    purpose: image_build
    commands: [docker compose build, docker compose --build, docker-compose build, docker-compose --build, podman-compose build]
  - name: other_builders
    purpose: image_build
    commands: [podman build, buildah build, buildah bud, nerdctl build, buildctl build, kaniko, executor --destination, executor --dockerfile, executor --context, skaffold build, skaffold run, ko build, pack build]
    actions: [redhat-actions/buildah-build]
