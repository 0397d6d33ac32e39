//! Found, absent or can't tell.

use super::*;
use crate::{Answers, Cause, Outcome};

fn locked(ids: &str) -> Value {
    let packages = ids.split(' ').filter_map(|id| id.rsplit_once('@'));
    let packages: Value = packages.map(|(name, version)| json!({"name": name, "version": version})).collect();
    json!({"path": ".", "lockfile": "some.lock", "packages": packages})
}

fn answers(snapshot: &Snapshot, asked: &str) -> Answers {
    why(&Evidence::new(snapshot, None, None).unwrap(), Some(asked), None).unwrap()
}

#[track_caller]
fn found(snapshot: &Snapshot, asked: &str) -> Vec<String> {
    let answers = answers(snapshot, asked);
    assert_eq!(answers.outcome, Outcome::Found, "{asked}");
    answers.results.into_iter().map(|one| one.package).collect()
}

fn outcome(snapshot: &Snapshot, asked: &str) -> (Outcome, Vec<Cause>) {
    let answers = answers(snapshot, asked);
    (answers.outcome, answers.doubts.iter().map(|doubt| doubt.cause).collect())
}

#[test]
fn a_range_or_a_glob_picks_packages() {
    let npm = snapshot("npm", locked("lodash@3.10.1 lodash@4.17.20 lodash@4.17.21 @next/env@14.0.0 next@14.0.0"), &[]);
    assert_eq!(found(&npm, "lodash@<4.17.21"), ["lodash@3.10.1", "lodash@4.17.20"]);
    for asked in ["lodash@>=4 <4.17.21", "lodash@>=4,<4.17.21", "lodash>=4,<4.17.21", "pkg:npm/lodash@>=4 <4.17.21"] {
        assert_eq!(found(&npm, asked), ["lodash@4.17.20"]);
    }
    assert_eq!(found(&npm, "lodash@3"), ["lodash@3.10.1"]);
    assert_eq!(found(&npm, "@next/*"), ["@next/env@14.0.0"]);
    assert_eq!(outcome(&npm, "@next/*@<14"), (Outcome::Absent, vec![]));
    assert!(why(&Evidence::new(&npm, None, None).unwrap(), Some("lodash@<"), None).is_err());

    let maven = snapshot("maven", locked("org.example:log-core@2.14.1"), &[]);
    assert_eq!(found(&maven, "log-core@[2.0-beta9,2.15)"), ["org.example:log-core@2.14.1"]);
    let pypi = snapshot("pypi", locked("zope-event@5.0"), &[]);
    assert_eq!(found(&pypi, "Zope.*==5.0.0"), ["zope-event@5.0"]);
}

#[test]
fn a_version_that_has_no_place_is_not_absent() {
    let npm = snapshot("npm", locked("lodash@github:a/b#main ms@2.1.3"), &[]);
    for asked in ["lodash@<4.17.21", "lodash@4.17.20", "ms@<soon"] {
        assert_eq!(outcome(&npm, asked), (Outcome::CannotTell, vec![Cause::VersionNotJudged]), "{asked}");
    }
    assert_eq!(found(&npm, "lodash@github:a/b#main").len(), 1);
}

#[test]
fn an_unlocked_range_that_may_overlap_is_not_found_and_not_absent() {
    let declared = json!([{"name": "requests", "specifier": ">=2.30"}]);
    let pypi = snapshot("pypi", json!({"path": ".", "importers": [{"path": ".", "dependencies": declared}]}), &[]);
    for asked in ["requests<2.31", "requests@2.31.0"] {
        let causes = vec![Cause::ProjectIncomplete, Cause::VersionNotJudged];
        assert_eq!(outcome(&pypi, asked), (Outcome::CannotTell, causes), "{asked}");
    }
    assert_eq!(outcome(&pypi, "requests<2.30"), (Outcome::CannotTell, vec![Cause::ProjectIncomplete]));
    assert_eq!(outcome(&pypi, "pkg:npm/lodash"), (Outcome::Absent, vec![]));
    assert_eq!(found(&pypi, "requests"), ["requests"]);
}

#[test]
fn an_unread_file_counts_if_it_could_hold_the_package() {
    let cannot_tell = (Outcome::CannotTell, vec![Cause::FileNotRead]);
    let beside_maven = snapshot("npm", locked("ms@2.1.3"), &[("pom.xml", "maven")]);
    assert_eq!(outcome(&beside_maven, "lodash"), cannot_tell);
    assert_eq!(outcome(&beside_maven, "pkg:npm/lodash"), (Outcome::Absent, vec![]));
    assert_eq!(answers(&beside_maven, "lodash").warnings_beside_unread_files(), [""; 0]);
    let beside_deno = snapshot("npm", locked("ms@2.1.3"), &[("deno.json", "deno")]);
    assert_eq!(outcome(&beside_deno, "pkg:npm/lodash"), cannot_tell);
}

#[test]
fn a_lockfile_that_may_be_short_says_why() {
    let mut project = locked("example.test/a@v1.0.0");
    project["incomplete"] = json!("it is old");
    let answers = answers(&snapshot("golang", project, &[]), "example.test/b");
    assert_eq!(answers.outcome, Outcome::CannotTell);
    assert_eq!(answers.warnings, ["indirect packages may be missing in `.` (golang): it is old"]);
}
