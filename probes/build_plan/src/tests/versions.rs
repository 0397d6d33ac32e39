use super::*;

fn version(files: &Tree<'_>) -> String {
    let runtime = plan(files).runtime.expect("each project has one");
    format!("{} in {}", runtime.version.unwrap_or_default(), runtime.source.unwrap_or_default())
}

#[test]
fn a_manifest_gives_its_constraint_as_written() {
    let cases = [
        ("package.json", r#"{"engines": {"node": ">= 20"}}"#, ">= 20"),
        (
            "package.json",
            r#"{"devEngines": {"runtime": [{"name": "bun", "version": "1"}, {"name": "node", "version": "^24"}]}}"#,
            "^24",
        ),
        ("pyproject.toml", "[tool.poetry.dependencies]\npython = '^3.10'", "^3.10"),
        ("setup.py", "setup(\n    python_requires=\">=3.8, <4\",\n)", ">=3.8, <4"),
        ("go.mod", "module example.test/go\n\ngo 1.21 // why", "1.21"),
        ("go.mod", "go 1.21\ntoolchain go1.22.3", "1.22.3"),
        ("Cargo.toml", "[package]\nrust-version.workspace = true\n[workspace.package]\nrust-version = '1.80'", "1.80"),
        (
            "pom.xml",
            "<project>\n<maven.compiler.release>${v}</maven.compiler.release>\n<java.version>21</java.version>\n</project>",
            "21",
        ),
        ("build.gradle.kts", "// jvmToolchain(8)\nkotlin { jvmToolchain(17) }", "17"),
        ("Gemfile", "gem 'a', platforms: %i[ ruby jruby ]\nruby '~> 3.3'", "~> 3.3"),
        ("composer.json", r#"{"require": {"php": "^8.2"}}"#, "^8.2"),
        ("a.csproj", "<TargetFramework>net8.0</TargetFramework>", "net8.0"),
    ];
    for (file, text, wanted) in cases {
        assert_eq!(version(&[(file, text)]), format!("{wanted} in {file}"));
    }
}

#[test]
fn a_pin_beats_the_constraint() {
    let cases = [
        ("rust-toolchain", "nightly-2025-01-01\n", "nightly-2025-01-01"),
        ("rust-toolchain", "[toolchain]\nchannel = \"stable\"", "stable"),
        ("rust-toolchain.toml", "[toolchain]\nchannel = '1.88.0'", "1.88.0"),
        (".tool-versions", "# rust 1\nrust-analyzer 2\nrust 1.87.0 1.86.0", "1.87.0"),
        ("mise.toml", "[tools]\nrust = {version = '1.85'}", "1.85"),
        (".config/mise/config.toml", "[tools]\nrust = ['1.84', '1.83']", "1.84"),
    ];
    for (file, text, wanted) in cases {
        let files = [("Cargo.toml", "package.rust-version = '1.60'"), (file, text)];
        assert_eq!(version(&files), format!("{wanted} in {file}"));
    }
}

#[test]
fn the_nearest_pin_wins_and_in_one_folder_the_runtimes_own() {
    let mut files =
        vec![("api/requirements.txt", ""), (".tool-versions", "python 3.9"), (".python-version", "# why\n3.10")];
    assert_eq!(version(&files), "3.10 in .python-version");
    files.push(("api/mise.toml", "tools.python = '3.11'"));
    assert_eq!(version(&files), "3.11 in api/mise.toml");
}

#[test]
fn a_reference_to_a_file_is_no_version() {
    assert_eq!(version(&[("Gemfile", "ruby file: \".ruby-version\"")]), " in ");
}

#[test]
fn a_side_module_does_not_give_the_projects_version() {
    let files = [
        ("settings.gradle", "include 'benchmarks', 'core'"),
        ("benchmarks/build.gradle", "sourceCompatibility = 21"),
        ("core/build.gradle", "sourceCompatibility = 11"),
    ];
    assert_eq!(plan(&files).runtime.and_then(|runtime| runtime.version).as_deref(), Some("11"));
}
