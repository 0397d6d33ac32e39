//! Hands a fuzzer's input to a probe as a file of an otherwise healthy repository.

use codegenie_probe_common::testing::repo;
use codegenie_sdk::Probe;
use codegenie_sdk::testing::MemoryRepo;

const MANIFEST: &str = r#"{
    "name": "app", "workspaces": ["packages/*"], "resolutions": {"a/b": "1"},
    "dependencies": {"a": "^1.0.0", "ms": "^2.1.0", "ui": "workspace:*"}, "devDependencies": {"b": "npm:a@1"}
}"#;

thread_local! {
    static HEALTHY: MemoryRepo = repo(&[
        ("package.json", MANIFEST),
        ("packages/ui/package.json", r#"{"name": "ui", "dependencies": {"a": "1"}}"#),
        ("pyproject.toml", "[project]\nname = 'app'\ndependencies = ['a[b]']"),
        ("chart/Chart.yaml", "name: app"),
    ]);
}

/// Runs the probe with `bytes` at each of `paths` in turn, and panics if the probe does or fails.
pub fn gather<P: Probe>(paths: &[&str], bytes: &[u8]) {
    for path in paths {
        HEALTHY.with(|healthy| healthy.clone().file(path, bytes).gather::<P>());
    }
}
