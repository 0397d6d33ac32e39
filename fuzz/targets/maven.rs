//! POMs, and the XML reader under them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_maven_manifest::MavenManifest>(&["pom.xml"], bytes);
});
