//! System packages against records in the shapes that their distributions publish.

use super::*;
use crate::Sbom;

/// `packages` are `name version source-rpm`, with a module's label after that if it has one.
fn image(id: &str, version_id: &str, packages: &[&str]) -> Sbom {
    let artifacts = packages.iter().map(|line| {
        let words: Vec<&str> = line.split(' ').collect();
        let metadata = json!({"sourceRpm": format!("{}.src.rpm", words[2]), "modularityLabel": words.get(3).unwrap_or(&"")});
        let locations = json!([{"path": "/var/lib/rpm/rpmdb.sqlite", "layerID": "sha256:1"}]);
        json!({"id": line, "name": words[0], "version": words[1], "type": "rpm", "locations": locations, "metadata": metadata})
    });
    let sbom = json!({
        "artifacts": artifacts.collect::<Value>(), "distro": {"id": id, "versionID": version_id},
        "source": {"metadata": {"layers": [{"digest": "sha256:1"}]}},
    });
    serde_json::from_value(sbom).unwrap()
}

fn entry(ecosystem: &str, name: &str, end: Value) -> Value {
    let ranges = json!([{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, end]}]);
    json!({"package": {"ecosystem": ecosystem, "name": name}, "ranges": ranges})
}

/// `fixes` are `name version`.
fn record(ecosystem: &str, summary: &str, fixes: &[&str]) -> Value {
    let fixes = fixes.iter().filter_map(|fix| fix.split_once(' '));
    let affected: Value = fixes.map(|(name, fix)| entry(ecosystem, name, json!({"fixed": fix}))).collect();
    json!({"id": "TEST-2026:1", "summary": summary, "affected": affected})
}

fn ask(sbom: &Sbom, records: &Value, asked: Option<&str>) -> codegenie_base::Result<Answers> {
    let snapshot = snapshot("npm", locked(""), &[]);
    let evidence = Evidence::new(&snapshot, Some(sbom), None)?;
    why(&evidence, asked, Some(&advisories(&evidence, records, asked)))
}

/// The names of the affected packages, else the outcome.
fn verdict(sbom: &Sbom, records: &Value) -> String {
    let answers = ask(sbom, records, None).unwrap();
    let names: Vec<&str> = answers.results.iter().filter_map(|one| one.package.split('@').next()).collect();
    if names.is_empty() { format!("{:?}", answers.outcome) } else { names.join(" ") }
}

#[test]
fn sles_is_matched_under_its_modules_and_its_long_term_support() {
    let sles = image("sles", "15.6", &["libopenssl3 3.1.4-150600.5.7.1 openssl-3-3.1.4-150600.5.7.1"]);
    for product in ["Module for Basesystem 15 SP6", "Server 15 SP6-LTSS"] {
        let fixed_in = |fix| verdict(&sles, &record(&format!("SUSE:Linux Enterprise {product}"), "", &[fix]));
        assert_eq!(fixed_in("openssl-3 3.1.4-150600.5.10.1"), "libopenssl3");
        assert_eq!(fixed_in("openssl-3 3.1.4-150600.5.7.1"), "Absent");
    }
}

#[test]
fn rhel_10_is_matched_under_a_later_minor_unless_its_own_branch_has_the_fix() {
    let mut fix = record("Red Hat:enterprise_linux:10.1", "", &["gzip 0:1.13-5.el10_1"]);
    let on = |version, fix: &Value| verdict(&image("rhel", "10.0", &[&format!("gzip {version} gzip-{version}")]), fix);
    assert_eq!([on("1.13-3.el10", &fix), on("1.13-5.el10_1", &fix)], ["gzip", "Absent"]);

    let backport = entry("Red Hat:enterprise_linux:10.0", "gzip", json!({"fixed": "0:1.13-3.el10_0.1"}));
    fix["affected"].as_array_mut().unwrap().push(backport);
    assert_eq!([on("1.13-3.el10_0.1", &fix), on("1.13-4.el10", &fix)], ["Absent", "gzip"]);
}

