//! composer.json and composer.lock.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_composer_manifest::ComposerManifest>(
        &["composer.json", "composer.lock"],
        bytes,
    );
});
