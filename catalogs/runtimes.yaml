# What a language's projects have in common, whichever entry of `build_managers` installs them.
catalog_version: 1
entries:
  - name: node
    manifests: [package.json, package.json5, package.yaml]
    without_manifest: [server.js, index.js, index.ts]
    foreign: [deno.json, deno.jsonc, deno.lock, stack.yaml, "*.cabal", {files: [package.yaml], contains: [source-dirs]}]
    roots:
      - {files: [package.json, package.json5, package.yaml], contains: ['"scripts"', ependencies]}
      - {files: [package-lock.json, yarn.lock, pnpm-lock.yaml, bun.lock]}
    members:
      - {files: [pnpm-workspace.yaml], format: globs, key: packages}
      - {files: [package.json], format: globs, key: workspaces}
      - {files: [package.json], format: globs, key: workspaces.packages}
      - {files: [lerna.json], format: globs, key: packages}
    sources: [js, jsx, mjs, cjs, ts, tsx, mts, cts, vue, svelte, astro]
    front_end: true
    settings: ["*.config.*", "*.conf.js", ".*", "gulpfile.*", "Gruntfile.*", "*.min.js", "*.d.ts"]
    tests: ["*.test.*", "*.spec.*", "*.cy.*", test/, tests/, e2e/]
    entry_keys: [{files: [package.json], key: bin}, {files: [package.json], key: main}]
    entry_points: ["src/main.*", "src/index.*", "src/server.*", "src/cli.*", "src/*/cli.*", "bin/*", "./index.*", "./main.*", "./server.*", "./app.*", "server/index.*", "app/index.*", "lib/index.*", "app/root.*", "app/layout.*", "src/app/layout.*", "pages/_app.*"]
    tool_names: [node, nodejs, "core:node"]
    pins: [{files: [.nvmrc, .node-version]}, {files: [package.json], key: volta.node}]
    constraints:
      - {files: [package.json, package.json5, package.yaml], key: engines.node}
      - {files: [package.json], key: devEngines.runtime, named: node}
    traits:
      docs: [{files: ["docusaurus.config.*", ".vitepress/config.*"]}]
      e2e: [{files: ["playwright.config.*", "cypress.config.*", cypress.json, "wdio.conf.*"]}]
      test_runner: [{files: [package.json], key: devDependencies, keys: [vitest, jest, mocha, "@playwright/test"]}]
    tools:
      build: [tsc, vite build, next build, webpack, ng build]
      test: [vitest, jest, mocha, node --test, bun test]
      lint: [eslint, oxlint, biome check, biome ci]
    launchers: [node, yarnpkg, nodejs]
    narrowing: [--filter, --prefix, --cwd, --project, --shard, -t, --noEmit]
    test:
      - {when: [{files: [package.json], key: devDependencies.vitest}], run: "{exec} vitest run"}
      - {when: [{files: [package.json], key: devDependencies, keys: [jest, mocha, ava]}], run: "{exec} {}"}
      - {when: ["playwright.config.*"], run: "{exec} playwright test"}
      - {when: [{in_tests: "node:test"}], run: node --test}

  - name: python
    manifests: [pyproject.toml, setup.py, Pipfile, requirements.txt, "requirements-*.txt", "requirements/*.txt"]
    without_manifest: ["*.py"]
    members: [{files: [pyproject.toml], format: globs, key: tool.uv.workspace.members, except: tool.uv.workspace.exclude}]
    sources: [py]
    settings: [setup.py, noxfile.py, conftest.py, conf.py]
    tests: ["test_*.py", "*_test.py", "*_tests.py", tests.py]
    entry_points: [./manage.py, ./main.py, ./app.py, ./server.py, ./bot.py, __main__.py, "*/main.py", "src/*/main.py", "*/wsgi.py", "*/asgi.py", "*/cli.py", "src/*/cli.py", "src/*/__init__.py", "*/__init__.py"]
    pins: [{files: [.python-version]}, {files: [runtime.txt], after: python-}]
    constraints:
      - {files: [Pipfile], key: requires.python_full_version}
      - {files: [Pipfile], key: requires.python_version}
      - {files: [pyproject.toml], key: project.requires-python}
      - {files: [pyproject.toml], key: tool.poetry.dependencies.python}
      - {files: [setup.cfg, setup.py], after: python_requires}
    traits:
      # A Python package around compiled code may have no Python source at all.
      product: [manage.py, {files: [pyproject.toml], contains: [maturin, setuptools-rust, scikit-build, mesonpy]}]
      docs: [mkdocs.yml, conf.py]
      application: [{files: [main.py, app.py, manage.py]}]
      package: [setup.py, {files: [pyproject.toml], key: build-system}]
      dependencies: [{files: [pyproject.toml], key: project.dependencies}]
      test_extra:
        - {files: [pyproject.toml], key: project.optional-dependencies, keys: [test, tests, testing]}
        - {files: [pyproject.toml], key: project.optional-dependencies, keys: [dev]}
        - {files: [setup.py], keys: [test, tests, testing, dev], section: extras_require}
        - {files: [setup.cfg], keys: [test, tests, testing, dev], section: extras_require}
      test_requirements:
        - files: ["requirements*test*.txt", "test*requirements.txt", "requirements/test*.txt", tests/requirements.txt, test/requirements.txt]
        - files: ["requirements*dev*.txt", "dev*requirements.txt", "requirements/dev*.txt", requirements/local.txt]
      requires_pytest:
        - {files: [requirements.txt, "requirements*test*.txt", "test*requirements.txt", "requirements/test*.txt"], contains: [pytest]}
      declares_pytest:
        - {files: [pyproject.toml, Pipfile], contains: ["\"pytest", "'pytest", "\npytest"], in_members: true}
      pytest:
        - {files: [pytest.ini, conftest.py, tests/conftest.py]}
        - {files: [pyproject.toml, Pipfile, setup.cfg, setup.py, "*requirements*.txt", "requirements/*.txt"], contains: [pytest], in_members: true}
      unittest: [{in_tests: TestCase}]
      declares_ruff:
        - {files: [pyproject.toml, Pipfile], contains: ["\"ruff", "'ruff", "\nruff"], in_members: true}
        - {files: ["*requirements*.txt", "requirements/*.txt"], contains: [ruff]}
    tools:
      test: [pytest, unittest, python manage.py test, python3 manage.py test, manage.py test]
      lint: [ruff check, flake8, pylint]
    launchers: [uvx, pipx]
    narrowing: [-k, --collect-only, --doctest-modules, --splits]
    test:
      - {when: [{is: pytest}], run: "{exec} python -m pytest"}
      - {when: [manage.py], run: "{exec} python manage.py test"}
      - {when: [{is: unittest}, "tests/test*.py"], unless: [tests/__init__.py], run: "{exec} python -m unittest discover -s tests"}
      - {when: [{is: unittest}, "test/test*.py"], unless: [test/__init__.py], run: "{exec} python -m unittest discover -s test"}
      - {when: [{is: unittest}, {files: ["test*.py", "tests/test*.py", "test/test*.py"]}], run: "{exec} python -m unittest"}
      - {run: "{exec} python -m pytest"}
    lint:
      - {when: [{is: declares_ruff}], run: "{exec} ruff check"}
      - {when: [.pre-commit-config.yaml], run: pre-commit run --all-files}
      - {when: [.flake8, {files: [pyproject.toml, Pipfile, "*requirements*.txt"], contains: [flake8]}], run: "{exec} flake8"}

  - name: go
    manifests: [go.mod, go.work]
    without_manifest: [main.go]
    members: [{files: [go.work], format: go_work}]
    sources: [go]
    tests: ["*_test.go"]
    entry_points: [./main.go, "cmd/*/main.go", "cmd/*/{}.go", main.go, ./server.go, ./doc.go]
    entry_markers: ["\nfunc main()"]
    tool_names: [go, golang, "core:go"]
    pins: [{files: [go.work, go.mod], after: toolchain go}, {files: [.go-version]}]
    constraints: [{files: [go.work, go.mod], row: go}]
    tools:
      build: [go build]
      test: [go test, gotestsum]
      lint: [golangci-lint run, go vet, staticcheck]
    narrowing: [-run, -bench, -fuzz, -c, -C]

  - name: rust
    manifests: [Cargo.toml]
    roots: [Cargo.lock, {is: workspace}]
    encloses: [{is: workspace}]
    members: [{files: [Cargo.toml], format: globs, key: workspace.members, except: workspace.exclude}]
    sources: [rs]
    settings: [build.rs]
    tests: [tests/, tests.rs]
    test_markers: ["#[test]", "::test]", "::test(", "#[cfg(test)]", "/// ```", "//! ```"]
    entry_keys: [{files: [Cargo.toml], key: bin}]
    entry_points: [src/main.rs, "src/bin/*.rs", "src/bin/*/main.rs", src/lib.rs]
    tool_names: [rust, "core:rust"]
    # Where both files exist, rustup reads the one without an extension.
    pins: [{files: [rust-toolchain], after: channel}, {files: [rust-toolchain]}, {files: [rust-toolchain.toml], key: toolchain.channel}]
    constraints:
      - {files: [Cargo.toml], key: workspace.package.rust-version}
      - {files: [Cargo.toml], key: package.rust-version}
    traits:
      workspace: [{files: [Cargo.toml], key: workspace}]
    tools:
      build: [cargo build]
      test: [cargo test, cargo nextest run]
      lint: [cargo clippy]
    narrowing: [-p, --package, --manifest-path, --target, --test, --doc, --no-run, --example, --examples, --no-default-features, --ignored, -Z]
    shared_flags: [--features]

  - name: java
    manifests: [pom.xml, build.gradle, build.gradle.kts, settings.gradle, settings.gradle.kts]
    roots: [pom.xml, "settings.gradle*"]
    encloses: ["settings.gradle*"]
    members: [{files: [settings.gradle, settings.gradle.kts], format: gradle}, {files: [pom.xml], format: maven}]
    sources: [java, kt, scala, groovy]
    tests: [src/test/, "src/*Test/"]
    entry_points: ["*Application.java", "*Application.kt", Main.java, Main.kt, MainActivity.kt, MainActivity.java, App.java, App.kt, module-info.java]
    tool_names: [java, "core:java"]
    pins:
      - {files: [.java-version]}
      - {files: [.sdkmanrc], after: java=}
      - {files: [gradle/gradle-daemon-jvm.properties], after: toolchainVersion}
      - {files: [system.properties], after: java.runtime.version}
    constraints:
      - {files: ["build.gradle*"], after: JavaLanguageVersion.of}
      - {files: ["build.gradle*"], after: jvmToolchain}
      - {files: ["build.gradle*"], after: JavaVersion.VERSION_}
      - {files: ["build.gradle*"], after: sourceCompatibility}
      - {files: [pom.xml], after: <maven.compiler.release>}
      - {files: [pom.xml], after: <java.version>}
      - {files: [pom.xml], after: <maven.compiler.source>}
      - {files: [pom.xml], after: <release>}
      - {files: [pom.xml], after: <source>}
    tools:
      build: [gradlew build, gradlew assemble, gradle build, gradle assemble, mvn package, mvnw package]
      test: [gradlew test, gradlew check, gradle test, gradle check, mvn test, mvn verify, mvnw test, mvnw verify]
      lint: [gradlew spotlessCheck, gradlew ktlintCheck, gradlew detekt, gradlew lint]
    narrowing: [-pl, --projects, -p, -x, --tests, -DskipTests, -Dmaven.test.skip, -Dtest]

  - name: ruby
    manifests: [Gemfile, gems.rb, "*.gemspec"]
    without_manifest: ["*.rb"]
    roots: [Gemfile, gems.rb]
    sources: [rb]
    tests: ["*_test.rb", "test_*.rb", "*_spec.rb"]
    entry_points: [config/application.rb, config/routes.rb, ./app.rb, ./main.rb, "lib/*.rb"]
    tool_names: [ruby, "core:ruby"]
    pins: [{files: [.ruby-version]}]
    constraints: [{files: [Gemfile, gems.rb], after: "ruby "}, {files: ["*.gemspec"], after: required_ruby_version}]
    traits:
      product: [config.ru, bin/rails]
      docs: [_config.yml]
    tools:
      test: [rspec, rails test, rake test, rake spec]
      lint: [rubocop, standardrb]
    narrowing: [--tag, -n]

  - name: php
    manifests: [composer.json]
    without_manifest: ["*.php"]
    sources: [php]
    settings: [".*"]
    tests: ["*Test.php", "*Cest.php"]
    entry_points: [public/index.php, ./index.php, web/index.php, routes/web.php, routes/api.php, src/Kernel.php]
    pins: [{files: [.php-version]}]
    constraints: [{files: [composer.json], key: require.php}, {files: [composer.json], key: config.platform.php}]
    traits:
      product: [artisan, bin/console, public/index.php, index.php]
    tools:
      test: [phpunit, simple-phpunit, pest, php artisan test, php vendor/bin/phpunit, php bin/phpunit]
      lint: [phpcs, phpstan, pint --test, psalm]
    narrowing: [--filter, --group]

  - name: dotnet
    manifests: ["*.sln", "*.slnx", "*.csproj", "*.fsproj", "*.vbproj"]
    roots: ["*.sln", "*.slnx"]
    encloses: ["*.sln", "*.slnx"]
    members: [{files: ["*.sln", "*.slnx"], format: solution}]
    sources: [cs, fs, vb, razor]
    tests: ["*Tests.*", "*Test.*", "*Test1.*"]
    test_markers: ["[Fact", "[Theory", "[Test", "[<Fact", "[<Test"]
    entry_points: [./Program.cs, ./Program.fs, ./Program.vb]
    tool_names: [dotnet, dotnet-core, "core:dotnet"]
    pins: [{files: [global.json], key: sdk.version}]
    constraints:
      - {files: ["*proj", Directory.Build.props], after: <TargetFramework>}
      - {files: ["*proj", Directory.Build.props], after: <TargetFrameworks>}
    traits:
      target: [{files: ["*.sln", "*.slnx", "*.slnf", "*.csproj", "*.fsproj", "*.vbproj"]}]
    tools:
      build: [dotnet build]
      test: [dotnet test]
      lint: [dotnet format --verify-no-changes]
    narrowing: [--project, --runtime, -r]
    dropped_flags: [--no-build, --no-restore]
