# What each package manager needs in the sandbox. `Tool` in mod.rs describes the keys.
#
# {store} is the run's store, which only the install can write. {cache} is the same for the install, and for
# other commands a copy of their own. {proxy} and {port} are our proxy's.
- name: all
  variables: {CI: "true", NO_COLOR: "1", GIT_TERMINAL_PROMPT: "0"}
  online: {HTTP_PROXY: "{proxy}", HTTPS_PROXY: "{proxy}", http_proxy: "{proxy}", https_proxy: "{proxy}"}
  passed: [SSL_CERT_FILE, SSL_CERT_DIR, CURL_CA_BUNDLE, REQUESTS_CA_BUNDLE, GIT_SSL_CAINFO, NIX_SSL_CERT_FILE]

- name: versions
  is_always_set: true
  passed: [PYENV_VERSION, RBENV_VERSION, NODENV_VERSION, RUSTUP_TOOLCHAIN, "ASDF_*_VERSION"]
  files: [{from: [~/.tool-versions], to: .tool-versions, format: ini, is_verbatim: true}]

- name: npm
  variables:
    npm_config_update_notifier: "false"
    COREPACK_ENABLE_AUTO_PIN: "0"
    COREPACK_ENABLE_DOWNLOAD_PROMPT: "0"
    COREPACK_HOME: "{store}/corepack"
    # Where pnpm keeps the version of itself that `packageManager` names.
    PNPM_HOME: "{store}/pnpm"
    # Yarn would keep packages in a home that is gone by the time the tests run.
    YARN_ENABLE_GLOBAL_CACHE: "false"
    YARN_ENABLE_TELEMETRY: "0"
  online:
    npm_config_cache: "{store}/npm"
    npm_config_proxy: "{proxy}"
    npm_config_https_proxy: "{proxy}"
    NODE_USE_ENV_PROXY: "1"
    YARN_HTTP_PROXY: "{proxy}"
    YARN_HTTPS_PROXY: "{proxy}"
  passed:
    [NPM_CONFIG_REGISTRY, npm_config_registry, NPM_CONFIG_CAFILE, npm_config_cafile, NODE_EXTRA_CA_CERTS, YARN_REGISTRY,
     COREPACK_NPM_REGISTRY, COREPACK_INTEGRITY_KEYS]
  proxy_variables: [npm_config_https_proxy, NPM_CONFIG_HTTPS_PROXY, npm_config_proxy, NPM_CONFIG_PROXY]
  files:
    - from: [$NPM_CONFIG_USERCONFIG, $npm_config_userconfig, ~/.npmrc]
      to: .npmrc
      format: ini
      # The last three decide what a lockfile holds.
      keys: [registry, "@*:registry", cafile, strict-ssl, omit-lockfile-registry-resolved, lockfile-version, legacy-peer-deps]
      proxy: [https-proxy, proxy]
      no_proxy: [noproxy]
    - {from: [~/.yarnrc], to: .yarnrc, format: yarnrc, keys: [registry, "@*:registry", cafile, strict-ssl], proxy: [https-proxy, proxy]}

- name: yarn-berry
  passed: [YARN_NPM_REGISTRY_SERVER, YARN_UNSAFE_HTTP_WHITELIST, YARN_HTTPS_CA_FILE_PATH]
  proxy_variables: [YARN_HTTPS_PROXY, YARN_HTTP_PROXY]
  files:
    - from: [~/.yarnrc.yml]
      to: .yarnrc.yml
      keys:
        [npmRegistryServer, npmScopes/*/npmRegistryServer, unsafeHttpWhitelist, enableStrictSsl, httpsCaFilePath, caFilePath,
         networkSettings/*/httpsCaFilePath, npmMinimalAgeGate]
      proxy: [httpsProxy, httpProxy]

