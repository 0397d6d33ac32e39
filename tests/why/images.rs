//! Every kind of answer, from what the real syft makes of images.

use super::*;
use crate::support::image::*;

const APK: &str = "lib/apk/db/installed";
const GLOBAL: &str = "usr/local/lib/node_modules";
const SITE: &str = "usr/local/lib/python3.12/site-packages";
const BOTH: &str = "--sbom ../app-deep-squashed.json --base-sbom ../base-squashed.json";

/// Gives the base image's digest, and all the layers.
fn alpine(scratch: &Scratch) -> (String, Vec<Layer>) {
    let owner =
        "P:py3-six\nV:1.16.0-r1\no:py3-six\nF:usr/lib/python3.12/site-packages/six-1.16.0.dist-info\nR:METADATA\n\n";
    let system = apk_entry("libssl3", "3.3.2-r0", "openssl") + owner;
    let layers = vec![
        vec![
            file("etc/os-release", "ID=alpine\nVERSION_ID=3.20.3\n"),
            file(APK, system.clone() + &apk_entry("musl", "1.2.5-r0", "musl")),
            python_package("usr/lib/python3.12/site-packages", "six", "1.16.0"),
        ],
        vec![
            file("usr/local/bin/node", "\x7fELF\0node.js/v20.11.1\0"),
            node_package(&format!("{GLOBAL}/npm/node_modules"), "semver", "7.5.4"),
            node_package(&format!("{GLOBAL}/npm/node_modules"), "tar", "6.2.0"),
            node_package(GLOBAL, "pm2", "5.3.0"),
            python_package(SITE, "pip", "24.0"),
        ],
        vec![file(APK, system + &apk_entry("musl", "1.2.5-r1", "musl") + &apk_entry("curl", "8.9.0-r0", "curl"))],
        vec![
            node_package("app/node_modules", "semver", "7.5.4"),
            node_package("app/node_modules", "lodash", "4.17.20"),
            node_package("app/vendor", "jquery", "1.12.4"),
            node_package("app/vendor", "removed", "1.0.0"),
            node_package("app/vendor", "ms", "2.1.3"),
        ],
        vec![file("app/vendor/.wh.removed", "")],
    ];
    scratch.write("Dockerfile", "FROM golang AS tools\nFROM node:20-alpine AS runtime\nFROM runtime AS final\n");
    scratch.image("app", &layers);
    let digest = scratch.image("base", &layers[..2]);
    scratch.syft("app", "deep-squashed");
    scratch.syft("base", "squashed");
    (digest, layers)
}

#[test]
#[ignore = "needs syft"]
fn all_seven_kinds_are_reached() {
    let scratch = locked(&[("semver", "7.5.4"), ("ms", "2.1.3")]);
    let (digest, layers) = alpine(&scratch);
    let ask = |name: &str| origin(&scratch, &format!("{name} {BOTH}"));

    assert_eq!(ask("web")["kind"], "app_direct");
    assert_eq!(ask("lodash")["chain"], json!(["web@1.0.0", "lodash@4.17.20"]));
    assert_eq!(ask("jquery")["vendored_path"], "/app/vendor/jquery/package.json");
    assert_eq!(
        ask("openssl"),
        json!({
            "kind": "base_image", "image_digest": digest, "layer_digest": diff_id(&layers[0]),
            "distro_pkg": {"name": "libssl3", "version": "3.3.2-r0", "distro": "alpine"},
            "stage": "runtime", "dockerfile": "Dockerfile", "from": "node:20-alpine", "confidence": "high", "notes": [],
        })
    );
    let copies = origins(&scratch, &format!("ms {BOTH}"));
    assert_eq!([&copies[0]["kind"], &copies[1]["kind"]], ["app_direct", "app_vendored"]);
    assert_eq!(ask("pkg:apk/alpine/libssl3@3.3.2-r0?arch=x86_64"), ask("openssl"));
    assert_eq!(ask("six")["distro_pkg"]["name"], "py3-six");
    assert_eq!((&ask("pm2")["kind"], &ask("pm2")["distro_pkg"]), (&json!("base_image"), &Value::Null));
    assert_eq!(["tar", "node", "pip"].map(|name| ask(name)["runtime"].clone()), ["node", "node", "python"]);
    let both = ask("semver");
    assert_eq!(
        [&both["kind"], &both["app_record"]["kind"], &both["base_record"]["kind"]],
        ["both", "app_direct", "runtime_bundled"]
    );
    assert_eq!(["curl", "musl"].map(|name| ask(name)["reason"].clone()), ["installed_by_app_layer"; 2]);
    assert_eq!(ask("removed")["reason"], "no_adapter_resolved");
    assert_eq!(origin(&scratch, "openssl")["reason"], "sbom_missing");

    let summaries = ["semver", "openssl", "jquery", "musl"]
        .map(|name| scratch.run(&format!("why {name} {BOTH}")).succeeds().stdout);
    insta::assert_snapshot!(summaries.join("\n"));
}

