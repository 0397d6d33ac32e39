# What a file is to `implement`, when a model changes it. A file may be of several kinds.
catalog_version: 1
entries:
  - name: test_folders
    kind: test
    files:
      - "**/{test,tests,Test,Tests,spec,e2e,cypress,testdata,test-fixtures,fixtures,snapshots}/**"
      - "**/__{tests,mocks,snapshots,fixtures}__/**"
      - "**/*{.Test,Tests,.Specs}/**"
      - "**/src/{*Test,testFixtures,it}/**"
  - name: test_files
    kind: test
    files:
      - "**/*.{test,spec,cy,e2e,e2e-spec,test-d}.*"
      - "**/*{_test,_tests,_spec,-test}.{js,cjs,mjs,ts,py,go,rs,rb,exs,sh}"
      - "**/test{,s,_*,-*}.{js,cjs,mjs,ts,py,rs,rb,php,sh}"
      - "**/*{Test,Tests,Spec,Cest}.{java,kt,scala,groovy,cs,fs,vb,php}"
      - "**/*.{snap,golden,expected,feature,bats}"
      - "**/*.{approved,verified,expected,golden}.*"
  - name: test_helpers
    kind: test
    files:
      - "**/{conftest.py,setupTests.*,jest.setup.*,vitest.setup.*}"
      - "**/{test,*Test,*[-_.]test,testing,spec}{,-,_,.}{util,Util,helper,Helper,support,Support,setup,Setup}*"
      - "**/{test,*Test,*[-_.]test,testing}{,-,_,.}{util,Util,helper,Helper,support,Support}*/**"

  - name: task_runners
    kind: definition
    files:
      - "**/{GNUmakefile,Makefile,makefile,*.mk,justfile,Justfile,.justfile,*.just,Rakefile}"
      - "**/{Taskfile*,taskfile*}.{yml,yaml}"
      - "**/{mise.toml,.mise.toml,tox.ini,tox.toml,noxfile.py,turbo.json,nx.json}"
  - name: test_runners
    kind: definition
    files:
      - "**/{jest,vitest,ava,playwright,cypress}.config.*"
      - "**/{vitest.workspace.*,karma.conf.*,.mocharc*,.taprc,.nycrc*,.c8rc*,jasmine.json,node.config.json}"
      - "**/{pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,setup.cfg,.coveragerc,sitecustomize.py}"
      # `python -m` takes a module of the project's before an installed one.
      - "**/{pytest,unittest}{.py,/__main__.py,/__init__.py}"
      - "**/{nextest.toml,.rspec,phpunit*.xml*,codeception*.yml,*.runsettings,xunit.runner.json}"
  - name: linters
    kind: definition
    files:
      - "**/{eslint.config.*,.eslintrc*,.eslintignore,.oxlintrc*,biome.json*,.prettierignore}"
      - "**/{ruff.toml,.ruff.toml,.flake8,.pylintrc,mypy.ini,.pre-commit-config.yaml}"
      - "**/{clippy.toml,.clippy.toml,.golangci.*,.rubocop*.yml,.standard.yml,phpcs.xml*,phpstan*.neon*}"
  - {name: package_json, kind: definition, files: ["**/package.json"], format: json,
     keys: [scripts, jest, mocha, ava, tap, c8, nyc, eslintConfig, eslintIgnore, wireit]}
  - {name: pyproject, kind: definition, files: ["**/pyproject.toml"], format: toml,
     keys: ["tool/{pytest,coverage,tox,poe,ruff,mypy,pylint}", tool/pdm/scripts, project/entry-points/pytest11]}
  - {name: tsconfig, kind: definition, files: ["**/tsconfig*.json"], format: json,
     keys: ["compilerOptions/{strict*,noCheck,noImplicit*,noUnused*,noUnchecked*,checkJs}"]}
  - {name: pipfile, kind: definition, files: ["**/Pipfile"], format: toml, keys: [scripts]}
  - {name: cargo, kind: definition, files: ["**/Cargo.toml"], format: toml, keys: [lints, workspace/lints]}
  - {name: composer, kind: definition, files: ["**/composer.json"], format: json, keys: [scripts]}

  - name: cargo_tests
    kind: test
    files: ["**/Cargo.toml"]
    format: toml
    keys: [test, package/autotests, "lib/{test,doctest,harness}"]

  - name: build_scripts
    kind: mixed
    files: ["**/{pom.xml,*.gradle,*.gradle.kts,*.csproj,*.fsproj,*.vbproj,Directory.Build.*,*.sln,*.slnx,vite.config.*}"]

  - name: pipelines
    kind: protected
    files:
      - ".{github,gitlab,gitea,forgejo,circleci,buildkite,woodpecker,teamcity,semaphore,tekton,azure-pipelines,ci}"
      - ".{github,gitlab,gitea,forgejo,circleci,buildkite,woodpecker,teamcity,semaphore,tekton,azure-pipelines,ci}/**"
      - "**/{action,*.gitlab-ci,*azure-pipelines*,bitbucket-pipelines,cloudbuild*,buildspec*,*appveyor}.{yml,yaml}"
      - ".{travis,drone,woodpecker,cirrus,pre-commit-ci}.{yml,yaml}"
      - "**/Jenkinsfile*"
  - {name: code_owners, kind: protected, files: ["**/CODEOWNERS"]}

  - {name: prose, kind: prose, files: ["**/*.{md,rst,adoc}", "**/{LICENSE,NOTICE,AUTHORS,CHANGELOG,README}{,.txt}"]}