- name: bun
  passed: [BUN_CONFIG_REGISTRY]
  files:
    - from: [$XDG_CONFIG_HOME/.bunfig.toml, ~/.bunfig.toml]
      to: .bunfig.toml
      format: toml
      keys: [install/registry, install/scopes/*, install/cafile]
      except: ["**/{token,username,password}"]

- name: pip
  variables: {PIP_DISABLE_PIP_VERSION_CHECK: "1", PIP_NO_INPUT: "1", PYTHON_KEYRING_BACKEND: keyring.backends.null.Keyring, WHEELHOUSE: "{store}/wheels"}
  online: {PIP_CACHE_DIR: "{store}/pip"}
  # A compiled file in the environment would count as a change to it.
  offline: {PIP_NO_INDEX: "1", PIP_FIND_LINKS: "{store}/wheels", PYTHONDONTWRITEBYTECODE: "1"}
  passed: [PIP_INDEX_URL, PIP_EXTRA_INDEX_URL, PIP_FIND_LINKS, PIP_NO_INDEX, PIP_TRUSTED_HOST, PIP_CERT, PIP_DEFAULT_TIMEOUT, PIP_TIMEOUT]
  proxy_variables: [PIP_PROXY]
  files:
    # pip reads the first of these two before the second.
    - &pip
      from: [/etc/pip.conf, /etc/xdg/pip/pip.conf, /Library/Application Support/pip/pip.conf]
      to: .pip/pip.conf
      format: ini
      keys: ["{global,install}/{index?url,extra?index?url,find?links,no?index,trusted?host,cert,timeout}"]
      proxy: ["{global,install}/proxy"]
    - <<: *pip
      from: [$PIP_CONFIG_FILE, $XDG_CONFIG_HOME/pip/pip.conf, ~/.config/pip/pip.conf, ~/Library/Application Support/pip/pip.conf, ~/.pip/pip.conf]
      to: .config/pip/pip.conf

- name: uv
  # Its cache and its lockfile go by the index.
  is_always_set: true
  variables: {UV_CACHE_DIR: "{cache}/uv", UV_PYTHON_INSTALL_DIR: "{store}/python", UV_LINK_MODE: copy, UV_NO_PROGRESS: "1"}
  offline: {UV_OFFLINE: "1"}
  copied: {folder: uv, linked: ["archive-v*/**"]}
  passed:
    [UV_INDEX, UV_DEFAULT_INDEX, UV_INDEX_URL, UV_EXTRA_INDEX_URL, UV_FIND_LINKS, UV_INDEX_STRATEGY, UV_INSECURE_HOST,
     UV_NATIVE_TLS, UV_SYSTEM_CERTS, UV_EXCLUDE_NEWER, UV_HTTP_TIMEOUT, UV_PYTHON_DOWNLOADS, UV_PYTHON_INSTALL_MIRROR]
  files:
    - from: [$UV_CONFIG_FILE, $XDG_CONFIG_HOME/uv/uv.toml, ~/.config/uv/uv.toml, /etc/uv/uv.toml]
      to: .config/uv/uv.toml
      format: toml
      keys:
        ["index/{name,url,default,explicit,format}", index-url, extra-index-url, find-links, no-index, index-strategy,
         allow-insecure-host, native-tls, system-certs, exclude-newer, python-downloads, python-install-mirror]
      proxy: [https-proxy, http-proxy]
      no_proxy: [no-proxy]

- name: poetry
  variables:
    POETRY_VIRTUALENVS_CREATE: "true"
    POETRY_VIRTUALENVS_IN_PROJECT: "true"
    POETRY_KEYRING_ENABLED: "false"
    POETRY_NO_INTERACTION: "1"
  online: {POETRY_CACHE_DIR: "{store}/poetry"}
  passed: ["POETRY_CERTIFICATES_*_CERT", POETRY_PYPI_MIRROR_URL]
  files:
    - {from: [$POETRY_CONFIG_DIR/auth.toml, ~/.config/pypoetry/auth.toml], to: .config/pypoetry/auth.toml, format: toml, keys: [certificates/*/cert]}

- name: pdm
  variables: {PDM_CHECK_UPDATE: "false", PDM_VENV_WITH_PIP: "true", PIPENV_VENV_IN_PROJECT: "1"}
  passed: [PDM_PYPI_URL, PIPENV_PYPI_MIRROR]
  files:
    - {from: [~/.config/pdm/config.toml], to: .config/pdm/config.toml, format: toml, keys: ["pypi/**/{url,verify_ssl,ca_certs}"]}

- name: cargo
  # What it fetched lies under the name of its source.
  is_always_set: true
  variables: {CARGO_HOME: "{store}/cargo", RUSTUP_AUTO_INSTALL: "0"}
  online: {CARGO_HTTP_PROXY: "{proxy}"}
  offline: {CARGO_NET_OFFLINE: "true"}
  passed: ["CARGO_REGISTRIES_*_INDEX", "CARGO_REGISTRIES_*_PROTOCOL", CARGO_HTTP_CAINFO, CARGO_NET_GIT_FETCH_WITH_CLI]
  proxy_variables: [CARGO_HTTP_PROXY]
  files:
    - from: [$CARGO_HOME/config, $CARGO_HOME/config.toml, ~/.cargo/config, ~/.cargo/config.toml]
      to: "{store}/cargo/config.toml"
      format: toml
      keys: [source, "registries/*/{index,protocol}", "http/{cainfo,check-revoke,multiplexing,timeout}", net/git-fetch-with-cli]
      proxy: [http/proxy]

- name: go
  variables: {GOMODCACHE: "{store}/go/pkg/mod", GOTELEMETRY: "off"}
  online: {GOPATH: "{store}/go"}
  # In the worktree the model's builds are kept between its commands, and removed before the checks.
  offline: {GOPROXY: "off", GOCACHE: "{worktree}/.codegenie/go-build"}
  passed: [GOPROXY, GOSUMDB, GOPRIVATE, GONOPROXY, GONOSUMDB, GOINSECURE, GOTOOLCHAIN]
  files:
    - from: [$GOENV, $XDG_CONFIG_HOME/go/env, ~/.config/go/env, ~/Library/Application Support/go/env]
      to: .config/go/env
      format: ini
      keys: [GOPROXY, GOSUMDB, GOPRIVATE, GONOPROXY, GONOSUMDB, GOINSECURE, GOTOOLCHAIN]

- name: maven
  # It takes an artifact only from the repository that it was fetched from.
  is_always_set: true
  variables:
    # The JVM takes its home from the list of users.
    MAVEN_OPTS: "-Duser.home={home} -Dmaven.repo.local={cache}/maven/repository"
    MAVEN_USER_HOME: "{cache}/maven"
    GRADLE_USER_HOME: "{cache}/gradle"
    GRADLE_OPTS: -Dorg.gradle.daemon=false
  online:
    JAVA_TOOL_OPTIONS: "-Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort={port} -Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort={port}"
  copied: {folder: maven, linked: ["repository/**/*.jar"]}
  passed: [MVNW_REPOURL]
  xml_files:
    - from: [~/.m2/settings.xml, $MAVEN_HOME/conf/settings.xml, /etc/maven/settings.xml]
      to: .m2/settings.xml
      root: settings
      keys: ["mirrors/mirror/{id,url,mirrorOf,blocked}", activeProfiles, "profiles/profile/{id,activation,repositories,pluginRepositories}"]
      proxy: proxies/proxy
      online: <proxies><proxy><id>codegenie</id><protocol>http</protocol><host>127.0.0.1</host><port>{port}</port></proxy></proxies>
      offline: <offline>true</offline>

- name: gradle
  copied: {folder: gradle, linked: ["caches/modules-*/files-*/**/*.jar", "wrapper/dists/**/*.{jar,zip}"]}

- name: bundler
  variables: {BUNDLE_PATH: "{store}/bundler"}
  passed: ["BUNDLE_MIRROR__*", BUNDLE_SSL_CA_CERT]
  files: [{from: [$BUNDLE_USER_CONFIG, ~/.bundle/config], to: .bundle/config, keys: ["BUNDLE_MIRROR__*", "BUNDLE_MIRROR__*/**", BUNDLE_SSL_CA_CERT]}]

- name: composer
  variables: {COMPOSER_NO_INTERACTION: "1", COMPOSER_ALLOW_SUPERUSER: "1", COMPOSER_HOME: "{home}/.composer"}
  passed: [COMPOSER_CAFILE]
  files:
    - from: [$COMPOSER_HOME/config.json, ~/.config/composer/config.json, ~/.composer/config.json]
      to: .composer/config.json
      format: json
      keys: [repositories, config/cafile]
      except: ["**/options"]

- name: dotnet
  is_always_set: true
  variables:
    NUGET_PACKAGES: "{store}/nuget"
    NuGetAudit: "false"
    DOTNET_CLI_TELEMETRY_OPTOUT: "1"
    DOTNET_NOLOGO: "1"
    # With this on, the runtime maps a file that is larger than any limit on their size.
    DOTNET_EnableWriteXorExecute: "0"
  xml_files:
    - {from: [~/.nuget/NuGet/NuGet.Config], to: .nuget/NuGet/NuGet.Config, root: configuration, keys: [packageSources, disabledPackageSources, packageSourceMapping]}
