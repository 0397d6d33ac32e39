use codegenie_probe_common::testing::{gather, gather_in, mutated, repo, seeded};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

const LOCK: &str = include_str!("../../../fuzz/seeds/gemfile_lock");
const GEMFILE: &str = include_str!("../../../fuzz/seeds/gemfile");
const GEMSPEC: &str =
    "Gem::Specification.new do |spec|\n  # spec.license = 'ISC'\n  spec.licenses = %w[MIT Ruby]\nend\n";

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn a_lockfile_gives_packages_edges_and_what_is_direct() {
    let found = gather::<GemManifest>(&[("Gemfile.lock", LOCK), ("Gemfile", GEMFILE), ("boat.gemspec", GEMSPEC)]);
    assert_eq!(found.diagnostics, []);
    let project = &found.raw["projects"][0];
    let packages = &project["packages"];
    assert_eq!(column(packages, "name"), json!(["anchor", "hull", "rope", "sail", "tar"]));
    assert_eq!(column(packages, "direct"), json!([true, true, false, true, false]));
    assert_eq!(column(packages, "dependencies"), json!([["rope@1.0.0"], ["rope@1.0.0", "tar@0.9"], [], [], []]));
    assert_eq!(column(packages, "dev"), json!([null, null, null, null, null]));
    assert_eq!(project["local_folders"], json!([{"path": "parts/oar", "dependencies": ["tar@0.9"]}]));
    assert_eq!(project["importers"][0]["name"], "boat");
    assert_eq!(project["importers"][0]["license"], "MIT OR Ruby");
    assert_eq!(column(&project["importers"][0]["dependencies"], "name"), json!(["anchor", "hull", "oar", "sail"]));
    assert_eq!(project["files"], json!(["Gemfile", "Gemfile.lock", "boat.gemspec"]));
}

#[test]
fn each_build_has_its_own_address_and_checksum() {
    let packages = &gather::<GemManifest>(&[("gems.locked", LOCK)]).raw["projects"][0]["packages"];
    assert_eq!(packages[0]["source"], "git");
    assert_eq!(packages[0]["origins"][0]["resolved"], "https://git.example.test/anchor.git#abc123");
    assert_eq!(packages[1]["version"], "2.1.0");
    let origins = json!([
        {"resolved": "https://registry.example.test/gems/hull-2.1.0.gem", "integrity": "sha256:aa11", "line": 24},
        {"resolved": "https://registry.example.test/gems/hull-2.1.0-arm64-darwin.gem", "integrity": "sha256:bb22", "line": 26},
    ]);
    assert_eq!(packages[1]["origins"], origins);
}

#[test]
fn the_lockfiles_of_a_folder_make_one_project() {
    let newer = LOCK.replace("rope (1.0.0)", "rope (1.1.0)");
    let files =
        [("ci/a.gemfile.lock", LOCK), ("ci/a.gemfile", ""), ("ci/b.gemfile.lock", &newer), ("ci/c.gemfile", "")];
    let projects = &gather::<GemManifest>(&files).raw["projects"];
    assert_eq!(column(projects, "files"), json!([["a.gemfile", "a.gemfile.lock", "b.gemfile.lock"]]));
    let rope = &projects[0]["packages"][3];
    assert_eq!((&rope["version"], &rope["origins"][0]["file"]), (&json!("1.1.0"), &json!("b.gemfile.lock")));
}

#[test]
fn lone_gemfiles_installed_gems_and_fixtures_make_no_project() {
    let files = [
        ("Gemfile", GEMFILE),
        ("vendor/bundle/gems/a/Gemfile.lock", LOCK),
        ("spec/fixtures/Gemfile.lock", LOCK),
        ("apps/vendor/Gemfile.lock", LOCK),
    ];
    assert_eq!(column(&gather::<GemManifest>(&files).raw["projects"], "path"), json!(["apps/vendor"]));
}