#[test]
fn a_release_that_cannot_be_matched_is_not_clear() {
    let gzip = ["gzip 1.12-1.el9 gzip-1.12-1.el9"];
    let of = |release: &str| record(&format!("Red Hat:{release}"), "", &["gzip 0:1.12-2.el9"]);
    let mut unrelated = record("Red Hat:enterprise_linux:9::baseos", "", &["tar 2:1.34-7.el9"]);
    unrelated["id"] = json!("TEST-2026:2");
    let rhel = image("rhel", "9.4", &gzip);

    assert_eq!(verdict(&rhel, &json!([of("enterprise_linux:8::baseos"), unrelated])), "Absent");
    assert_eq!(verdict(&rhel, &json!([of("openshift:4.14::el9"), unrelated])), "CannotTell");
    assert_eq!(verdict(&image("rhel", "", &gzip), &of("enterprise_linux:9::baseos")), "CannotTell");
    let answers = ask(&rhel, &of("enterprise_linux:8::baseos"), None).unwrap();
    assert_eq!((answers.outcome, answers.doubts[0].cause), (Outcome::CannotTell, Cause::PackageNotMatched));
}

#[test]
fn a_subpackage_is_judged_by_its_own_entry_and_else_by_its_sources_version() {
    let with = |id, release| image(id, "8.10", &[&format!("perl-Errno 1.28-{release} perl-5.26.3-{release}")]);
    let by_binary = record("AlmaLinux:8", "", &["perl 4:5.26.3-423.el8", "perl-Errno 1.28-423.el8"]);
    let by_source = record("Rocky Linux:8", "", &["perl 4:5.26.3-423.el8"]);
    for (id, fix) in [("almalinux", by_binary), ("rocky", by_source)] {
        assert_eq!(verdict(&with(id, "422.el8"), &fix), "perl-Errno");
        assert_eq!(verdict(&with(id, "423.el8"), &fix), "Absent");
    }
    let higher = image("rocky", "9.4", &["libtool-part 8:9.0-1.el9 tool-2.0-1.el9"]);
    assert_eq!(verdict(&higher, &record("Rocky Linux:9", "", &["tool 0:2.0-2.el9"])), "libtool-part");
}

#[test]
fn an_epoch_counts_only_where_both_sides_give_it() {
    let [main, libs] = ["tool 1:3.0-1 tool-3.0-1", "tool-libs 1:3.0-1 tool-3.0-1"];
    let on = |id, packages: &[&str], ecosystem, fix| verdict(&image(id, "9", packages), &record(ecosystem, "", &[fix]));
    assert_eq!(on("mageia", &[main, libs], "Mageia:9", "tool 3.0-2"), "tool tool-libs");
    assert_eq!(on("almalinux", &[main, libs], "AlmaLinux:9", "tool 4.0-1"), "Absent");
    assert_eq!(on("rocky", &[libs], "Rocky Linux:9", "tool 1:3.0-2"), "tool-libs");
    assert_eq!(on("rocky", &[libs], "Rocky Linux:9", "tool 1:2.0-1"), "Absent");
    assert_eq!(on("rocky", &[main, libs], "Rocky Linux:9", "tool 2:2.0-1"), "tool tool-libs");
    assert_eq!(on("rocky", &[libs], "Rocky Linux:9", "tool 2:2.0-1"), "CannotTell");
}

#[test]
fn a_dist_tag_does_not_escape_the_last_affected_version() {
    let flaw =
        json!({"id": "AZL-1", "affected": [entry("Azure Linux:3", "zlib", json!({"last_affected": "1.3.1-1"}))]});
    assert_eq!(verdict(&image("azurelinux", "3.0", &["zlib 1.3.1-1.azl3 zlib-1.3.1-1.azl3"]), &flaw), "zlib");
    assert_eq!(verdict(&image("azurelinux", "3.0", &["zlib 1.3.1-2.azl3 zlib-1.3.1-2.azl3"]), &flaw), "Absent");
}

