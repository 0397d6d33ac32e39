//! CycloneDX and SPDX.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::formats::{official, poisoned};
use crate::plug_in;
use crate::support::*;

/// Gives the bill, once it has passed the schema and every reference in it leads somewhere.
fn bill(scratch: &Scratch, flags: &str) -> Value {
    let mut schema = official("bom-1.6");
    for name in ["jsf-0.82", "spdx"] {
        schema["definitions"][name] = official(name);
        schema["definitions"][name]["$id"] = format!("{name}.SNAPSHOT.schema.json").into();
    }
    let bill = scratch.run(&format!("gather --format cyclonedx {flags}")).succeeds().json();
    assert_valid(&schema, &bill);
    let components = bill["components"].as_array().unwrap().iter().chain([&bill["metadata"]["component"]]);
    let known: BTreeSet<_> = components.map(|component| component["bom-ref"].as_str().unwrap()).collect();
    for edges in bill["dependencies"].as_array().unwrap() {
        assert!(
            edges["dependsOn"]
                .as_array()
                .unwrap()
                .iter()
                .chain([&edges["ref"]])
                .all(|one| known.contains(one.as_str().unwrap())),
            "{edges}"
        );
    }
    bill
}

/// Packages of several kinds, from several places.
fn assorted() -> Scratch {
    let scratch = Scratch::empty();
    let packages = json!({
        "node_modules/@acme/web": {"version": "1.0.0+b", "integrity": format!("sha512-{}/w==", "////".repeat(21)), "dependencies": {"ms": "*"}},
        "node_modules/ms": {"version": "2.0.0", "resolved": "git+https://git.example.test/a/ms.git#abc"},
        "node_modules/jest": {"version": "3.0.0"},
    });
    scratch
        .write("package-lock.json", json!({"packages": packages}).to_string())
        .write("requirements.txt", "Flask_Login==0.6\nsix>=1");
    scratch.write("package.json", r#"{"dependencies": {"@acme/web": "*"}, "devDependencies": {"jest": "*"}}"#);
    scratch
}

#[test]
#[ignore = "needs the official schemas"]
fn every_bill_is_valid() {
    for name in FIXTURES {
        assert_eq!(bill(&Scratch::fixture(name), "")["specVersion"], "1.6");
    }
    let licensed = plug_in::nest();
    assert_eq!(items(&bill(&licensed, plug_in::PROBE)["components"]).len(), 3);
    assert_eq!(bill(&assorted(), "")["specVersion"], "1.6");
    assert_eq!(bill(&poisoned(), "")["compositions"][0]["aggregate"], "incomplete");
}

#[test]
fn a_bill_has_purls_hashes_scopes_and_edges() {
    let bill = assorted().run("gather --format cyclonedx").succeeds().json();
    let libraries: Vec<_> =
        bill["components"].as_array().unwrap().iter().filter(|one| one["type"] == "library").collect();
    let (web, ms) = (
        "pkg:npm/%40acme/web@1.0.0%2Bb",
        "pkg:npm/ms@2.0.0?vcs_url=git%2Bhttps:%2F%2Fgit.example.test%2Fa%2Fms.git%23abc",
    );
    assert_eq!(
        libraries.iter().map(|one| json!([one["purl"], one["scope"]])).collect::<Value>(),
        json!([
            [web, "required"],
            ["pkg:npm/jest@3.0.0", "excluded"],
            [ms, "required"],
            ["pkg:pypi/flask-login@0.6", "required"],
            ["pkg:pypi/six", "required"]
        ])
    );
    assert_eq!(libraries[0]["hashes"], json!([{"alg": "SHA-512", "content": "ff".repeat(64)}]));
    assert!(bill["dependencies"].as_array().unwrap().contains(&json!({"ref": web, "dependsOn": [ms]})));
}

fn cyclonedx(scratch: &Scratch) -> Value {
    scratch.run("gather --format cyclonedx").succeeds().json()
}

fn component<'a>(bill: &'a Value, purl: &str) -> &'a Value {
    items(&bill["components"]).iter().find(|one| one["purl"] == purl).unwrap_or_else(|| panic!("no {purl} in {bill}"))
}

fn locked_npm(licenses: Value) -> Scratch {
    let scratch = Scratch::empty();
    let names = licenses.as_object().unwrap();
    let entry = |(name, license): (&String, &Value)| {
        (format!("node_modules/{name}"), json!({"version": "1.0.0", "license": license}))
    };
    let declared: Value = names.keys().map(|name| (name.clone(), json!("1"))).collect();
    scratch.write(
        "package-lock.json",
        json!({"lockfileVersion": 3, "packages": names.iter().map(entry).collect::<Value>()}).to_string(),
    );
    scratch.write("package.json", json!({"name": "shop", "license": "ISC", "dependencies": declared}).to_string());
    scratch
}

