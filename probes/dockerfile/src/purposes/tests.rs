use codegenie_probe_common::testing::*;
use serde_json::json;

use crate::Dockerfile as Subject;

#[test]
fn a_name_or_a_whole_folder_tells_the_purpose() {
    for (file, purpose) in [
        ("Dockerfile.dev", Some("development")),
        ("LocalDockerfile", Some("development")),
        ("dev/docker/Dockerfile", Some("development")),
        ("dev/api-test.Dockerfile", Some("test")),
        ("tests/Dockerfile.prod", Some("test")),
        (".devcontainer/Dockerfile.dev", Some("devcontainer")),
        ("Dockerfile.latest", None),
        ("apps/dev-portal/Dockerfile", None),
        ("ci/Dockerfile", None),
        ("dev/Dockerfile.release", None),
    ] {
        assert_eq!(gather::<Subject>(&[(file, "FROM a")]).slice["files"][0]["purpose"], json!(purpose), "{file}");
    }
}

#[test]
fn the_last_stage_tells_unless_another_is_shipped() {
    for (text, purpose) in [
        ("FROM a AS base\nFROM base AS Dev", Some("development")),
        ("FROM a AS production\nFROM production AS test", None),
        ("FROM a AS test\nFROM a", None),
    ] {
        assert_eq!(gather::<Subject>(&[("Dockerfile", text)]).slice["files"][0]["purpose"], json!(purpose), "{text}");
    }
}

#[test]
fn a_devcontainer_marks_its_own_file_and_not_one_that_it_borrows() {
    for (settings, text, purpose) in [
        ("// tools\n{\"build\": {\"dockerfile\": \"../Dockerfile\"},}", "FROM a", Some("devcontainer")),
        (r#"{"dockerFile": "${localWorkspaceFolder}/Dockerfile"}"#, "FROM a", Some("devcontainer")),
        (r#"{"build": {"dockerfile": "../Dockerfile", "target": "tools"}}"#, "FROM a AS tools\nFROM a", None),
        (r#"{"build": {"dockerfile": "../Dockerfile"}}"#, "FROM a\nCMD serve", None),
        (r#"{"build": {"dockerfile": "Dockerfile"}}"#, "FROM a", None),
    ] {
        let found = gather::<Subject>(&[(".devcontainer/devcontainer.json", settings), ("Dockerfile", text)]);
        assert_eq!((&found.slice["files"][0]["purpose"], found.ids()), (&json!(purpose), vec![]), "{settings}");
    }
}

#[test]
fn broken_devcontainer_settings_cost_only_the_mark() {
    let found = gather::<Subject>(&[(".devcontainer.json", "{"), ("Dockerfile", "FROM a")]);
    assert_eq!((&found.slice["files"][0]["base_image"], found.ids()), (&json!("a"), vec!["devcontainer.unreadable"]));
}
