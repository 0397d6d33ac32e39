//! Workspace globs, scripts, tsconfig, version pins and lcov.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_node_build_system::NodeBuildSystem>(
        &["package.json", "pnpm-workspace.yaml", "tsconfig.json", ".tool-versions"],
        bytes,
    );
    codegenie_fuzz::gather::<codegenie_probe_test_inventory::TestInventory>(&["coverage/lcov.info"], bytes);
});
