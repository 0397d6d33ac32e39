# How the build plan's install is run for each manager. `Recipe` in recipe.rs describes the keys.
#
# In a command, {} is the plan's own, and {local_builds} runs local_builds.py.
- name: npm
  tools: [npm]
  is_idle_without_dependencies: true
  manifests: &node
    - files: ["**/{package.json,package.json5,package.yaml,pnpm-workspace.yaml}"]
      keys:
        [dependencies, devDependencies, optionalDependencies, peerDependencies, overrides, resolutions, pnpm, workspaces,
         packages, catalog, catalogs, packageManager]
      # A package from git is built, a plug-in is loaded, and a manager from an address is run, whatever the flags say.
      refused: '"(git[+:]|github:|gitlab:|bitbucket:|exec:)[^"]*"|"[^"]*\.git(#[^"]*)?"|:"[\w-]+/[\w-]+(#[^"]*)?"|"configDependencies":\{[^}]*|"packageManager":"[^"]*[:/][^"]*"'
  lockfiles: [package-lock.json, npm-shrinkwrap.json]
  unlocked: [[npm ci, npm install]]
  without_scripts: " --ignore-scripts"
  flags: " --no-audit --no-fund"
  ask: npm config get registry
- name: pnpm
  tools: [npm]
  manifests: *node
  lockfiles: [pnpm-lock.yaml]
  copies: &copies ['"file:', "*package.json"]
  # In CI, pnpm and Berry keep to the lockfile unless they are told not to.
  unlocked: [[" --frozen-lockfile", ""]]
  update: "{} --no-frozen-lockfile"
  without_scripts: " --ignore-scripts"
  # It would otherwise keep its store in the worktree, which is another mount than its home.
  setup: export npm_config_store_dir="$PNPM_HOME/store" pnpm_config_store_dir="$PNPM_HOME/store"
  ask: pnpm config get registry
- name: yarn-classic
  tools: [npm]
  manifests: *node
  lockfiles: [yarn.lock]
  copies: *copies
  unlocked: [[" --frozen-lockfile", ""]]
  without_scripts: " --ignore-scripts"
  ask: yarn config get registry
- name: yarn-berry
  tools: [yarn-berry, npm]
  manifests: *node
  lockfiles: [yarn.lock]
  copies: *copies
  unlocked: [[" --immutable", ""]]
  update: "{} --no-immutable"
  without_scripts: " --mode=skip-build"
  ask: yarn config get npmRegistryServer
- name: bun
  tools: [bun, npm]
  manifests: *node
  lockfiles: [bun.lock, bun.lockb]
  copies: *copies
  unlocked: [[" --frozen-lockfile", ""]]
  without_scripts: " --ignore-scripts"
  sample: cd "$TMPDIR" && echo '{}' > package.json && bun add --no-cache --ignore-scripts semver

- name: uv
  tools: [uv]
  runs_code: true
  manifests:
    - &pyproject
      files: ["**/pyproject.toml"]
      format: toml
      keys:
        ["project/{name,version,requires-python,dependencies,optional-dependencies}", dependency-groups,
         "tool/uv/{sources,workspace,dev-dependencies,constraint-dependencies,override-dependencies,default-groups,conflicts,environments}",
         "tool/poetry/{name,version,dependencies,dev-dependencies,group,extras}", tool/pdm/dev-dependencies]
      sources: ["tool/uv/{index,index-url,extra-index-url,find-links}", "tool/{poetry,pdm}/source"]
      # What comes from an address is built.
      refused: &address '[\w+]+://[^"\s]*'
    - &setup
      files: ["**/setup.py"]
      plain: '^(\w+\s*=)?([\s\[\](),]|"[\w .,<>=!~;*\[\]-]*"|''[\w .,<>=!~;*\[\]-]*'')*(#.*)?$|^#'
    - &setup_cfg {files: ["**/setup.cfg"], format: ini, keys: ["options/install_requires", options.extras_require], refused: *address}
    - &wheels {files: ["**/*.whl"]}
  lockfiles: [uv.lock]
  unlocked: [[" --locked", ""]]
  # What the base's install built may be built again.
  guard: >-
    export UV_NO_BUILD=1 UV_NO_BINARY_PACKAGE="$(find "$UV_CACHE_DIR"/sdists-* -name '*.whl' 2>/dev/null | sed 's#.*/##; s/-.*//' | sort -u | xargs)";
    [ -n "$UV_NO_BINARY_PACKAGE" ] || unset UV_NO_BINARY_PACKAGE
  guard_flags: " --no-install-workspace"
  rebuild: 'rm -rf "$UV_CACHE_DIR"/sdists-*/editable "$UV_CACHE_DIR"/sdists-*/path; {} --reinstall'
  warm: '\buvx\b|\buv (build|tool|sync|run .*--(with|extra|group|only-group|all-))|^(make|just|task) '
  sample: uv pip install --no-cache --no-deps --target "$TMPDIR/sample" wheel
