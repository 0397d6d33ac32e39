//! Lockfiles that hold `web@18.0.0`, under manifests that may ask for something else.

use super::*;

fn npm() -> (&'static str, String) {
    let lock = json!({"lockfileVersion": 3, "packages": {"node_modules/web": {"version": "18.0.0"}}});
    ("package-lock.json", lock.to_string())
}

fn yarn() -> (&'static str, String) {
    ("yarn.lock", "web@18.0.0:\n  version \"18.0.0\"\n".to_owned())
}

fn pnpm(overrides: &Value) -> (&'static str, String) {
    let lock = json!({
        "lockfileVersion": "9.0",
        "overrides": overrides,
        "importers": {".": {"dependencies": {"web": {"version": "18.0.0"}}}},
        "packages": {"web@18.0.0": {}},
        "snapshots": {"web@18.0.0": {}},
    });
    ("pnpm-lock.yaml", lock.to_string())
}

fn bun(overrides: &Value) -> (&'static str, String) {
    ("bun.lock", json!({"lockfileVersion": 3, "overrides": overrides, "packages": {"web": ["web@18.0.0"]}}).to_string())
}

fn is_stale(manifest: &Value, (file, text): &(&str, String)) -> bool {
    locked(manifest, file, text).ids() == ["lockfile.out_of_date"]
}

fn asking_for_19(field: &str, value: &Value) -> Value {
    json!({"name": "app", "dependencies": {"web": "^19.0.0"}, field: value})
}

#[test]
fn a_range_is_judged_however_it_is_spelt() {
    let stale = [
        "v19.0.0",
        "=v19.0.0",
        "v19",
        "19.x",
        "19.X.x",
        "18.1.*",
        " ^19",
        "\t19\n",
        ">= 19",
        "~>19.1",
        "19 - 20",
        "17||19",
        "v19.0.0-rc.1",
        "junk 19.0.0",
        "npm:web@19",
        "npm:other@18",
        "npm:@acme/other",
        "npm:^19",
        "acme/web#v19",
        "workspace:*",
    ];
    let met =
        ["", "*", "x", "X.x", "v18", " 18.x ", "17 || 18", "npm:web@^18", "npm:web", "latest", "v2-latest", "19-lts"];
    for (ranges, expected) in [(&stale[..], true), (&met[..], false)] {
        for range in ranges {
            assert_eq!(is_stale(&json!({"dependencies": {"web": range}}), &npm()), expected, "{range:?}");
        }
    }
}

#[test]
fn a_second_section_hides_nothing() {
    for (manifest, expected) in [
        (json!({"optionalDependencies": {"web": "19"}}), true),
        (json!({"dependencies": {"web": "19"}, "devDependencies": {"web": "19"}}), true),
        (json!({"dependencies": {"web": "18"}, "devDependencies": {"web": "19"}}), true),
        (json!({"dependencies": {"web": "19"}, "devDependencies": {"web": "18"}}), false),
        (json!({"optionalDependencies": {"absent": "1"}, "peerDependencies": {"web": "19"}}), false),
    ] {
        assert_eq!(is_stale(&manifest, &npm()), expected, "{manifest}");
    }
}

#[test]
fn only_an_npm_override_that_applies_and_is_reflected_excuses_a_range() {
    for (overrides, expected) in [
        (json!({"web": "18"}), false),
        (json!({"web@>=19": {".": "18.0.0"}}), false),
        (json!({"app": {"web": "18"}}), false),
        (json!({"@types/web": "18", "web-kit": "18"}), true),
        (json!({"web": "19"}), true),
        (json!({"web": "*"}), true),
        (json!({"web": "$web"}), true),
        (json!({"web@17": "18"}), true),
        (json!({"web": {"other": "18"}}), true),
        (json!({"other": {"web": "18"}}), true),
    ] {
        assert_eq!(is_stale(&asking_for_19("overrides", &overrides), &npm()), expected, "{overrides}");
    }
    assert!(is_stale(&asking_for_19("resolutions", &json!({"web": "18"})), &npm()));
}

#[test]
fn a_yarn_resolution_under_another_parent_excuses_nothing() {
    for (selector, expected) in
        [("web", false), ("**/web", false), ("other/web", true), ("@acme/other/**/web", true), ("@types/web", true)]
    {
        let manifest = asking_for_19("resolutions", &json!({selector: "18.0.0"}));
        assert_eq!(is_stale(&manifest, &yarn()), expected, "{selector}");
    }
}

#[test]
fn pnpm_and_bun_must_have_an_override_in_both_the_settings_and_the_lockfile() {
    for (selector, expected) in [("web", false), ("web@>18", false), ("app>web", false), ("other@>1>web", true)] {
        let overrides = json!({selector: "18"});
        let manifest = asking_for_19("pnpm", &json!({"overrides": overrides}));
        assert_eq!(is_stale(&manifest, &pnpm(&overrides)), expected, "{selector}");
        assert!(is_stale(&manifest, &pnpm(&json!({}))));
        assert!(is_stale(&asking_for_19("pnpm", &json!({})), &pnpm(&overrides)));
    }
    let manifest = asking_for_19("overrides", &json!({"web@19": "18"}));
    assert!(!is_stale(&manifest, &bun(&json!({"web@19": {".": "18"}}))));
    assert!(is_stale(&manifest, &bun(&json!({}))));
}

#[test]
fn catalogs_and_overrides_in_the_workspaces_settings_count() {
    let (file, text) = pnpm(&json!({"web": "18"}));
    for (range, settings, stale) in [
        ("catalog:", "catalog: {web: ^18}", false),
        ("catalog:default", "catalog: {web: ^19}", true),
        ("catalog:next", "catalogs: {next: {web: ^19}}", true),
        ("^19", "overrides: {web: 18}", false),
    ] {
        let manifest = json!({"dependencies": {"web": range}}).to_string();
        let found = gather::<Subject>(&[("package.json", &manifest), (file, &text), ("pnpm-workspace.yaml", settings)]);
        assert_eq!(found.diagnostics.len(), usize::from(stale), "{settings}");
    }
    let manifest = json!({"dependencies": {"web": "catalog:"}, "workspaces": {"catalog": {"web": "^19"}}});
    assert!(is_stale(&manifest, &bun(&json!({}))));
}

#[test]
fn each_unmet_dependency_has_a_message_of_its_own_up_to_a_cap() {
    let messages = |dependencies: Value| -> Vec<String> {
        let found = locked(&json!({"dependencies": dependencies}), npm().0, &npm().1);
        found.diagnostics.into_iter().map(|one| one.message).collect()
    };
    assert_eq!(
        messages(json!({"web": "^19", "kit": "https://me:secret@files.example.test/kit.tgz?token=secret"})),
        [
            "it lacks what package.json declares: kit@https://files.example.test/kit.tgz",
            "it lacks what package.json declares: web@^19"
        ]
    );
    let many = |count| messages((0..count).map(|number| (format!("p{number}"), "1")).collect());
    assert_eq!([many(50).len(), many(51).len(), many(200).len()], [50, 51, 51]);
}

proptest::proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_selector_for_another_name_excuses_a_range(selector in "[@a/>* |.1é]{0,12}") {
        let overrides = json!({selector: "18"});
        proptest::prop_assert!(is_stale(&asking_for_19("overrides", &overrides), &bun(&overrides)));
    }
}
