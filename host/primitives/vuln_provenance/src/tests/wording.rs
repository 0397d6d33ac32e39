//! What an answer says beside its chains.

use super::*;

fn origin(snapshot: &Snapshot, asked: &str) -> Provenance {
    answers(snapshot, asked).results.remove(0).provenance
}

#[test]
fn a_file_without_edges_is_not_taken_for_a_stale_one() {
    let mut project = locked("example.test/trie@v0.2.0");
    project["packages"][0]["direct"] = json!(false);
    let Provenance::AppTransitive(found) = origin(&snapshot("golang", project.clone(), &[]), "*/trie") else {
        panic!()
    };
    assert_eq!(found.notes, ["that file does not record which dependency needs it"]);
    assert_eq!(found.confidence, crate::Confidence::High);

    project["packages"][0]["dependencies"] = json!([]);
    let Provenance::AppTransitive(found) = origin(&snapshot("golang", project, &[]), "*/trie") else { panic!() };
    assert_eq!(found.notes, ["no dependency is known to lead to it; refreshing that file may drop it"]);
}

#[test]
fn a_catalog_entry_is_one_row_and_ships_if_any_use_does() {
    let answer = |kinds: &[Option<&str>], resolved: Option<&str>| {
        let declared = |kind| json!({"name": "g:a", "type": kind, "resolved": resolved, "file": "libs.versions.toml"});
        let mut project = locked(resolved.unwrap_or_default());
        project["importers"] = json!([{"path": ".", "dependencies": kinds.iter().map(declared).collect::<Value>()}]);
        let Provenance::AppDirect(found) = origin(&snapshot("maven", project, &[]), "g:a") else { panic!() };
        let rows = crate::Declaration::distinct(&found.declarations);
        (found.dev, rows.iter().map(|row| row.dev).collect::<Vec<_>>())
    };
    for resolved in [Some("g:a@1"), None] {
        assert_eq!(answer(&[None, Some("dev"), Some("runtime")], resolved), (Some(false), vec![Some(false)]));
        assert_eq!(answer(&[Some("dev"), None], resolved), (None, vec![None]));
    }
}

#[test]
fn a_tag_without_an_order_is_said_to_be_beyond_comparing() {
    assert_eq!(
        answers(&snapshot("docker", locked("php@8.3-apache"), &[]), "php@<8.2").warnings,
        ["`php@8.3-apache` may be `<8.2`: `8.3-apache` can't be compared with other versions"]
    );
}

#[test]
fn a_version_that_is_kept_in_another_file_names_it() {
    let declared = |name, id: Option<&str>, file: Option<&str>| {
        json!({
            "name": name, "resolved": id, "file": "App.csproj", "version_file": file,
        })
    };
    let central = Some("../Central.props");
    let mut project = locked("Alpha@1 Beta@1");
    let declared = [
        declared("alpha", Some("Alpha@1"), central),
        declared("Beta", Some("Beta@1"), None),
        declared("Open", None, central),
    ];
    project["path"] = json!("app");
    project["importers"] = json!([{"path": "app", "dependencies": declared}]);
    let nuget = snapshot("nuget", project, &[]);
    for (name, expected) in [("Alpha", Some("Central.props")), ("Open", Some("Central.props")), ("Beta", None)] {
        let Provenance::AppDirect(found) = origin(&nuget, name) else { panic!() };
        assert_eq!((found.manifest_path.as_str(), found.version_file.as_deref()), ("app/App.csproj", expected));
    }
}

#[test]
fn what_modules_inherit_is_one_answer_that_names_the_parent() {
    let module = |folder| {
        let declared = json!([{"name": "g:a", "resolved": "g:a@1", "inherited_from": "../pom.xml"}]);
        let packages = json!([{"name": "g:a", "version": "1", "origins": [{"file": "pom.xml"}]}]);
        json!({"path": folder, "importers": [{"path": folder, "dependencies": declared}], "packages": packages})
    };
    let maven = snapshot_of("maven", json!([module("api"), module("web")]), &[], json!([]));
    assert_eq!(found(&maven, "g:a").len(), 1);
    let Provenance::AppDirect(found) = origin(&maven, "g:a") else { panic!() };
    assert_eq!(found.manifest_path, "pom.xml");
}

#[test]
fn what_one_lockfile_copies_from_another_is_not_direct() {
    let mut project = locked("press@1 stencil@2");
    project["packages"][0]["dependencies"] = json!(["stencil@2"]);
    project["packages"][1]["origins"] = json!([{}, {"file": "docs.txt"}]);
    let declared = json!([
        {"name": "press", "resolved": "press@1", "file": "docs.in"},
        {"name": "stencil", "resolved": "stencil@2", "file": "some.lock", "inherited_from": "docs.txt"},
    ]);
    project["importers"] = json!([{"path": ".", "dependencies": declared}]);
    let Provenance::AppTransitive(found) = origin(&snapshot("pypi", project, &[]), "stencil") else { panic!() };
    assert_eq!((found.manifest_path.as_str(), found.chain.join(" ").as_str()), ("docs.in", "press@1 stencil@2"));
}

#[test]
fn a_version_that_only_the_question_names_is_not_drawn() {
    for specifier in [None, Some("${outside}")] {
        let declared = json!([{"name": "g:a", "specifier": specifier}]);
        let maven =
            snapshot("maven", json!({"path": ".", "importers": [{"path": ".", "dependencies": declared}]}), &[]);
        let Provenance::AppDirect(found) = origin(&maven, "a@2.9.0") else { panic!() };
        assert_eq!((found.package.as_str(), found.confidence), ("g:a", crate::Confidence::Unavailable));
        let warning = "`g:a` may be `2.9.0`: `pom.xml` names no version, and nothing in the repository gives one";
        assert_eq!(answers(&maven, "a@2.9.0").warnings.last().unwrap(), warning);
    }
}
