use codegenie_probe_common::testing::{assert_schema, gather, gather_in, mutated, repo, seeded};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

const LOCK: &str = include_str!("../../../fuzz/seeds/gradle_lock");
const CATALOG: &str = include_str!("../../../fuzz/seeds/gradle_catalog");
const GROOVY: &str = include_str!("../../../fuzz/seeds/gradle_groovy");
const KOTLIN: &str = include_str!("../../../fuzz/seeds/gradle_kotlin");
const CATALOG_FILE: &str = "gradle/libs.versions.toml";

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// The packages that a file of the project lists, and its dependencies without a version.
fn set_of(project: &Value, file: &str) -> Vec<String> {
    let project: Project = serde_json::from_value(project.clone()).unwrap();
    let listed =
        project.packages.iter().filter(|one| one.origins.iter().any(|origin| origin.file.as_deref() == Some(file)));
    let declared = project.importers.iter().flat_map(|importer| &importer.dependencies);
    let open =
        declared.filter(|one| one.file.as_deref() == Some(file) && one.resolved.is_none() && one.local.is_none());
    codegenie_probe_common::sorted(listed.map(|package| package.id()).chain(open.map(|one| one.name.clone())))
}

#[test]
fn a_locked_package_is_dev_if_only_tests_have_it() {
    let project = &gather::<GradleManifest>(&[("gradle.lockfile", LOCK)]).raw["projects"][0];
    assert_eq!(set_of(project, "gradle.lockfile"), ["g:ink@1.1", "g:ink@1.2", "g:nib@2.0", "g:proof@3.0"]);
    assert_eq!(column(&project["packages"], "dev"), json!([false, true, false, true]));
    assert_eq!(project["packages"][2]["origins"][0]["line"], 4);
    assert_eq!((&project["lockfile"], &project["incomplete"]), (&json!("gradle.lockfile"), &Value::Null));
}

#[test]
fn an_older_lockfile_is_named_for_its_configuration() {
    let project =
        &gather::<GradleManifest>(&[("gradle/dependency-locks/testRuntime.lockfile", "g:a:1\n")]).raw["projects"][0];
    assert_eq!((&project["path"], &project["packages"][0]["dev"]), (&json!("."), &json!(true)));
}

#[test]
fn a_catalog_gives_each_library_at_its_first_exact_version() {
    let project = &gather::<GradleManifest>(&[(CATALOG_FILE, CATALOG)]).raw["projects"][0];
    assert_eq!(set_of(project, CATALOG_FILE), ["g:blotter", "g:ink@1.0", "g:nib@2.0", "g:quill@1.5", "g:wax"]);
    assert_eq!(column(&project["packages"], "dev"), json!([null, null, null]));
}

#[test]
fn a_groovy_script_gives_its_literals_and_not_its_comments() {
    let found = gather::<GradleManifest>(&[("build.gradle", GROOVY)]);
    assert_eq!(found.diagnostics, []);
    let project = &found.raw["projects"][0];
    assert_eq!(set_of(project, "build.gradle"), ["g:bom@5", "g:ink@1.0", "g:nib", "g:press@4", "g:proof@3.0", "g:wax"]);
    assert_eq!(column(&project["packages"], "dev"), json!([false, false, false, true]));
    assert_eq!(project["files"], json!(["build.gradle"]));
}

#[test]
fn accessors_and_project_references_add_nothing_to_a_script() {
    let files = [
        ("settings.gradle.kts", "rootProject.name = \"desk\""),
        (CATALOG_FILE, CATALOG),
        ("app/build.gradle.kts", KOTLIN),
        ("paper-tray/build.gradle.kts", ""),
    ];
    let found = gather::<GradleManifest>(&files);
    assert_eq!(found.diagnostics, []);
    let project = &found.raw["projects"][0];
    assert_eq!(
        set_of(project, "app/build.gradle.kts"),
        ["g:proof@3.0", "g:seal@7", "org.jetbrains.kotlin:kotlin-test"]
    );
    assert_eq!(column(&project["importers"], "path"), json!([".", "app", "paper-tray"]));
    assert_eq!(project["importers"][0]["name"], "desk");
    let dependencies = &project["importers"][1]["dependencies"];
    let resolved = json!(["g:quill@1.5", "g:ink@1.0", "g:nib@2.0", null, null, "g:seal@7", "g:proof@3.0", null]);
    assert_eq!(column(dependencies, "resolved"), resolved);
    assert_eq!((&dependencies[3]["local"], &dependencies[4]["local"]), (&json!("paper-tray"), &json!("paper-tray")));
}

