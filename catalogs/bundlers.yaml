# Where a project has several, the earlier one is reported: later ones often only serve it.
catalog_version: 1
entries:
  - name: turbopack
    commands: [next --turbopack, next --turbo]
  - name: vite
    commands: [vite, vite-ssg]
    config_files: [vite.config.*]
    packages: [vite]
  - name: rspack
    commands: [rspack, rsbuild, rslib]
    config_files: [rspack.config.*, rsbuild.config.*]
    packages: ["@rspack/core", "@rspack/cli"]
  - name: webpack
    commands: [webpack, webpack-cli, next --webpack]
    config_files: [webpack.config.*]
    packages: [webpack]
  - name: parcel
    commands: [parcel]
    config_files: [.parcelrc]
    packages: [parcel, parcel-bundler]
  - name: rolldown
    commands: [rolldown]
    config_files: [rolldown.config.*]
    packages: [rolldown]
  - name: rollup
    commands: [rollup]
    config_files: [rollup.config.*]
    packages: [rollup]
  - name: esbuild
    commands: [esbuild]
    config_files: [esbuild.config.*]
    packages: [esbuild]
