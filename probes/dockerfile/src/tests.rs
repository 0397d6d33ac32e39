use codegenie_probe_common::testing::*;
use codegenie_sdk::Confidence;
use codegenie_sdk::findings::{Event, Finding};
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
curl https://a.test/1.2 | sh
END
ADD https://a.test/v1.2 /
COPY --from=a:1@b / /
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
        "path": "api.DOCKERFILE", "purpose": null, "stages": stages, "base_image": "r.test/node:20", "user": "app user", "exposed_ports": [80, 7000, 7001, 9000],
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
fn a_word_may_stand_before_or_after_the_name() {
    for name in [
        "Dockerfile-dev",
        "dockerfile_prod",
        "WorkerDockerfile",
        "api-Dockerfile.arm64",
        "Dockerfile-3.12",
        "Dockerfile-build.go",
        "Containerfile.dev",
        "web.containerfile",
    ] {
        for (text, ids) in [("from a", &[][..]), ("# A\nARG B\nFROM a\nRUM x", &["dockerfile.malformed"])] {
            let found = gather::<Subject>(&[(name, text)]);
            assert_eq!((&found.slice["files"][0]["base_image"], found.ids()), (&json!("a"), ids.to_vec()), "{name}");
        }
    }
}

#[test]
fn what_is_only_about_dockerfiles_is_passed_over() {
    let found = gather::<Subject>(&[
        ("dockerfile.rs", "const A: &str = \"\nFROM a\n\";"),
        ("test_dockerfile.py", "from a import b"),
        ("Dockerfile.md", "# Title\nFROM a"),
        ("dockerfile-notes.txt", "From here on, write:\nFROM a"),
        ("make-dockerfile", "#!/bin/sh\ncat <<END\nFROM a\nEND"),
        ("fix-dockerfile.patch", "From 0123 Mon Sep 17\n+FROM a"),
        ("Dockerfile-dev.dockerignore", "from a"),
    ]);
    assert_eq!((&found.slice["files"], found.ids()), (&json!([]), vec![]));
}