#[test]
fn settings_can_name_the_catalog_of_another_build() {
    let settings = "dependencyResolutionManagement { versionCatalogs { create(\"all\") { from(files(\"../gradle/libs.versions.toml\")) } } }";
    let files = [
        (CATALOG_FILE, CATALOG),
        ("logic/settings.gradle.kts", settings),
        ("logic/build.gradle", "dependencies { api all.ink }"),
    ];
    let found = gather::<GradleManifest>(&files);
    assert_eq!(found.diagnostics, []);
    assert_eq!(set_of(&found.raw["projects"][1], "../gradle/libs.versions.toml"), ["g:ink@1.0"]);
}

#[test]
fn a_script_with_a_dependency_that_is_not_literal_is_not_accounted_for() {
    let declarations = [
        "api \"g:a:$v\"",
        "api 'g:a:' + v",
        "api group: 'g', name: 'a', version: v",
        "api deps.a",
        "api libs.unknown",
        "api files('a.jar')",
        "api('g:a:1') { version { strictly '2' } }",
        "all.each { api it }",
        "if (x) { api helper() }",
        "addAll()",
    ];
    let elsewhere = [
        "dependencies.add('api', x)",
        "configurations.all { resolutionStrategy.force x }",
        "protoc { artifact = 'g:a:1' }",
        "apply from: 'https://scripts.example.test/a.gradle'",
        "versionCatalogs { libs { library('a', 'g', 'a').version('1') } }",
    ];
    for code in
        declarations.map(|one| format!("dependencies {{ {one} }}")).into_iter().chain(elsewhere.map(String::from))
    {
        let script = format!("dependencies {{ api 'g:known:1' }}\n{code}");
        let found = gather::<GradleManifest>(&[("build.gradle", &script), (CATALOG_FILE, "")]);
        assert_eq!(found.ids(), ["gradle_script.not_literal"], "{code}");
        assert_eq!(found.diagnostics[0].place.line, Some(2));
        assert_eq!(found.raw["projects"][0]["files"], json!([CATALOG_FILE]));
        assert_eq!(column(&found.raw["projects"][0]["packages"], "name"), json!(["g:known"]), "{code}");
    }
}

#[test]
fn with_a_lockfile_a_script_only_says_what_is_direct() {
    let script = "dependencies { implementation 'g:ink:1.0' }";
    let found = gather::<GradleManifest>(&[("gradle.lockfile", LOCK), ("build.gradle", script)]);
    assert_eq!(found.diagnostics, []);
    assert_eq!(set_of(&found.raw["projects"][0], "build.gradle"), [""; 0]);
    assert_eq!(column(&found.raw["projects"][0]["packages"], "direct"), json!([true, null, null, null]));
}

#[test]
fn what_no_lockfile_has_makes_a_build_incomplete_and_may_show_it_stale() {
    for (configuration, ids) in [("implementation", &["lockfile.out_of_date"][..]), ("kapt", &[])] {
        let script = format!("dependencies {{ {configuration} 'g:new:1' }}");
        let found = gather::<GradleManifest>(&[("gradle.lockfile", LOCK), ("build.gradle", &script)]);
        assert_eq!(found.ids(), ids);
        assert_eq!(set_of(&found.raw["projects"][0], "build.gradle"), ["g:new@1"]);
        assert_eq!(found.raw["projects"][0]["incomplete"], "nothing locks g:new, which build.gradle declares");
    }
}

#[test]
fn a_module_without_a_lockfile_makes_a_locked_build_incomplete() {
    let found = gather::<GradleManifest>(&[("settings.gradle", ""), ("gradle.lockfile", LOCK), ("a/build.gradle", "")]);
    assert_eq!(found.raw["projects"][0]["incomplete"], "a has no lockfile");
}

