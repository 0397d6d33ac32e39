use codegenie_probe_common::testing::*;
use codegenie_sdk::Confidence;
use serde_json::json;

use crate::NodeBuildSystem as Subject;

#[test]
fn the_schema_is_up_to_date() {
    assert_schema::<crate::BuildSystem>("node_build_system");
}

fn with_manifest(manifest: &str, files: &[(&str, &str)]) -> codegenie_sdk::testing::Gathered {
    gather::<Subject>(&[&[("package.json", manifest)], files].concat())
}

#[test]
fn the_lockfile_that_wins_names_the_manager_and_the_others_are_reported() {
    let order = ["bun.lock", "pnpm-lock.yaml", "yarn.lock", "npm-shrinkwrap.json", "package-lock.json"]
        .map(|name| (name, "# yarn lockfile v1"));
    let installs =
        ["bun install --frozen-lockfile", "pnpm install --frozen-lockfile", "yarn install --frozen-lockfile", "npm ci"];
    for (first, install) in installs.into_iter().enumerate() {
        let found = with_manifest("{}", &order[first..]);
        assert_eq!((&found.slice["install_command"], found.confidence), (&json!(install), Confidence::Low));
        assert_eq!(found.ids(), vec!["package_manager.multi_lockfile"; 4 - first]);
    }
}

#[test]
fn yarns_kind_comes_from_the_lockfile_then_the_declaration_then_marker_files() {
    let berry = r#"{"packageManager": "yarn@4.1.0+sha224.ab"}"#;
    for (manifest, files, manager, ids) in [
        ("{}", &[("yarn.lock", "\n__metadata:\n  version: 8")][..], "yarn-berry", &[][..]),
        (
            berry,
            &[("yarn.lock", "# yarn lockfile v1")],
            "yarn-classic",
            &["package_manager.declaration_lockfile_disagree"],
        ),
        (berry, &[("yarn.lock", "")], "yarn-berry", &[]),
        ("{}", &[("yarn.lock", ""), (".yarn/releases/yarn.cjs", "")], "yarn-berry", &[]),
        (
            "{}",
            &[("yarn.lock", ""), ("other/.yarnrc.yml", "")],
            "yarn-classic",
            &["package_manager.yarn_variant_assumed"],
        ),
    ] {
        let found = with_manifest(manifest, files);
        assert_eq!((&found.slice["package_manager"], found.ids().as_slice()), (&json!(manager), ids), "{files:?}");
    }
    let unlocked = with_manifest(berry, &[]).slice;
    assert_eq!(
        (&unlocked["package_manager_version"], &unlocked["install_command"]),
        (&json!("4.1.0"), &json!("yarn install"))
    );
}

#[test]
fn dev_engines_name_the_manager_where_package_manager_does_not() {
    let pnpm = json!({"name": "pnpm", "version": "11.4.0+sha512.ab"});
    let either = json!([{"name": "other"}, {"name": "npm", "version": ">=10"}, pnpm]);
    let yarn = |version: &str| json!({"name": "yarn", "version": version});
    let [classic, berry] = ["# yarn lockfile v1", "__metadata:\n  version: 8"].map(|text| [("yarn.lock", text)]);
    for (declared, files, manager, version, disagrees) in [
        (&pnpm, &[][..], "pnpm", Some("11.4.0"), false),
        (&pnpm, &[("package-lock.json", "")], "npm", None, true),
        (&either, &[], "npm", Some(">=10"), false),
        (&either, &[("pnpm-lock.yaml", "")], "pnpm", Some("11.4.0"), false),
        (&either, &classic, "yarn-classic", None, true),
        (&json!({"name": "yarn"}), &berry, "yarn-berry", None, false),
        (&json!({"name": "yarn"}), &[(".yarnrc.yml", "")], "yarn-berry", None, false),
        (&yarn(">=1.22"), &berry, "yarn-berry", Some(">=1.22"), false),
        (&yarn(">=1.22 <2"), &[], "yarn-classic", Some(">=1.22 <2"), false),
        (&yarn("2.0.0-rc.1"), &[], "yarn-berry", Some("2.0.0-rc.1"), false),
        (&yarn("4.x"), &classic, "yarn-classic", None, true),
    ] {
        let found = with_manifest(&json!({"devEngines": {"packageManager": declared}}).to_string(), files);
        assert_eq!(found.slice["package_manager"], manager, "{declared}");
        assert_eq!(found.slice["package_manager_version"], json!(version), "{declared}");
        assert_eq!(found.ids() == ["package_manager.declaration_lockfile_disagree"], disagrees, "{declared}");
    }
    let both = json!({"packageManager": "pnpm@11.5.0", "devEngines": {"packageManager": pnpm}});
    assert_eq!(with_manifest(&both.to_string(), &[]).slice["package_manager_version"], "11.5.0");
}

