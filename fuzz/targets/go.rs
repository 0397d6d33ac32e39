//! go.mod, go.work and their sums.

#![no_main]

use codegenie_probe_common::testing::repo;
use codegenie_probe_go_manifest::GoManifest;

const HEALTHY: &[(&str, &str)] = &[
    ("go.mod", "module example.test/app\ngo 1.22\nrequire example.test/a v1.0.0"),
    ("api/go.mod", "module example.test/api\nrequire example.test/app v0.1.0"),
    ("go.work", "use ./api"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for path in ["go.mod", "go.sum", "go.work", "go.work.sum"] {
        repo(HEALTHY).file(path, bytes).gather::<GoManifest>();
    }
});
