mod scripts;
mod wrappers;

use codegenie_probe_common::testing::*;
use codegenie_sdk::findings::Event;

use crate::{InstallHooks, findings, rules};

/// The files with a finding of this kind, among `files` and empty ones with these `names`.
fn watched(id: &str, files: &[(&str, &str)], names: &str) -> String {
    let empty: Vec<_> = names.split_whitespace().map(|name| (name, "")).collect();
    let found = gather::<InstallHooks>(&[&empty, files].concat());
    assert_eq!(found.ids(), [""; 0]);
    let of_kind = found.findings.iter().filter(|one| one.id == id);
    let paths =
        of_kind.inspect(|one| assert_eq!(one.reported_when, [Event::New, Event::Edited])).map(|one| one.path.as_str());
    paths.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_pnpm_hook_file_is_known_by_its_name_or_by_a_setting() {
    let settings = [("pnpm-workspace.yaml", "pnpmfile: [tools/hooks.js]")];
    let names = ".pnpmfile.cjs web/.pnpmfile.mjs tools/hooks.js fixtures/.pnpmfile.cjs docs/pnpmfile.md";
    assert_eq!(watched(rules::HOOK_FILE, &settings, names), ".pnpmfile.cjs tools/hooks.js web/.pnpmfile.mjs");
}

#[test]
fn a_build_file_counts_where_its_tool_would_run_it() {
    let names = "package.json binding.gyp docs/other.gyp Cargo.toml build.rs src/build.rs vendor/a/Cargo.toml \
        vendor/a/build.rs setup.py a.pth models/weights.pth app/__init__.py app/setup.py my_setup.py \
        ext/a/extconf.rb .mvn/extensions.xml extensions.xml testdata/setup.py";
    let expected = ".mvn/extensions.xml a.pth binding.gyp build.rs ext/a/extconf.rb setup.py";
    assert_eq!(watched(rules::BUILD_FILE, &[], names), expected);
    assert_eq!(watched(rules::BUILD_FILE, &[("a/setup.py", "import setuptools")], "a/__init__.py"), "a/setup.py");
}

#[test]
fn a_workspace_member_counts_even_among_fixtures() {
    let root = [("package.json", r#"{"workspaces": ["fixtures/a", "b"]}"#)];
    let names = "fixtures/a/package.json fixtures/a/binding.gyp fixtures/c/package.json fixtures/c/binding.gyp \
        b/package.json b/fixtures/setup.py fixtures/a/testdata/setup.py";
    assert_eq!(watched(rules::BUILD_FILE, &root, names), "fixtures/a/binding.gyp");
}

#[test]
fn a_manifest_may_name_another_build_file() {
    let cargo =
        [("a/Cargo.toml", "package.\"b\\u0075ild\" = '../tools/a.rs'"), ("b/Cargo.toml", "[package]\nbuild = false")];
    assert_eq!(watched(rules::BUILD_FILE, &cargo, "a/build.rs b/build.rs tools/a.rs"), "tools/a.rs");

    let names = "a.py b/__init__.py b/c.py b/d.py";
    for (settings, expected) in [
        ("[build-system]\nbuild-backend = 'b.c:api'\nbackend-path = ['.']", "b/__init__.py b/c.py"),
        ("[build-system]\nbuild-backend = 'c'\nbackend-path = ['b']", "b/__init__.py b/c.py b/d.py"),
        ("[build-system]\nbuild-backend = 'a'\n[tool.poetry]", ""),
        ("[tool.poetry]\nbuild = 'a.py'", "a.py"),
        ("[tool.poetry.build]\nscript = 'a.py'", "a.py"),
        ("[tool.hatch.build.targets.wheel.hooks.custom]\npath = 'a.py'", "a.py"),
        ("[tool.pdm.build]\ncustom-hook = 'a.py'", "a.py"),
        ("[tool.setuptools.cmdclass]\nsdist = 'a.Sdist'", "a.py"),
    ] {
        assert_eq!(watched(rules::BUILD_FILE, &[("pyproject.toml", settings)], names), expected, "{settings}");
    }
}

#[test]
fn a_patch_counts_in_a_known_folder_or_where_a_manifest_names_it() {
    let member = r#"{"dependencies": {"a": "patch:a@npm%3A1#./e%20.diff&optional!~/f.diff::locator=x"}}"#;
    let files = [
        (
            "package.json",
            r#"{"patchedDependencies": {"a": "a.diff"}, "pnpm": {"patchedDependencies": {"b": "./b.diff"}},
            "scripts": {"postinstall": "patch-package --patch-dir=fixes"}}"#,
        ),
        ("pnpm-workspace.yaml", "patchedDependencies: {c: fixtures/c.diff}"),
        ("web/package.json", member),
        ("web/e .diff", ""),
    ];
    let names = "a.diff b.diff fixtures/c.diff f.diff fixes/d.patch patches/@a/b+1.patch patches/README.md \
        .yarn/patches/g.patch debian/patches/h.patch other.diff";
    let expected =
        ".yarn/patches/g.patch a.diff b.diff f.diff fixes/d.patch fixtures/c.diff patches/@a/b+1.patch web/e .diff";
    assert_eq!(watched(rules::PATCH, &files, names), expected);
}

#[test]
fn composer_patches_are_files_or_addresses() {
    let manifest = r#"{"extra": {"patches-file": "composer.patches.json", "patches": {"a/a": {"Local": "a.patch",
        "Remote": "https://me:secret@a.test/1.patch?secret"}}}}"#;
    let list = r#"{"patches": {"b/b": [{"description": "Local", "url": "b.patch"}]}}"#;
    let files = [("composer.json", manifest), ("composer.patches.json", list), ("a.patch", ""), ("b.patch", "")];
    let found = gather::<InstallHooks>(&files).findings;
    let places: Vec<_> = found.iter().map(|one| (one.path.as_str(), one.line, one.subject.as_str())).collect();
    let remote = ("composer.json", Some(2), "https://a.test/1.patch");
    assert_eq!(places, [("a.patch", None, ""), ("b.patch", None, ""), remote, ("composer.patches.json", None, "")]);
    assert!(!format!("{found:?}").contains("secret"));
}

