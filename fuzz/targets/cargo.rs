//! Cargo.lock, and the Cargo.toml of a workspace and of a member.

#![no_main]

use codegenie_probe_cargo_manifest::CargoManifest;
use codegenie_probe_common::testing::repo;

const HEALTHY: &[(&str, &str)] = &[
    ("Cargo.toml", "[workspace]\nmembers = ['crates/*']\ndependencies.a = '1'"),
    ("crates/app/Cargo.toml", "[package]\nname = 'app'\n[dependencies]\na.workspace = true"),
    ("Cargo.lock", include_str!("../seeds/cargo_lock")),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for path in ["Cargo.lock", "Cargo.toml", "crates/app/Cargo.toml", "unlocked/Cargo.toml"] {
        repo(HEALTHY).file(path, bytes).gather::<CargoManifest>();
    }
});
