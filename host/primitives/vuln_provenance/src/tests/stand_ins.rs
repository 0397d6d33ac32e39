//! Names that no graph lists, and that are still not absent.

use super::*;

#[test]
fn a_name_that_a_package_or_the_project_stands_for_is_doubted() {
    let mut project = locked("farm/barn@2.0.0");
    project["packages"][0]["stands_for"] = json!(["farm/loft"]);
    project["importers"] = json!([{"path": ".", "stands_for": ["farm/door"]}]);
    let composer = snapshot("composer", project, &[]);
    assert_eq!(
        answers(&composer, "Farm/Loft@<3").warnings,
        ["`some.lock` takes `farm/loft` from `farm/barn@2.0.0`, which may hold any version of it"]
    );
    assert_eq!(answers(&composer, "farm/door").doubts[0].path.as_deref(), Some("composer.json"));
    for (name, expected) in
        [("farm/loft", Outcome::CannotTell), ("farm/door", Outcome::CannotTell), ("farm/gate", Outcome::Absent)]
    {
        assert_eq!(outcome(&composer, name).0, expected, "{name}");
        for asked in [None, Some(name), Some("TEST-2026-0001")] {
            assert_eq!(against_advisory(&composer, "Packagist", name, asked), expected, "{name} {asked:?}");
        }
    }
    assert_eq!(outcome(&composer, "pkg:npm/farm/loft").0, Outcome::Absent);
}

#[test]
fn bundler_comes_with_the_toolchain_of_a_ruby_project() {
    let ruby = snapshot("gem", locked("coin@1.0.5"), &[]);
    assert_eq!(outcome(&ruby, "bundler@<2.2.33"), (Outcome::CannotTell, vec![Cause::VersionNotJudged]));
    assert_eq!(against_advisory(&ruby, "RubyGems", "bundler", None), Outcome::CannotTell);
    assert_eq!(against_advisory(&ruby, "RubyGems", "purse", None), Outcome::Absent);
    assert_eq!(outcome(&snapshot("npm", locked("ms@2.1.3"), &[]), "bundler").0, Outcome::Absent);
}

#[test]
fn an_import_path_is_found_in_the_longest_module_above_it() {
    let go = snapshot("golang", locked("example.test/net@v0.7.0 example.test/net/dns@v1.0.0 trace.test@v0.1.0"), &[]);
    for asked in ["example.test/net/http2", "pkg:golang/example.test/net/http2/hpack", "example.test/net/http2@<0.17"] {
        assert_eq!(found(&go, asked), ["example.test/net@v0.7.0"]);
    }
    for asked in ["example.test/net/dns", "example.test/net/dns/zone"] {
        assert_eq!(found(&go, asked), ["example.test/net/dns@v1.0.0"]);
    }
    assert_eq!(
        answers(&go, "trace.test/span").warnings,
        ["`trace.test/span` is taken for a part of `trace.test`; whether it is imported is not known"]
    );
    for asked in ["example.test/network", "example.test/net/v2/http2", "example.test/net/http2@>=0.17", "example.test"]
    {
        assert_eq!(outcome(&go, asked), (Outcome::Absent, vec![]), "{asked}");
    }
    assert_eq!(against_advisory(&go, "Go", "example.test/net", Some("example.test/net/http2")), Outcome::Found);
    assert_eq!(outcome(&snapshot("npm", locked("lodash@4.17.20"), &[]), "lodash/fp").0, Outcome::Absent);
}

#[test]
fn an_import_path_in_a_replaced_module_is_doubted() {
    let mut project = locked("example.test/fork@v1.0.1");
    let declared = json!([{"name": "example.test/codec", "resolved": "example.test/fork@v1.0.1"}]);
    project["importers"] = json!([{"path": ".", "dependencies": declared}]);
    assert_eq!(outcome(&snapshot("golang", project, &[]), "example.test/codec/json").0, Outcome::CannotTell);
}

#[test]
fn a_tool_is_no_package_and_is_absent_only_at_another_version() {
    let mut project = locked("idna@3.6");
    let tool = |name, specifier| json!({"path": "tox.ini", "name": name, "specifier": specifier, "role": "tool"});
    project["unlisted"] = json!([tool("pytest", "==7.0.0"), tool("idna", ">=2")]);
    let pypi = snapshot("pypi", project, &[]);
    assert_eq!(
        answers(&pypi, "PyTest").warnings,
        ["`tox.ini` declares `pytest` at `==7.0.0` as a build or test tool, which is not listed as a package"]
    );
    assert_eq!(outcome(&pypi, "pytest<8"), (Outcome::CannotTell, vec![Cause::DeclaredNotListed]));
    assert_eq!(outcome(&pypi, "pytest@8.0.0"), (Outcome::Absent, vec![]));
    assert_eq!(outcome(&pypi, "idna"), (Outcome::Found, vec![Cause::DeclaredNotListed]));
    assert_eq!(against_advisory(&pypi, "PyPI", "pytest", None), Outcome::CannotTell);
    assert_eq!(against_advisory(&pypi, "PyPI", "nose", None), Outcome::Absent);
}
