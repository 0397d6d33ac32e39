use super::*;

const TOX: &str = "[tox]\nrequires = tox>=4\n[testenv]\ndeps =\n  pytest==7.0.0  # why\n  py{38,39}-!lint: Mock\n  -r more.txt\n  {[base]deps}\n  kit @ https://example.test/kit.zip\n[flake8]\nselect = E\n";

/// `path name specifier` for each tool of the slice.
fn tools(found: &Found) -> Vec<String> {
    let line =
        |one: &serde_json::Value| ["path", "name", "specifier"].map(|key| one[key].as_str().unwrap_or("-")).join(" ");
    found.slice["unlisted"].as_array().into_iter().flatten().map(line).collect()
}

#[test]
fn what_builds_and_tests_a_project_is_noted_and_is_no_package() {
    let pyproject = r#"
        build-system.requires = ["setuptools==65.0.0"]
        project.name = "shop"
        tool.hatch.envs.test.extra-dependencies = ["nose"]
        tool.hatch.build.targets.wheel.hooks.own.dependencies = ["cython"]
        tool.tox.legacy_tox_ini = "[testenv]\ndeps = six"
    "#;
    let found = gather::<Subject>(&[
        ("pyproject.toml", pyproject),
        ("setup.cfg", "[options]\nsetup_requires = wheel"),
        ("hatch.toml", "envs.lint.dependencies = ['ruff']"),
        ("ci/tox.toml", "env.docs.deps = ['sphinx<8']"),
        ("tox.ini", TOX),
    ]);
    let expected = [
        "ci/tox.toml sphinx <8",
        "hatch.toml ruff -",
        "pyproject.toml cython -",
        "pyproject.toml nose -",
        "pyproject.toml setuptools ==65.0.0",
        "pyproject.toml six -",
        "setup.cfg wheel -",
        "tox.ini kit https://example.test/kit.zip",
        "tox.ini mock -",
        "tox.ini pytest ==7.0.0",
        "tox.ini tox >=4",
    ];
    assert_eq!(tools(&found), expected);
    assert_eq!((graph(&found).unlisted.len(), found.slice["projects"].as_array().unwrap().len()), (expected.len(), 1));
    assert!(packages(&found).is_empty() && resolved(&found).is_empty() && found.diagnostics.is_empty());
}

proptest::proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_tox_file_costs_only_itself(damaged in mutated(TOX)) {
        assert_contained(&[], "tox.ini", damaged);
    }
}
