use codegenie_probe_common::testing::*;
use codegenie_sdk::Confidence;
use serde_json::json;

use crate::Dockerfile as Subject;

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::Dockerfiles>("dockerfile");
}

const STAGES: &str = r#"# syntax=x
ARG REGISTRY="r.test" TAG
ARG BASE=${REGISTRY}/node:${TAG:-20}
ARG PORT=80
FROM --platform=$BUILDPLATFORM $BASE AS Base
ARG PORT
ARG BASE=ignored
ENV OWNER="app user" EXTRA=7000-7001/udp
EXPOSE $PORT ${EXTRA}
USER $OWNER
CMD ["old"]
HEALTHCHECK --interval=1s CMD curl \
    localhost
RUN <<END
FROM never
END
from other as side
user root
FROM base
ENV LAST 9000
EXPOSE $LAST
ENTRYPOINT ["node", "a.js"]
"#;

#[test]
fn the_last_stage_inherits_through_aliases() {
    let found = gather::<Subject>(&[("api.DOCKERFILE", STAGES)]);
    let stages = json!([{"name": "Base", "from": "r.test/node:20"}, {"name": "side", "from": "other"}, {"name": null, "from": "base"}]);
    let expected = json!({
        "path": "api.DOCKERFILE", "stages": stages, "base_image": "r.test/node:20", "user": "app user", "exposed_ports": [80, 7000, 7001, 9000],
        "entrypoint": ["node", "a.js"], "cmd": null, "healthcheck": "curl localhost",
    });
    assert_eq!((&found.slice["files"], found.ids()), (&json!([expected]), vec![]));
    assert_any_encoding::<Subject>(&[("Dockerfile", STAGES)], "Dockerfile");
}

#[test]
fn a_here_document_anywhere_in_an_instruction_holds_no_instructions() {
    let text = "FROM a\nRUN --network=none \\\n  python3 <<'PY' && cat <<-TWO\nfrom os import sep\nPY\nUSER no\n\tTWO\n\
        COPY <<A /a\nEXPOSE 1\nA\nRUN echo 'x <<B' $(( 1 << 2 ))\nEXPOSE 2\nRUN cat << B\nB\n";
    let found = gather::<Subject>(&[("Dockerfile", text)]);
    let file = &found.slice["files"][0];
    assert_eq!(
        json!([file["base_image"], file["user"], file["exposed_ports"], found.ids()]),
        json!(["a", null, [2], []])
    );
}

#[test]
fn only_real_dockerfiles_count() {
    let found = gather::<Subject>(&[
        ("Containerfile", "FROM a"),
        ("Dockerfile.go", "FROM a"),
        ("dockerfile.py", "from a import b\nb()"),
        ("Dockerfile.dockerignore", "node_modules"),
        ("Dockerfile.empty", "# none"),
        ("fixtures/Dockerfile", "FROM a"),
    ]);
    let paths: Vec<_> = found.slice["files"].as_array().unwrap().iter().map(|file| &file["path"]).collect();
    assert_eq!((json!(paths), found.ids()), (json!(["Containerfile", "Dockerfile.go"]), vec![]));
}

#[test]
fn what_cannot_be_read_is_reported_and_the_rest_kept() {
    for (text, id, confidence) in [
        ("FROM a\nRUM x\nUSER app", "dockerfile.malformed", Confidence::Low),
        ("{% if x %}\nFROM a\n{% endif %}\nUSER app", "dockerfile.template_unrendered", Confidence::Medium),
        ("ARG BASE\nFROM ${BASE}\nUSER app", "dockerfile.arg_unresolved", Confidence::Medium),
    ] {
        let found = gather::<Subject>(&[("Dockerfile", text)]);
        assert_eq!(
            (found.ids(), found.confidence, &found.slice["files"][0]["user"]),
            (vec![id], confidence, &json!("app"))
        );
    }
    assert_eq!(
        gather::<Subject>(&[("Dockerfile", "<<<<<<< HEAD\nFROM a\n=======\nFROM b\n")]).slice["files"],
        json!([])
    );
    assert_eq!(gather::<Subject>(&[("Dockerfile", &"FROM a\n".repeat(600))]).ids(), ["dockerfile.size_cap_exceeded"]);
}

proptest::proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn a_damaged_file_never_costs_a_healthy_one(bytes in mutated(STAGES)) {
        let found = gather_in::<Subject>(&repo(&[("Dockerfile", "FROM a")]).file("b/Dockerfile", bytes));
        proptest::prop_assert_eq!(&found.slice["files"][0]["base_image"], "a");
    }
}

#[test]
fn the_graph_has_each_outside_image_and_no_stage() {
    let text =
        "FROM registry.example.test:5000/tools AS Build\nFROM build\nFROM scratch\nFROM node:20@sha256:ab\nFROM $OPEN";
    let found = codegenie_probe_common::testing::gather::<super::Dockerfile>(&[("api/Dockerfile", text)]);
    let packages = found.raw["projects"][0]["packages"].as_array().unwrap();
    let ids: Vec<_> = packages.iter().map(|one| [&one["name"], &one["version"]]).collect();
    assert_eq!(ids, [["node", "20"], ["registry.example.test:5000/tools", "latest"]]);
    assert_eq!(
        [&packages[0]["origins"][0]["integrity"], &packages[0]["origins"][0]["file"]],
        ["sha256:ab", "api/Dockerfile"]
    );
}