#[test]
fn a_broken_file_has_a_line_and_is_not_accounted_for() {
    let deep = format!("\n{}", "\"${".repeat(10_000));
    let cases = [
        ("gradle.lockfile", "g:a:1=x\ng:b=x", "gradle_lock.malformed"),
        (CATALOG_FILE, "[libraries]\na = { module = 'g:a', version.ref = 'none' }", "gradle_catalog.malformed"),
        ("build.gradle", "\ndependencies {\n", "gradle_script.malformed"),
        ("build.gradle", "\n<<<<<<< HEAD\n", "gradle_script.malformed"),
        ("build.gradle", &deep, "gradle_script.depth_cap_exceeded"),
    ];
    for (file, text, id) in cases {
        let found = gather::<GradleManifest>(&[(file, text)]);
        assert_eq!(found.ids(), [id]);
        assert_eq!(found.diagnostics[0].place.line, Some(2));
        assert_eq!(found.raw["projects"][0]["files"], json!([]));
    }
}

#[test]
fn properties_are_accounted_for_unless_they_hold_a_version() {
    let files =
        [("gradle.properties", "version=1.0\nandroid.useAndroidX=true\n"), ("a/gradle.properties", "ink = 1.2\n")];
    assert_eq!(gather::<GradleManifest>(&files).raw["other_files"], json!(["gradle.properties"]));
}

#[test]
fn the_projects_own_version_is_no_packages() {
    let is_read = |line| gather::<GradleManifest>(&[("gradle.properties", line)]).raw["other_files"].is_array();
    let own = ["VERSION_NAME=1.2.0-SNAPSHOT", "versionCode = 12", "project.version: 2.0", "android.minSdk=21"];
    for line in own.into_iter().chain(["POM_LICENCE_NAME=Some Licence, Version 2.0", "majorVersion=3"]) {
        assert!(is_read(line), "{line}");
    }
    for line in ["inkVersion=1.2", "VERSION_INK=1.2", "version.ink=1.2", "ink.version=+", "appCompatVersion=1.2"] {
        assert!(!is_read(line), "{line}");
    }
}

fn damaged() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    let samples =
        [("gradle.lockfile", LOCK), (CATALOG_FILE, CATALOG), ("build.gradle", GROOVY), ("build.gradle.kts", KOTLIN)];
    prop::sample::select(samples.to_vec()).prop_flat_map(|(file, sample)| (Just(file), mutated(sample)))
}

#[test]
fn a_plugin_that_is_fetched_is_a_tool_and_no_package() {
    let files = [
        ("build.gradle", "plugins {\n id 'java'\n id 'g.lint' version '1' apply false\n alias(libs.plugins.ink)\n}"),
        ("settings.gradle.kts", "plugins {\n id(\"g.scan\").version(\"2\")\n kotlin(\"jvm\")\n}"),
        (CATALOG_FILE, "[versions]\nv = '4'\n[plugins]\nink = 'g.ink:3'\nnib = { id = 'g.nib', version.ref = 'v' }"),
    ];
    let found = gather::<GradleManifest>(&files);
    let (tools, project) = (&found.slice["unlisted"], &found.raw["projects"][0]);
    assert_eq!(column(tools, "name"), json!(["g.lint", "g.ink", "g.nib", "g.scan", "org.jetbrains.kotlin.jvm"]));
    assert_eq!(column(tools, "specifier"), json!(["1", "3", "4", "2", null]));
    assert_eq!((project["unlisted"].as_array().unwrap().len(), &project["packages"]), (5, &json!([])));
}

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<UnlistedNames>("gradle_manifest");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_is_accounted_for_or_reported((file, bytes) in damaged()) {
        let found = gather_in::<GradleManifest>(&repo(&[(CATALOG_FILE, CATALOG)]).file(file, bytes));
        let is_accounted = found.raw["projects"][0]["files"].as_array().unwrap().contains(&json!(file));
        prop_assert_eq!(is_accounted, found.diagnostics.is_empty());
    }

    #[test]
    fn every_format_reads_a_coordinate_as_written(name in "[a-z][a-z.]{0,8}:[a-z][a-z-]{0,8}", version in "[0-9][0-9a-z.-]{0,8}") {
        let files = [
            ("gradle.lockfile", format!("{name}:{version}=api")),
            (CATALOG_FILE, format!("[libraries]\na = '{name}:{version}'")),
            ("build.gradle.kts", format!("dependencies {{ api(\"{name}:{version}\") }}")),
        ];
        for (file, text) in files {
            let found = gather::<GradleManifest>(&[(file, &text)]);
            prop_assert_eq!(set_of(&found.raw["projects"][0], file), [format!("{name}@{version}")]);
        }
    }
}
