//! What `why` reads, when it is odd or wrong.

use super::*;

#[test]
fn a_malformed_or_oversized_sbom_gets_a_clear_error() {
    let scratch = locked(&[]);
    let deep = format!(r#"{{"artifacts": [], "files": {}"#, "[".repeat(100_000));
    for (content, cause) in [
        ("", "it is not syft's JSON: EOF"),
        (r#"{"artifacts": [{"name": 1}]}"#, "it is not syft's JSON: invalid type"),
        (r#"{"bomFormat": "CycloneDX"}"#, "it is CycloneDX"),
        (r#"{"spdxVersion": "SPDX-2.3"}"#, "it is SPDX"),
        (&deep, "it is not syft's JSON: EOF"),
    ] {
        scratch
            .write("../sbom.json", content)
            .run("why web --sbom ../sbom.json")
            .exits(1, &format!("`../sbom.json`: {cause}"));
    }
    std::fs::File::create(scratch.path("../sbom.json")).unwrap().set_len(1 << 40).unwrap();
    scratch.run("why web --sbom ../sbom.json").exits(1, "larger than the limit of 256 MiB");
    scratch.run("why web --sbom ../absent.json").exits(1, "`../absent.json`: No such file");
}

#[test]
fn an_sbom_saved_by_powershell_is_read_and_its_text_stays_text() {
    let scratch = locked(&[]);
    let artifact = json!({"name": "web", "version": "\u{1b}[2J", "type": "gem", "locations": null});
    let sbom = format!("\u{feff}{}", json!({"artifacts": [artifact], "source": {}}));
    scratch.write("../sbom.json", sbom.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    scratch.run("why web --sbom ../sbom.json").succeeds().prints(r"web@\u{1b}[2J  gem");
}

#[test]
fn earlier_output_is_used_only_when_it_is_named() {
    let scratch = locked(&[("ms", "2.1.3")]);
    assert_eq!(origin(&scratch, "ms")["kind"], "app_direct");
    assert!(!scratch.path(".codegenie").exists(), "nothing is written into the repository");
    scratch.gather("");
    scratch.remove("package.json").remove("package-lock.json");
    assert_eq!(origin(&scratch, "ms")["kind"], "unknown");
    assert_eq!(origin(&scratch, "ms --context .")["kind"], "app_direct");
}
