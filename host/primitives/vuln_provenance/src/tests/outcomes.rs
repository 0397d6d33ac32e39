//! Found, absent or can't tell.

use super::*;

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

#[test]
fn a_stale_lockfile_or_an_entry_left_out_is_a_doubt() {
    let warned = |id| {
        let warning =
            json!({"probe": "acme.graph", "severity": "warning", "id": id, "path": "some.lock", "message": "m"});
        snapshot_of("pypi", json!([locked("idna@3.6")]), &[], json!([warning, warning]))
    };
    for id in ["lockfile.out_of_date", "requirements.unnamed", "uv_lock.incomplete"] {
        assert_eq!(outcome(&warned(id), "idna@3.7"), (Outcome::CannotTell, vec![Cause::FileInDoubt]), "{id}");
        assert_eq!(answers(&warned(id), "bar").doubts[0].path.as_deref(), Some("some.lock"));
        assert_eq!(outcome(&warned(id), "pkg:npm/bar").0, Outcome::Absent);
    }
    assert_eq!(outcome(&warned("ports.too_many"), "bar").0, Outcome::Absent);
}

#[test]
fn a_version_is_understood_as_other_tools_write_it_or_refused() {
    let pypi = snapshot("pypi", locked("idna@3.6"), &[]);
    for asked in ["idna:3.6", "idna 3.6", "idna: 3.6", "idna (3.6)", "idna:<4", "idna ^3.1", "idna >= 3, < 4"] {
        assert_eq!(found(&pypi, asked), ["idna@3.6"], "{asked}");
    }
    assert_eq!(outcome(&pypi, "idna:3.7").0, Outcome::Absent);
    assert_eq!(outcome(&pypi, "idna:newest").0, Outcome::CannotTell);
    for asked in ["idna three", "idna,six", "\"idna\"", "pkg:idna"] {
        assert!(why(&Evidence::new(&pypi, None, None).unwrap(), Some(asked), None).is_err(), "{asked}");
    }

    let maven = snapshot("maven", locked("g:a@1.0 g:3d@2"), &[]);
    for asked in
        ["g:a:1.0", "a:1.0", "g/a", "g:a:jar:1.0:compile", "g:a:jar:tests:1.0", "g:a:1.0:tests@zip", "g:a:[1,2)"]
    {
        assert_eq!(found(&maven, asked), ["g:a@1.0"], "{asked}");
    }
    assert_eq!([found(&maven, "g:3d"), found(&maven, "g:3d:2")], [["g:3d@2"]; 2]);
    assert_eq!(outcome(&maven, "g:a:1.1").0, Outcome::Absent);
}