#[test]
fn a_broken_lockfile_has_a_line_and_accounts_for_nothing() {
    let conflict = LOCK.replace("    rope (1.0.0)", "<<<<<<< HEAD\n    rope (1.0.0)");
    for (text, line) in [(conflict.as_str(), 28), (&LOCK.replace("rope (1.0.0)", "rope (1.0"), 28), ("", 1), ("{}", 1)]
    {
        let found = gather::<GemManifest>(&[("Gemfile.lock", text), ("Gemfile", GEMFILE)]);
        assert_eq!(found.ids(), ["gemfile_lock.malformed"]);
        assert_eq!(found.diagnostics[0].place.line, Some(line));
        assert_eq!(found.raw["projects"][0]["lockfile"], "Gemfile.lock");
        assert_eq!(found.raw["projects"][0]["files"], json!([]));
    }
}

#[test]
fn a_lockfile_that_lacks_something_is_incomplete() {
    let cut = LOCK.split_once("PLATFORMS").unwrap().0;
    for text in [cut, &LOCK.replace("    rope (1.0.0)\n", ""), &LOCK.replace("GIT", "PLUGIN SOURCE")] {
        let found = gather::<GemManifest>(&[("Gemfile.lock", text)]);
        assert_eq!(found.ids(), ["gemfile_lock.incomplete"]);
        assert!(found.raw["projects"][0]["incomplete"].is_string());
    }
}

#[test]
fn a_gem_that_is_new_or_has_a_new_requirement_makes_the_lockfile_stale() {
    let gemfile = GEMFILE.replace("~> 2.0", "~> 3.0") + "group :test do\n  gem('net') # new\nend\n";
    let found = gather::<GemManifest>(&[("Gemfile.lock", LOCK), ("Gemfile", &gemfile)]);
    assert_eq!(found.ids(), ["lockfile.out_of_date"]);
    assert_eq!(found.diagnostics[0].message, "it does not match what Gemfile declares: hull, net");
}

#[test]
fn a_new_need_of_the_gemspec_makes_the_lockfile_stale() {
    let gemspec =
        GEMSPEC.replace("end\n", "  spec.add_dependency 'sail'\n  spec.add_runtime_dependency(\"keel\")\nend\n");
    let found = gather::<GemManifest>(&[("Gemfile.lock", LOCK), ("boat.gemspec", &gemspec)]);
    assert_eq!(found.ids(), ["lockfile.out_of_date"]);
    assert_eq!(found.diagnostics[0].message, "it does not match what boat.gemspec declares: keel");
}

#[test]
fn a_gem_listed_without_end_is_refused() {
    let text = format!("GEM\n  specs:\n{}", "    a (1)\n".repeat(100));
    assert_eq!(gather::<GemManifest>(&[("Gemfile.lock", &text)]).ids(), ["gemfile_lock.size_cap_exceeded"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_is_accounted_for_or_reported(lock in mutated(LOCK), gemfile in mutated(GEMFILE), gemspec in mutated(GEMSPEC)) {
        let found = gather_in::<GemManifest>(&repo(&[]).file("Gemfile.lock", lock).file("Gemfile", gemfile).file("boat.gemspec", gemspec));
        let is_accounted = found.raw["projects"][0]["files"].as_array().unwrap().contains(&json!("Gemfile.lock"));
        prop_assert_ne!(is_accounted, found.ids().contains(&"gemfile_lock.malformed"));
    }

    #[test]
    fn specs_are_read_as_written(gems in prop::collection::btree_map("[a-zA-Z][a-z_-]{0,8}", "[0-9](\\.[0-9a-z]{1,3}){0,3}", 0..9)) {
        let specs: String = gems.iter().map(|(name, version)| format!("    {name} ({version}-x86-mingw32)\n")).collect();
        let text = format!("GEM\n  specs:\n{specs}");
        let lock = lockfile::parse(&text).unwrap();
        let read = lock.specs.iter().map(|spec| (spec.name.to_owned(), spec.version().to_owned()));
        prop_assert_eq!(read.collect::<std::collections::BTreeMap<_, _>>(), gems);
    }
}