#[test]
fn a_fix_is_for_one_module_stream() {
    const BUILD: &str = "1.module_el9.4.0+100+71fc9528";
    let modular = |label: &str| format!("nodejs 1:18.19.0-{BUILD} nodejs-18.19.0-{BUILD} {label}");
    let [labelled, unlabelled] = [modular("nodejs:18:9040020240422:rhel9"), modular("")];
    let plain = "nodejs 1:16.20.2-1.el9 nodejs-16.20.2-1.el9".to_owned();
    for (summary, fix, expected) in [
        ("Important: nodejs:18 security update", format!("18.20.2-{BUILD}"), ["nodejs", "nodejs", "Absent"]),
        ("Important: nodejs:20 security update", format!("20.12.2-{BUILD}"), ["Absent", "Absent", "Absent"]),
        ("Important: nodejs security update", format!("18.20.2-{BUILD}"), ["nodejs", "CannotTell", "Absent"]),
        ("Important: nodejs security update", format!("20.12.2-{BUILD}"), ["Absent", "CannotTell", "Absent"]),
        ("Important: nodejs security update", "22.1.0-1.el9".to_owned(), ["Absent", "Absent", "nodejs"]),
    ] {
        let fix = record("AlmaLinux:9", summary, &[&format!("nodejs 1:{fix}")]);
        let verdicts = [&labelled, &unlabelled, &plain].map(|one| verdict(&image("almalinux", "9.4", &[one]), &fix));
        assert_eq!(verdicts, expected, "{fix}");
    }
}

#[test]
fn any_build_of_a_modules_fix_is_fixed() {
    let fixes = ["crit 3.15-3.module_el8.6.0+2877+8e437bf5", "crit 3.15-3.module_el8.6.0+3137+d33c3efb"];
    let fix = record("AlmaLinux:8", "Moderate: container-tools:4.0 security update", &fixes);
    let on = |version: &str| {
        verdict(&image("almalinux", "8.6", &[&format!("crit {version} criu-{version} container-tools:4.0:1:a")]), &fix)
    };
    assert_eq!(
        [on("3.15-3.module_el8.6.0+2877+8e437bf5"), on("3.15-3.module_el8.5.0+2613+1b78b731")],
        ["Absent", "crit"]
    );
}

#[test]
fn a_distribution_may_name_its_cves_only_as_related() {
    let gzip = ["gzip 1.12-1 gzip-1.12-1"];
    for (id, ecosystem) in [
        ("almalinux", "AlmaLinux:9"),
        ("rocky", "Rocky Linux:9"),
        ("rhel", "Red Hat:enterprise_linux:9::baseos"),
        ("sles", "SUSE:Linux Enterprise Server 9"),
    ] {
        let sbom = image(id, "9", &gzip);
        let mut fix = record(ecosystem, "", &["gzip 1.12-2"]);
        fix["related"] = json!(["CVE-2026-0001", "TEST-2026:9"]);
        assert_eq!(ask(&sbom, &fix, Some("CVE-2026-0001")).unwrap().results[0].aliases, ["CVE-2026-0001"]);
        fix["upstream"] = json!(["CVE-2026-0002"]);
        assert!(ask(&sbom, &fix, Some("CVE-2026-0001")).is_err(), "beside `upstream`, it is another flaw");
    }
}

#[test]
fn copies_of_one_record_for_several_releases_are_joined() {
    let copies = ["AlmaLinux:8", "AlmaLinux:9"].map(|release| record(release, "", &["gzip 1.12-2"]));
    assert_eq!(verdict(&image("almalinux", "9.4", &["gzip 1.12-1 gzip-1.12-1"]), &json!(copies)), "gzip");
}

#[test]
fn a_question_means_the_version_that_goes_with_its_name() {
    let sbom = image("rocky", "9.4", &["npm 1:10.8.2-1.el9 nodejs-20.18.2-1.el9"]);
    let snapshot = snapshot("npm", locked(""), &[]);
    let evidence = Evidence::new(&snapshot, Some(&sbom), None).unwrap();
    let is_found = |asked| why(&evidence, Some(asked), None).unwrap().outcome == Outcome::Found;
    assert_eq!(["npm@<11", "npm@10.8.2", "nodejs@20.18.2"].map(is_found), [true; 3]);
    assert_eq!(["npm@>=11", "nodejs@<20"].map(is_found), [false; 2]);
}
