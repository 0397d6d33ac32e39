//! pnpm's named registries, tools, settings and lockfiles of members.

use super::*;

/// A lockfile in which the folder itself depends on one package.
fn lock_of(section: &str, name: &str, reference: &str) -> String {
    let key = format!("{name}@{reference}");
    let importers = json!({".": {section: {name: {"version": reference}}}});
    json!({"lockfileVersion": "9.0", "importers": importers, "packages": {&key: {}}, "snapshots": {&key: {}}})
        .to_string()
}

fn unlisted(found: &Gathered) -> Vec<String> {
    let noted = &found.raw["projects"][0]["unlisted"];
    assert_eq!(noted, &found.slice["unlisted"]);
    let line = |one: &Value| ["path", "name", "specifier"].map(|field| one[field].as_str().unwrap()).join(" ");
    noted.as_array().into_iter().flatten().map(line).collect()
}

#[test]
fn a_named_registry_is_a_packages_origin_and_no_part_of_its_version() {
    let lock = "lockfileVersion: '9.0'
importers: {.: {dependencies: {'@a/ui': {version: 'work:2.1.0(core@1.0.0)'}, other: {version: 'core@my.gh-2:1.0.0'}}}}
packages: {'@a/ui@work:2.1.0': {}, core@1.0.0: {}, 'core@my.gh-2:1.0.0': {}}
snapshots: {'@a/ui@work:2.1.0(core@1.0.0)': {dependencies: {core: 1.0.0}}, core@1.0.0: {}, 'core@my.gh-2:1.0.0': {}}";
    let asking =
        |ui: &str| locked(&json!({"dependencies": {"@a/ui": ui, "other": "my.gh-2:core@^1"}}), "pnpm-lock.yaml", lock);
    let found = asking("work:^2");
    assert_eq!(packages(&found), ["@a/ui@2.1.0 direct > core@1.0.0", "core@1.0.0 direct"]);
    assert_eq!(found.raw["projects"][0]["packages"][0]["origins"][0]["resolved"], "work:");
    for (range, is_stale) in [("work:^2", false), ("work:latest", false), ("work:^3", true), ("work:@a/ui@3", true)] {
        assert_eq!(asking(range).ids() == ["lockfile.out_of_date"], is_stale, "{range}");
    }
}

const WITH_TOOLS: &str = "lockfileVersion: '9.0'
importers:
  .:
    configDependencies: {hooks: {specifier: 1.0.0, version: 1.0.0}}
    packageManagerDependencies: {pnpm: {specifier: ^11, version: 11.2.0}}
packages: {pnpm@11.2.0: {}, hooks@1.0.0: {}, hooks-linux@1.0.0: {}, web@1.0.0: {}}
snapshots:
  pnpm@11.2.0: {}
  hooks@1.0.0: {optionalDependencies: {hooks-linux: 1.0.0, web: 1.0.0}}
  hooks-linux@1.0.0: {}
  web@1.0.0: {}
";

