mod compose;
mod formats;
mod growth;
mod manifests;
mod purposes;

use codegenie_probe_common::testing::*;
use codegenie_sdk::Confidence;
use serde_json::json;

use crate::Deployment as Subject;

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::Deployments>("deployment");
}

fn pod(image: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec: {{containers: [{{name: c, image: \"{image}\"}}]}}\n"
    )
}

const CHART: [(&str, &str); 6] = [
    ("ops/app/Chart.yaml", "name: app\nversion: 1.10\nappVersion: 2.0\n"),
    ("ops/app/values.yaml", "db: {image: other}\nimage:\n  registry: r.test\n  repository: app\n  tag: ''\n"),
    ("ops/app/values-prod.yaml", "image: {tag: 1.10}"),
    ("ops/values.qa.yaml", "image: {repository: qa, digest: 'sha256:a'}"),
    ("ops/app/templates/pod.yaml", "kind: Pod\n{{- if }}"),
    ("fixtures/old/Chart.yaml", ""),
];

#[test]
fn environments_are_laid_over_the_charts_values() {
    let found = gather::<Subject>(&CHART);
    let image = |value: &str| json!({"path": "image.repository", "value": value});
    assert_eq!(found.slice["image_reference"], image("r.test/app:2.0"));
    let environments = json!([{"name": "prod", "image_reference": image("r.test/app:1.10")}, {"name": "qa", "image_reference": image("r.test/qa@sha256:a")}]);
    assert_eq!((&found.slice["environments"], found.ids()), (&environments, vec!["helm.numeric_tag"]));
    assert_eq!((&found.slice["types"], &found.slice["charts"][0]["version"]), (&json!(["helm"]), &json!("1.10")));
    assert_any_encoding::<Subject>(&CHART, "ops/app/values.yaml");
}

#[test]
fn values_beside_a_chart_count_only_where_it_is_alone() {
    let found = gather::<Subject>(&[&CHART[..], &[("ops/second/Chart.yaml", "")]].concat());
    assert_eq!(found.slice["environments"].as_array().map(Vec::len), Some(1));
}

#[test]
fn an_image_in_one_string_gets_the_app_version_only_through_a_tag_key() {
    for (values, image) in [("image: web", "web"), ("image: web\nimageTag: ''", "web:2")] {
        let found = gather::<Subject>(&[("Chart.yaml", "appVersion: '2'"), ("values.yaml", values)]);
        assert_eq!(found.slice["image_reference"]["value"], image);
    }
}

#[test]
fn an_image_may_be_nested_or_one_string() {
    for (values, path, value) in [
        ("web: {image: 'app:1'}", "web.image", "app:1"),
        ("image: app\nimageTag: v2", "image", "app:v2"),
        ("image: {name: app}", "image.name", "app"),
    ] {
        assert_eq!(
            gather::<Subject>(&[("Chart.yaml", "name: a"), ("values.yaml", values)]).slice["image_reference"],
            json!({"path": path, "value": value})
        );
    }
}

#[test]
fn image_overrides_apply_in_layers_and_to_whole_names() {
    let (app, proxy) = (pod("r.test:5000/app:1@sha256:a"), pod("r.test:5000/app-proxy:1"));
    let found = gather::<Subject>(&[
        ("base/a.yaml", &app),
        ("base/b.yaml", &proxy),
        ("base/kustomization.yml", "resources: [a.yaml, b.yaml]\nimages: [{name: 'r.test:5000/app', newName: app}]"),
        ("tagged/Kustomization", "kind: Component\nimages: [{name: app, newTag: 2.10}]"),
        ("prod/kustomization.yaml", "bases: [../base/]\ncomponents: [../tagged]"),
    ]);
    let images: Vec<_> = found.slice["kustomizations"].as_array().unwrap().iter().map(|one| &one["images"]).collect();
    assert_eq!(
        json!(images),
        json!([["app:1@sha256:a", "r.test:5000/app-proxy:1"], ["app:2.10", "r.test:5000/app-proxy:1"], []])
    );
    assert_eq!(
        (&found.slice["types"], &found.slice["kustomizations"][1]["resources"]),
        (&json!(["kustomize"]), &json!(["base"]))
    );
    assert!(found.diagnostics.is_empty());
}

#[test]
fn what_a_kustomization_cannot_follow_is_reported_and_the_rest_kept() {
    for (extra, id) in [
        ("bases: [../../etc/passwd]", "kustomization.resource_outside_repo"),
        ("bases: ['https://git.example.test/a']", "kustomization.resource_remote"),
        ("components: [gone]", "kustomization.resource_missing"),
        ("bases: [gone.yaml]", "kustomization.resource_missing"),
        ("bases: [., .]", "kustomization.depth_cap_exceeded"),
        ("patches: [{path: a.yaml}]", "kustomization.patch_not_applied"),
    ] {
        let found = gather::<Subject>(&[
            ("a.yaml", &pod("app")),
            ("kustomization.yaml", &format!("resources: [a.yaml]\n{extra}")),
        ]);
        assert_eq!((found.ids(), &found.slice["kustomizations"][0]["images"]), (vec![id], &json!(["app"])));
        assert_eq!(found.slice["kustomization_resource_path_outside_repo"], id.ends_with("outside_repo"));
    }
}

#[test]
fn a_patch_is_reported_where_it_is_written() {
    let places = |kustomization: &str| {
        let found = gather::<Subject>(&[
            ("kustomization.yaml", kustomization),
            ("image.json", r#"{"image": "a"}"#),
            ("replicas.yaml", "replicas: 2"),
            ("unread.patch", ""),
        ]);
        assert!(found.ids().iter().all(|id| *id == "kustomization.patch_not_applied"));
        found.diagnostics.into_iter().map(|one| (one.place.path.unwrap(), one.place.line)).collect::<Vec<_>>()
    };
    let own = |line| ("kustomization.yaml".to_owned(), line);
    let inline = "patches:\n- patch: 'replicas: 2'\n- target: {kind: Pod}\n  patch: |\n    image: a\n\n\
        patchesStrategicMerge:\n  - |-\n    image: b";
    assert_eq!(places(inline), [own(Some(3)), own(Some(8))]);
    for spread in ["a: &a 'image: a'\npatches:\n- patch: *a", "patches:\n-\n  target: {}\n  patch: 'image: a'"] {
        assert_eq!(places(spread), [own(None)]);
    }
    assert_eq!(
        places("patches: [{path: image.json}, {path: replicas.yaml}]\npatchesStrategicMerge: [unread.patch]"),
        [("image.json".to_owned(), None), ("unread.patch".to_owned(), None)]
    );
}

#[test]
fn a_second_document_is_read_or_reported() {
    let stack = "services: {web: {image: a}}\n---\nservices: {web: {ports: [22]}}\n---\nservices: {web: {image: b}}";
    let found = gather::<Subject>(&[("stack.yml", stack)]).slice;
    assert_eq!(json!([found["exposed_ports"], found["workloads"][2]["containers"][0]["image"]]), json!([[22], "b"]));

    for file in ["kustomization.yaml", "Chart.yaml", "values.yaml", "values-prod.yaml"] {
        let found = gather::<Subject>(&[("Chart.yaml", "name: a"), (file, "a: 1\n---\nimage: b")]);
        assert_eq!((found.ids(), &found.diagnostics[0].place), (vec!["deployment.document_ignored"], &file.into()));
        assert!(gather::<Subject>(&[("Chart.yaml", "name: a"), (file, "---\na: 1\n---\n")]).diagnostics.is_empty());
    }
}

const MANIFEST: &str = "---
kind: List
items:
  - kind: CronJob
    metadata: {name: report}
    spec: {jobTemplate: {spec: {template: {spec: {
      securityContext: {runAsNonRoot: true},
      containers: [{name: b, image: '{{ image }}', ports: [{containerPort: 81, hostPort: 1}], env: [{name: A, value: hidden}]}],
      initContainers: [{name: a, image: init, envFrom: [{secretRef: {name: keys}}]}]}}}}}
---
kind: Deployment
spec: {template: {spec: {containers: [{name: only-a-patch}]}}}
";

#[test]
fn workloads_keep_names_and_never_values() {
    let found = gather::<Subject>(&[("any/where.yml", MANIFEST)]).slice;
    let container = |name, image, init, ports, env, env_from| json!({"name": name, "image": image, "init": init, "ports": ports, "env": env, "env_from": env_from, "security_context": null});
    let containers = [
        container("a", "init", true, json!([]), json!([]), json!(["keys"])),
        container("b", "{{ image }}", false, json!([81]), json!(["A"]), json!([])),
    ];
    let context = json!({"runAsNonRoot": true});
    assert_eq!(
        found["workloads"],
        json!([{"path": "any/where.yml", "kind": "CronJob", "name": "report", "purpose": null, "security_context": context, "containers": containers}])
    );
    assert_eq!((&found["type"], &found["security_context"]), (&json!("raw"), &context));
}

#[test]
fn a_broken_document_costs_only_itself_and_only_if_it_looks_like_a_workload() {
    let found = gather::<Subject>(&[
        ("a.yaml", &format!("{}---\nkind: Pod\nspec: [\n", pod("app"))),
        ("b.yaml", "kind: Pod\n{{- if x }}\n"),
        ("unrelated.yaml", "kind: Recipe\nspec: [\n"),
    ]);
    assert_eq!(found.ids(), ["deployment.parse_error", "deployment.template_unrendered"]);
    assert!(found.diagnostics[0].place.line > Some(5));
    assert_eq!(found.slice["workloads"].as_array().map(Vec::len), Some(1));
}

const COMPOSE: &str = "services:
  web:
    build: .
    ports: [80, 2222:22, '[::1]:1:443/tcp', '1-2:7000-7001', '${A:-1}:${B:-90}', '${C}', {target: 5432, published: 1}]
    expose: [9000]
    environment: [A=1, B]
    env_file: [{path: .env}]
";

#[test]
fn compose_ports_are_the_containers_side() {
    let found = gather::<Subject>(&[
        ("stack.yml", COMPOSE),
        ("settings.yml", "services: {mail: {host: a}}"),
        ("compose.override.yml", "services: {web: {environment: {C: 1}}}"),
    ])
    .slice;
    assert_eq!(found["exposed_ports"], json!([22, 80, 90, 443, 5432, 7000, 7001, 9000]));
    assert_eq!(
        (&found["required_env_vars"], found["workloads"].as_array().map(Vec::len)),
        (&json!(["A", "B", "C"]), Some(2))
    );
}

#[test]
fn port_ranges_cannot_fill_the_slice() {
    let services: String = (0..5).map(|n| format!("  s{n}: {{image: a, ports: [1-65535]}}\n")).collect();
    let found = gather::<Subject>(&[("compose.yaml", &format!("services:\n{services}"))]);
    assert_eq!(
        (found.ids()[0], &found.slice["workloads"][4]["containers"][0]["ports"]),
        ("ports.too_many", &json!([1, 65535]))
    );
}

#[test]
fn markers_and_samples_are_found_and_terraform_alone_has_low_confidence() {
    let sample = "# A=1\nexport B=1\nKEY=\"one\nTWO=\"\n C = x\n1X=2\n";
    let found = gather::<Subject>(&[
        ("web/vercel.json", ""),
        ("testdata/fly.toml", ""),
        (".env.example", sample),
        ("infra/main.tf", ""),
    ]);
    assert_eq!(
        (&found.slice["platforms"], &found.slice["sample_env_vars"]),
        (&json!(["vercel"]), &json!(["B", "C", "KEY"]))
    );
    assert_eq!(
        (&found.slice["type"], found.ids(), found.confidence),
        (&json!("terraform"), vec!["terraform.paths_only"], Confidence::Low)
    );
    assert_eq!(gather::<Subject>(&[("a", "")]).slice["type"], "none");
}

proptest::proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn damaged_files_never_cost_a_healthy_one(a in mutated(MANIFEST), b in mutated(COMPOSE), c in mutated(CHART[1].1)) {
        let repo = repo(&CHART).file("a.yaml", pod("app")).file("b.yaml", a).file("compose.yaml", b).file(CHART[1].0, c);
        proptest::prop_assert_eq!(&gather_in::<Subject>(&repo).slice["workloads"][0]["path"], "a.yaml");
    }
}