#[test]
fn a_licence_is_an_expression_only_if_it_is_one() {
    let scratch = locked_npm(json!({"a": "(MIT OR CC0-1.0)", "b": "BSD", "c": [{"type": "MIT"}, "ISC"]}));
    let bill = cyclonedx(&scratch);
    let licenses = |name| &component(&bill, &format!("pkg:npm/{name}@1.0.0"))["licenses"][0];
    assert_eq!(licenses("a"), &json!({"expression": "(MIT OR CC0-1.0)"}));
    assert_eq!(licenses("b"), &json!({"license": {"name": "BSD"}}));
    assert_eq!(licenses("c"), &json!({"expression": "MIT OR ISC"}));
    assert_eq!(bill["components"][0]["licenses"][0]["expression"], "ISC");

    let spdx = scratch.run("gather --format spdx").succeeds().json();
    let named = &spdx["hasExtractedLicensingInfos"][0];
    let declared: Vec<&Value> = items(&spdx["packages"]).iter().map(|one| &one["licenseDeclared"]).collect();
    assert_eq!(json!(declared), json!([null, "ISC", "(MIT OR CC0-1.0)", named["licenseId"], "MIT OR ISC"]));
    assert_eq!(named["name"], "BSD");
}

#[test]
fn actions_and_base_images_are_components_and_no_packages_to_diff() {
    let scratch = Scratch::fixture("node_typescript_helm");
    let bill = cyclonedx(&scratch);
    let action = component(&bill, "pkg:github/actions/checkout@v4");
    assert_eq!([&action["scope"], &action["evidence"]["occurrences"][0]["location"]], ["excluded", WORKFLOW]);
    assert_eq!(component(&bill, "pkg:docker/node@20-slim")["scope"], "required");

    scratch.commit();
    scratch.write("Dockerfile", scratch.read("Dockerfile").replace("NODE=20", "NODE=22"));
    scratch.run("diff HEAD --fail-on package.*").succeeds().prints("image.changed");
}

#[test]
fn a_package_has_an_occurrence_in_every_file_that_holds_it() {
    let scratch = Scratch::empty();
    scratch.write("requirements.txt", "six>=1\n").write("requirements-dev.txt", "six>=1\n");
    let places = json!([{"location": "requirements-dev.txt"}, {"location": "requirements.txt"}]);
    assert_eq!(component(&cyclonedx(&scratch), "pkg:pypi/six")["evidence"]["occurrences"], places);
}

#[test]
fn what_a_path_dependency_needs_is_not_direct_even_if_it_is_a_project_too() {
    let scratch = plug_in::nest();
    let declared = json!([{"path": "fuzz", "dependencies": [{"name": "core", "local": "core"}]}]);
    let fuzz = json!({
        "path": "fuzz",
        "importers": declared,
        "packages": [{"name": "leaf", "version": "1"}],
        "local_folders": [{"path": "core", "dependencies": ["leaf@1"]}],
    });
    scratch
        .write("nest.lock", json!({"projects": [fuzz, {"path": "core", "importers": [{"path": "core"}]}]}).to_string());
    let bill = scratch.run(&format!("gather --format cyclonedx {}", plug_in::PROBE)).succeeds().json();
    let needing: Vec<_> =
        items(&bill["dependencies"]).iter().filter(|one| one["dependsOn"] == json!(["pkg:nest/leaf@1"])).collect();
    let library = component(&bill, "pkg:generic/core?file_name=core");
    assert_eq!((needing.len(), &needing[0]["ref"], &library["type"]), (1, &library["bom-ref"], &json!("library")));
}

#[test]
fn the_serial_number_follows_the_content_and_not_the_time() {
    for (format, key) in [("cyclonedx", "serialNumber"), ("spdx", "documentNamespace")] {
        let serial = |scratch: &Scratch, time| {
            let mut gather = scratch.codegenie(&format!("gather --format {format}"));
            Run::of(gather.env("SOURCE_DATE_EPOCH", time)).succeeds().json()[key].as_str().unwrap().to_owned()
        };
        let scratch = locked_npm(json!({"a": "MIT"}));
        assert!(serial(&scratch, "0").starts_with("urn:uuid:"));
        assert_eq!(serial(&scratch, "0"), serial(&scratch, "1000"));
        assert_ne!(serial(&scratch, "0"), serial(&locked_npm(json!({"b": "MIT"})), "0"));
    }
}

