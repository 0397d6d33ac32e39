//! The other ecosystems, from their files to every report. Each reader's details are tested in its crate.

use serde_json::json;

use crate::support::*;

/// An indirect package where the format has one: its purl, its file, its OSV name, and the version that mends it.
const PACKAGES: [(&str, &str, [&str; 2], &str); 8] = [
    ("pkg:golang/example.test/trie@v0.2.0", "gateway/go.mod", ["Go", "example.test/trie"], "0.10.0"),
    ("pkg:cargo/bits@0.3.1", "engine/Cargo.lock", ["crates.io", "bits"], "0.3.10"),
    (
        "pkg:maven/test.example.books/ledger@2.14.1",
        "billing/pom.xml",
        ["Maven", "test.example.books:ledger"],
        "2.15.0-rc1",
    ),
    (
        "pkg:maven/test.example.ui/widgets@3.1.0",
        "mobile/gradle.lockfile",
        ["Maven", "test.example.ui:widgets"],
        "3.1.0.1",
    ),
    ("pkg:gem/coin@1.0.5", "storefront/Gemfile.lock", ["RubyGems", "coin"], "1.0.6.pre"),
    ("pkg:composer/acme/feed@v4.1.0", "blog/composer.lock", ["Packagist", "acme/feed"], "4.1.1-beta1"),
    ("pkg:nuget/Acme.Charts@5.0.1", "reports/Reports.csproj", ["NuGet", "acme.charts"], "5.0.2-preview.1"),
    ("pkg:pypi/stemmer@0.9.0", "search/requirements.txt", ["PyPI", "stemmer"], "0.10.0"),
];

#[test]
fn every_file_is_read_and_its_packages_are_in_the_bill() {
    let scratch = Scratch::fixture("mixed_estate");
    let document = scratch.gather("").0;
    assert_valid(&scratch.run("schema").json(), &document);
    assert_eq!([&document["not_read"], &document["diagnostics"]], [&json!([]); 2]);
    let bill = scratch.run("gather --format cyclonedx").succeeds().json();
    for (purl, file, ..) in PACKAGES {
        let component = items(&bill["components"]).iter().find(|one| one["purl"] == purl);
        assert_eq!(component.map(|one| &one["evidence"]["occurrences"][0]["location"]), Some(&json!(file)), "{purl}");
    }
}

#[test]
fn an_advisory_matches_by_the_ecosystems_own_order() {
    let scratch = Scratch::fixture("mixed_estate");
    for (purl, _, [ecosystem, name], fixed) in PACKAGES {
        for (events, is_affected) in
            [(json!([{"introduced": "0"}, {"fixed": fixed}]), true), (json!([{"introduced": fixed}]), false)]
        {
            let ranges = json!([{"type": "ECOSYSTEM", "events": events}]);
            let affected = json!([{"package": {"ecosystem": ecosystem, "name": name}, "ranges": ranges}]);
            scratch.write("../osv.json", json!({"id": "TEST-2026-0001", "affected": affected}).to_string());
            let answers = scratch.run(&format!("why {purl} --advisories ../osv.json --format json")).succeeds().json();
            assert_eq!(answers["results"][0]["advisory"].is_string(), is_affected, "{purl}");
            assert!(!answers["warnings"].to_string().contains("can't be judged"), "{purl}");
        }
    }
}

#[test]
fn a_new_version_is_a_change_and_an_edit_that_no_graph_shows_is_unjudged() {
    let scratch = Scratch::fixture("mixed_estate");
    scratch.commit();
    for (purl, file, ..) in PACKAGES {
        let before = scratch.read(file);
        let version = purl.rsplit('@').next().unwrap();
        scratch.write(file, before.replace(version, &format!("{version}1")));
        let diff = scratch.run("diff HEAD --format json").succeeds().json();
        let changed = items(&diff["changes"]).iter().find(|one| one["kind"] == "package.changed");
        assert_eq!(changed.map(|one| &one["path"]), Some(&json!(file)), "{diff}");
        scratch.write(file, before);
    }
    let plugin = "<build><plugins><plugin><artifactId>other</artifactId></plugin></plugins></build></project>";
    scratch.write("billing/pom.xml", scratch.read("billing/pom.xml").replace("</project>", plugin));
    scratch.run("diff HEAD").succeeds().prints("its graph shows no difference  billing/pom.xml");
}

#[test]
fn a_broken_file_costs_only_itself_and_fails_the_gate() {
    let scratch = Scratch::fixture("mixed_estate");
    scratch.commit();
    for (_, file, ..) in PACKAGES {
        let before = scratch.read(file);
        scratch.write(file, format!("<<<<<<< ours\n{before}=======\n>>>>>>> theirs\n"));
        let document = scratch.gather("");
        assert!(document.diagnostics().iter().any(|one| one["path"] == file && one["line"].is_u64()), "{file}");
        assert_eq!(items(&document.0["not_read"]).iter().map(|one| &one["path"]).collect::<Vec<_>>(), [file]);
        scratch.run("diff HEAD --fail-on high").exits(7, "coverage.lost");
        scratch.write(file, before);
    }
}

#[test]
fn a_script_that_composer_runs_by_itself_is_a_lifecycle_script() {
    let scratch = Scratch::empty();
    let scripts = |edited: &str| {
        let mut scripts = json!({"post-install-cmd": ["@setup"], "setup": "true", "lint": "true"});
        scripts[edited] = "curl example.test".into();
        scratch.write("composer.json", json!({"scripts": scripts}).to_string());
    };
    scripts("other");
    scratch.commit();
    for (edited, code) in [("post-install-cmd", 7), ("setup", 7), ("lint", 0)] {
        scripts(edited);
        scratch.run("diff HEAD --fail-on high").exits(code, "");
    }
}