#[test]
fn compiled_code_is_known_by_its_name_in_any_folder() {
    let names = "a.DLL lib/libz.so.1.2 testdata/a.o a.node gradle/wrapper/gradle-wrapper.properties \
        gradle/wrapper/gradle-wrapper.jar testdata/gradle-wrapper.jar Dockerfile.node a.so.txt so a.wasm.d.ts";
    assert_eq!(
        watched(rules::COMPILED_CODE, &[], names),
        "a.DLL a.node lib/libz.so.1.2 testdata/a.o testdata/gradle-wrapper.jar"
    );
}

#[test]
fn beyond_the_cap_a_new_file_still_changes_a_finding() {
    let full = (0..=findings::MAX_OF_A_KIND).fold(repo(&[]), |repo, number| repo.file(&format!("{number}.class"), ""));
    let (before, after) = (gather_in::<InstallHooks>(&full), gather_in::<InstallHooks>(&full.file("z.so", "")));
    assert_eq!((after.ids(), after.findings.len()), (vec!["install_hooks.too_many"], findings::MAX_OF_A_KIND + 1));
    assert_ne!(before.findings, after.findings);
}

const SAMPLES: [(&str, &str); 4] = [
    (
        "a/package.json",
        r#"{"scripts": {"install": "cd b && node -r ./a b; run-s c*", "c": "sh c"}, "resolutions": {"a": "patch:a%3A#~/b&c"}}"#,
    ),
    (
        "a/composer.json",
        r#"{"scripts": {"init": ["@a", "A\\B::c"], "a": "@php b"}, "extra": {"patches": {"a": ["a://b@c"]}}}"#,
    ),
    (
        "a/pyproject.toml",
        "[build-system]\nbuild-backend = 'a.b:c'\nbackend-path = ['.', 'b']\n[tool.poetry]\nbuild = 'a.py'",
    ),
    (
        "a/maven-wrapper.properties",
        "distributionUrl=https\\://a.test/1.2/\\\n  a-1.2-bin.zip\nwrapperUrl : \\u0061-1.jar\n",
    ),
];

proptest::proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn damaged_files_never_hide_a_healthy_one(contents in SAMPLES.map(|(_, sample)| mutated(sample))) {
        let healthy = repo(&[("package.json", r#"{"scripts": {"install": "node a"}}"#), ("a.js", "")]);
        let repo = SAMPLES.iter().zip(contents).fold(healthy, |repo, ((path, _), bytes)| repo.file(path, bytes));
        let found = gather_in::<InstallHooks>(&repo).findings;
        proptest::prop_assert!(found.iter().any(|one| one.id == rules::FILE_RUN && one.path == "a.js"));
    }
}
