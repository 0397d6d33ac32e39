use codegenie_probe_common::testing::{gather, repo};
use codegenie_sdk::testing::MemoryRepo;
use codegenie_sdk::{Context, Probe, Refusal, RefusalKind, Repo, Report};
use serde_json::json;

use super::pod;
use crate::Deployment as Subject;

const POD: &str = "{spec: {containers: [{image: app}]}}";

#[test]
fn any_kind_with_a_pod_template_is_a_workload_that_kustomize_retags() {
    for (kind, body) in [
        ("Rollout", "spec: {template: POD}"),
        ("ReplicaSet", "spec: {template: POD}"),
        ("DeploymentConfig", "spec: {template: POD}"),
        ("Service", "spec: {template: POD}"),
        ("ScaledJob", "spec: {jobTargetRef: {template: POD}}"),
        ("PodTemplate", "template: POD"),
        ("JobSet", "spec: {replicatedJobs: [{template: {spec: {template: POD}}}]}"),
        ("Search", "spec: {nodeSets: [{podTemplate: POD}]}"),
    ] {
        let found = gather::<Subject>(&[
            ("a.yaml", &format!("apiVersion: a/v1\nkind: {kind}\n{}", body.replace("POD", POD))),
            ("kustomization.yaml", "resources: [a.yaml]\nimages: [{name: app, newTag: '2'}]"),
        ]);
        let seen = json!([found.slice["workloads"][0]["kind"], found.slice["kustomizations"][0]["images"]]);
        assert_eq!((seen, found.ids()), (json!([kind, ["app:2"]]), vec![]));
    }
}

#[test]
fn lists_are_opened_and_what_only_describes_a_pod_is_no_workload() {
    for (text, kinds) in [
        ("kind: PodList\nitems: [POD]", json!(["Pod"])),
        ("kind: Template\nobjects: [{kind: Job, spec: {template: POD}}]", json!(["Job"])),
        ("kind: Cluster\nspec: {head: {template: POD}, workers: [{template: POD}]}", json!(["Cluster", "Cluster"])),
        ("kind: ClusterPolicy\nspec: {rules: [{validate: {pattern: {spec: {template: POD}}}}]}", json!([])),
        ("kind: CustomResourceDefinition\nspec: {validation: {default: POD}}", json!([])),
        ("kind: Service\nspec: {ports: [{port: 80}]}", json!([])),
        ("spec: {template: POD}\nother: kind", json!([])),
    ] {
        let found = gather::<Subject>(&[("a.yaml", &text.replace("POD", POD))]).slice;
        let seen: Vec<_> = found["workloads"].as_array().unwrap().iter().map(|one| &one["kind"]).collect();
        assert_eq!(json!(seen), kinds, "{text}");
    }
}

#[test]
fn a_broken_manifest_is_reported_however_it_is_written() {
    for (file, start) in [
        ("a.yaml", "kind: Pod # web"),
        ("a.yaml", "\"kind\" : 'Rollout'"),
        ("a.yaml", "kind: List\nitems:\n- kind: &k Job"),
        ("a.yaml", "{\"apiVersion\": \"v1\", \"kind\": \"Pod\","),
        ("a.yaml", "kind: Custom\nspec:\n  containers:"),
        ("a.yaml", "apiVersion: a/v1\nkind: Custom"),
        ("a.yaml", "services: # all"),
        ("compose.yaml", "include:"),
    ] {
        assert_eq!(
            gather::<Subject>(&[(file, &format!("{start}\nx: [\n"))]).ids(),
            ["deployment.parse_error"],
            "{start}"
        );
    }
    for quiet in ["# kind: Pod\nx: [", "job:\n  services:\nx: [", "apiVersion: v1\nkind: ConfigMap\n{{- if a }}"] {
        assert_eq!(gather::<Subject>(&[("a.yaml", quiet)]).diagnostics, [], "{quiet}");
    }
}

#[test]
fn an_image_that_a_template_fills_in_is_reported() {
    let found = gather::<Subject>(&[("a.yaml", "kind: Pod\nspec:\n  containers:\n  - image: {{ image }}\n")]);
    assert_eq!(found.ids(), ["deployment.template_unrendered"]);
}

/// Refuses what is hidden, as the host does for `.kube/` and `.env.yaml`.
struct Withholding(MemoryRepo);

impl Repo for Withholding {
    fn files(&self, globs: &[&str]) -> Result<Vec<String>, Refusal> {
        self.0.files(globs)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Vec<u8>, Refusal> {
        if path.starts_with('.') {
            return Err(Refusal::new(RefusalKind::NotGranted, "it may hold secrets"));
        }
        self.0.read(path, max_bytes)
    }

    fn read_json(&self, path: &str, max_bytes: u64) -> Result<String, Refusal> {
        self.0.read_json(path, max_bytes)
    }
}

impl Context for Withholding {
    fn slice(&self, probe: &str) -> Option<String> {
        self.0.slice(probe)
    }

    fn catalog(&self, name: &str) -> Option<String> {
        self.0.catalog(name)
    }

    fn tool_version(&self, tool: &str) -> Option<String> {
        self.0.tool_version(tool)
    }

    fn config(&self) -> String {
        self.0.config()
    }
}

#[test]
fn a_withheld_file_is_reported_if_it_may_be_a_manifest() {
    let host = Withholding(repo(&[
        (".kube/app.yaml", &pod("app")),
        (".kube/config", ""),
        (".env.yaml", ""),
        (".env.named.yaml", ""),
        ("kustomization.yaml", "resources: [.env.named.yaml]"),
    ]));
    let mut report = Report::default();
    Subject::gather(&host, &mut report).unwrap();
    let seen: Vec<_> = report.diagnostics().map(|one| [&one.id, one.place.path.as_ref().unwrap()]).collect();
    assert_eq!(seen, [["deployment.not_granted", ".env.named.yaml"], ["deployment.not_granted", ".kube/app.yaml"]]);
}