#[test]
#[ignore = "needs syft"]
fn weaker_evidence_gives_a_weaker_answer_and_never_a_guess() {
    let scratch = locked(&[]);
    let (_, layers) = alpine(&scratch);
    for name in ["libssl3", "tar", "jquery"] {
        assert_eq!(origin(&scratch, &format!("{name} --sbom ../app-deep-squashed.json"))["confidence"], "degraded");
    }

    // The app's `apk add` rewrote the database, so a squashed scan puts every package in that layer.
    scratch.syft("app", "squashed");
    let found = origin(&scratch, &format!("libssl3 {}", BOTH.replace("deep-", "")));
    assert_eq!((&found["confidence"], &found["layer_digest"]), (&json!("degraded"), &json!(diff_id(&layers[0]))));
    assert!(found["notes"].to_string().contains("scope is squashed"));

    scratch.syft("app", "all-layers");
    let all = BOTH.replace("deep-squashed", "all-layers");
    assert_eq!(origin(&scratch, &format!("libssl3 {all}"))["layer_digest"], diff_id(&layers[0]));
    assert_eq!(origin(&scratch, &format!("musl {all}"))["reason"], "installed_by_app_layer", "the old one is gone");

    let edited = |from: &str, old: &str| {
        scratch.write("../edited.json", scratch.read(from).replace(old, &old.replace("sha256:", "sha256:0")))
    };
    edited("../app-deep-squashed.json", &format!(r#""layerID":"{}""#, diff_id(&layers[3])));
    assert_eq!(origin(&scratch, "jquery --sbom ../edited.json")["reason"], "sbom_layer_attribution_absent");
    let found = origins(&scratch, "lodash --sbom ../edited.json");
    assert_eq!([&found[0]["kind"], &found[1]["reason"]], ["app_transitive", "sbom_layer_attribution_absent"]);
    edited("../base-squashed.json", &diff_id(&layers[0]));
    let found = origin(&scratch, "libssl3 --sbom ../app-squashed.json --base-sbom ../edited.json");
    assert_eq!(found["reason"], "sbom_layer_attribution_absent");

    scratch.write("Dockerfile", "FROM node\nRUM x\n");
    let found = origins(&scratch, &format!("libssl3 {BOTH}"));
    assert_eq!([&found[0]["confidence"], &found[1]["reason"]], ["degraded", "dockerfile_parse_failed"]);

    scratch.write("package-lock.json", "{");
    let found = origins(&scratch, &format!("tar {BOTH}"));
    assert_eq!([&found[0]["kind"], &found[1]["reason"]], ["runtime_bundled", "adapter_error"]);
    assert!(found[1]["details"].as_str().unwrap().contains("package-lock.json"));
}

#[test]
#[ignore = "needs syft"]
fn dpkg_and_rpm_have_adapters_and_pacman_has_none() {
    let scratch = locked(&[]);
    let rpm = "zlib-libs\t1.2.13-1.cm2\t1\t1\tvendor\t(none)\t(none)\tx86_64\t0\tzlib-1.2.13-1.cm2.src.rpm\n";
    let layer = vec![
        file("etc/os-release", "ID=debian\nVERSION_ID=12\n"),
        file("var/lib/dpkg/status", dpkg_entry("libc6", "2.36-9+b1", "glibc (2.36-9)")),
        file("var/lib/rpmmanifest/container-manifest-2", rpm),
        file("var/lib/pacman/local/gmp-6.3.0-1/desc", "%NAME%\ngmp\n\n%VERSION%\n6.3.0-1\n\n"),
    ];
    layer.iter().for_each(|(path, content)| _ = scratch.write(format!("../folder/{path}"), content));
    scratch.image("app", &[layer]);
    scratch.syft("app", "squashed");
    let ask =
        |name: &str| origin(&scratch, &format!("{name} --sbom ../app-squashed.json --base-sbom ../app-squashed.json"));
    assert_eq!(ask("glibc@2.36-9")["distro_pkg"], json!({"name": "libc6", "version": "2.36-9+b1", "distro": "debian"}));
    assert_eq!(ask("zlib")["distro_pkg"]["name"], "zlib-libs");
    assert_eq!(ask("gmp")["reason"], "no_adapter_for_distro");

    scratch.tool("syft -q dir:../folder -o syft-json=../folder.json").succeeds();
    assert_eq!(origin(&scratch, "libc6 --sbom ../folder.json")["reason"], "sbom_layer_attribution_absent");
}
