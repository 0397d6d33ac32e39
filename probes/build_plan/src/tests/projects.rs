use super::*;

fn outline(files: &Tree<'_>) -> Vec<String> {
    plans(files).iter().map(|plan| format!("{} {} {:?}", plan.path, plan.manager, plan.role)).collect()
}

#[test]
fn the_manager_is_known_by_its_lockfile_before_any_marker() {
    let cases: [(&Tree<'_>, &str); 9] = [
        (&[("pyproject.toml", "[tool.poetry]"), ("uv.lock", "")], "uv"),
        (&[("pyproject.toml", "[tool.uv]"), ("poetry.lock", "")], "poetry"),
        (&[("pyproject.toml", "[tool.pdm.dev-dependencies]")], "pdm"),
        (&[("pyproject.toml", "[tool.pdm.build]")], "pip"),
        (&[("Pipfile", ""), ("requirements.txt", "")], "pipenv"),
        (&[("package.json", r#"{"engines": {"pnpm": "9"}}"#)], "pnpm"),
        (&[("package.json5", "{name: 'a',}")], "pnpm"),
        (&[("package.json", "{}")], "npm"),
        (&[("settings.gradle.kts", "")], "gradle"),
    ];
    for (files, manager) in cases {
        assert_eq!(plan(files).manager, manager, "{files:?}");
    }
}

#[test]
fn the_manager_of_a_node_project_is_the_one_that_node_build_system_found() {
    let slice = json!({
        "path": ".", "package_manager": "yarn-berry", "additional_lockfiles": [], "commands": {},
        "output_artifacts": [], "other_projects": [],
    });
    let repo = repo(&[("package.json", "{}"), ("yarn.lock", "")]).with_slice("node_build_system", &slice);
    assert_eq!(gather_in::<BuildPlanner>(&repo).slice["projects"][0]["install"]["run"], "yarn install --immutable");
}

#[test]
fn a_workspace_is_one_project() {
    let scripts = r#"{"scripts": {}}"#;
    let cases: [&Tree<'_>; 9] = [
        &[("package.json", r#"{"workspaces": ["p/*"]}"#), ("p/a/package.json", scripts)],
        &[("package.json", "{}"), ("pnpm-workspace.yaml", "packages: [p/*]"), ("p/a/package.json", scripts)],
        &[("Cargo.toml", "[workspace]\nmembers = ['examples/*']"), ("examples/a/Cargo.toml", ""), ("b/Cargo.toml", "")],
        &[("go.work", "use ./a\nuse (\n\t./b // why\n)"), ("a/go.mod", ""), ("b/go.mod", "")],
        &[
            ("pom.xml", "<project><modules><module>a</module></modules></project>"),
            ("a/pom.xml", "<project><modules><module>../b/pom.xml</module></modules></project>"),
            ("b/pom.xml", "<project/>"),
        ],
        &[
            ("settings.gradle.kts", "include(\n\":samples:a\",\n)"),
            ("samples/a/build.gradle", ""),
            ("b/build.gradle", ""),
        ],
        &[("A.sln", r#"Project("{1}") = "T", "tests\T\T.csproj", "{2}""#), ("tests/T/T.csproj", "")],
        &[("A.slnx", r#"<Solution><Project Path="tests/T/T.fsproj"/></Solution>"#), ("tests/T/T.fsproj", "")],
        &[("pyproject.toml", "[tool.uv.workspace]\nmembers = ['p/*']"), ("p/a/pyproject.toml", "")],
    ];
    for files in cases {
        assert_eq!(plans(files).iter().map(|plan| plan.path.as_str()).collect::<Vec<_>>(), ["."], "{files:?}");
    }
}

#[test]
fn what_a_workspace_leaves_out_is_its_own_project() {
    let root = "[tool.uv.workspace]\nmembers = ['p/*']\nexclude = ['p/old']";
    assert_eq!(outline(&[("pyproject.toml", root), ("p/old/pyproject.toml", "")]), [". uv Main", "p/old pip Main"]);
    assert_eq!(outline(&[("Cargo.toml", "[package]"), ("cli/Cargo.toml", "")]), [". cargo Main", "cli cargo Main"]);
}

#[test]
fn an_application_comes_before_its_larger_asset_pipeline() {
    let assets: Vec<String> = (0..20).map(|number| format!("resources/js/c{number}.tsx")).collect();
    let mut files = vec![("package.json", "{}"), ("composer.json", "{}"), ("artisan", ""), ("app/User.php", "")];
    files.extend(assets.iter().map(|file| (file.as_str(), "")));
    assert_eq!(outline(&files), [". composer Main", ". npm Tooling"]);
}

#[test]
fn a_manifest_without_source_serves_the_project_that_has_some() {
    assert_eq!(
        outline(&[("package.json", "{}"), ("Gemfile", ""), ("App.tsx", "")]),
        [". npm Main", ". bundler Tooling"]
    );
    let shop = [
        ("package.json", "{}"),
        ("playwright.config.ts", ""),
        ("e2e/cart.spec.ts", ""),
        ("src/Web/Web.csproj", ""),
        ("src/Web/Program.cs", ""),
        ("src/Web/wwwroot/site.js", ""),
    ];
    assert_eq!(outline(&shop), ["src/Web dotnet Main", ". npm E2e"]);
}

#[test]
fn folders_give_roles_and_test_data_is_no_project() {
    let folders = ["tools/gen", "playwright", "Examples/a", "docs", "fixtures/a", "vendor/a", "server"];
    let manifests = folders.map(|folder| format!("{folder}/go.mod"));
    let found = outline(&manifests.each_ref().map(|file| (file.as_str(), "")));
    assert_eq!(
        found,
        ["server go Main", "docs go Docs", "Examples/a go Example", "playwright go E2e", "tools/gen go Tooling"]
    );
}

#[test]
fn source_without_a_manifest_is_a_project_unless_it_is_a_stray_script() {
    assert_eq!(outline(&[("bot.py", "")]), [". pip Main"]);
    assert_eq!(outline(&[("shop/__init__.py", ""), ("shop/cart.py", "")]), [". pip Main"]);
    assert_eq!(outline(&[("public/index.php", ""), ("public/index.js", "")]), [". composer Main"]);
    assert_eq!(outline(&[("go.mod", ""), ("main.go", ""), ("gen.py", "")]), [". go Main"]);
    assert_eq!(outline(&["a.c", "b.c", "c.c", "d.c", "e.c", "gen.py"].map(|file| (file, ""))), [""; 0]);
}

#[test]
fn entry_points_are_files_that_exist_with_the_declared_ones_first() {
    let manifest = r#"{"main": "dist/index.js", "bin": {"shop": "./bin/shop.js"}}"#;
    let node = [("package.json", manifest), ("bin/shop.js", ""), ("src/index.ts", ""), ("src/index.test.ts", "")];
    assert_eq!(plan(&node).entry_points, ["bin/shop.js", "src/index.ts"]);

    assert_eq!(
        plan(&[("go.mod", ""), ("cmd/shop/shop.go", ""), ("cmd/shop/log.go", "")]).entry_points,
        ["cmd/shop/shop.go"]
    );

    let programs: Vec<String> = (10..30).map(|number| format!("cmd/p{number}/main.go")).collect();
    let go: Vec<_> = programs.iter().map(|file| (file.as_str(), "")).chain([("go.mod", "")]).collect();
    assert_eq!(plan(&go).entry_points, programs[..10]);
}

#[test]
fn a_go_program_is_found_by_its_main_function_and_not_in_a_folder_of_tests() {
    let files =
        [("go.mod", ""), ("cart.go", ""), ("shop.go", "package main\nfunc main() {}"), ("pkg/tests/app/main.go", "")];
    assert_eq!(plan(&files).entry_points, ["shop.go"]);
}

#[test]
fn a_language_without_a_plan_leaves_no_other_project_to_pose_as_the_product() {
    assert_eq!(outline(&[("package.yaml", "library: {source-dirs: src}"), ("src/A.hs", "")]), [""; 0]);
    assert_eq!(outline(&[("deno.json", "{}"), ("index.ts", "")]), [""; 0]);
    assert_eq!(outline(&[("deno.json", "{}"), ("package.json", "{}"), ("index.ts", "")]), [". npm Main"]);

    let sources: Vec<String> = (0..20).map(|number| format!("src/f{number}.c")).collect();
    let mut files = vec![("requirements.txt", ""), ("gen.py", "")];
    files.extend(sources.iter().map(|file| (file.as_str(), "")));
    assert_eq!(outline(&files), [". pip Tooling"]);
}

#[test]
fn a_python_package_around_a_crate_is_a_product_too() {
    let files = [("Cargo.toml", ""), ("src/lib.rs", ""), ("pyproject.toml", "build-system.build-backend = 'maturin'")];
    assert_eq!(outline(&files), [". cargo Main", ". pip Main"]);
}
