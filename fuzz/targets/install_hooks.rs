//! Install scripts, the manifests that name build files and patches, and the wrappers' properties.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let paths =
        ["package.json", "composer.json", "Cargo.toml", "pyproject.toml", ".mvn/wrapper/maven-wrapper.properties"];
    codegenie_fuzz::gather::<codegenie_probe_install_hooks::InstallHooks>(&paths, bytes);
});
