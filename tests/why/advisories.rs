//! Which packages an advisory affects, beside osv-scanner on the same records.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use super::*;
use crate::support::image::*;

fn record(id: &str, ecosystem: &str, name: &str, events: Value) -> Value {
    let ranges = json!([{"type": if ecosystem == "npm" { "SEMVER" } else { "ECOSYSTEM" }, "events": events}]);
    let affected = json!([{"package": {"ecosystem": ecosystem, "name": name}, "ranges": ranges}]);
    json!({"id": id, "modified": "2026-01-01T00:00:00Z", "affected": affected})
}

fn zip(records: &[Value]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for record in records {
        archive
            .start_file(format!("{}.json", record["id"].as_str().unwrap()), zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(record.to_string().as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// For one package, records that start and end at each of `bounds`, in every way that a record can.
fn grid(ecosystem: &str, name: &str, bounds: &str) -> Vec<Value> {
    let bounds: Vec<&str> = bounds.split(' ').collect();
    let mut records = Vec::new();
    for (index, end) in bounds.iter().enumerate() {
        let id = |kind: &str| format!("TEST-{}-{index}-{kind}", ecosystem.replace(':', ""));
        records.push(record(&id("open"), ecosystem, name, json!([{"introduced": end}])));
        for (first, start) in ["0"].iter().chain(&bounds[..index]).enumerate() {
            records.push(record(
                &id(&format!("{first}-fixed")),
                ecosystem,
                name,
                json!([{"fixed": end}, {"introduced": start}]),
            ));
            records.push(record(
                &id(&format!("{first}-last")),
                ecosystem,
                name,
                json!([{"introduced": start}, {"last_affected": end}]),
            ));
        }
        let (mut listed, mut withdrawn) = (record(&id("listed"), ecosystem, name, json!([])), records[0].clone());
        listed["affected"][0] = json!({"package": {"ecosystem": ecosystem, "name": name}, "versions": [end]});
        (withdrawn["id"], withdrawn["withdrawn"]) = (json!(id("withdrawn")), json!("2026-01-02T00:00:00Z"));
        records.extend([listed, withdrawn]);
    }
    records
}

/// Asserts that both find the same records, and that those are some of them but not all.
#[track_caller]
fn assert_agree(scratch: &Scratch, databases: &[(&str, Vec<Value>)], ours: &str, theirs: &str) {
    databases
        .iter()
        .for_each(|(name, records)| _ = scratch.write(format!("../osv/osv-scanner/{name}/all.zip"), zip(records)));
    let mut scanner = scratch.command("osv-scanner");
    scanner.args(format!("scan {theirs} --offline --all-vulns --format json").split(' '));
    let report =
        Run::of(scanner.env("OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY", scratch.path("../osv"))).exits(1, "").json();
    let packages = items(&report["results"]).iter().flat_map(|source| items(&source["packages"]));
    let theirs: BTreeSet<_> =
        packages.flat_map(|one| items(&one["vulnerabilities"])).map(|one| one["id"].to_string()).collect();
    let answers = why(scratch, &format!("--advisories ../osv {ours}"));
    let ours: BTreeSet<_> = items(&answers["results"]).iter().map(|one| one["advisory"].to_string()).collect();
    assert_eq!(ours.symmetric_difference(&theirs).collect::<Vec<_>>(), [""; 0], "we found {ours:?}");
    for (name, records) in databases {
        let found = records.iter().filter(|record| ours.contains(&record["id"].to_string())).count();
        assert!(found > 10 && found + 10 < records.len(), "{name}: {found}");
    }
}

#[test]
#[ignore = "needs osv-scanner"]
fn lockfile_matches_agree_with_osv_scanner() {
    let scratch = locked(&[]);
    scratch.write("requirements.txt", "Py_Yaml==5.3\n");
    let databases = [
        ("npm", grid("npm", "lodash", "4.9.0 4.17.20-rc.1 4.17.20 4.17.21-0 4.17.100 10.0.0")),
        ("PyPI", grid("PyPI", "py-yaml", "5.3.dev1 5.3rc1 5.3 5.3.post1 5.10 1!0.1")),
    ];
    assert_agree(&scratch, &databases, "", "source --no-resolve -L package-lock.json -L requirements.txt");
}

#[test]
#[ignore = "needs syft and osv-scanner"]
fn image_matches_agree_with_osv_scanner() {
    let apk = ("lib/apk/db/installed", apk_entry("libssl3", "3.3.2-r2", "openssl"));
    let dpkg = ("var/lib/dpkg/status", dpkg_entry("libssl3", "3.0.9-1+deb12u2", "openssl"));
    for (name, release, other, system, database, bounds) in [
        (
            "Alpine",
            "v3.20",
            "v3.2",
            "ID=alpine\nVERSION_ID=3.20.3\n",
            apk,
            "3.3.2_rc1-r5 3.3.2-r0 3.3.2-r2 3.3.2-r10 3.3.2_p1-r0 3.3.2a-r0 3.3.10-r0",
        ),
        (
            "Debian",
            "12",
            "11",
            "ID=debian\nVERSION_ID=12\n",
            dpkg,
            "3.0.9~rc1-1 3.0.9-1 3.0.9-1+deb12u2 3.0.9-1+deb12u10 3.0.11-1 1:0.1-1",
        ),
    ] {
        let scratch = Scratch::empty();
        scratch.image("app", &[vec![file("etc/os-release", system), file(database.0, database.1)]]);
        scratch.syft("app", "squashed");
        let records = [release, other].map(|release| grid(&format!("{name}:{release}"), "openssl", bounds)).concat();
        assert_agree(&scratch, &[(name, records)], "--sbom ../app-squashed.json", "image --archive ../app.tar");
    }
}

/// Here osv-scanner 2.2 differs: it compares the binary's `+b1`, and misses the match.
#[test]
#[ignore = "needs syft"]
fn a_rebuilt_debian_package_is_matched_by_the_version_of_its_source() {
    let scratch = Scratch::empty();
    let status = file("var/lib/dpkg/status", dpkg_entry("libssl3", "3.0.9-1+b1", "openssl (3.0.9-1)"));
    scratch.image("app", &[vec![file("etc/os-release", "ID=debian\nVERSION_ID=12\n"), status]]);
    scratch.syft("app", "squashed");
    let events = json!([{"introduced": "0"}, {"last_affected": "3.0.9-1"}]);
    scratch.write("../osv.json", record("TEST-1", "Debian:12", "openssl", events).to_string());
    let answers = why(&scratch, "--advisories ../osv.json --sbom ../app-squashed.json");
    assert_eq!(answers["results"][0]["package"], "libssl3@3.0.9-1+b1");
    scratch.run("why TEST-1 --advisories ../osv.json").exits(0, "without `--sbom`").prints("as far as could be judged");
}

#[test]
#[ignore = "needs syft"]
fn an_rpm_subpackage_is_matched_by_its_source_under_a_cve_that_is_only_related() {
    let scratch = Scratch::empty();
    let rpm = "libpart\t9.0-1.1\t1\t1\tvendor\t8\t1\tx86_64\t8\ttool-2.0-1.1.src.rpm\n";
    let manifest = file("var/lib/rpmmanifest/container-manifest-2", rpm);
    scratch.image("app", &[vec![file("etc/os-release", "ID=sles\nVERSION_ID=15.6\n"), manifest]]);
    scratch.syft("app", "squashed");
    for (service_pack, fix, outcome) in
        [(6, "2.0-2.1", "found"), (6, "2.0-1.1", "absent"), (5, "2.0-2.1", "cannot_tell")]
    {
        let ecosystem = format!("SUSE:Linux Enterprise Module for Basesystem 15 SP{service_pack}");
        let mut flaw = record("TEST-1", &ecosystem, "tool", json!([{"introduced": "0"}, {"fixed": fix}]));
        flaw["related"] = json!(["CVE-2026-0001"]);
        scratch.write("../osv.json", flaw.to_string());
        let answers = why(&scratch, "CVE-2026-0001 --advisories ../osv.json --sbom ../app-squashed.json");
        assert_eq!(answers["outcome"], outcome, "{ecosystem} {fix}");
    }
}

#[test]
fn a_local_version_is_affected_with_its_release() {
    let scratch = Scratch::empty();
    scratch.write("requirements.txt", "torch==2.6.0+cpu\n");
    let events = json!([{"introduced": "0"}, {"last_affected": "2.6.0"}]);
    scratch.write("../osv.json", record("TEST-1", "PyPI", "torch", events).to_string());
    for line in ["--advisories ../osv.json", "torch@2.6.0"] {
        assert_eq!(why(&scratch, line)["results"][0]["package"], "torch@2.6.0+cpu");
    }
}

#[test]
fn an_advisory_is_found_by_its_id_aliases_and_upstream_but_not_by_what_is_related() {
    let scratch = locked(&[]);
    let mut flaw = record("GHSA-aaaa-bbbb-cccc", "npm", "lodash", json!([{"introduced": "0"}, {"fixed": "4.17.21"}]));
    (flaw["aliases"], flaw["upstream"], flaw["related"]) =
        (json!(["CVE-2026-0001"]), json!(["CVE-2026-0002"]), json!(["CVE-2026-0003"]));
    let elsewhere = record("PYSEC-2026-1", "PyPI", "lodash", json!([{"introduced": "0"}]));
    scratch.write("../osv.json", json!([flaw, elsewhere]).to_string());

    for id in ["GHSA-aaaa-bbbb-cccc", "cve-2026-0001", "CVE-2026-0002", "lodash", ""] {
        let results = why(&scratch, &format!("{id} --advisories ../osv.json"))["results"].clone();
        let [only] = items(&results) else { panic!("{results}") };
        assert_eq!(
            [&only["package"], &only["advisory"], &only["fixed_in"]],
            ["lodash@4.17.20", "GHSA-aaaa-bbbb-cccc", "4.17.21"]
        );
    }
    scratch.run("why CVE-2026-0003 --advisories ../osv.json").exits(1, "not among the 2 records");
    scratch
        .run("why PYSEC-2026-1 --advisories ../osv.json")
        .succeeds()
        .prints("No package in the repository is affected.");
    scratch.run("why web --advisories ../osv.json").succeeds().prints("No advisory is known to affect it");
    scratch.run("why CVE-2026-0001").exits(2, "--advisories");
}

#[test]
fn a_bad_record_costs_only_itself_and_what_is_not_judged_is_said() {
    let scratch = locked(&[]);
    scratch.write("requirements.txt", "flask>=2\n").write("../osv/a.json", "{\"id\": ").write("../osv/b.zip", "PK");
    scratch.write("../osv/c.json", record("TEST-1", "npm", "web", json!([{"introduced": "0"}])).to_string());
    scratch.write(
        "../osv/d.json",
        json!({"vulns": [record("TEST-2", "PyPI", "Flask", json!([{"introduced": "0"}]))]}).to_string(),
    );
    let answers = why(&scratch, "--advisories ../osv");
    assert_eq!(items(&answers["results"]).len(), 1);
    let warnings = answers["warnings"].to_string();
    assert!(
        ["a.json` is skipped", "b.zip` is skipped", "with no lockfile", "`flask` can't be judged against TEST-2"]
            .iter()
            .all(|words| warnings.contains(words)),
        "{warnings}"
    );
    scratch.run("why --advisories ../osv/a.json").exits(1, "a.json`: it is not OSV JSON");
    scratch.run("why --advisories ../home").exits(1, "there is no record in it");
}