#[test]
fn dev_engines_limit_nodes_version_where_engines_does_not() {
    let mut manifest =
        json!({"devEngines": {"runtime": [{"name": "bun", "version": "1"}, {"name": "node", "version": "^24"}]}});
    assert_eq!(with_manifest(&manifest.to_string(), &[]).slice["node_version_constraint"], "^24");
    manifest["engines"] = json!({"node": ">=20"});
    assert_eq!(with_manifest(&manifest.to_string(), &[]).slice["node_version_constraint"], ">=20");
}

#[test]
fn node_pins_are_taken_in_order_and_without_comments() {
    let files = [
        (".nvmrc", "# pinned\nmirror=x\n\nlts/iron # until June\n"),
        (".node-version", "v18.1.0\n"),
        (".tool-versions", "# nodejs 1\nruby 3\nnodejs 16.1.0 system\n"),
        ("package.json", r#"{"volta": {"node": "14.0.0"}}"#),
        ("mise.toml", "[tools]\nnode = [{ version = \"12\" }]"),
    ];
    for (first, pin) in ["lts/iron", "v18.1.0", "16.1.0", "14.0.0", "12"].into_iter().enumerate() {
        assert_eq!(with_manifest("{}", &files[first..]).slice["node_version_pinned"], pin);
    }
    assert_eq!(gather::<Subject>(&[("web/package.json", "{}"), (".nvmrc", "22")]).slice["node_version_pinned"], "22");
    assert_eq!(with_manifest("{}", &[(".nvmrc", "<<<<<<< HEAD\n1\n")]).ids(), ["nvmrc.malformed"]);
}

#[test]
fn the_local_node_is_compared_without_lowering_confidence() {
    for (printed, resolved, ids) in [
        ("v20.1.0", json!("v20.1.0"), &[][..]),
        ("v18.1.0", json!("v18.1.0"), &["node.version_declared_resolved_disagree"]),
        ("x\0", json!(null), &["node.version_unparseable"]),
    ] {
        let found = gather_in::<Subject>(
            &repo(&[("package.json", r#"{"engines": {"node": ">=20"}}"#)]).with_tool("node", printed),
        );
        assert_eq!(
            (&found.slice["node_version_resolved_locally"], found.ids().as_slice(), found.confidence),
            (&resolved, ids, Confidence::High)
        );
    }
}

#[test]
fn the_bundler_is_what_the_build_runs_before_what_is_configured_or_declared() {
    for (build, config, bundler) in [
        ("npm run bundle", "webpack.config.js", json!("rollup")),
        ("next build --turbopack", "webpack.config.js", json!("turbopack")),
        ("node scripts/esbuild.mjs", "a", json!("esbuild")),
        ("tsc", "webpack.config.js", json!("webpack")),
        ("tsc", "docs/webpack.config.js", json!(null)),
        ("", "a", json!("esbuild")),
    ] {
        let manifest = json!({"scripts": {"build": build, "bundle": "rollup -c"}, "devDependencies": {"esbuild": "1"}});
        assert_eq!(with_manifest(&manifest.to_string(), &[(config, "")]).slice["bundler"], bundler, "{build}");
    }
}

const TSCONFIGS: [(&str, &str); 5] = [
    ("package.json", "{\n\"scripts\": {\"build\": \"tsc\"}\n}"),
    (
        "tsconfig.json",
        "{\n// two bases\n\"extends\": [\"./a\", \".\\\\b.json\"],\n\"compilerOptions\": {\"lib\": null,},\n\"references\": [{\"path\": \"./api\"}]}",
    ),
    ("a.json", r#"{"extends": "./base", "compilerOptions": {"target": "A", "jsx": "react"}}"#),
    ("b.json", r#"{"extends": "./base", "references": [{"path": "never"}]}"#),
    ("base.json", r#"{"compilerOptions": {"target": "Base", "lib": ["dom"]}}"#),
];

#[test]
fn a_later_base_wins_with_all_that_it_inherits() {
    let found = gather::<Subject>(&TSCONFIGS);
    let options = json!({"target": "Base", "jsx": "react"});
    assert_eq!(
        found.slice["typescript"],
        json!({"compiler_options_path": "tsconfig.json", "resolved_compiler_options": options, "references": ["api"]})
    );
    assert!(found.diagnostics.is_empty());
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    assert_any_encoding::<Subject>(&TSCONFIGS, "tsconfig.json");
    assert_any_encoding::<Subject>(&TSCONFIGS, "package.json");
}

#[test]
fn a_base_that_cannot_be_followed_leaves_the_files_own_options() {
    let chain: Vec<_> =
        (0..40).map(|n| (format!("c{n}.json"), format!(r#"{{"extends": ["./c{0}", "./c{0}"]}}"#, n + 1))).collect();
    for (base, id, confidence) in [
        ("./tsconfig.json", "tsconfig.extends_cycle", Confidence::Low),
        ("@tsconfig/node20/tsconfig.json", "tsconfig.extends_unresolved", Confidence::Medium),
        ("../outside.json", "tsconfig.extends_unresolved", Confidence::Medium),
        ("./c0", "tsconfig.extends_depth_exceeded", Confidence::Medium),
        ("./broken", "tsconfig.malformed", Confidence::Low),
    ] {
        let tsconfig = json!({"extends": base, "compilerOptions": {"strict": true}}).to_string();
        let own = [("tsconfig.json", tsconfig.as_str()), ("broken.json", "[]")];
        let files: Vec<_> = chain.iter().map(|(path, text)| (path.as_str(), text.as_str())).chain(own).collect();
        let found = with_manifest("{}", &files);
        assert_eq!((found.ids(), found.confidence), (vec![id], confidence));
        assert_eq!(found.slice["typescript"]["resolved_compiler_options"], json!({"strict": true}));
    }
}

#[test]
fn the_primary_project_is_the_shallowest_and_first_by_name() {
    let found = gather::<Subject>(
        &["a/deep/package.json", "web/package.json", "api/package.json", "testdata/package.json"]
            .map(|path| (path, "{}")),
    );
    let others: Vec<_> = found.slice["other_projects"].as_array().unwrap().iter().map(|other| &other["path"]).collect();
    assert_eq!((&found.slice["path"], json!(others)), (&json!("api"), json!(["a/deep", "web"])));
}

#[test]
fn a_lockfile_without_a_manifest_is_reported() {
    let found = gather::<Subject>(&[("yarn.lock", "")]);
    assert_eq!((found.ids(), &found.slice["path"]), (vec!["package_json.missing"], &json!(null)));
}

#[test]
fn a_pnpm_workspace_needs_no_lockfile_at_its_root() {
    let workspace = [("pnpm-workspace.yaml", "packages: [a, b]"), ("a/package.json", "{}"), ("b/package.json", "{}")];
    let lockfiles = [("a/pnpm-lock.yaml", ""), ("b/pnpm-lock.yaml", "")];
    for (locked, install) in [(2, "pnpm install --frozen-lockfile"), (1, "pnpm install"), (0, "pnpm install")] {
        for manifest in ["{}", r#"{"packageManager": "pnpm@10.0.0"}"#] {
            let found = with_manifest(manifest, &[&workspace[..], &lockfiles[..locked]].concat()).slice;
            assert_eq!((&found["package_manager"], &found["install_command"]), (&json!("pnpm"), &json!(install)));
        }
    }
}
