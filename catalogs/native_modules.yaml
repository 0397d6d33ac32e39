# Well-known npm packages that are native Node addons, and what a Linux container image needs for each.
# System libraries go by their Debian package names; globs are relative to the package's folder.
catalog_version: 1
entries:
  - name: "@parcel/watcher"
    requires_node_gyp: false
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: The prebuilt binary comes in an optional per-platform package, and an install compiles only if told to build from source.
    source: https://github.com/parcel-bundler/watcher
    catalog_entry_version: 1
  - name: "@serialport/bindings-cpp"
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Ships prebuilt binaries; listing ports on Linux runs the udevadm program.
    source: https://github.com/serialport/bindings-cpp
    catalog_entry_version: 1
  - name: "@tensorflow/tfjs-node"
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["lib/napi-v*/*.node", "deps/lib/libtensorflow*.so*"]
    notes: An install downloads libtensorflow, then downloads the addon or compiles it if none fits.
    source: https://github.com/tensorflow/tfjs
    catalog_entry_version: 1
  - name: argon2
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Ships prebuilt binaries for glibc and musl, and compiles its bundled Argon2 if none fits.
    source: https://github.com/ranisalt/node-argon2
    catalog_entry_version: 1
  - name: bcrypt
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node", "lib/binding/**/*.node"]
    notes: Version 6 ships prebuilt binaries for glibc and musl, while version 5 downloads one during the install.
    source: https://github.com/kelektiv/node.bcrypt.js
    catalog_entry_version: 1
  - name: better-sqlite3
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Bundles SQLite; version 12 downloads a binary or compiles, version 13 ships binaries, and from 13.0.2 an install no longer compiles.
    source: https://github.com/WiseLibs/better-sqlite3
    catalog_entry_version: 1
  - name: bufferutil
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Ships prebuilt binaries, and uses plain JavaScript if the addon does not load.
    source: https://github.com/websockets/bufferutil
    catalog_entry_version: 1
  - name: canvas
    requires_node_gyp: true
    system_deps_required: [libcairo2-dev, libgif-dev, libjpeg-dev, libpango1.0-dev, librsvg2-dev]
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Version 3 downloads a binary on x64 with glibc and needs the libraries only to compile, where the GIF, JPEG and SVG ones are optional.
    source: https://github.com/Automattic/node-canvas
    catalog_entry_version: 1
  - name: classic-level
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Ships prebuilt binaries for glibc and musl, with LevelDB built in.
    source: https://github.com/Level/classic-level
    catalog_entry_version: 1
  - name: cpu-features
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Has no prebuilt binaries, so every install compiles.
    source: https://github.com/mscdex/cpu-features
    catalog_entry_version: 1
  - name: fsevents
    requires_node_gyp: false
    system_deps_required: []
    binary_artifacts_glob: ["fsevents.node"]
    notes: Is for macOS only, so a Linux image has no use for it.
    source: https://github.com/fsevents/fsevents
    catalog_entry_version: 1
  - name: gl
    requires_node_gyp: true
    system_deps_required: [libgl1-mesa-dev, libglew-dev, libglu1-mesa-dev, libxi-dev]
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Downloads a binary or compiles with these libraries and pkg-config, and needs Mesa and an X server such as Xvfb to run.
    source: https://github.com/stackgl/headless-gl
    catalog_entry_version: 1
  - name: grpc
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["src/node/extension_binary/**/*.node"]
    notes: Downloads a binary or compiles, supports nothing after Node 14, and is deprecated in favour of @grpc/grpc-js.
    source: https://github.com/grpc/grpc-node
    catalog_entry_version: 1
  - name: isolated-vm
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node", "out/*.node"]
    notes: Compiles if no prebuilt binary fits, and Node 20 and later must be started with --no-node-snapshot.
    source: https://github.com/laverdet/isolated-vm
    catalog_entry_version: 1
  - name: kerberos
    requires_node_gyp: true
    system_deps_required: [libkrb5-dev]
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Downloads a binary for glibc or compiles against the headers, and either way loads the Kerberos libraries at run time.
    source: https://github.com/mongodb-js/kerberos
    catalog_entry_version: 1
  - name: keytar
    requires_node_gyp: true
    system_deps_required: [libsecret-1-dev]
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Downloads a binary or compiles against the headers, and needs libsecret and a Secret Service provider to run.
    source: https://github.com/atom/node-keytar
    catalog_entry_version: 1
  - name: leveldown
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Ships prebuilt binaries for glibc and musl; classic-level is its successor.
    source: https://github.com/Level/leveldown
    catalog_entry_version: 1
  - name: libpq
    requires_node_gyp: true
    system_deps_required: [libpq-dev]
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Every install compiles, using pg_config to find libpq, which must also be there at run time.
    source: https://github.com/brianc/node-libpq
    catalog_entry_version: 1
  - name: libxmljs2
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Downloads a binary or compiles its bundled libxml2, and is no longer maintained.
    source: https://github.com/marudor/libxmljs2
    catalog_entry_version: 1
  - name: lmdb
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: The prebuilt binary comes in a per-platform package, without which an install compiles the bundled LMDB.
    source: https://github.com/kriszyp/lmdb-js
    catalog_entry_version: 1
  - name: microtime
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Ships prebuilt binaries from version 3 on.
    source: https://github.com/wadey/node-microtime
    catalog_entry_version: 1
  - name: msgpackr-extract
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: The prebuilt binary comes in an optional per-platform package, without which an install compiles.
    source: https://github.com/kriszyp/msgpackr-extract
    catalog_entry_version: 1
  - name: node-hid
    requires_node_gyp: true
    system_deps_required: [libudev-dev, libusb-1.0-0, libusb-1.0-0-dev]
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Ships prebuilt binaries that link to libudev and libusb; the headers and pkg-config are needed only to compile.
    source: https://github.com/node-hid/node-hid
    catalog_entry_version: 1
  - name: node-pty
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Version 1.1 ships no Linux binary, so an install there compiles.
    source: https://github.com/microsoft/node-pty
    catalog_entry_version: 1
  - name: node-rdkafka
    requires_node_gyp: true
    system_deps_required: [liblz4-dev, libsasl2-dev, libssl-dev, zlib1g-dev]
    binary_artifacts_glob: ["build/Release/*.node", "build/deps/*.so*"]
    notes: Every install compiles, by default with its bundled librdkafka, which uses these libraries for TLS, SASL and compression.
    source: https://github.com/Blizzard/node-rdkafka
    catalog_entry_version: 1
  - name: node-sass
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["vendor/**/*.node"]
    notes: Downloads a binary for the Node version in use or compiles its bundled LibSass, and has reached end of life.
    source: https://github.com/sass/node-sass
    catalog_entry_version: 1
  - name: odbc
    requires_node_gyp: true
    system_deps_required: [unixodbc, unixodbc-dev]
    binary_artifacts_glob: ["lib/bindings/**/*.node"]
    notes: Downloads a binary or compiles against the headers, and needs unixODBC and the database's driver to run.
    source: https://github.com/IBM/node-odbc
    catalog_entry_version: 1
  - name: oracledb
    requires_node_gyp: false
    system_deps_required: [libaio1]
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Ships prebuilt binaries; from version 6 on, only the optional Thick mode needs Oracle Client and libaio (libaio1t64 on newer systems).
    source: https://github.com/oracle/node-oracledb
    catalog_entry_version: 1
  - name: pprof
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/*/pprof.node"]
    notes: Version 4 downloads a binary for a few Node versions and compiles for the rest.
    source: https://github.com/google/pprof-nodejs
    catalog_entry_version: 1
  - name: re2
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Downloads a binary from GitHub, or compiles its bundled RE2 if that fails.
    source: https://github.com/uhop/node-re2
    catalog_entry_version: 1
  - name: robotjs
    requires_node_gyp: true
    system_deps_required: [libpng++-dev, libxtst-dev]
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Downloads a binary or compiles against the headers, and links to the X11, XTest and PNG libraries.
    source: https://github.com/octalmage/robotjs
    catalog_entry_version: 1
  - name: secp256k1
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Ships prebuilt binaries; a failed compile does not fail the install, and plain JavaScript is used instead.
    source: https://github.com/cryptocoinjs/secp256k1-node
    catalog_entry_version: 1
  - name: sharp
    requires_node_gyp: false
    system_deps_required: [libvips-dev]
    binary_artifacts_glob: ["src/build/Release/*.node", "build/Release/*.node"]
    notes: From 0.33 on, the addon and libvips come prebuilt in optional @img packages; libvips-dev and node-gyp are needed only when building from source.
    source: https://github.com/lovell/sharp
    catalog_entry_version: 1
  - name: sodium-native
    requires_node_gyp: false
    system_deps_required: []
    binary_artifacts_glob: ["prebuilds/**/*.node"]
    notes: Version 5 ships prebuilt glibc binaries with libsodium built in, and an install never compiles.
    source: https://github.com/holepunchto/sodium-native
    catalog_entry_version: 1
  - name: sqlite3
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node"]
    notes: Downloads a binary for glibc or musl or compiles its bundled SQLite, and is no longer maintained.
    source: https://github.com/TryGhost/node-sqlite3
    catalog_entry_version: 1
  - name: usb
    requires_node_gyp: true
    system_deps_required: [libudev-dev]
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Version 2 ships prebuilt binaries and needs the libudev headers only to compile; version 3 is in Rust and does not use node-gyp.
    source: https://github.com/node-usb/node-usb
    catalog_entry_version: 1
  - name: utf-8-validate
    requires_node_gyp: true
    system_deps_required: []
    binary_artifacts_glob: ["build/Release/*.node", "prebuilds/**/*.node"]
    notes: Ships prebuilt binaries, and uses plain JavaScript if the addon does not load.
    source: https://github.com/websockets/utf-8-validate
    catalog_entry_version: 1
  - name: zeromq
    requires_node_gyp: false
    system_deps_required: []
    binary_artifacts_glob: ["build/**/*.node"]
    notes: Version 6.5 ships prebuilt binaries for glibc and musl, and compiles with CMake and vcpkg, not node-gyp, if none fits.
    source: https://github.com/zeromq/zeromq.js
    catalog_entry_version: 1
