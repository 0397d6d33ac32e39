//! Gradle's lockfiles, version catalogs, scripts and properties.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_gradle_manifest::GradleManifest>(
        &["gradle.lockfile", "gradle/libs.versions.toml", "build.gradle", "build.gradle.kts", "gradle.properties"],
        bytes,
    );
});
