use codegenie_probe_common::testing::{gather, gather_in, mutated, repo, seeded};
use codegenie_sdk::graph::{Graph, Project};
use codegenie_sdk::testing::Gathered;
use proptest::prelude::*;

use crate::NugetManifest;

const LOCK: &str = include_str!("../../../fuzz/seeds/nuget_lock");
const PROJECT: &str = include_str!("../../../fuzz/seeds/msbuild");
const CONFIG: &str = include_str!("../../../fuzz/seeds/packages_config");

fn build_file(properties: &str, items: &str) -> String {
    format!("<Project><PropertyGroup>{properties}</PropertyGroup>\n<ItemGroup>{items}</ItemGroup></Project>")
}

fn needs(name: &str, version: &str) -> String {
    build_file("", &format!("<PackageReference Include='{name}' Version='{version}'/>"))
}

fn project(gathered: &Gathered, folder: &str) -> Project {
    let graph: Graph = serde_json::from_value(gathered.raw.clone()).unwrap();
    graph.projects.into_iter().find(|project| project.path == folder).unwrap()
}

/// Each dependency as its package, its folder or its specifier.
fn listed(gathered: &Gathered, folder: &str) -> Vec<String> {
    let dependencies = project(gathered, folder).importers.remove(0).dependencies.into_iter();
    let described = dependencies.map(|one| {
        let unresolved = format!("{} {}", one.name, one.specifier.as_deref().unwrap_or("?"));
        one.resolved.or(one.local.map(|folder| format!("in {folder}"))).unwrap_or(unresolved)
    });
    described.collect()
}

#[test]
fn a_lockfile_gives_edges_within_each_framework() {
    let files = [("app/packages.lock.json", LOCK), ("lib/Other.csproj", &build_file("<PackageId>Lib</PackageId>", ""))];
    let gathered = gather::<NugetManifest>(&files);
    let app = project(&gathered, "app");
    let packages = app.packages.iter().map(|one| format!("{} {}", one.id(), one.known_dependencies().join(" ")));
    let expected = ["Alpha@1.0.0 Beta@2.0.0 Beta@3.0.0", "Beta@2.0.0 ", "Beta@3.0.0 ", "Native@4.0.0 Beta@3.0.0"];
    assert_eq!(packages.collect::<Vec<_>>(), expected);
    assert_eq!(listed(&gathered, "app"), ["Alpha@1.0.0", "in lib"]);
    assert_eq!(app.local_folders[0].dependencies, ["Beta@3.0.0"]);
    let origin = &app.packages[0].origins[0];
    assert_eq!((origin.line, origin.integrity.as_deref()), (Some(5), Some("sha512-QQ==")));
    assert!(gathered.diagnostics.is_empty());
}

#[test]
fn only_an_exact_version_makes_a_package() {
    let gathered = gather::<NugetManifest>(&[("App.csproj", PROJECT)]);
    let expected =
        ["Alpha@1.0", "Beta@2.1", "Floating 1.*", "Outside $(Unknown)", "Range [1,2)", "Updated@2", "in lib"];
    assert_eq!(listed(&gathered, "."), expected);
    assert_eq!(project(&gathered, ".").importers[0].license.as_deref(), Some("MIT"));
}

#[test]
fn the_nearest_shared_files_give_references_and_central_versions() {
    let central = "<PackageVersion Include='a' Version='$(V)'/><PackageVersion Include='B' Version='1'/>
        <PackageVersion Include='C' Version='1' Condition='x'/><PackageVersion Include='C' Version='2' Condition='y'/>
        <PackageVersion Include='Unused' Version='1'/><GlobalPackageReference Include='G' Version='5'/>";
    let own = "<PackageReference Include='A;C'/><PackageReference Include='B' VersionOverride='7'/>";
    let gathered = gather::<NugetManifest>(&[
        ("Directory.Build.props", &needs("Shadowed", "1")),
        ("Directory.Packages.props", &build_file("", central)),
        ("src/Directory.build.props", &build_file("<V>3</V>", "")),
        ("src/app/App.fsproj", &build_file("<v>$(V).1</v>", own)),
    ]);
    assert_eq!(listed(&gathered, "src/app"), ["A@3.1", "B@7", "C@1", "C@2", "G@5"]);
    let app = project(&gathered, "src/app");
    assert_eq!(app.accounted_files(), ["../../Directory.Packages.props", "../Directory.build.props", "App.fsproj"]);
    let origins = [0, 4].map(|at| (app.packages[at].origins[0].file.as_deref(), app.packages[at].origins[0].line));
    assert_eq!(origins, [(Some("App.fsproj"), Some(2)), (Some("App.fsproj"), None)]);
}

