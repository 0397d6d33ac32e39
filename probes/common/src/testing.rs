//! Runs a built-in probe natively with the real catalogs, and keeps its schema true to its types.

use std::fs;
use std::path::{Path, PathBuf};

use codegenie_facts::graph::Graph;
use codegenie_sdk::testing::{Gathered, MemoryRepo};
use codegenie_sdk::{Probe, schema, yaml};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use schemars::JsonSchema;
use serde_json::Value;

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A repository with these files and every built-in catalog.
pub fn repo(files: &[(&str, &str)]) -> MemoryRepo {
    static WITH_CATALOGS: std::sync::LazyLock<MemoryRepo> = std::sync::LazyLock::new(|| {
        let catalogs = fs::read_dir(workspace().join("catalogs")).expect("the catalogs are in the checkout").flatten();
        catalogs.fold(MemoryRepo::new(), |repo, entry| {
            let text = fs::read_to_string(entry.path()).expect("a catalog is text");
            let name = entry.file_name().to_string_lossy().replace(".yaml", "");
            repo.with_catalog(&name, &yaml::parse(&text).expect("a catalog is YAML").to_json())
        })
    });
    files.iter().fold(WITH_CATALOGS.clone(), |repo, (path, content)| repo.file(path, content))
}

/// Runs a probe on these files.
pub fn gather<P: Probe>(files: &[(&str, &str)]) -> Gathered {
    gather_in::<P>(&repo(files))
}

/// Runs a probe, and holds what it gives to its schemas, as the host would.
pub fn gather_in<P: Probe>(repo: &MemoryRepo) -> Gathered {
    let gathered = repo.gather::<P>();
    let manifest = serde_json::json!(P::manifest());
    let graph = manifest.get("graph").filter(|_| !gathered.raw.is_null()).map(|_| schema::of_input::<Graph>());
    for (schema, value) in [(manifest.get("schema"), &gathered.slice), (graph.as_ref(), &gathered.raw)] {
        if let Some(Err(error)) = schema.map(|schema| jsonschema::validate(schema, value)) {
            panic!("the schema is broken at {}: {error}", error.instance_path());
        }
    }
    gathered
}

/// [`assert_schema_at`] for `schema/probes/<name>.schema.json`.
pub fn assert_schema<T: JsonSchema>(name: &str) {
    assert_schema_at::<T>(&format!("probes/{name}"));
}

/// Asserts that `schema/<name>.schema.json` describes what `T` serialises to. With `CODEGENIE_UPDATE` set, writes it.
pub fn assert_schema_at<T: JsonSchema>(name: &str) {
    assert_schema_file(name, &schema::of_output::<T>());
}

fn assert_schema_file(name: &str, schema: &Value) {
    let text = format!("{schema:#}\n");
    let path = workspace().join(format!("schema/{name}.schema.json"));
    if std::env::var_os("CODEGENIE_UPDATE").is_some() {
        fs::write(&path, &text).expect("the schema folder is writable");
    }
    assert!(
        fs::read_to_string(&path).is_ok_and(|old| old == text),
        "{name}.schema.json is out of date; run `make generated`"
    );
}

/// Settings under which a property test tries the same inputs on every machine.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// `sample` after a few cuts, copies and stray bytes.
pub fn mutated(sample: &str) -> impl Strategy<Value = Vec<u8>> + use<> {
    let sample = sample.as_bytes().to_vec();
    let stray = prop_oneof![prop::sample::select(&b" \n\t\"':,@/#*&()[]{}\\$-=<"[..]), any::<u8>()];
    let edit = (0..4u8, any::<prop::sample::Index>(), any::<prop::sample::Index>(), 0..40usize, stray);
    prop::collection::vec(edit, 1..5).prop_map(move |edits| {
        let mut bytes = sample.clone();
        for (kind, place, other, length, stray) in edits {
            let start = place.index(bytes.len() + 1);
            let end = bytes.len().min(start + length);
            match kind {
                0 => drop(bytes.drain(start..end)),
                1 => bytes.insert(start, stray),
                2 => bytes.truncate(start.max(bytes.len() / 2)),
                _ => {
                    let (copy, to) = (bytes[start..end].to_vec(), other.index(bytes.len() + 1));
                    bytes.splice(to..to, copy);
                }
            }
        }
        bytes
    })
}

/// Asserts that a probe gives the same slice however the editor saved `path`.
pub fn assert_any_encoding<P: Probe>(files: &[(&str, &str)], path: &str) {
    let clean = gather::<P>(files);
    let text = files.iter().find(|(name, _)| *name == path).expect("the file is among the files").1;
    let windows = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n"));
    let forms = [
        text.trim_end().into(),
        text.replace('\n', "\r").into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into_bytes(),
    ];
    for form in forms {
        assert_eq!(gather_in::<P>(&repo(files).file(path, form)).slice, clean.slice);
    }
}

#[cfg(test)]
mod tests {
    use codegenie_facts::findings::Findings;

    use super::*;

    #[test]
    fn the_contract_for_graphs_and_findings_is_up_to_date() {
        assert_schema_file("graph", &schema::of_input::<Graph>());
        assert_schema_file("findings", &schema::of_input::<Findings>());
    }
}