- name: pip
  tools: [pip]
  runs_code: true
  manifests:
    - *pyproject
    - *setup
    - *setup_cfg
    - *wheels
    - files: ["**/*{req,constraints,deps}*.{txt,in}", "**/req*/**/*.{txt,in}"]
      plain: '^(--hash[= ]\S+|-[rc] *[\w./-]+|(-e +)?\.[\w./,\[\]-]*|\w[^@:/#]*(--hash[= ]\S+ *)*)? *\\? *(#.*)?$'
  guard: >-
    export PIP_ONLY_BINARY=:all:;
    [ ! -d "$WHEELHOUSE/built" ] || export PIP_FIND_LINKS="$PIP_FIND_LINKS $WHEELHOUSE/built"
  afterwards: "{local_builds} fetch"
  rebuild: "{local_builds} rebuild"
  sample: &pip_sample python3 -m venv "$TMPDIR/sample" && "$TMPDIR/sample/bin/pip" download --no-cache-dir --no-deps -d "$TMPDIR" wheel
- name: poetry
  tools: [poetry, pip]
  runs_code: true
  manifests: [*pyproject, *setup, *setup_cfg, *wheels, {files: ["**/poetry.lock"], refused: '(?m)^url = .*'}]
  lockfiles: [poetry.lock]
  # Before version 2, Poetry upgrades everything unless it is told not to.
  setup: 'keep=$(poetry lock --help | grep -o -m1 -e --no-update)'
  update: poetry lock $keep && {}
  guard: >-
    export POETRY_INSTALLER_ONLY_BINARY=:all:
    POETRY_INSTALLER_NO_BINARY="$(find "$POETRY_CACHE_DIR/artifacts" -name '*.tar.gz' 2>/dev/null | sed 's#.*/##; s/-[0-9].*//' | paste -sd, -)";
    [ -n "$POETRY_INSTALLER_NO_BINARY" ] || unset POETRY_INSTALLER_NO_BINARY
  # Poetry installs the project itself with no build backend.
  afterwards: "{local_builds} fetch --others"
  rebuild: "{} && {local_builds} rebuild --others"
  sample: poetry add --no-cache wheel
- name: pdm
  tools: [pdm, pip]
  runs_code: true
  manifests: [*pyproject, *setup, *setup_cfg, *wheels]
  lockfiles: [pdm.lock]
  guard: "export PDM_ONLY_BINARY=:all:"
  afterwards: "{local_builds} fetch"
  rebuild: "{local_builds} rebuild"
  sample: *pip_sample
- name: pipenv
  tools: [pdm, pip]
  runs_code: true
  manifests:
    - *setup
    - *setup_cfg
    - *wheels
    - {files: ["**/Pipfile"], format: toml, keys: ["*packages", requires], sources: [source], refused: *address}
  lockfiles: [Pipfile.lock]
  unlocked: [[pipenv sync, pipenv install]]
  guard: "export PIP_ONLY_BINARY=:all:"
  afterwards: "{local_builds} fetch"
  rebuild: "{local_builds} rebuild"
  sample: *pip_sample

- name: cargo
  tools: [cargo]
  manifests:
    - files: ["**/Cargo.toml"]
      format: toml
      keys: ["package/{name,version,workspace}", "*dependencies", "target/**/*dependencies", features, patch, replace, workspace]
  lockfiles: [Cargo.lock]
  unlocked: [[" --locked", ""]]
  sample: cargo new --vcs none "$TMPDIR/sample" && cd "$TMPDIR/sample" && cargo add cfg-if && cargo fetch
- name: go
  tools: [go]
  manifests: [{files: ["**/{go.mod,go.work}"]}]
  lockfiles: [go.mod, go.sum, go.work.sum]
  new_lockfile: go.sum
  update: "if [ -f go.work ]; then {} all; else go mod tidy && {}; fi"
  ask: go env GOPROXY; go env GOSUMDB | sed 's#^[^ +]*\.#https://&#; s/+[^ ]*//'

- name: maven
  tools: [maven]
  runs_code: true
  manifests:
    - files: ["**/pom.xml"]
      refused: '(?s)<build\b.*?</build>|<parent\b.*?</parent>|<pluginRepositories\b.*?</pluginRepositories>'
  # A dependency's annotation processor would run.
  guard_flags: " -Dmaven.main.skip=true -Dmaven.test.skip=true"
  # It fetches a plug-in only when it comes to use it.
  warm: mvn
  discarded: [target]
- name: gradle
  tools: [maven, gradle]
  runs_code: true
  manifests: [{files: ["**/*.{gradle,gradle.kts,versions.toml}"], plain: '^(//.*)?$'}]
  warm: gradle
  discarded: [build, .gradle]
- name: bundler
  tools: [bundler]
  runs_code: true
  manifests:
    - files: ["**/{Gemfile,gems.rb,*.gemspec}"]
      # A gem may have an extension, whose build Bundler can't leave out.
      plain: '^(#.*)?$'
  lockfiles: [Gemfile.lock, gems.locked]
- name: composer
  tools: [composer]
  manifests: [{files: ["**/composer.json"], keys: [require, require-dev, conflict, replace, provide, repositories], sources: [repositories]}]
  lockfiles: [composer.lock]
  unlocked: [[composer install, composer update --minimal-changes]]
  without_scripts: " --no-scripts --no-plugins"
  rebuild: composer dump-autoload --no-scripts --no-plugins
  sample: cd "$TMPDIR" && composer require --no-cache --no-scripts --no-plugins psr/log
- name: dotnet
  tools: [dotnet]
  runs_code: true
  manifests:
    - files: ["**/*.{csproj,fsproj,vbproj,props,targets}"]
      plain: '^(</?ItemGroup>|<(PackageReference|PackageVersion|ProjectReference)( +(Include|Version|PrivateAssets)="[^"$%@]*")+ */>)?$'
  lockfiles: [packages.lock.json]
  ask: dotnet nuget list source
