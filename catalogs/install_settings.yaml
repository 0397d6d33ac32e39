# Settings of package managers that say where packages come from, or what may run when they are installed.
# A key is a path with `.` between its parts, through any lists. `*` stands for any text in a part, and case, `-` and
# `_` are ignored. A value whose words all fit `except` is harmless.
catalog_version: 1
entries:
  # .npmrc, .yarnrc and pnpm-workspace.yaml
  - name: npm_registries
    tool: npm
    effect: default_source
    keys: [registry, "@*:registry", registries.*]
  - name: npm_mirrors
    tool: npm
    effect: source
    keys:
      [namedRegistries.*, proxy, http-proxy, https-proxy, "*dist-url", tarball, "*mirror", "*mirror:*", "*mirrors.*",
       "*mirror-url", "*binary-host*", "*binary-site", "*cdn-url", "*download-host", "*download-url", "*download-base-url",
       "*libvips-base-url", cypress-install-binary, pnpr-server]
    except: ["false", "null"]
  - name: npm_checks
    tool: npm
    effect: unverified
    keys: [strict-ssl, verify-store-integrity, strict-store-pkg-content-check]
    except: ["true"]
  - name: yarn_classic_checks
    tool: npm
    effect: unverified
    keys: [update-checksums, unsafe-disable-integrity-check]
    except: ["false"]
  - name: npm_certificates
    tool: npm
    effect: certificate
    keys: [ca, cafile, "//*:ca", "//*:cafile"]
    except: ["null"]
  - {name: npm_scripts, tool: npm, effect: scripts_off, keys: [ignore-scripts, ignore-dep-scripts, ignore-pnpmfile]}
  - name: npm_all_builds
    tool: npm
    effect: all_builds
    keys: [dangerously-allow-all-builds, dangerously-allow-all-scripts]
    except: ["false"]
  - name: npm_commands
    tool: npm
    effect: command
    keys:
      [script-shell, shell, git, onload-script, init-module, node-gyp, python, make, pnpmfile, global-pnpmfile, extension-file, userconfig,
       globalconfig, npmrc-auth-file, use-yarnrc]
  - name: node_options
    tool: npm
    effect: command
    keys: [node-options]
    except:
      ["--max-old-space-size=*", "--max-semi-space-size=*", "--stack-trace-limit=*", "--dns-result-order=*", "--no-*",
       "--trace-*", "--disable-warning=*", "--unhandled-rejections=*", --enable-source-maps, --openssl-legacy-provider,
       --experimental-vm-modules, --experimental-strip-types]
  - {name: npm_manager, tool: npm, effect: manager_code, keys: [yarn-path, only-built-dependencies-file]}
  - {name: npm_allowed_builds, tool: npm, effect: allowed_build, keys: [only-built-dependencies, allow-scripts]}
  - {name: npm_denied_builds, tool: npm, effect: denied_build, keys: [never-built-dependencies]}
  - {name: npm_build_switches, tool: npm, effect: build_switch, keys: [allowBuilds.*]}
  - {name: pnpm_config, tool: npm, effect: config_dependency, keys: [configDependencies.*, configDependencies.*.*]}
  - name: pnpm_overrides
    tool: npm
    effect: npm_override
    keys: [overrides.*, catalog.*, catalogs.*.*, packageExtensions.*.*dependencies.*]

  - name: package_allowed_builds
    tool: package_json
    effect: allowed_build
    keys: [trustedDependencies, pnpm.onlyBuiltDependencies]
  - {name: package_denied_builds, tool: package_json, effect: denied_build, keys: [pnpm.neverBuiltDependencies]}
  - name: package_build_switches
    tool: package_json
    effect: build_switch
    keys: [allowScripts.*, pnpm.allowBuilds.*, dependenciesMeta.*.built]
  - {name: package_build_list, tool: package_json, effect: manager_code, keys: [pnpm.onlyBuiltDependenciesFile]}
  - name: package_all_builds
    tool: package_json
    effect: all_builds
    keys: [pnpm.dangerouslyAllowAllBuilds]
    except: ["false"]
  - name: package_config
    tool: package_json
    effect: config_dependency
    keys: [pnpm.configDependencies.*, pnpm.configDependencies.*.*]
  - name: package_manager
    tool: package_json
    effect: manager_address
    keys: [packageManager, devEngines.packageManager.version]

  # .yarnrc.yml
  - {name: yarn_registries, tool: yarn, effect: default_source, keys: [npmRegistryServer, npmScopes.*.npmRegistryServer]}
  - {name: yarn_proxies, tool: yarn, effect: source, keys: [http*Proxy, networkSettings.*.http*Proxy]}
  - {name: yarn_checks, tool: yarn, effect: unverified, keys: [enableStrictSsl, enableHardenedMode], except: ["true", "1"]}
  - {name: yarn_checksums, tool: yarn, effect: unverified, keys: [checksumBehavior], except: [throw, reset]}
  - {name: yarn_hosts, tool: yarn, effect: trusted_host, keys: [unsafeHttpWhitelist]}
  - {name: yarn_certificates, tool: yarn, effect: certificate, keys: ["*caFilePath", networkSettings.*.*caFilePath]}
  - {name: yarn_scripts, tool: yarn, effect: scripts_on, keys: [enableScripts]}
  - {name: yarn_environment, tool: yarn, effect: build_tool, keys: [injectEnvironmentFiles]}
  - {name: yarn_code, tool: yarn, effect: manager_code, keys: [yarnPath, plugins, plugins.path, plugins.spec]}
  - name: yarn_overrides
    tool: yarn
    effect: npm_override
    keys: [catalog.*, catalogs.*.*, packageExtensions.*.dependencies.*]

  - name: bun_registries
    tool: bun
    effect: default_source
    keys: [install.registry, install.registry.url, install.scopes.*, install.scopes.*.url]
  - {name: bun_certificates, tool: bun, effect: certificate, keys: [install.ca, install.cafile]}
  - {name: bun_scripts, tool: bun, effect: scripts_off, keys: [install.ignoreScripts]}
  - {name: bun_scanner, tool: bun, effect: command, keys: [install.security.scanner]}

  # Options in requirements files, keys in any section of pip.conf, setup.cfg and tox.ini, and tox's variables
  - name: pip_index
    tool: pip
    effect: default_source
    keys: [index-url, pypi-url, PIP_INDEX_URL, PIP_PYPI_URL, UV_INDEX_URL, UV_DEFAULT_INDEX]
  - name: pip_other_indexes
    tool: pip
    effect: listed_source
    keys: ["*extra-index-url", "*find-links", dependency-links, UV_INDEX]
  - {name: pip_proxy, tool: pip, effect: source, keys: [proxy, PIP_PROXY, HTTP_PROXY, HTTPS_PROXY]}
  - {name: tox_indexes, tool: pip, effect: addresses, keys: [indexserver]}
  - {name: pip_no_index, tool: pip, effect: default_off, keys: [no-index], except: ["false", "no", "off", "0"]}
  - {name: pip_hosts, tool: pip, effect: trusted_host, keys: ["*trusted-host", "*insecure-host"]}
  - {name: pip_certificates, tool: pip, effect: certificate, keys: [cert, PIP_CERT]}
  - {name: pip_hashes, tool: pip, effect: verified, keys: [require-hashes], except: ["false", "no", "off", "0"]}
  - {name: pip_wheels, tool: pip, effect: wheels_only, keys: [only-binary]}

  # uv.toml, and tool.uv in pyproject.toml
  - {name: uv_indexes, tool: uv, effect: index, keys: [index, pip.index]}
  - {name: uv_index, tool: uv, effect: default_source, keys: [index-url, pip.index-url]}
  - name: uv_other_indexes
    tool: uv
    effect: listed_source
    keys: [extra-index-url, find-links, pip.extra-index-url, pip.find-links]
  - {name: uv_mirrors, tool: uv, effect: source, keys: ["*-install-mirror", python-downloads-json-url, http*-proxy]}
  - {name: uv_no_index, tool: uv, effect: default_off, keys: [no-index, pip.no-index], except: ["false"]}
  - {name: uv_hosts, tool: uv, effect: trusted_host, keys: [allow-insecure-host, trusted-host, pip.allow-insecure-host]}
  - name: uv_checks
    tool: uv
    effect: unverified
    keys: [index-strategy, pip.index-strategy, pip.verify-hashes]
    except: [first-index, "true"]
  - {name: uv_hashes, tool: uv, effect: verified, keys: [pip.require-hashes], except: ["false"]}
  - {name: uv_builds, tool: uv, effect: scripts_off, keys: [no-build, pip.no-build]}
  - {name: uv_wheels, tool: uv, effect: wheels_only, keys: [pip.only-binary]}
  - {name: uv_sources, tool: uv, effect: replacement, keys: [sources.*]}
  - name: uv_overrides
    tool: uv
    effect: requirement
    keys:
      [override-dependencies, "*constraint-dependencies", extra-build-dependencies.*, extra-build-dependencies.*.requirement]

  # pyproject.toml, Pipfile, poetry.toml, pdm.toml and pixi.toml
  - {name: python_indexes, tool: python, effect: index, keys: [source, tool.poetry.source, tool.pdm.source, tool.rye.sources]}
  - name: python_index
    tool: python
    effect: default_source
    keys:
      [pypi.url, tool.hatch.envs.*.env-vars.PIP_INDEX_URL, tool.hatch.envs.*.env-vars.UV_INDEX_URL,
       tool.hatch.envs.*.env-vars.UV_DEFAULT_INDEX, pypi-options.index-url, tool.pixi.pypi-options.index-url]
  - {name: pdm_indexes, tool: python, effect: source, keys: [pypi.*.url]}
  - name: python_other_indexes
    tool: python
    effect: listed_source
    keys:
      [tool.hatch.envs.*.env-vars.*EXTRA_INDEX_URL, tool.hatch.envs.*.env-vars.*FIND_LINKS, tool.hatch.envs.*.env-vars.UV_INDEX,
       workspace.channels, project.channels, tool.pixi.*.channels, pypi-options.extra-index-urls,
       tool.pixi.pypi-options.extra-index-urls]
  - name: python_checks
    tool: python
    effect: unverified
    keys: [source.verify_ssl, tool.pdm.source.verify_ssl, tool.rye.sources.verify_ssl, pypi.verify_ssl, pypi.*.verify_ssl]
    except: ["true"]
  - name: python_certificates
    tool: python
    effect: certificate
    keys: [certificates.*.cert, tool.pdm.source.ca_certs, pypi.ca_certs, pypi.*.ca_certs]
    except: ["true"]
  - {name: poetry_wheels, tool: python, effect: wheels_only, keys: [installer.only-binary]}
  - {name: python_build_requirements, tool: python, effect: requirement, keys: [build-system.requires, tool.pdm.plugins]}
  - {name: pdm_overrides, tool: python, effect: python_override, keys: [tool.pdm.resolution.overrides.*]}
  - {name: poetry_plugins, tool: python, effect: replacement, keys: [tool.poetry.requires-plugins.*]}

  # environment.yml and .condarc
  - name: conda_channels
    tool: conda
    effect: listed_source
    keys: [channels, default_channels, custom_multichannels.*]
    except: [nodefaults]
  - {name: conda_mirrors, tool: conda, effect: source, keys: [channel_alias, custom_channels.*, proxy_servers.*]}
  - {name: conda_checks, tool: conda, effect: certificate, keys: [ssl_verify], except: ["true", truststore]}
  - {name: conda_pip, tool: conda, effect: pip_options, keys: [dependencies.pip]}

  - {name: cargo_patches, tool: cargo_toml, effect: replacement, keys: [patch.*.*, replace.*]}
  - name: cargo_registries
    tool: cargo_toml
    effect: listed_source
    keys: ["*dependencies.*.registry*", workspace.dependencies.*.registry*, target.*.*dependencies.*.registry*]
    except: [crates-io]

  # .cargo/config.toml
  - {name: cargo_config_patches, tool: cargo, effect: replacement, keys: [patch.*.*]}
  - {name: cargo_paths, tool: cargo, effect: folder, keys: [paths]}
  - {name: cargo_default, tool: cargo, effect: default_source, keys: [source.*.replace-with]}
  - name: cargo_sources
    tool: cargo
    effect: source
    keys: [source.*.*registry, source.*.directory, source.*.git, registries.*.index, registry.default, registry.index, http.proxy]
  - {name: cargo_checks, tool: cargo, effect: unverified, keys: [http.check-revoke], except: ["true"]}
  - {name: cargo_certificates, tool: cargo, effect: certificate, keys: [http.*cainfo, net.ssh.known-hosts]}
  - name: cargo_commands
    tool: cargo
    effect: command
    keys:
      [build.rustc, build.rustc*wrapper, build.rustdoc, registry.credential-provider, registry.global-credential-providers,
       registries.*.credential-provider, credential-alias.*]
    except: ["cargo:token", "cargo:wincred", "cargo:macos-keychain", "cargo:libsecret"]
  - {name: cargo_tools, tool: cargo, effect: build_tool, keys: [target.*.runner, target.*.linker, host.linker, host.runner]}

  - {name: composer_repositories, tool: composer, effect: composer_repositories, keys: [repositories]}
  - name: composer_checks
    tool: composer
    effect: unverified
    keys: [config.secure-http, repositories.options.ssl.verify_peer*, repositories.*.options.ssl.verify_peer*]
    except: ["true"]
  - {name: composer_tls, tool: composer, effect: unverified, keys: [config.disable-tls], except: ["false"]}
  - {name: composer_certificates, tool: composer, effect: certificate, keys: [config.cafile, config.capath]}
  - {name: composer_all_plugins, tool: composer, effect: all_builds, keys: [config.allow-plugins], except: ["false"]}
  - {name: composer_plugins, tool: composer, effect: build_switch, keys: [config.allow-plugins.*]}

  # .bundle/config and .gemrc
  - {name: bundler_mirrors, tool: bundler, effect: source, keys: [BUNDLE_MIRROR__*, "*http_proxy"], except: ["true", "false"]}
  - {name: gem_sources, tool: bundler, effect: listed_source, keys: [sources, ":sources"]}
  - {name: gem_options, tool: bundler, effect: addresses, keys: [gem, install, update]}
  - {name: bundler_folders, tool: bundler, effect: folder, keys: [BUNDLE_LOCAL__*]}
  - {name: bundler_tls, tool: bundler, effect: unverified, keys: ["*ssl_verify_mode"], except: ["1"]}
  - {name: bundler_checksums, tool: bundler, effect: unverified, keys: [BUNDLE_DISABLE_CHECKSUM_VALIDATION], except: ["false"]}
  - {name: bundler_certificates, tool: bundler, effect: certificate, keys: ["*ssl_ca_cert"]}
  - {name: bundler_gemfile, tool: bundler, effect: manager_code, keys: [BUNDLE_GEMFILE]}

  # Properties in .mvn/maven.config, .mvn/jvm.config and gradle.properties. Here a key is one name, with its dots.
  - name: jvm_sources
    tool: jvm
    effect: source
    keys:
      ["*.proxyHost", socksProxyHost, maven.repo.remote, maven.repo.central, remoteRepositories, maven.repo.local,
       maven.repo.local.*, org.gradle.internal.plugins.portal.url.override]
  - name: jvm_checks
    tool: jvm
    effect: unverified
    keys: [maven.wagon.http.ssl.*, aether.*.securityMode, org.gradle.dependency.verification, lax-checksums]
    except: ["false", default, strict]
  - {name: jvm_certificates, tool: jvm, effect: certificate, keys: [javax.net.ssl.trustStore]}
  - {name: jvm_code, tool: jvm, effect: command, keys: [maven.ext.class.path, javaagent]}

  # Calls in a block of repositories
  - name: gradle_shorthands
    tool: gradle
    effect: built_in_source
    keys: [mavenCentral, mavenLocal, google, gradlePluginPortal, jcenter]
  - name: gradle_checks
    tool: gradle
    effect: unverified
    keys: ["*allowInsecureProtocol"]
    except: ["false"]

  # The config section of nuget.config, and the attributes of a source
  - {name: nuget_proxy, tool: nuget, effect: source, keys: [http_proxy, https_proxy]}
  - {name: nuget_signatures, tool: nuget, effect: verified, keys: [signatureValidationMode], except: [accept]}
  - name: nuget_checks
    tool: nuget
    effect: unverified
    keys: [allowInsecureConnections, disableTLSCertificateValidation]
    except: ["false"]

  - name: terraform_sources
    tool: terraform
    effect: terraform_source
    keys: [module.*.source, terraform.source, terraform.required_providers.*.source]