#[test]
fn a_version_that_another_file_sets_names_that_file() {
    let central = "<PackageVersion Include='Alpha' Version='1.0'/><PackageVersion Include='B' Version='1'/>";
    let central = build_file("", central);
    let own = build_file("", "<PackageReference Include='Alpha'/><PackageReference Include='B' VersionOverride='7'/>");
    let files = [("Directory.Packages.props", &*central), ("app/App.csproj", &own), ("app/packages.lock.json", LOCK)];
    for files in [&files[..2], &files] {
        let project: Project =
            serde_json::from_value(gather::<NugetManifest>(files).raw["projects"][0].clone()).unwrap();
        let declared = project.importers[0].dependencies.iter();
        let mut central: Vec<_> = declared.filter_map(|one| Some((&*one.name, one.version_file.as_deref()?))).collect();
        central.dedup();
        assert_eq!(central, [("Alpha", "../Directory.Packages.props")]);
    }
}

#[test]
fn imports_are_followed_once() {
    let above = "$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', '$(MSBuildThisFileDirectory)../'))";
    let import = |target: &str| format!("<Project><Import Project=\"{target}\"/></Project>");
    let versions = build_file("<V>4</V>", "<PackageReference Include='B' Version='1'/>");
    let gathered = gather::<NugetManifest>(&[
        ("Directory.Build.props", &import("eng\\Versions.props;src/Directory.Build.props")),
        ("eng/Versions.props", &versions),
        ("src/Directory.Build.props", &import(above)),
        ("src/App.csproj", &needs("A", "$(V)")),
    ]);
    assert_eq!(listed(&gathered, "src"), ["A@4", "B@1"]);
    assert_eq!(project(&gathered, "src").packages[1].origins[0].file.as_deref(), Some("../eng/Versions.props"));
}

#[test]
fn each_project_of_a_folder_has_its_own_lockfile_or_none() {
    let gathered = gather::<NugetManifest>(&[
        ("My App.csproj", &needs("alpha", "1.0")),
        ("packages.My_App.lock.json", LOCK),
        ("Tool.vbproj", &needs("Gamma", "1")),
        ("packages.config", CONFIG),
    ]);
    assert_eq!(listed(&gathered, "."), ["Alpha@1.0.0", "Gamma@1", "Old@1.2.3.4"]);
    assert_eq!(project(&gathered, ".").incomplete.as_deref(), Some("nothing locks Tool.vbproj"));
    assert!(gathered.diagnostics.is_empty());
}

#[test]
fn a_stale_lockfile_is_a_warning() {
    let conditional = build_file("", "<PackageReference Include='New' Version='1' Condition='x'/>");
    for (text, warnings) in
        [(needs("New", "1"), 1), (needs("Alpha", "1.1"), 1), (needs("Alpha", "1"), 0), (conditional, 0)]
    {
        let gathered = gather::<NugetManifest>(&[("App.csproj", &text), ("packages.lock.json", LOCK)]);
        assert_eq!(gathered.ids(), vec!["lockfile.out_of_date"; warnings], "{text}");
    }
}

#[test]
fn broken_files_cost_only_themselves() {
    let gathered = gather::<NugetManifest>(&[
        ("App.csproj", &needs("A", "1")),
        ("Directory.Build.props", "<Project>"),
        ("packages.lock.json", "{\n<<<<<<< HEAD\n}"),
        ("testdata/Bad.csproj", ""),
    ]);
    assert_eq!(gathered.ids(), ["msbuild.malformed", "nuget_lock.malformed"]);
    assert_eq!(listed(&gathered, "."), ["A@1"]);
    let app = project(&gathered, ".");
    assert_eq!(app.lockfile.as_deref(), Some("packages.lock.json"));
    assert_eq!(app.accounted_files(), ["App.csproj"]);
}

#[test]
fn properties_that_multiply_cost_only_their_reference() {
    let items = "<PackageReference Include='A' Version='$(V)'/><PackageReference Include='B' Version='1'/>";
    let gathered = gather::<NugetManifest>(&[("App.csproj", &build_file(&"<V>$(V)$(V)</V>".repeat(500), items))]);
    assert_eq!(gathered.ids(), ["msbuild.depth_cap_exceeded"]);
    assert_eq!(listed(&gathered, "."), ["A $(V)", "B@1"]);
}

fn assert_read_or_reported(file: &str, bytes: Vec<u8>) {
    let gathered = gather_in::<NugetManifest>(&repo(&[]).file(file, bytes));
    assert!(gathered.raw["projects"][0]["files"][0] == file || !gathered.diagnostics.is_empty());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_is_read_or_reported(lock in mutated(LOCK), project in mutated(PROJECT), config in mutated(CONFIG)) {
        assert_read_or_reported("packages.lock.json", lock);
        assert_read_or_reported("App.csproj", project);
        assert_read_or_reported("packages.config", config);
    }

    #[test]
    fn a_reference_comes_back(name in "[A-Za-z][A-Za-z0-9._-]{0,20}", version in "[0-9][0-9A-Za-z.+-]{0,12}") {
        let gathered = gather::<NugetManifest>(&[("App.csproj", &needs(&name, &version))]);
        prop_assert_eq!(listed(&gathered, "."), [format!("{name}@{version}")]);
    }
}
