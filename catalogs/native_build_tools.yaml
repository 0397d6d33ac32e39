# A package outside the native_modules catalog that depends on one of these is suspected of being native.
catalog_version: 1
entries:
  - name: "@mapbox/node-pre-gyp"
    except_for: ["@vercel/nft", "@zeit/node-file-trace"]
  - name: bindings
  - name: cmake-js
  - name: nan
  - name: napi-macros
  - name: node-addon-api
  - name: node-gyp
    except_for: ["@electron/rebuild", "@npmcli/run-script", "@pnpm/npm-lifecycle", app-builder-lib, electron-rebuild, libnpm, npm, npm-lifecycle, prebuild]
  - name: node-gyp-build
    except_for: ["@vercel/nft"]
  - name: node-gyp-build-optional-packages
  - name: node-pre-gyp
    except_for: ["@vercel/nft", "@zeit/node-file-trace"]
  - name: prebuild-install
