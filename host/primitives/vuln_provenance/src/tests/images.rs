//! Images that only a deployment names.

use super::*;

fn deploying(key: &str, items: Value) -> Snapshot {
    let mut slice = json!({
        "type": "none", "types": [], "environments": [], "charts": [], "kustomizations": [], "workloads": [],
        "exposed_ports": [], "required_env_vars": [], "platforms": [], "sample_env_vars": [], "terraform_files": [],
        "kustomization_resource_path_outside_repo": false,
    });
    slice[key] = items;
    let mut snapshot = snapshot("npm", locked("queue@1.0.0"), &[]);
    let slices = serde_json::from_value(json!({"deployment": slice})).unwrap();
    snapshot.document.probes.insert("deployment".parse().unwrap(), slices);
    snapshot
}

fn composing(images: &[&str]) -> Snapshot {
    let container = |image| json!({"image": image, "init": false, "ports": [], "env": [], "env_from": []});
    let containers: Value = images.iter().map(container).collect();
    deploying("workloads", json!([{"path": "compose.yaml", "kind": "ComposeService", "containers": containers}]))
}

#[track_caller]
fn place(snapshot: &Snapshot, asked: &str) -> String {
    let Provenance::AppDirect(found) = answers(snapshot, asked).results.remove(0).provenance else { panic!("{asked}") };
    found.manifest_path
}

#[test]
fn a_workloads_image_is_found_with_its_file() {
    let compose = composing(&["cache:7.2", "registry.example.test:5000/tools/proxy", "db@sha256:ab", "queue:3"]);
    for asked in ["cache", "cache:7.2", "cache@<8", "pkg:docker/cache@7.2"] {
        assert_eq!(found(&compose, asked), ["cache@7.2"]);
        assert_eq!(place(&compose, asked), "compose.yaml");
    }
    assert_eq!(found(&compose, "*/proxy"), ["registry.example.test:5000/tools/proxy@latest"]);
    assert_eq!(found(&compose, "db"), ["db@sha256:ab"]);
    assert_eq!(found(&compose, "queue"), ["queue@1.0.0"]);
    for asked in ["cache@<7", "pkg:npm/cache", "pkg:docker/other", "oxy", "other/proxy"] {
        assert_eq!(outcome(&compose, asked), (Outcome::Absent, vec![]), "{asked}");
    }
    assert_eq!(against_advisory(&compose, "npm", "cache", None), Outcome::Absent);
}

#[test]
fn another_spelling_or_a_variable_is_not_absent() {
    let compose = composing(&["registry.example.test/tools/proxy:1", "db:${TAG:-16}", "${FROM-}web", "${A:-cache:7}"]);
    assert_eq!(found(&compose, "db"), ["db"]);
    for asked in ["proxy", "tools/proxy:1", "library/db", "db@<16", "db:15", "web", "cache", "pkg:docker/other"] {
        let answers = answers(&compose, asked);
        assert_eq!(answers.outcome, Outcome::CannotTell, "{asked}");
        assert_eq!(answers.doubts[0].path.as_deref(), Some("compose.yaml"));
    }
    assert_eq!(outcome(&compose, "other").0, Outcome::Absent);
}

#[test]
fn charts_and_kustomizations_name_images_too() {
    let image = |value| json!({"path": "image", "value": value});
    let environments = json!([{"name": "live", "image_reference": image("web:2")}]);
    let helm = deploying(
        "charts",
        json!([{"path": "chart", "image_reference": image("web:1"), "environments": environments}]),
    );
    assert_eq!([place(&helm, "web@1"), place(&helm, "web@2")], ["chart/values.yaml", "chart"]);
    assert_eq!(outcome(&helm, "pkg:docker/sidecar"), (Outcome::CannotTell, vec![Cause::FileNotRead]));
    assert_eq!(outcome(&helm, "lodash").0, Outcome::Absent);

    let overlay = json!([{"path": "live", "resources": [], "components": [], "images": ["web:3"]}]);
    assert_eq!(place(&deploying("kustomizations", overlay), "web"), "live");
}
