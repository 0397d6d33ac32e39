//! The npm, pnpm, Yarn and bun readers.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_node_manifest::NodeManifest>(
        &["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"],
        bytes,
    );
});
