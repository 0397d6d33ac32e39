use codegenie_probe_common::testing::{assert_schema, gather, gather_in, mutated, repo, seeded};
use codegenie_sdk::graph::{Graph, Project, Role, Unlisted, UnlistedNames};
use codegenie_sdk::testing::Gathered;
use proptest::prelude::*;

use crate::MavenManifest;

/// The elements of `group:artifact:version:scope`, without the empty ones.
fn parts(text: &str) -> String {
    let parts = ["groupId", "artifactId", "version", "scope", "type", "classifier"].into_iter().zip(text.split(':'));
    parts.filter(|(_, text)| !text.is_empty()).map(|(tag, text)| format!("<{tag}>{text}</{tag}>")).collect()
}

fn pom(coordinates: &str, sections: &[&str]) -> String {
    format!("<project>{}\n{}</project>", parts(coordinates), sections.concat())
}

fn parent(coordinates: &str) -> String {
    format!("<parent>{}</parent>", parts(coordinates))
}

fn needs(entries: &[&str]) -> String {
    let entries: String = entries.iter().map(|entry| format!("<dependency>{}</dependency>\n", parts(entry))).collect();
    format!("<dependencies>{entries}</dependencies>")
}

fn manages(entries: &[&str]) -> String {
    format!("<dependencyManagement>{}</dependencyManagement>", needs(entries))
}

fn properties(pairs: &[(&str, &str)]) -> String {
    let pairs: String = pairs.iter().map(|(name, value)| format!("<{name}>{value}</{name}>")).collect();
    format!("<properties>{pairs}</properties>")
}

fn project(gathered: &Gathered, folder: &str) -> Project {
    let graph: Graph = serde_json::from_value(gathered.raw.clone()).unwrap();
    graph.projects.into_iter().find(|project| project.path == folder).unwrap()
}

/// Each dependency as its package, its folder or its specifier.
fn listed(gathered: &Gathered, folder: &str) -> Vec<String> {
    let project = project(gathered, folder);
    let dependencies = project.importers[0].dependencies.iter();
    let described = dependencies.map(|one| match (&one.resolved, &one.local) {
        (Some(id), _) if project.packages.iter().any(|it| it.id() == *id && it.dev == Some(true)) => {
            format!("{id} dev")
        }
        (Some(id), _) => id.clone(),
        (_, Some(folder)) => format!("{} in {folder}", one.name),
        _ => format!("{} {}", one.name, one.specifier.as_deref().unwrap_or("?")),
    });
    described.collect()
}

#[test]
fn only_an_exact_version_makes_a_package() {
    let entries = ["g:a:1.0", "g:b:[1.2]", "g:c:[1,2)", "g:d:LATEST", "g:e:${outside}", "g:f", "g:h:2:test"];
    let gathered = gather::<MavenManifest>(&[("pom.xml", &pom("own:app:1", &[&needs(&entries)]))]);
    let expected = ["g:a@1.0", "g:b@1.2", "g:c [1,2)", "g:d LATEST", "g:e ${outside}", "g:f ?", "g:h@2 dev"];
    assert_eq!(listed(&gathered, "."), expected);
    assert_eq!(project(&gathered, ".").packages[1].origins[0].line, Some(3));
    assert!(gathered.diagnostics.is_empty());
}

#[test]
fn a_child_inherits_and_its_own_values_win() {
    let root = pom(
        "own:root:${revision}",
        &[
            "<licenses><license><name>MIT</name></license><license><name>Apache-2.0</name></license></licenses>",
            &properties(&[("revision", "7"), ("v", "1"), ("scala", "2")]),
            &manages(&["g:managed:${v}:test", "g:x_${scala}:5", "${project.groupId}:lib:${project.version}"]),
            &needs(&["g:shared:${v}", "g:replaced:1"]),
        ],
    );
    let entries = ["g:managed", "g:replaced:2", "g:x_3", "own:lib", "own:root:6"];
    let own = properties(&[("v", "9"), ("scala", "3")]);
    let app = pom(":app", &[&parent("own:root:${revision}"), &own, &needs(&entries)]);
    let lib = pom(":lib", &[&parent("own:root:7")]);
    let gathered = gather::<MavenManifest>(&[("pom.xml", &root), ("app/pom.xml", &app), ("far/lib/pom.xml", &lib)]);
    let expected = ["g:managed@9 dev", "g:replaced@2", "g:shared@9", "g:x_3@5", "own:lib in far/lib", "own:root@6"];
    assert_eq!(listed(&gathered, "app"), expected);
    assert_eq!(listed(&gathered, "far/lib"), ["g:replaced@1", "g:shared@1"]);
    let app = project(&gathered, "app");
    assert_eq!(app.importers[0].license.as_deref(), Some("MIT OR Apache-2.0"));
    assert_eq!(app.packages[2].origins[0].line, None);
}

