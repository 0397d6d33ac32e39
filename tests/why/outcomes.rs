//! Found, absent or can't tell: in the summary, the JSON and the exit code.

use super::*;

fn record(ecosystem: &str, name: &str, fixed: &str) -> Value {
    let ranges = json!([{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": fixed}]}]);
    json!({"id": "TEST-2026-0001", "affected": [{"package": {"ecosystem": ecosystem, "name": name}, "ranges": ranges}]})
}

#[test]
fn the_gate_fails_for_a_package_in_a_range_or_a_glob() {
    let scratch = locked(&[("@next/env", "14.0.0")]);
    scratch.run("why lodash@<4.17.21").succeeds().prints("lodash@4.17.20");
    scratch.run("why lodash@>=4,<4.17.21 --fail-if-found").exits(7, "the package was found");
    scratch.run("why @next/* --fail-if-found").exits(7, "the package was found").prints("@next/env@14.0.0");
    scratch.run("why lodash@<4 --fail-if-found").succeeds().prints("Absent.");
    scratch.run("why lodash@<").exits(2, "no range of versions");
}

#[test]
fn with_advisories_the_gate_fails_only_for_an_affected_package() {
    let scratch = locked(&[]);
    scratch.write("../osv.json", record("npm", "lodash", "4.17.21").to_string());
    scratch.run("why --advisories ../osv.json --fail-if-found").exits(7, "an affected package was found");
    scratch.run("why web --advisories ../osv.json --fail-if-found").succeeds().prints("Absent.");
}

#[test]
fn an_unread_file_turns_absent_into_cannot_tell_and_is_named_once() {
    let scratch = locked(&[]);
    assert_eq!(why(&scratch, "plug")["outcome"], "absent");
    scratch.write("mix.exs", "1");
    let answers = why(&scratch, "plug");
    assert_eq!([&answers["outcome"], &answers["doubts"][0]["path"]], ["cannot_tell", "mix.exs"]);
    let run = scratch.run("why plug --fail-if-found").succeeds().prints("Can't tell: 1 file not read.");
    assert_eq!((run.stdout.matches("mix.exs").count(), run.stderr.matches("mix.exs").count()), (1, 0));

    scratch.write("../osv.json", record("npm", "lodash", "4.0.0").to_string());
    assert_eq!(why(&scratch, "--advisories ../osv.json")["outcome"], "absent", "no record is about Hex");
}

#[test]
fn a_record_that_nothing_can_be_matched_to_clears_nothing() {
    let scratch = locked(&[]);
    for (record, warning) in [
        (record("nodejs", "lodash", "4.17.21"), "the ecosystem `nodejs` is unknown"),
        (json!({"id": "TEST-2026-0001"}), "no `affected` package is named in TEST-2026-0001"),
    ] {
        scratch.write("../osv.json", record.to_string());
        for asked in ["", "TEST-2026-0001", "lodash"] {
            scratch.run(&format!("why {asked} --advisories ../osv.json")).exits(0, warning).prints("Can't tell");
        }
    }
}

#[test]
fn an_action_is_judged_by_its_tag_unless_that_floats_across_the_fix() {
    let scratch = Scratch::empty();
    scratch.write("Dockerfile", "FROM node:20-alpine\n");
    scratch.write("../osv.json", record("GitHub Actions", "acme/upload", "4.1.3").to_string());
    for (reference, outcome) in [
        ("v3", "found"),
        ("v4.1.2", "found"),
        ("v4.1.3", "absent"),
        ("v5", "absent"),
        ("v4", "cannot_tell"),
        ("main", "cannot_tell"),
        ("8f4b7f84864484a7bf31766abe9204da3cbe65b3", "cannot_tell"),
    ] {
        let job = json!({"runs-on": "ubuntu-latest", "steps": [{"uses": format!("acme/upload@{reference}")}]});
        scratch.write(".github/workflows/ci.yml", json!({"on": "push", "jobs": {"build": job}}).to_string());
        assert_eq!(why(&scratch, "--advisories ../osv.json")["outcome"], outcome, "{reference}");
    }
}

#[test]
fn an_advisory_about_the_standard_library_is_no_all_clear_for_a_go_module() {
    let scratch = locked(&[]);
    scratch.write("../osv.json", record("Go", "stdlib", "1.22.5").to_string());
    assert_eq!(why(&scratch, "--advisories ../osv.json")["outcome"], "absent");
    scratch.write("go.mod", "module example.test/app\n\ngo 1.22\n");
    scratch.run("why --advisories ../osv.json").exits(0, "the version of Go that builds this").prints("Can't tell");
}

#[test]
fn a_module_that_a_fork_or_a_folder_replaces_is_not_absent() {
    let scratch = Scratch::empty();
    let required = "module example.test/app\n\ngo 1.22\n\nrequire example.test/codec v1.0.0\n";
    scratch.write("../osv.json", record("Go", "example.test/codec", "1.2.0").to_string());
    for replacement in ["example.test/fork v1.0.1", "./copy"] {
        scratch.write("go.mod", format!("{required}replace example.test/codec => {replacement}\n"));
        scratch.run("why --advisories ../osv.json").exits(0, "may hold any version of it").prints("Can't tell");
    }
    assert_eq!(why(&scratch, "example.test/codec")["outcome"], "cannot_tell");
    assert_eq!(why(&scratch, "stdlib")["outcome"], "cannot_tell");
    assert_eq!(why(&scratch, "example.test/other")["outcome"], "absent");
}

#[test]
fn a_name_that_is_not_found_brings_up_those_like_it() {
    let scratch = locked(&[]);
    for asked in ["Lodash", "lodash/fp"] {
        scratch.run(&format!("why {asked}")).succeeds().prints("similar names: lodash@4.17.20");
    }
}

#[test]
fn files_that_the_listing_left_out_could_hold_anything() {
    let scratch = locked(&[]);
    assert_eq!(why(&scratch, "flask")["outcome"], "absent");
    scratch.write(".venv/requirements.txt", "flask").commit();
    assert_eq!(why(&scratch, "flask")["outcome"], "cannot_tell");
}
