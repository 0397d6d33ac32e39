//! Workloads that are not written as a pod or a service in plain YAML.

use codegenie_probe_common::testing::gather;
use codegenie_sdk::testing::Gathered;
use serde_json::json;

use super::pod;
use crate::{Deployment as Subject, Deployments};

fn images(found: &Gathered) -> Vec<String> {
    let slice: Deployments = serde_json::from_value(found.slice.clone()).unwrap();
    slice.workloads.into_iter().flat_map(|one| one.containers).filter_map(|container| container.image).collect()
}

fn json_pod() -> String {
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [{"image": "app:1"}]}});
    format!("{pod:#}").replace("  ", "\t")
}

#[test]
fn json_is_read_unless_its_name_or_folder_rules_it_out() {
    for (file, count) in [("a.json", 1), ("k8s/a.json", 1), ("package-lock.json", 0), ("locales/en/a.json", 0)] {
        let found = gather::<Subject>(&[(file, &json_pod()), ("broken.json", "{")]);
        assert_eq!((images(&found), found.ids()), (vec!["app:1".to_owned(); count], vec![]), "{file}");
    }
    let cut = json_pod().replace(']', "");
    assert_eq!(gather::<Subject>(&[("a.json", &cut)]).ids(), ["deployment.parse_error"]);
}

#[test]
fn a_folder_is_read_whole_once_a_sample_of_it_shows_a_manifest() {
    let large = json_pod() + &" ".repeat(200_000);
    let names: Vec<String> = (0..20).map(|number| format!("m{number}.json")).collect();
    let mut files: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), "{}")).collect();
    files.push(("z.json", &large));
    assert_eq!(images(&gather::<Subject>(&files)).len(), 0);
    files.push(("a.json", r#"{"apiVersion": "v1", "kind": "Service"}"#));
    assert_eq!(images(&gather::<Subject>(&files)), ["app:1"]);
}

#[test]
fn a_template_of_a_workload_is_reported_outside_a_chart() {
    let workload = pod("{{ image }}");
    for file in ["a.yaml.j2", "a.yaml.tpl", "a.yml.erb", "a.yaml.in", "a.json.tmpl", "pod.j2"] {
        for text in [workload.as_str(), "services:\n  a:\n    image: $IMAGE"] {
            assert_eq!(gather::<Subject>(&[(file, text)]).ids(), ["deployment.template_unrendered"], "{file}");
        }
        assert_eq!(gather::<Subject>(&[(file, "kind: ConfigMap\nport: {{ port }}")]).diagnostics, [], "{file}");
    }
    for file in ["a.html.j2", "a.yaml.orig", "c/templates/_pod.tpl"] {
        assert_eq!(gather::<Subject>(&[(file, &workload), ("c/Chart.yaml", "name: c")]).diagnostics, [], "{file}");
    }
}

#[test]
fn version_1_of_compose_has_its_services_at_the_top() {
    let own = ("docker-compose.yml", "db: {image: 'db:1'}\nweb: {extends: {file: c.yml, service: b}}");
    let found = gather::<Subject>(&[own, ("c.yml", "b: {image: 'node:14'}")]);
    assert_eq!((images(&found), found.ids()), (vec!["db:1".to_owned(), "node:14".to_owned()], vec![]));
    for other in ["job: {image: a, script: [make]}", "on: push\njobs: {build: {}}", "x-base: {image: a}"] {
        assert_eq!(gather::<Subject>(&[("compose-ci.yml", other)]).slice["workloads"], json!([]), "{other}");
    }
}

#[test]
fn the_steps_of_argo_and_tekton_are_containers() {
    for (group, kind, spec, count) in [
        ("argoproj.io", "Workflow", "{templates: [{container: C, sidecars: [C]}, {script: C}]}", 3),
        ("argoproj.io", "CronWorkflow", "{workflowSpec: {templates: [{containerSet: {containers: [C]}}]}}", 1),
        ("argoproj.io", "Application", "{source: {helm: {valuesObject: C}}}", 0),
        ("tekton.dev", "Task", "{stepTemplate: C, steps: [C, {name: b}]}", 2),
        ("tekton.dev", "Pipeline", "{tasks: [{taskSpec: {steps: [C]}}], finally: [{taskSpec: {steps: [C]}}]}", 2),
        ("tekton.dev", "StepAction", "C", 1),
    ] {
        let text = format!("apiVersion: {group}/v1\nkind: {kind}\nspec: {}", spec.replace('C', "{image: app}"));
        assert_eq!(images(&gather::<Subject>(&[("a.yaml", &text)])), vec!["app"; count], "{kind}");
    }
}

#[test]
fn a_dockerfile_that_no_name_gives_away_is_reported() {
    for (service, place) in [
        ("build: {context: ../api, dockerfile: image.txt}", Some("api/image.txt")),
        ("build: ., dockerfile: recipe", Some("ops/recipe")),
        ("build: {dockerfile_inline: FROM node}", Some("ops/compose.yaml")),
        ("build: {dockerfile: $FILE}", Some("ops/compose.yaml")),
        ("build: {dockerfile: api.docker}", None),
        ("build: {context: dockerfiles, dockerfile: api}", None),
        ("build: {dockerfile: Dockerfile.dev}", None),
        ("build: .", None),
    ] {
        let found = gather::<Subject>(&[("ops/compose.yaml", &format!("services: {{a: {{{service}}}}}"))]);
        let seen: Vec<_> = found.diagnostics.iter().map(|one| (one.id.as_str(), one.place.path.as_deref())).collect();
        assert_eq!(seen, Vec::from_iter(place.map(|_| ("deployment.dockerfile_not_read", place))), "{service}");
    }
}