#[test]
fn a_parent_of_another_version_is_outside_the_repository() {
    let root = pom("own:root:2", &[&manages(&["g:a:1"])]);
    let app = pom(":app", &[&parent("own:root:1"), &needs(&["g:a"])]);
    assert_eq!(listed(&gather::<MavenManifest>(&[("pom.xml", &root), ("app/pom.xml", &app)]), "app"), ["g:a ?"]);
}

#[test]
fn a_parent_may_have_another_name_or_be_inferred() {
    let root = pom("own:root:2", &[&needs(&["g:a:${project.version}"])]);
    let app = pom(":app", &["<parent><relativePath>..\\parent.xml</relativePath></parent>"]);
    let gathered = gather::<MavenManifest>(&[("parent.xml", &root), ("app/pom.xml", &app)]);
    assert_eq!(listed(&gathered, "app"), ["g:a@2"]);
    assert_eq!(project(&gathered, "app").accounted_files(), ["pom.xml", "../parent.xml"]);
}

#[test]
fn a_bom_uses_its_own_properties_and_yields_to_the_importer() {
    let first =
        pom("own:first:1", &[&properties(&[("v", "1")]), &manages(&["g:a:${v}", "g:b:1", "own:deep:1:import:pom"])]);
    let second = pom("own:second:1", &[&manages(&["g:a:2", "g:c:2", "g:d:2", "g:d:3"])]);
    let deep = pom("own:deep:1", &[&manages(&["g:c:3"])]);
    let managed = manages(&["own:first:1:import:pom", "own:second:1:import:pom", "g:b:4"]);
    let app = pom("own:app:1", &[&properties(&[("v", "9")]), &managed, &needs(&["g:a", "g:b", "g:c", "g:d"])]);
    let files = [("1/pom.xml", &*first), ("2/pom.xml", &second), ("3/pom.xml", &deep), ("pom.xml", &app)];
    assert_eq!(listed(&gather::<MavenManifest>(&files), "."), ["g:a@1", "g:b@4", "g:c@3", "g:d@2"]);
}

#[test]
fn only_default_profiles_count_and_dev_means_every_listing() {
    let active = "<activation><activeByDefault>true</activeByDefault></activation>";
    let (on, off) = (needs(&["g:a:1:test::tests", "g:b:2"]), needs(&["g:c:1"]));
    let profiles = format!("<profiles><profile>{active}{on}</profile><profile>{off}</profile></profiles>");
    let gathered =
        gather::<MavenManifest>(&[("pom.xml", &pom("own:app:1", &[&needs(&["g:a:1", "g:b:1"]), &profiles]))]);
    assert_eq!(listed(&gathered, "."), ["g:a@1", "g:a@1", "g:b@2"]);
}

#[test]
fn loops_are_diagnostics_and_cost_only_themselves() {
    let looping = properties(&[("a", "${b}${b}"), ("b", "${a}${a}")]);
    for section in [looping, parent("own:app:1"), manages(&["own:app:1:import:pom"])] {
        let text = pom("own:app:1", &[&section, &needs(&["g:a:${a}", "g:b:1"])]);
        let gathered = gather::<MavenManifest>(&[("pom.xml", &text)]);
        assert_eq!(gathered.ids(), ["pom.depth_cap_exceeded"]);
        assert_eq!(listed(&gathered, "."), ["g:a ${a}", "g:b@1"]);
    }
}

#[test]
fn an_unknown_name_is_no_package() {
    let gathered = gather::<MavenManifest>(&[("pom.xml", &pom("own:app:1", &[&needs(&["g:a_${scala}:1"])]))]);
    assert_eq!((gathered.ids(), listed(&gathered, ".")), (vec!["pom.name_unknown"], vec!["g:a_${scala} 1".to_owned()]));
}

