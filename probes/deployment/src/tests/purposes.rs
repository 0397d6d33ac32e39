use codegenie_probe_common::testing::*;
use serde_json::{Value, json};

use crate::Deployment as Subject;

const APP: &str = "services: {web: {build: .}}";
const DATABASES: &str = "services: {a: {image: 'postgres:${V:-16}'}, b: {image: 'r.test:5000/bitnami/redis@sha256:a'}}";

/// Each service's purpose and the slice's type, in a repository that has source.
fn found(files: &[(&str, &str)]) -> (Value, Value) {
    let source = [("src/main.py", ""), ("config/settings.py", ""), ("backup/run.sh", "")];
    let slice = gather::<Subject>(&[files, &source].concat()).slice;
    let purposes = slice["workloads"].as_array().unwrap().iter().map(|workload| workload["purpose"].clone());
    (purposes.collect(), slice["type"].clone())
}

#[test]
fn a_file_that_is_named_for_development_or_tests_is_not_the_deployment() {
    for (file, purpose) in [
        ("docker-compose.dev.yml", "development"),
        ("compose.override.yaml", "development"),
        ("docker-compose-test.yml", "test"),
        ("e2e/compose.yaml", "test"),
        (".devcontainer/compose.yaml", "devcontainer"),
    ] {
        assert_eq!(found(&[(file, APP)]), (json!([purpose]), json!("none")), "{file}");
    }
    let both = [("compose.dev.yaml", APP), ("compose.yaml", APP)];
    assert_eq!(found(&both), (json!(["development", null]), json!("compose")));
}

#[test]
fn content_marks_a_file_only_by_a_plain_sign() {
    for (settings, purpose) in [
        ("volumes: ['.:/app']", Some("development")),
        ("volumes: ['${PWD}/src/:/app/src:ro']", Some("development")),
        ("volumes: [{type: bind, source: src, target: /app}]", Some("development")),
        ("develop: {watch: [{path: ., action: rebuild}]}", Some("development")),
        ("build: {target: dev}", Some("development")),
        ("environment: [RAILS_ENV=test]", Some("test")),
        ("volumes: ['src:/app', './uploads:/uploads', './backup:/backup', './config:/app/c', '.:/etc/app']", None),
        ("volumes: ['./src/main.py:/app/main.py', '../src:/app']", None),
        ("volumes: ['.:/app'], environment: {NODE_ENV: production}", None),
        ("environment: {NODE_ENV: '${MODE:-development}', DB_NAME: test}", None),
    ] {
        let text = format!("services: {{db: {{image: postgres}}, web: {{image: shop, {settings}}}}}");
        assert_eq!(found(&[("compose.yaml", &text)]).0, json!([purpose, purpose]), "{settings}");
    }
}

#[test]
fn backing_services_alone_are_for_development_unless_something_deploys_them() {
    assert_eq!(found(&[("compose.yaml", DATABASES)]), (json!(["development", "development"]), json!("none")));
    assert_eq!(found(&[("compose.prod.yaml", DATABASES)]).0, json!([null, null]));
    assert_eq!(found(&[("compose.yaml", "include: [db.yaml]"), ("db.yaml", DATABASES)]).0, json!([null, null]));
    assert_eq!(found(&[("compose.yaml", "services: {a: {image: shop-redis}}")]).0, json!([null]));
    assert_eq!(gather::<Subject>(&[("compose.yaml", DATABASES), ("up.sh", "")]).slice["type"], "compose");
}

#[test]
fn a_service_for_tests_does_not_mark_its_neighbours() {
    let text = "services: {a: {build: ., profiles: [debug], volumes: ['.:/app']}, test: {build: ., volumes: ['.:/app']}, web: {build: .}}";
    assert_eq!(found(&[("compose.yaml", text)]), (json!(["development", "test", null]), json!("compose")));
}

#[test]
fn a_profile_keeps_a_file_deployed() {
    for other in ["{build: ., profiles: [prod]}", "{build: ., profiles: [tools], volumes: ['.:/app']}"] {
        let text = format!("services: {{db: {{image: postgres}}, web: {other}}}");
        assert_eq!(found(&[("compose.yaml", &text)]).0, json!([null, null]), "{other}");
    }
}

#[test]
fn a_file_of_overrides_follows_the_one_under_it() {
    let overrides = ("compose.ports.yaml", "services: {a: {ports: [5432]}}");
    assert_eq!(found(&[overrides, ("compose.yaml", DATABASES)]).1, "none");
    assert_eq!(found(&[overrides, ("compose.yaml", APP)]).0, json!([null, null]));
}

#[test]
fn a_devcontainer_owns_the_last_of_its_compose_files() {
    let settings = (".devcontainer.json", r#"{"dockerComposeFile": ["compose.yaml", "tools.yaml"]}"#);
    assert_eq!(found(&[settings, ("compose.yaml", APP), ("tools.yaml", APP)]).0, json!([null, "devcontainer"]));
}