#[test]
fn it_is_complete_only_where_everything_is_locked_and_read() {
    let scratch = locked_npm(json!({"a": "MIT"}));
    let aggregates = || -> Value {
        items(&cyclonedx(&scratch)["compositions"])
            .iter()
            .map(|one| json!([one["aggregate"], one["assemblies"]]))
            .collect()
    };
    assert_eq!(aggregates(), json!([["complete", ["repository"]], ["complete", ["folder:npm:."]]]));
    scratch.write("mix.exs", "");
    assert_eq!(aggregates(), json!([["incomplete", ["repository"]], ["complete", ["folder:npm:."]]]));

    scratch.remove("mix.exs").write("api/requirements.txt", "flask==3.0.0\n");
    let unlocked = json!(["incomplete", ["folder:pypi:api"]]);
    assert_eq!(aggregates(), json!([["incomplete", ["repository"]], ["complete", ["folder:npm:."]], unlocked]));
    for format in ["cyclonedx", "spdx"] {
        let told = "pypi in api (nothing locks it)";
        scratch.run(&format!("gather --format {format}")).exits(0, told).prints(told);
    }
}

#[test]
fn a_batch_writes_a_bill_for_each_repository() {
    let scratch = assorted();
    scratch.write("../list", ".\nabsent\n");
    for format in ["cyclonedx", "spdx"] {
        let printed =
            scratch.run(&format!("gather --from ../list --out ../out --jobs 1 --format {format}")).exits(1, "");
        let lines: Vec<Value> = printed.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let written = scratch.read(lines[0]["bill"].as_str().unwrap());
        assert_eq!(written, scratch.run(&format!("gather --format {format}")).stdout);
        assert_eq!(lines[1]["bill"], json!(null));
    }
}

#[test]
#[ignore = "needs pyspdxtools"]
fn every_spdx_document_is_valid() {
    let odd_licenses = locked_npm(json!({"a": "MIT/Apache-2.0", "b": "SEE LICENSE IN terms", "c": "GPL-2.0"}));
    for scratch in [Scratch::fixture("mixed_estate"), Scratch::empty(), assorted(), poisoned(), odd_licenses] {
        scratch.write("../bom.spdx.json", scratch.run("gather --format spdx").succeeds().stdout);
        scratch.tool("pyspdxtools -i ../bom.spdx.json").succeeds();
    }
}

#[test]
#[ignore = "needs osv-scanner and trivy"]
fn scanners_read_back_the_same_packages() {
    let scratch = Scratch::fixture("mixed_estate");
    let ours = cyclonedx(&scratch);
    let is_scanned =
        |purl: &&str| purl.contains('@') && !["pkg:github", "pkg:docker"].iter().any(|kind| purl.starts_with(kind));
    let purls = items(&ours["components"]).iter().filter(|one| one["purl"].as_str().as_ref().is_some_and(is_scanned));
    let named = |name: &Value, version: &Value| {
        format!("{}@{}", name.as_str().unwrap().to_lowercase(), version.as_str().unwrap().trim_start_matches('v'))
    };
    let expected: BTreeSet<String> = purls.map(|one| named(&one["name"], &one["version"])).collect();
    assert!(expected.len() > 10);

    for (format, file) in [("cyclonedx", "../bom.cdx.json"), ("spdx", "../bom.spdx.json")] {
        scratch.write(file, scratch.run(&format!("gather --format {format}")).succeeds().stdout);
        let offline = "--offline-scan --disable-telemetry --skip-version-check --skip-db-update";
        let trivy = scratch.tool(&format!("trivy sbom -q {offline} --scanners license --list-all-pkgs -f json {file}"));
        let trivy = trivy.succeeds().json();
        let listed = items(&trivy["Results"]).iter().flat_map(|result| items(&result["Packages"]));
        let listed = listed.filter(|one| one["Version"].is_string()).map(|one| named(&one["Name"], &one["Version"]));
        assert_eq!(listed.collect::<BTreeSet<_>>(), expected, "trivy on {format}");

        let osv =
            scratch.tool(&format!("osv-scanner scan source --offline --all-packages --format json -L {file}")).json();
        let listed =
            items(&osv["results"]).iter().flat_map(|result| items(&result["packages"])).map(|one| &one["package"]);
        let listed = listed.filter(|one| {
            one["version"] != "" && !["", "GitHub Actions"].contains(&one["ecosystem"].as_str().unwrap())
        });
        assert_eq!(
            listed.map(|one| named(&one["name"], &one["version"])).collect::<BTreeSet<_>>(),
            expected,
            "osv-scanner on {format}"
        );
    }
}
