# Files that hold compiled code, by their extension. Case is ignored, and so is a version after it, as in `.so.1`.
catalog_version: 1
entries:
  - name: native library
    extensions: [so, dylib, dll, jnilib, a, lib, rlib, ocx]
  - name: native program
    extensions: [exe, elf, appimage]
  - name: native object file
    extensions: [o, ko, syso]
  - name: Node addon
    extensions: [node]
    except_prefixes: [Dockerfile., Containerfile., .env.]
  - name: WebAssembly module
    extensions: [wasm]
  - name: Java class or archive
    extensions: [class, jar, war, ear, aar, jmod, dex]
  - name: compiled Python module
    extensions: [pyc, pyo, pyd, pyz, pex]
  - name: Erlang module
    extensions: [beam]
  - name: built package
    extensions: [whl, egg, gem, nupkg, phar, apk, deb, rpm, msi]
