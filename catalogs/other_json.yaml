# JSON that is never a Kubernetes manifest, and so is not read in the search for one. A `*` stands for any text.
catalog_version: 1
entries:
  - name: packages
    file_names: [package.json, "*-lock.json", "*.lock.json", npm-shrinkwrap.json, composer.json, bower.json, deno.json, jsr.json, vcpkg.json, lerna.json, rush.json]
  - name: tools
    file_names: [".*", "tsconfig*", "jsconfig*", "*.config.json", angular.json, nx.json, project.json, turbo.json, biome.json, renovate.json, devcontainer.json, "appsettings*", launchSettings.json, global.json, Contents.json]
    folders: [.vscode, .idea, .changeset, .yarn, .sqlx]
  - name: descriptions
    file_names: ["*schema.json", "openapi*", "swagger*", "*.spdx.json", "*.cdx.json"]
    folders: [schema, schemas]
  - name: translations
    folders: [i18n, l10n, lang, locale, locales, _locales, translations]
  - name: data
    folders: [assets, cache, cassettes, coverage, data, migrations, mocks, __mocks__, public, snapshots, __snapshots__, static, test, tests, __tests__, vendor]