#[test]
fn a_broken_parent_costs_only_itself_and_fixtures_are_skipped() {
    let app = pom(":app", &[&parent("own:root:1"), &needs(&["g:a:1"])]);
    let files = [("pom.xml", "<project>\n</wrong>"), ("app/pom.xml", &app), ("testdata/pom.xml", &app)];
    let gathered = gather::<MavenManifest>(&files);
    assert_eq!((gathered.ids(), gathered.diagnostics[0].place.line), (vec!["pom.malformed"], Some(2)));
    assert_eq!(gathered.raw["projects"].as_array().unwrap().len(), 1);
    assert_eq!(listed(&gathered, "app"), ["g:a@1"]);
}

#[test]
fn a_dependency_names_the_poms_that_hold_it_and_its_version() {
    let shared = [properties(&[("v", "1")]), manages(&["g:managed:2"]), needs(&["g:inherited:3", "g:tuned:${w}"])];
    let root = pom("own:root:1", &[&shared.concat()]);
    let own = [parent("own:root:1"), properties(&[("w", "5")]), needs(&["g:managed", "g:own:4", "g:property:${v}"])];
    let gathered = gather::<MavenManifest>(&[("pom.xml", &root), ("app/pom.xml", &pom(":app", &[&own.concat()]))]);
    let app = project(&gathered, "app");
    let files =
        app.importers[0].dependencies.iter().map(|one| (one.inherited_from.as_deref(), one.version_file.as_deref()));
    let above = Some("../pom.xml");
    assert_eq!(
        Vec::from_iter(files),
        [(above, None), (None, above), (None, None), (None, above), (above, Some("pom.xml"))]
    );
}

#[test]
fn a_profile_or_an_outside_parent_or_bom_makes_it_and_its_modules_incomplete() {
    let profile = format!("<profiles><profile>{}</profile></profiles>", needs(&["g:a:1"]));
    let outside = Some("pom.xml builds on g:a, which is outside the repository");
    let module = pom(":app", &[&parent("own:root:1")]);
    for (section, expected) in [
        (profile, Some("a profile of pom.xml depends on g:a")),
        (parent("g:a:1"), outside),
        (manages(&["g:a:1:import:pom"]), outside),
        (manages(&["g:a:1"]), None),
    ] {
        let gathered =
            gather::<MavenManifest>(&[("pom.xml", &pom("own:root:1", &[&section])), ("app/pom.xml", &module)]);
        let [root, app] = [".", "app"].map(|folder| project(&gathered, folder));
        assert_eq!([root.incomplete.as_deref(), app.incomplete.as_deref()], [expected; 2]);
        assert_eq!((root.packages.len(), root.unlisted.len(), app.unlisted.len()), (0, expected.iter().len(), 0));
    }
}

#[test]
fn a_plugin_and_what_it_needs_are_tools() {
    let excluded = format!("<configuration><exclude>{}</exclude></configuration>", parts("g:out"));
    let build = format!(
        "<build><plugins><plugin>{}{}{excluded}</plugin></plugins></build>",
        parts(":jar:${v}"),
        needs(&["g:a"])
    );
    let gathered = gather::<MavenManifest>(&[("pom.xml", &pom("own:app:1", &[&properties(&[("v", "3")]), &build]))]);
    let tool = |name, version: Option<&str>| Unlisted::new("pom.xml", name, version.map(str::to_owned), Role::Tool);
    let expected = [tool("g:a", None), tool("org.apache.maven.plugins:jar", Some("3"))];
    let project = project(&gathered, ".");
    assert_eq!((&project.unlisted[..], project.incomplete, project.packages.len()), (&expected[..], None, 0));
    assert_eq!(gathered.slice["unlisted"], serde_json::json!(expected));
}

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<UnlistedNames>("maven_manifest");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_pom_is_a_project_or_a_diagnostic(bytes in mutated(include_str!("../../../fuzz/seeds/pom"))) {
        let gathered = gather_in::<MavenManifest>(&repo(&[]).file("pom.xml", bytes));
        prop_assert!(gathered.raw["projects"][0].is_object() || !gathered.diagnostics.is_empty());
    }

    #[test]
    fn a_version_comes_back_through_a_property(version in "[0-9][0-9A-Za-z.+-]{0,12}") {
        let text = pom("own:app:1", &[&properties(&[("v", &version)]), &manages(&["g:a:${v}"]), &needs(&["g:a"])]);
        prop_assert_eq!(listed(&gather::<MavenManifest>(&[("pom.xml", &text)]), "."), [format!("g:a@{version}")]);
    }
}
