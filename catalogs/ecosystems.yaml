# Each row is named by its purl type. A manifest or lockfile that a row names, and that no probe's
# graph accounts for, is reported as not read. A row's first manifest is the usual one.
catalog_version: 1
entries:
  - name: npm
    osv: npm
    versions: semver
    ranges: npm
    bare_hash: yarn
    manifests: [package.json, package.json5]
    lockfiles: [package-lock.json, npm-shrinkwrap.json, pnpm-lock.yaml, shrinkwrap.yaml, yarn.lock, bun.lock, bun.lockb]
    installs_into: ["**/node_modules", "**/bower_components"]
  - name: pypi
    osv: PyPI
    syft: python
    folding: pep503
    versions: pep440
    ranges: pep440
    several_files: true
    manifests:
      [pyproject.toml, setup.py, setup.cfg, Pipfile, "requirements*.txt", "requirements*.in", "*-requirements.txt",
       "*_requirements.txt", "*-requirements.in", "*_requirements.in",
       "requirements/*.txt", "requirements/*.in", "constraints*.txt",
       "requirements*.pip", "*-requirements.pip", "*_requirements.pip", "requirements/*.pip"]
    lockfiles: [uv.lock, poetry.lock, pdm.lock, Pipfile.lock, pylock.toml, "pylock.*.toml", "requirements*.lock"]
    installs_into: ["**/site-packages", "**/dist-packages"]

  - name: apk
    versions: apk
    distributions:
      - {id: alpine, osv: Alpine, by_source: true, rolling: edge}
      - {id: chainguard, osv: Chainguard}
      - {id: wolfi, osv: Wolfi}
  - name: deb
    versions: deb
    distributions:
      - {id: debian, osv: Debian, by_source: true, rolling: sid}
      - {id: ubuntu, osv: Ubuntu, by_source: true, products: [Pro, "Pro:Realtime", Nvidia-BlueField], variants: [fips]}
  - name: rpm
    versions: rpm
    distributions:
      - {id: almalinux, osv: AlmaLinux, across_minors: [""], writes_epochs: true}
      - {id: azurelinux, osv: Azure Linux}
      - {id: mageia, osv: Mageia}
      - {id: mariner, osv: Azure Linux}
      - {id: opensuse-leap, osv: openSUSE, products: [Leap], rolling: Tumbleweed}
      - {id: opensuse-tumbleweed, osv: openSUSE, products: [Tumbleweed]}
      - {id: photon, osv: Photon OS}
      - id: rhel
        osv: Red Hat
        products: ["enterprise_linux*", "rhel_*"]
        across_minors: [enterprise_linux]
        writes_epochs: true
      - {id: rocky, osv: Rocky Linux, across_minors: [""], writes_epochs: true}
      - {id: sles, osv: SUSE, products: ["Linux Enterprise *", Package Hub]}

  - name: bazel
    manifests: [MODULE.bazel, WORKSPACE, WORKSPACE.bazel]
    lockfiles: [MODULE.bazel.lock]
  - name: bioconductor
    osv: Bioconductor
  - name: bitnami
    osv: Bitnami
    folding: lower
    versions: semver
  - name: bower
    manifests: [bower.json]
    installs_into: ["**/bower_components"]
  - name: cargo
    osv: crates.io
    folding: caseless
    versions: semver
    manifests: [Cargo.toml]
    lockfiles: [Cargo.lock]
    installs_into: [vendor]
  - name: carthage
    manifests: [Cartfile, Cartfile.private]
    lockfiles: [Cartfile.resolved]
    installs_into: [Carthage/Checkouts]
  - name: chef
    manifests: [Berksfile, Policyfile.rb]
    lockfiles: [Berksfile.lock, Policyfile.lock.json]
  - name: cocoapods
    versions: gem
    manifests: [Podfile, "*.podspec", "*.podspec.json"]
    lockfiles: [Podfile.lock]
    installs_into: [Pods]
  - name: composer
    osv: Packagist
    hooks: ["pre-*", "post-*", init, command]
    versions: composer
    folding: lower
    manifests: [composer.json]
    lockfiles: [composer.lock]
    installs_into: [vendor]
  - name: conan
    osv: ConanCenter
    manifests: [conanfile.txt, conanfile.py]
    lockfiles: [conan.lock]
  - name: conda
    folding: lower
    manifests: [environment.yml, environment.yaml, "environment-*.yml", "environment-*.yaml", conda.yml, conda.yaml, pixi.toml]
    lockfiles: [conda-lock.yml, "*.conda-lock.yml", pixi.lock]
  - name: cpan
    manifests: [cpanfile, Makefile.PL, Build.PL]
    lockfiles: [cpanfile.snapshot]
  - name: cran
    osv: CRAN
    manifests: [DESCRIPTION]
    lockfiles: [renv.lock, packrat.lock]
    installs_into: [renv/library]
  - name: crystal
    manifests: [shard.yml]
    lockfiles: [shard.lock]
  - name: deno
    versions: semver
    manifests: [deno.json, deno.jsonc]
    lockfiles: [deno.lock]
  - name: docker
    tooling: true
  - name: elm
    manifests: [elm.json]
  - name: gem
    osv: RubyGems
    toolchain: [bundler, rubygems-update]
    several_files: true
    versions: gem
    manifests: [Gemfile, gems.rb, "*.gemspec", "*.gemfile"]
    lockfiles: [Gemfile.lock, gems.locked, "Gemfile*.lock", "*.gemfile.lock"]
    installs_into: [vendor/bundle, vendor/cache]
  - name: ghc
    osv: GHC
  - name: github
    osv: GitHub Actions
    versions: tag
    tooling: true
    folding: caseless
  - name: golang
    osv: Go
    toolchain: [stdlib, toolchain]
    versions: semver
    manifests: [go.mod, go.work, Gopkg.toml, glide.yaml]
    lockfiles: [go.sum, go.work.sum, Gopkg.lock, glide.lock]
    installs_into: [vendor]
  - name: hackage
    osv: Hackage
    manifests: ["*.cabal", cabal.project, stack.yaml]
    lockfiles: [cabal.project.freeze, stack.yaml.lock]
    installs_into: [.stack-work, dist-newstyle]
  - name: helm
    versions: semver
    lockfiles: [Chart.lock]
  - name: hex
    osv: Hex
    folding: lower
    versions: semver
    manifests: [mix.exs, rebar.config, gleam.toml]
    lockfiles: [mix.lock, rebar.lock]
    installs_into: [deps, _build]
  - name: julia
    osv: Julia
    versions: semver
    manifests: [Project.toml, JuliaProject.toml]
    lockfiles: [Manifest.toml, "Manifest-v*.toml", JuliaManifest.toml]
  - name: libman
    manifests: [libman.json]
  - name: luarocks
    manifests: ["*.rockspec"]
  - name: maven
    osv: Maven
    versions: maven
    namespace_separator: ":"
    manifests:
      [pom.xml, .mvn/extensions.xml, "*.gradle", "*.gradle.kts", gradle.properties, "*.versions.toml", "*.sbt", build.mill,
       build.sc, ivy.xml, project.clj, deps.edn]
    lockfiles: ["*.lockfile", gradle/verification-metadata.xml, maven_install.json]
  - name: nix
    lockfiles: [flake.lock]
  - name: nuget
    osv: NuGet
    versions: nuget
    folding: caseless
    manifests:
      ["*.csproj", "*.fsproj", "*.vbproj", packages.config, "packages.*.config",
       Directory.Packages.props, Directory.Build.props,
       Directory.Build.targets, Packages.props, Versions.props, "*.nuspec", dotnet-tools.json, paket.dependencies]
    lockfiles: [packages.lock.json, "packages.*.lock.json", paket.lock]
  - name: opam
    osv: opam
    versions: deb
    manifests: ["*.opam"]
    lockfiles: ["*.opam.locked"]
    installs_into: [_opam]
  - name: pub
    osv: Pub
    folding: lower
    versions: pub
    manifests: [pubspec.yaml]
    lockfiles: [pubspec.lock]
    installs_into: [.dart_tool, "**/.pub-cache"]
  - name: swift
    osv: SwiftURL
    folding: caseless
    versions: semver
    manifests: [Package.swift, "Package@swift-*.swift"]
    lockfiles: [Package.resolved]
    installs_into: [.build]
  - name: terraform
    versions: semver
    manifests: ["*.tf", "*.tf.json", "*.tofu", terragrunt.hcl]
    lockfiles: [.terraform.lock.hcl]
    installs_into: [.terraform]
  - name: unity
    manifests: [Packages/manifest.json]
    lockfiles: [Packages/packages-lock.json]
  - name: vcpkg
    manifests: [vcpkg.json]
  - name: vscode-extension
    osv: VSCode
    folding: caseless
    versions: semver
  - name: zig
    manifests: [build.zig.zon]
