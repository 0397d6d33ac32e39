use codegenie_probe_common::testing::{gather_in, repo};
use serde_json::json;

use super::pod;
use crate::Deployment as Subject;

#[test]
fn a_long_list_of_bases_meets_no_cap() {
    let names: Vec<String> = (0..2500).map(|n| format!("z{n}")).collect();
    let retagged: Vec<_> = names.iter().map(|name| json!({"name": name, "newTag": "2"})).collect();
    let mut repo = repo(&[("kustomization.yaml", &json!({"resources": names, "images": retagged}).to_string())]);
    for name in &names {
        repo = repo.file(&format!("{name}/kustomization.yaml"), "resources: [a.yaml]");
        repo = repo.file(&format!("{name}/a.yaml"), pod(name));
    }
    let found = gather_in::<Subject>(&repo);
    let images = found.slice["kustomizations"][0]["images"].as_array().unwrap();
    assert_eq!((images.len(), found.ids()), (2500, vec![]));
    assert!(images.iter().all(|image| image.as_str().unwrap().ends_with(":2")));
}

#[test]
fn overlays_go_32_deep_in_whatever_order_they_are_built() {
    for name in [|level: usize| format!("k{level:02}"), |level: usize| format!("k{:02}", 99 - level)] {
        let mut repo = repo(&[("a.yaml", &pod("app"))]);
        for level in 1..=33 {
            let below = if level == 1 { "a.yaml".to_owned() } else { name(level - 1) };
            repo = repo
                .file(&format!("{}/kustomization.yaml", name(level)), format!("resources: [../{below}, ../{below}]"));
        }
        let found = gather_in::<Subject>(&repo);
        let places: Vec<_> = found.diagnostics.iter().map(|one| (one.id.as_str(), one.place.path.clone())).collect();
        assert_eq!(places, [("kustomization.depth_cap_exceeded", Some(format!("{}/kustomization.yaml", name(33))))]);
    }
}

#[test]
fn a_large_base_cannot_fill_the_slice() {
    let heirs: String = (0..40).map(|n| format!("  s{n}: {{extends: base}}\n")).collect();
    let text = format!("services:\n  base: {{image: {}}}\n{heirs}", "a".repeat(1 << 20));
    let found = gather_in::<Subject>(&repo(&[("compose.yaml", &text)]));
    assert_eq!(found.ids(), ["deployment.depth_cap_exceeded"; 25]);
}
