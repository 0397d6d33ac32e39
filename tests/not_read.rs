//! No report gives an all-clear without naming the manifests and lockfiles that it did not read.

use serde_json::json;

use crate::support::*;

/// One file of each of several ecosystems that no built-in probe reads.
const MANIFESTS: [&str; 11] = [
    "Package.swift",
    "Podfile",
    "api/app.cabal",
    "build.sbt",
    "conanfile.txt",
    "deno.json",
    "environment.yml",
    "infra/main.tf",
    "mix.exs",
    "pubspec.yaml",
    "setup.py",
];

fn mixed() -> Scratch {
    let scratch = Scratch::healthy();
    for file in MANIFESTS {
        scratch.write(file, "1");
    }
    scratch
}

fn unread_paths(scratch: &Scratch, flags: &str) -> Vec<String> {
    items(&scratch.gather(flags).0["not_read"]).iter().map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_report_names_each_file() {
    let scratch = mixed();
    scratch.write("../osv.json", json!({"id": "TEST-2026-0001"}).to_string()).commit();
    assert_eq!(unread_paths(&scratch, ""), MANIFESTS);
    let printed = |line| scratch.run(line).succeeds();
    let reports = [
        printed("gather").stdout,
        printed("gather --format markdown").stdout,
        printed("gather --format cyclonedx").stdout,
        printed("gather --format cyclonedx").stderr,
        printed("gather --format sarif").stderr,
        printed("why --advisories ../osv.json").prints("No package that was read is affected").stdout,
        printed("why --advisories ../osv.json --format json").stdout,
        printed("why log4j").stdout,
        printed("diff HEAD").stdout,
        printed("diff HEAD --format markdown").stdout,
        printed("diff HEAD --format json").stdout,
    ];
    for report in reports {
        assert!(MANIFESTS.iter().all(|file| report.contains(file)), "{report}");
    }
}

#[test]
fn fixtures_installed_dependencies_and_what_a_graph_read_are_left_out() {
    let scratch = Scratch::healthy();
    for file in ["testdata/mix.exs", "Pods/a/Podfile", "deps/mix.exs", "Podfile", "Pods/mix.exs"] {
        scratch.write(file, "{}");
    }
    scratch.write("requirements.txt", "-r requirements/base.txt\n").write("requirements/base.txt", "flask==3.0.0\n");
    assert_eq!(unread_paths(&scratch, ""), ["Podfile", "Pods/mix.exs", "deps/mix.exs"]);
}

#[test]
fn what_a_probe_could_not_read_or_was_not_run_on_counts() {
    let scratch = Scratch::healthy();
    assert_eq!(unread_paths(&scratch, "--skip node_manifest"), ["package.json"]);
    scratch.write("package-lock.json", "{").write("tool/package.json", "{");
    assert_eq!(unread_paths(&scratch, ""), ["package-lock.json", "tool/package.json"]);
}

#[test]
fn a_changed_new_or_removed_manifest_is_unjudged_and_passes_a_severity() {
    type Edit = fn(&Scratch) -> &Scratch;
    let edits: [(&str, Edit); 3] = [
        ("api/app.cabal", |scratch| scratch.write("api/app.cabal", "2")),
        ("Gemfile", |scratch| scratch.write("Gemfile", "1")),
        ("Podfile", |scratch| scratch.remove("Podfile")),
    ];
    for (file, edit) in edits {
        let scratch = mixed();
        scratch.commit();
        let printed = edit(&scratch).run("diff HEAD --only node_manifest --fail-on low,package.*").succeeds().stdout;
        // The other place is the whole repository, for the rules of the probes that are left out.
        assert!(printed.starts_with("2 places cannot be judged") && !printed.contains("No changes"), "{printed}");
        scratch.run("diff HEAD --format sarif").succeeds().prints(file);
        scratch.run("diff HEAD --fail-on package.added").exits(7, &format!("cannot be judged for {file}"));
    }
}

#[test]
fn a_changed_lockfile_fails_every_gate_unless_its_probe_is_left_out() {
    let scratch = mixed();
    scratch.write("mix.lock", "1").commit();
    scratch.run("diff HEAD --fail-on high").succeeds().prints("No changes");
    scratch.write("mix.lock", "2").run("diff HEAD --fail-on high").exits(7, "coverage.lost");
    scratch.run("diff HEAD --fail-on high --skip unread_lockfiles").succeeds().prints("1 place cannot be judged");
}

#[test]
fn a_file_that_may_hold_secrets_gets_no_digest_and_so_is_never_the_same() {
    let scratch = Scratch::healthy();
    scratch.write(".aws/main.tf", "1").commit();
    assert_eq!(scratch.gather("").0["not_read"][0]["sha256"], json!(null));
    scratch.run("diff HEAD").succeeds().prints("it can't be read, so it may have changed");
}
