use codegenie_probe_common::testing::gather;
use codegenie_sdk::testing::Gathered;
use serde_json::{Value, json};

use crate::Deployment as Subject;

/// The image, ports, variables and env files of a service.
fn service(found: &Gathered, name: &str) -> Value {
    let workload = found.slice["workloads"].as_array().unwrap().iter().find(|one| one["name"] == name).unwrap();
    ["image", "ports", "env", "env_from"].iter().map(|field| workload["containers"][0][field].clone()).collect()
}

#[test]
fn a_service_gets_what_it_extends_through_files_and_folders() {
    let found = gather::<Subject>(&[
        (
            "app/stack.yml",
            "services: {web: {extends: {file: '${BASES:-../shared}/a.yml', service: mid}, environment: [C=1]}}",
        ),
        (
            "shared/a.yml",
            "services:\n  mid: {extends: low, image: 'mid:2', ports: ['1:80']}\n  low: {extends: {file: b.yml, service: root}, image: low}",
        ),
        ("shared/b.yml", "services: {root: {environment: {A: 1}, expose: [90], env_file: vars/a.env}}"),
    ]);
    assert_eq!(service(&found, "web"), json!(["mid:2", [80, 90], ["A", "C"], ["../shared/vars/a.env"]]));
    assert_eq!(service(&found, "low"), json!(["low", [90], ["A"], ["vars/a.env"]]));
    assert_eq!(found.diagnostics, []);
}

#[test]
fn tags_replace_or_drop_what_a_base_sets() {
    let text = "services:
  base: {image: a, ports: [80], expose: [81], environment: [A, B], env_file: a.env}
  replaced: {extends: base, ports: !override [90], environment: !override {C: 1}}
  dropped:
    extends: {service: base}
    image: !reset null
    ports: !reset []
    env_file: !reset []
    environment:
      A: !reset null
  further: {extends: dropped}
";
    let found = gather::<Subject>(&[("compose.yaml", text)]);
    assert_eq!(service(&found, "replaced"), json!(["a", [81, 90], ["C"], ["a.env"]]));
    for name in ["dropped", "further"] {
        assert_eq!(service(&found, name), json!([null, [81], ["B"], []]));
    }
}

#[test]
fn a_base_that_cannot_be_followed_is_reported_and_the_rest_kept() {
    for (extends, ids) in [
        ("gone", &["deployment.include_unresolved"][..]),
        ("{file: gone.yml, service: a}", &["deployment.include_unresolved"]),
        ("{file: ../a.yml, service: a}", &["deployment.include_unresolved"]),
        ("{file: bad.yml, service: a}", &["deployment.parse_error", "deployment.include_unresolved"]),
        ("{file: base.txt, service: a}", &["deployment.not_granted", "deployment.include_unresolved"]),
        ("web", &["deployment.depth_cap_exceeded"]),
        ("{file: fixtures/back.yml, service: a}", &["deployment.depth_cap_exceeded"]),
    ] {
        let found = gather::<Subject>(&[
            ("compose.yaml", &format!("services:\n  web:\n    extends: {extends}\n    image: own")),
            ("bad.yml", "a: ["),
            ("fixtures/back.yml", "services: {a: {extends: {file: ../compose.yaml, service: web}}}"),
        ]);
        assert_eq!((found.ids(), &service(&found, "web")[0]), (ids.to_vec(), &json!("own")), "{extends}");
        assert_eq!(found.diagnostics.last().unwrap().place, ("compose.yaml", 3).into());
    }
}

#[test]
fn extends_is_followed_for_32_levels() {
    let chain: String = (1..=33).map(|n| format!("  s{n}: {{extends: s{}}}\n", n - 1)).collect();
    let found = gather::<Subject>(&[("compose.yaml", &format!("services:\n  s0: {{image: a}}\n{chain}"))]);
    assert_eq!([&service(&found, "s32")[0], &service(&found, "s33")[0]], [&json!("a"), &Value::Null]);
    assert_eq!(found.ids(), ["deployment.depth_cap_exceeded"]);
}

#[test]
fn included_files_are_listed_once_or_reported() {
    let found = gather::<Subject>(&[
        ("compose.yaml", "include:\n- db.yml\n- path: [db.yml, more.yml]\n- oci://registry.example.test/a\n- gone.yml"),
        ("db.yml", "include: [compose.yaml]\nservices: {db: {image: db}}"),
        ("more.yml", "services: {db: {ports: [5432]}}"),
    ]);
    let paths: Vec<_> = found.slice["workloads"].as_array().unwrap().iter().map(|one| &one["path"]).collect();
    assert_eq!(json!([paths, found.slice["exposed_ports"]]), json!([["db.yml", "more.yml"], [5432]]));
    assert_eq!(found.ids(), ["deployment.include_unresolved"; 2]);
}

#[test]
fn a_value_never_passes_for_a_name() {
    for (environment, name) in [
        ("['PASS:hidden']", "PASS"),
        ("['Pass:hidden==']", "Pass"),
        ("['PASS hidden']", "PASS"),
        ("['URL:db://a:hidden@b?c=d']", "URL"),
        ("[{PASS: hidden}]", "PASS"),
        ("{'PASS=hidden': }", "PASS"),
        ("{'PASS:hidden': }", "PASS"),
        ("['Logging:LogLevel:Default=Debug']", "Logging:LogLevel:Default"),
        ("['discovery.type=single']", "discovery.type"),
    ] {
        let found = gather::<Subject>(&[("compose.yaml", &format!("services: {{a: {{environment: {environment}}}}}"))]);
        assert_eq!(found.slice["required_env_vars"], json!([name]), "{environment}");
    }
}