#[test]
fn config_dependencies_are_packages_and_pnpm_itself_is_noted() {
    let both = format!("{WITH_TOOLS}---\n{}", lock_of("dependencies", "web", "1.0.0"));
    let settings = "configDependencies: {hooks: 1.0.0, older: 2.0.0+sha512-a, oldest: {integrity: 3.0.0+sha512-b}}";
    for (manifest, lock, web) in [(r#"{"dependencies": {"web": "1"}}"#, &*both, "direct"), ("{}", WITH_TOOLS, "dev")] {
        let found = gather::<Subject>(&[
            ("package.json", manifest),
            ("pnpm-lock.yaml", lock),
            ("pnpm-workspace.yaml", settings),
        ]);
        let web = format!("web@1.0.0 {web}");
        assert_eq!(
            packages(&found),
            ["hooks@1.0.0 direct dev > hooks-linux@1.0.0 web@1.0.0", "hooks-linux@1.0.0 dev", &web]
        );
        assert_eq!(
            unlisted(&found),
            ["pnpm-lock.yaml pnpm 11.2.0", "pnpm-workspace.yaml older 2.0.0", "pnpm-workspace.yaml oldest 3.0.0"]
        );
        assert!(found.diagnostics.is_empty());
    }
    let cut = WITH_TOOLS.replace("version: 1.0.0", "version: 9.0.0");
    assert_eq!(locked(&json!({}), "pnpm-lock.yaml", &cut).ids(), ["pnpm_lock.incomplete"]);
}

fn with_runtime(name: &str, version: &str, host: &str) -> Gathered {
    let build = |system| format!("{{resolution: {{type: binary, url: 'https://{host}/v{version}/{system}.zip'}}}}");
    let lock = format!(
        "lockfileVersion: '9.0'
importers: {{.: {{dependencies: {{{name}: {{version: 'runtime:{version}'}}, cli: {{version: 1.0.0}}}}}}}}
packages:
  cli@1.0.0: {{}}
  '{name}@runtime:{version}': {{version: {version}, resolution: {{type: variations, variants: [{}, {}]}}}}
snapshots:
  cli@1.0.0: {{dependencies: {{{name}: 'runtime:{version}'}}}}
  '{name}@runtime:{version}': {{}}",
        build("linux"),
        build("darwin"),
    );
    locked(&json!({"dependencies": {name: "runtime:^2", "cli": "1"}}), "pnpm-lock.yaml", &lock)
}

#[test]
fn a_runtime_is_noted_and_is_no_package_of_its_name() {
    for name in ["node", "deno", "bun"] {
        let found = with_runtime(name, "2.1.0", "files.example.test");
        assert_eq!((packages(&found), found.ids()), (vec!["cli@1.0.0 direct".to_owned()], vec![]));
        assert_eq!(unlisted(&found), [format!("pnpm-lock.yaml {name} 2.1.0")]);
        assert_eq!(found.raw["projects"][0]["importers"][0]["dependencies"].as_array().unwrap().len(), 1);
    }
    let unlocked = gather::<Subject>(&[("package.json", r#"{"devDependencies": {"node": "runtime:^24"}}"#)]);
    assert_eq!(unlisted(&unlocked), ["package.json node ^24"]);
    let from_registry = locked(&json!({}), "pnpm-lock.yaml", &lock_of("dependencies", "node", "24.0.0"));
    assert_eq!(packages(&from_registry), ["node@24.0.0 dev"]);
}

#[test]
fn a_runtimes_place_is_a_finding_that_an_upgrade_keeps() {
    let subjects = |version, host| -> Vec<String> {
        with_runtime("node", version, host).findings.into_iter().map(|finding| finding.subject).collect()
    };
    assert_eq!(subjects("2.1.0", "me@files.example.test"), ["node https://files.example.test/v*/"]);
    assert_eq!(subjects("2.2.0", "files.example.test"), ["node https://files.example.test/v*/"]);
    assert_eq!(subjects("2.1.0", r"other.example.test\@files"), ["node https://other.example.test/@files/v*/"]);
}

#[test]
fn the_overrides_of_the_workspace_file_join_the_manifests() {
    let manifest = ("package.json", r#"{"pnpm": {"overrides": {"a": "1", "b": "1"}}}"#);
    let settings = ("pnpm-workspace.yaml", "overrides: {b: 1.10, a>c: '-'}");
    let overrides = |files: &[(&str, &str)]| gather::<Subject>(files).slice["primary"]["overrides"].clone();
    assert_eq!(overrides(&[manifest, settings]), json!({"pnpm": {"a": "1", "b": "1.10", "a>c": "-"}}));
    assert_eq!(overrides(&[("package.json", "{}"), settings, ("yarn.lock", "")]), json!({}));
}

/// A workspace whose two members each have a lockfile, with `more` files laid over it.
fn locked_apart(setting: &str, more: &[(&str, &str)]) -> Gathered {
    let files = [
        ("package.json", r#"{"devDependencies": {"web": "1"}}"#),
        ("pnpm-lock.yaml", &lock_of("devDependencies", "web", "1.0.0")),
        ("pnpm-workspace.yaml", &format!("packages: [apps/*]\ncatalog: {{web: ^2}}\n{setting}")),
        ("apps/a/package.json", r#"{"name": "a", "dependencies": {"web": "1"}}"#),
        ("apps/a/pnpm-lock.yaml", &lock_of("dependencies", "web", "1.0.0")),
        ("apps/b/package.json", r#"{"devDependencies": {"web": "catalog:", "a": "workspace:*"}}"#),
        ("apps/b/pnpm-lock.yaml", &lock_of("devDependencies", "web", "2.0.0")),
    ];
    gather::<Subject>(&[&files, more].concat())
}

const APART: &str = "sharedWorkspaceLockfile: false";

#[test]
fn members_are_read_from_their_own_lockfiles_where_the_workspace_shares_none() {
    for found in [locked_apart(APART, &[]), locked_apart("", &[(".npmrc", "shared-workspace-lockfile=false")])] {
        assert_eq!(packages(&found), ["web@1.0.0 direct", "web@2.0.0 direct dev"]);
        assert!(found.diagnostics.is_empty());
        let project = &found.raw["projects"][0];
        assert_eq!(project["packages"][1]["origins"][0]["file"], "apps/b/pnpm-lock.yaml");
        assert_eq!(project["importers"][2]["dependencies"][0]["local"], "apps/a");
        assert_eq!(project["files"].as_array().unwrap().len(), 6);
        assert_eq!(found.slice["primary"]["lockfile"]["package_count"], 2);
    }
}

#[test]
fn a_members_stray_lockfile_does_not_hide_that_the_shared_one_is_out_of_date() {
    let shared = "lockfileVersion: '9.0'\nimporters: {.: {}, apps/a: {}}";
    for found in [
        locked_apart("", &[]),
        locked_apart("sharedWorkspaceLockfile: true", &[(".npmrc", "")]),
        locked_apart("", &[(".npmrc", ""), ("pnpm-lock.yaml", shared)]),
    ] {
        assert!(found.ids().contains(&"lockfile.out_of_date"));
        assert!(packages(&found).iter().all(|package| !package.starts_with("web@2")));
    }
}

#[test]
fn a_members_stale_or_broken_lockfile_is_named_and_costs_only_itself() {
    let file = "apps/b/pnpm-lock.yaml";
    for (text, id) in
        [(&*lock_of("devDependencies", "web", "1.0.0"), "lockfile.out_of_date"), ("a: [", "pnpm_lock.malformed")]
    {
        let found = locked_apart(APART, &[(file, text)]);
        assert_eq!((found.ids(), found.diagnostics[0].place.path.as_deref()), (vec![id], Some(file)));
        assert_eq!(packages(&found), ["web@1.0.0 direct"]);
        assert_eq!(found.raw["projects"][0]["incomplete"].is_string(), id == "pnpm_lock.malformed");
    }
}