#[test]
fn what_may_be_a_token_in_an_address_stays_whole() {
    let token = format!("{0}1.2{0}", "aB".repeat(12));
    assert_eq!(
        findings(&format!("FROM a\nADD https://a.test/1.2/{token} /")),
        [format!("unchecked_download a.test/*/{token} 2")]
    );
    let found = findings(&format!("FROM a\nADD https://user:{}@a.test/x /", ["one", "two"].join("/")));
    assert!(!found[0].contains("two") || found[0].contains("https://user:"), "{found:?}");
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

/// Each finding as `kind subject line`.
fn findings(text: &str) -> Vec<String> {
    let found = gather::<Subject>(&[("Dockerfile", text)]);
    assert_eq!(found.ids(), [""; 0], "{text}");
    let shown =
        |one: &Finding| format!("{} {} {}", one.id.trim_start_matches("image."), one.subject, one.line.unwrap());
    found.findings.iter().map(shown).collect()
}

#[test]
fn an_outside_image_is_known_by_its_repository_and_a_stage_is_none() {
    let text = "# syntax = r.test/frontend:1\nFROM a AS Build\nFROM b\nARG TOOL=r.test:5000/tool:2\n\
        COPY --from=build / /\nCOPY --from=0 / /\nCOPY --link --from=\"$TOOL\" / /\n\
        RUN --mount=type=cache,target=/a --mount=type=bind,FROM=r.test/lib:1@sha256:ab --mount=from=BUILD make\n\
        ONBUILD COPY --from=r.test/later / /";
    let expected = [
        "outside_source r.test/frontend 1",
        "outside_source r.test:5000/tool 7",
        "outside_source r.test/lib 8",
        "outside_source r.test/later 9",
        "source_unpinned r.test/lib 8",
    ];
    assert_eq!(findings(text), expected);
}

#[test]
fn an_image_counts_as_pinned_only_if_every_use_is() {
    let text = "FROM a\nCOPY --from=tool@sha256:ab / /\nCOPY --from=tool:2 / /";
    assert_eq!(findings(text), ["outside_source tool 2"]);
}

#[test]
fn a_frontend_counts_wherever_buildkit_takes_it() {
    for text in
        ["#!/bin/build\n#SYNTAX=r.test/f:1\n", "//check=a\n// syntax=r.test/f\n", "{\n\"syntax\": \"r.test/f\"}"]
    {
        assert_eq!(findings(text), ["outside_source r.test/f 2"]);
    }
    for text in ["# syntax=docker/dockerfile:1.7\nFROM a", "# a remark\n# syntax=r.test/f\nFROM a"] {
        assert_eq!(findings(text), [""; 0]);
    }
}

#[test]
fn an_added_address_needs_a_checksum_or_a_commit() {
    let commit = "0123456789".repeat(4);
    let text = format!(
        "FROM a\nARG V=1.2.3\nADD https://me:secret@10.0.0.1/user2/v$V/a-$V.tgz?key=secret local /\n\
        ADD --checksum=sha256:ab https://b.test/b /\nADD https://c.test/c.git#{commit} /\n\
        ADD [\"https://d.test/d#{commit}\", \"/\"]"
    );
    assert_eq!(findings(&text), ["unchecked_download 10.0.0.1/user2/v*/a-*.tgz 3", "unchecked_download d.test/d 6"]);
    assert!(!format!("{:?}", gather::<Subject>(&[("Dockerfile", &text)]).findings).contains("secret"));
}

#[test]
fn only_the_final_user_counts() {
    for user in ["root", "0", "0:0", "root:app", "\"00\"", "${WHO:-root}"] {
        assert_eq!(findings(&format!("FROM a AS b\nUSER {user}\nFROM b")), ["root_user  2"]);
    }
    assert_eq!(findings("FROM a\nUSER root\nFROM b"), [""; 0]);
    let dropped_again = gather::<Subject>(&[("Dockerfile", "FROM a\nUSER root\nRUN make\nUSER 1000:0")]).findings;
    let events: Vec<_> = dropped_again.iter().map(|one| (one.id.as_str(), one.line, &one.reported_when[..])).collect();
    assert_eq!(events, [("image.user_dropped", Some(4), &[Event::Gone][..])]);
}

#[test]
fn a_piped_download_is_found_in_every_form_of_command() {
    for command in [
        "RUN true && \\\n  # why\n  cu\\\nrl $SITE/setup_20.x \\  \n  | bash -",
        "RUN [\"sh\", \"-c\", \"curl '$SITE/setup_22.x' | sh\"]",
        "RUN --network=host <<END\nset -e\ncurl $SITE/setup_20.x | sh\nEND",
        "RUN bash -e <<'END'\ncurl $SITE/setup_20.x | sh\nEND",
        "COPY <<END /run.sh\n#!/bin/sh\ncurl $SITE/setup_20.x | sh\nEND",
        "ONBUILD RUN <<END\ncurl $SITE/setup_20.x | sh\nEND",
        "CMD wget -O- $SITE/setup_20.x | sh",
    ] {
        let text = format!("FROM a\nENV SITE=https://a.test\n{command}");
        assert_eq!(findings(&text), ["piped_download a.test/setup_*.x 3"], "{command}");
    }
    let windows = "# escape=`\nFROM a\nRUN iwr https://a.test/i.ps1 `\n  | iex";
    assert_eq!(findings(windows), ["piped_download a.test/i.ps1 3"]);
    let harmless =
        "FROM a\n# RUN curl a.test | sh\nRUN curl a.test | tar x\nRUN cat <<END > notes\ncurl a.test | sh\nEND";
    assert_eq!(findings(harmless), [""; 0]);
}

#[test]
fn a_dockerfile_is_known_by_its_folder_or_by_the_ending_docker() {
    for (file, text, count) in [
        ("docker/api.docker", "FROM node:14", 1),
        ("dockerfiles/api", "FROM node:14", 1),
        ("ci/Dockerfiles/linux/ubuntu-24.04", "# base\nFROM ubuntu:24.04", 1),
        ("containerfiles/api", "FROM node:14", 1),
        ("dockerfiles/start", "#!/bin/sh\nexec app", 0),
        ("dockerfiles/tool.py", "from a import b", 0),
        ("dockerfiles/app.conf", "port 80", 0),
        (".env.docker", "FROM node:14", 0),
    ] {
        let found = gather::<Subject>(&[(file, text)]);
        assert_eq!((found.slice["files"].as_array().map(Vec::len), found.ids()), (Some(count), vec![]), "{file}");
    }
}
