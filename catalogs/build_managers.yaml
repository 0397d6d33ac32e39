# Of a runtime's managers, the first with a lockfile wins, then the first with a marker, then the `default`.
# A step takes the first rule that holds, from the manager and then from its entry in `runtimes`.
catalog_version: 1
entries:
  - name: bun
    ecosystem: npm
    runtime: node
    program: bun
    lockfiles: [bun.lock, bun.lockb]
    markers: [bunfig.toml, .bun-version, {files: [package.json], key: engines.bun}]
    exec: bunx
    scripts: {files: [package.json], format: table, key: scripts, run: "bun run {}", run_in_members: "bun run --filter '*' {}"}
    install: [{locked: true, run: bun install --frozen-lockfile}, {run: bun install}]
    test: [{unless: [{is: test_runner}], run: bun test}]
  - name: pnpm
    ecosystem: npm
    runtime: node
    program: pnpm
    lockfiles: [pnpm-lock.yaml]
    markers: [pnpm-workspace.yaml, package.json5, package.yaml, {files: [package.json], key: engines.pnpm}]
    exec: pnpm exec
    scripts: {files: [package.json, package.json5, package.yaml], format: table, key: scripts, run: "pnpm run {}", short: {test: pnpm test}, run_in_members: "pnpm -r run {}"}
    install: [{locked: true, run: pnpm install --frozen-lockfile}, {run: pnpm install}]
  - name: yarn-berry
    ecosystem: npm
    runtime: node
    program: yarn
    markers: [.yarnrc.yml]
    exec: yarn
    scripts: {files: [package.json], format: table, key: scripts, run: "yarn {}", run_in_members: "yarn workspaces foreach -At run {}"}
    install: [{when: [yarn.lock], run: yarn install --immutable}, {run: yarn install}]
  - name: yarn-classic
    ecosystem: npm
    runtime: node
    program: yarn
    markers: [yarn.lock, {files: [package.json], key: engines.yarn}]
    exec: yarn
    # Yarn 1 can't pass over a member that lacks the script.
    scripts: {files: [package.json], format: table, key: scripts, run: "yarn {}", run_in_members: "npm run {} --workspaces --if-present"}
    install: [{when: [yarn.lock], run: yarn install --frozen-lockfile}, {run: yarn install}]
  - name: npm
    ecosystem: npm
    runtime: node
    program: npm
    default: true
    lockfiles: [npm-shrinkwrap.json, package-lock.json]
    exec: npx
    scripts: {files: [package.json], format: table, key: scripts, run: "npm run {}", short: {test: npm test}, run_in_members: "npm run {} --workspaces --if-present"}
    install: [{locked: true, run: npm ci}, {when: [package.json], run: npm install}]

  - name: uv
    ecosystem: pypi
    runtime: python
    program: uv
    lockfiles: [uv.lock]
    markers: [{files: [pyproject.toml], key: tool.uv}, {files: [pyproject.toml], contains: [uv_build]}]
    exec: uv run
    install:
      - run: uv sync
        then:
          - {locked: true, run: --locked}
          - {when: [{files: [pyproject.toml], key: tool.uv.workspace}], run: --all-packages}
          - {when: [{is: test_extra}], run: "--extra {}"}
          - {when: [{files: [pyproject.toml], key: dependency-groups, keys: [test, tests, testing]}], run: "--group {}"}
    build: [{when: [{files: [pyproject.toml], key: build-system}], run: uv build}]
    test: [{unless: [{is: declares_pytest}, {is: unittest}, manage.py], run: uv run --with pytest python -m pytest}]
    lint: [{when: [{files: [pyproject.toml], key: tool.ruff}], unless: [{is: declares_ruff}], run: uvx ruff check}]
  - name: poetry
    ecosystem: pypi
    runtime: python
    program: poetry
    lockfiles: [poetry.lock]
    markers: [poetry.toml, {files: [pyproject.toml], key: tool.poetry}]
    exec: poetry run
    install:
      - run: poetry install
        then:
          # An application has no package of its name, which Poetry takes for an error.
          - {when: [{is: application}], unless: [{files: [pyproject.toml], key: tool.poetry, keys: [packages, package-mode, scripts]}], run: --no-root}
          - {when: [{is: test_extra}], run: "--extras {}"}
          - {when: [{files: [pyproject.toml], key: tool.poetry.group, keys: [test, tests, testing]}], run: "--with {}"}
    build: [{unless: [{is: application}, {files: [pyproject.toml], contains: [package-mode = false]}], run: poetry build}]
  - name: pdm
    ecosystem: pypi
    runtime: python
    program: pdm
    lockfiles: [pdm.lock]
    markers: [pdm.toml, {files: [pyproject.toml], key: tool.pdm, keys: [dev-dependencies, scripts, source, distribution]}]
    exec: pdm run
    scripts: {files: [pyproject.toml], format: table, key: tool.pdm.scripts, run: "pdm run {}"}
    install: [{run: pdm install, then: [{when: [{files: [pyproject.toml], key: project.optional-dependencies, keys: [test, tests, testing]}], run: "-G {}"}]}]
    build: [{when: [{files: [pyproject.toml], key: build-system}], run: pdm build}]
  - name: pipenv
    ecosystem: pypi
    runtime: python
    program: pipenv
    lockfiles: [Pipfile.lock]
    markers: [Pipfile]
    exec: pipenv run
    scripts: {files: [Pipfile], format: table, key: scripts, run: "pipenv run {}"}
    install: [{locked: true, run: pipenv sync --dev}, {run: pipenv install --dev}]
  - name: pip
    ecosystem: pypi
    runtime: python
    default: true
    exec: . .venv/bin/activate &&
    install:
      # A system's Python refuses packages. Each file has its own call, since one with hashes allows nothing unhashed.
      - run: python3 -m venv .venv && . .venv/bin/activate
        then:
          - {when: [requirements.txt], run: "&& pip install -r {}"}
          - when: [{files: [requirements/base.txt, requirements/main.txt, requirements/common.txt, requirements/requirements.txt]}]
            unless: [requirements.txt]
            run: "&& pip install -r {}"
          - {when: [{is: test_requirements}], run: "&& pip install -r {}"}
          - {when: [{is: test_extra}], run: "&& pip install -e '.[{}]'"}
          - {when: [{is: package}], unless: [{is: test_extra}], run: "&& pip install -e ."}
          - when: [{files: [pyproject.toml], key: project}]
            unless: [{is: package}, {is: test_extra}, requirements.txt, "*.py"]
            run: "&& pip install -e ."
          # Loose modules are no package that setuptools would build, so only what they need is installed.
          - {when: [{is: dependencies}, "*.py"], unless: [{is: package}, {is: test_extra}, requirements.txt], run: "&& pip install"}
          - {when: [{is: dependencies}, "*.py"], unless: [{is: package}, {is: test_extra}, requirements.txt], run: "{}"}
          - when: [{files: [pyproject.toml], key: dependency-groups, keys: [test, tests, testing, dev]}]
            run: "&& pip install 'pip>=25.1' && pip install --group {}"
          - {for_command: pytest, unless: [{is: requires_pytest}], run: "&& pip install pytest"}
          - {for_command: tox, run: "&& pip install tox"}
          - {for_command: nox, run: "&& pip install nox"}
          - {for_command: ruff, run: "&& pip install ruff"}
          - {for_command: flake8, run: "&& pip install flake8"}

  - name: go
    ecosystem: golang
    runtime: go
    program: go
    default: true
    install: [{when: [{files: [go.mod, go.work]}], run: go mod download}]
    # In a workspace, `./...` stops at the edge of a module.
    build:
      - {when: [go.work], run: "go build $(go list -m -f '{{.Path}}/...')"}
      - {when: [go.mod], run: go build ./...}
      - {run: GO111MODULE=off go build}
    test:
      - {when: [go.work], run: "go test $(go list -m -f '{{.Path}}/...')"}
      - {when: [go.mod], run: go test ./...}
      - {run: GO111MODULE=off go test ./...}
    lint:
      - {when: [".golangci.*", go.mod], run: golangci-lint run}
      - {when: [go.mod], run: go vet ./...}

  - name: cargo
    ecosystem: cargo
    runtime: rust
    program: cargo
    default: true
    lockfiles: [Cargo.lock]
    install: [{locked: true, run: cargo fetch --locked}, {run: cargo fetch}]
    build: [{when: [{is: workspace}], run: cargo build --workspace}, {run: cargo build}]
    test: [{when: [{is: workspace}], run: cargo test --workspace}, {run: cargo test}]
    lint: [{when: [{is: workspace}], run: cargo clippy --workspace}, {run: cargo clippy}]

  - name: gradle
    ecosystem: maven
    runtime: java
    program: gradle
    wrapper: gradlew
    markers: ["settings.gradle*", "build.gradle*"]
    install: [{run: gradle dependencies}]
    build: [{run: gradle assemble}]
    test: [{run: gradle test}]
    lint:
      - {when: [{files: ["build.gradle*"], contains: [spotless]}], run: gradle spotlessCheck}
      - {when: [{files: ["build.gradle*"], contains: [gradle.ktlint]}], run: gradle ktlintCheck}
      - {when: [{files: ["build.gradle*"], contains: [detekt]}], run: gradle detekt}
  - name: maven
    ecosystem: maven
    runtime: java
    program: mvn
    wrapper: mvnw
    default: true
    # Modules that need each other can't be resolved until they are built.
    install:
      - {when: [{files: [pom.xml], contains: [<modules>]}], run: mvn -B install -DskipTests}
      - {run: "mvn -B dependency:resolve"}
    build: [{run: mvn -B package -DskipTests}]
    test: [{run: mvn -B test}]
    lint:
      - {when: [{files: [pom.xml], contains: [spotless-maven-plugin]}], run: "mvn -B spotless:check"}
      - {when: [{files: [pom.xml], contains: [maven-checkstyle-plugin]}], run: "mvn -B checkstyle:check"}

  - name: bundler
    ecosystem: gem
    runtime: ruby
    program: bundle
    default: true
    exec: bundle exec
    install: [{when: [{files: [Gemfile, gems.rb]}], run: bundle install}]
    build: [{when: ["*.gemspec"], run: "gem build {}"}]
    test:
      - {when: [bin/test], run: bin/test}
      - {when: [{files: [.rspec, spec/spec_helper.rb, "spec/*_spec.rb"]}], run: bundle exec rspec}
      - {when: [bin/rails], run: bin/rails test}
      - {when: [{files: [Rakefile], contains: [TestTask, "task :test", "task test:"]}], run: bundle exec rake test}
      - {run: "bundle exec ruby -Ilib -Itest -e 'Dir[\"**/{test_*,*_test}.rb\"].each { |file| require \"./#{file}\" }'"}
    lint:
      - {when: [.standard.yml], run: bundle exec standardrb}
      - {when: [.rubocop.yml], run: bundle exec rubocop}

  - name: composer
    ecosystem: composer
    runtime: php
    program: composer
    default: true
    scripts: {files: [composer.json], format: table, key: scripts, run: "composer {}"}
    install: [{when: [composer.json], run: composer install}]
    test:
      - {when: [artisan], run: php artisan test}
      - {when: [tests/Pest.php], run: vendor/bin/pest}
      - {when: [bin/phpunit], run: php bin/phpunit}
      - {when: [codeception.yml], run: vendor/bin/codecept run}
      - {when: ["phpunit.*"], run: vendor/bin/phpunit}
      - {when: [composer.json], run: vendor/bin/phpunit tests}
    lint:
      - {when: [{files: [composer.json], key: require-dev, keys: [laravel/pint]}], run: vendor/bin/pint --test}
      - {when: [{files: ["phpcs.xml*", ".phpcs.xml*"]}], run: vendor/bin/phpcs}
      - {when: ["phpstan.*"], run: vendor/bin/phpstan analyse}

  - name: dotnet
    ecosystem: nuget
    runtime: dotnet
    program: dotnet
    default: true
    # Where a folder has several solutions or projects, dotnet must be told which.
    install: [{when: [{is: target}], run: "dotnet restore {}"}]
    build: [{when: [{is: target}], run: "dotnet build {}"}]
    test:
      - {when: [{files: ["*.sln", "*.slnx", "*.slnf"]}, {files: [global.json], contains: [Microsoft.Testing.Platform]}], run: "dotnet test --solution {}"}
      - {when: [{files: [global.json], contains: [Microsoft.Testing.Platform]}], run: dotnet test}
      - {when: [{is: target}], run: "dotnet test {}"}
    lint: [{when: [{is: target}, .editorconfig], run: "dotnet format {} --verify-no-changes"}]
