use super::*;

#[test]
fn a_registry_is_found_in_each_spelling_that_npm_accepts() {
    for line in [
        "registry=https://a.example.test/",
        "  registry = https://a.example.test ; ours",
        r#""regi\u0073try" = "https://a.example.test/""#,
        "'registry'='https://a.example.test/'",
        "registry[]=https://a.example.test/",
        "registry;note=https://a.example.test/",
        "regi${UNSET?}stry=https://a.example.test/",
        "registry=https://me:hunter2@a.example.test/?key=hunter2",
    ] {
        assert_eq!(found("web/.npmrc", line), ["1 registry_set registry = https://a.example.test"], "{line}");
    }
}

#[test]
fn scopes_proxies_and_binary_mirrors_are_sources() {
    let text = "@acme:registry=https://a.example.test\nhttps-proxy=http://b.example.test:8080\n\
        electron_mirror=https://c.example.test/\nx_binary_host_mirror=https://d.example.test\nproxy=false\n\
        # registry=https://e.example.test\nsave-exact=true";
    let expected = [
        "1 registry_set @acme:registry = https://a.example.test",
        "2 registry_set https-proxy = http://b.example.test:8080",
        "3 registry_set electron_mirror = https://c.example.test",
        "4 registry_set x_binary_host_mirror = https://d.example.test",
    ];
    assert_eq!(found(".npmrc", text), expected);
    assert_eq!(reported(".npmrc", "@acme:registry=https://a.example.test", ""), ["package.registry_set"]);
    assert_eq!(reported(".npmrc", "disturl=https://a.example.test", ""), NOTHING);
}

#[test]
fn a_token_is_no_finding_and_is_never_published() {
    let with = |token: &str| format!("registry=https://u:{token}@a.example.test\n//a.example.test/:_authToken={token}");
    assert_eq!(reported(".npmrc", &with("one"), &with("two")), NOTHING);
    let text = "registry=https://u:hunter2/x@a.example.test\n@a:registry=https://a.example.test/:_authToken=hunter2\n\
        @b:registry=https://a.example.test/hunter2Abcdefghijkl/npm\n@c:registry=https://a.example.test hunter2\n\
        node-options=--require hunter2\nscript-shell=hunter2\nca=hunter2\nx_mirror=hunter2\nignore-scripts=hunter2\n\
        proxy=u:hunter2@a.example.test:80\nyarn-path=hunter2\nstrict-ssl=hunter2";
    let all = findings(&[(".npmrc", text)]);
    assert_eq!(all.len(), 12);
    assert!(!format!("{all:?}").contains("hunter2"), "{all:#?}");
}

#[test]
fn dropping_credentials_hides_no_other_host() {
    for after in [
        r"https://b.example.test\@a.example.test",
        "https://b.example.test#@a.example.test",
        "https://b.example.test:${X?}/@a.example.test",
        "https://a.example.test@b.example.test",
        "https://a.example.test\t.b.example.test",
    ] {
        let kinds = reported(".npmrc", "registry=https://a.example.test", &format!("registry=\"{after}\""));
        assert_eq!(kinds, ["package.registry_set"], "{after}");
    }
}

#[test]
fn each_way_of_turning_scripts_back_on_is_reported() {
    let off = "ignore-scripts=true";
    for after in ["", "ignore-scripts=false", "[x]\nignore-scripts=true", "ignore_scripts=true"] {
        assert_eq!(reported(".npmrc", off, after), ["script.ignore_scripts"], "{after}");
    }
    assert_eq!(reported(".npmrc", off, "ignore-scripts=true\nignore-scripts=false"), ["script.ignore_scripts"]);
    assert_eq!(reported(".yarnrc.yml", "enableScripts: false", ""), ["script.ignore_scripts"]);
    assert_eq!(reported("pnpm-workspace.yaml", "", "dangerouslyAllowAllBuilds: true"), ["script.ignore_scripts"]);
    assert_eq!(reported(".npmrc", "", off), NOTHING);
    assert_eq!(reported(".npmrc", "ignore-scripts=false", off), NOTHING);
    assert_eq!(reported("pnpm-workspace.yaml", "dangerouslyAllowAllBuilds: false", ""), NOTHING);
}

#[test]
fn only_node_options_that_can_load_code_count() {
    let memory = "node-options=--max_old_space_size=4096 --no-warnings";
    assert_eq!(found(".npmrc", memory), NOTHING);
    assert_eq!(reported(".npmrc", memory, &format!("{memory} -r ./x.js")), ["script.installer_command"]);
    assert_eq!(reported(".npmrc", "git=./a", "git=./b"), ["script.installer_command"]);
}

#[test]
fn yarn_1_has_flags_and_a_fallback_to_yaml() {
    let text = "registry \"https://a.example.test\"\n\"@acme:registry\" \"https://b.example.test\"\n\
        --install.ignore-scripts true\nstrict-ssl false\n# registry \"https://c.example.test\"";
    let expected = [
        "1 registry_set registry = https://a.example.test",
        "2 registry_set @acme:registry = https://b.example.test",
        "3 ignore_scripts install.ignore-scripts = scripts off",
        "4 verification_off strict-ssl = off",
    ];
    assert_eq!(found(".yarnrc", text), expected);
    for text in ["registry: https://a.example.test", "{registry: 'https://a.example.test'}"] {
        assert_eq!(found(".yarnrc", text), expected[..1]);
    }
}

#[test]
fn yarn_has_scopes_and_checks() {
    let text = "npmRegistryServer: {onConflict: reset, value: 'https://a.example.test'}\nnpmScopes:\n  acme:\n    \
        npmRegistryServer: https://b.example.test\n    npmPublishRegistry: https://c.example.test\n\
        checksumBehavior: ignore\nunsafeHttpWhitelist: [d.example.test]\nnpmAuthToken: x";
    let expected = [
        "1 registry_set npmRegistryServer = https://a.example.test",
        "4 registry_set npmScopes.acme.npmRegistryServer = https://b.example.test",
        "6 verification_off checksumBehavior = off",
        "7 verification_off d.example.test = trusted",
    ];
    assert_eq!(found(".yarnrc.yml", text), expected);
}

#[test]
fn a_file_that_a_setting_names_is_watched() {
    let all = findings(&[("web/.yarnrc.yml", "yarnPath: y.cjs\nplugins: [{path: gone.cjs}]"), ("web/y.cjs", "")]);
    let watched: Vec<_> = all.iter().filter(|one| one.is_reported(Event::Edited)).map(|one| &one.path).collect();
    assert_eq!(watched, ["web/y.cjs"]);
    assert_eq!(all.len(), 3);
}

#[test]
fn pnpm_has_registries_by_scope_and_by_address() {
    let text = "registries:\n  '@a': https://a.example.test\n  https://b.example.test/:\n    scopes: ['@b']\n\
        namedRegistries: {work: 'https://c.example.test'}";
    let expected = [
        "2 registry_set registries.@a = https://a.example.test",
        "3 registry_set registries.@b = https://b.example.test",
        "5 registry_set namedRegistries.work = https://c.example.test",
    ];
    assert_eq!(found("pnpm-workspace.yaml", text), expected);
}

#[test]
fn an_override_counts_if_it_leads_to_other_code() {
    let text = "overrides:\n  a@<2: ^2.0.0\n  b: 'workspace:*'\n  c: npm:c@2\n  d: $d\n  p@1>e@>1: npm:@x/e@1\n  \
        f: owner/f#v1\n  g: link:../g\ncatalogs:\n  next:\n    h: https://a.example.test/h/-/h-1.2.3.tgz";
    let expected = [
        "6 replaced_remotely e = npm:@x/e",
        "7 replaced_remotely f = owner/f",
        "8 replaced_by_folder g = ../g",
        "11 replaced_remotely h = https://a.example.test/h/-/h-*.tgz",
    ];
    assert_eq!(found("pnpm-workspace.yaml", text), expected);
}

#[test]
fn a_build_is_allowed_by_name_at_any_version() {
    let file = "pnpm-workspace.yaml";
    assert_eq!(reported(file, "onlyBuiltDependencies: [a@1]", "allowBuilds: {a@2: true, b: false}"), NOTHING);
    assert_eq!(reported(file, "allowBuilds: {a: false}", "allowBuilds: {a: true}"), ["script.build_allowed"]);
    assert_eq!(reported(file, "neverBuiltDependencies: [a]", ""), ["script.build_allowed"]);
    let text = r#"{"trusted\u0044ependencies": ["a"], "dependenciesMeta": {"@x/b@1": {"built": true}},
        "allowScripts": {"c@1.0.0": true}, "pnpm": {"overrides": {"d": "owner/d"}}, "packageManager": "pnpm@9.0.0"}"#;
    let expected = ["1 build_allowed @x/b = allowed", "1 build_allowed a = allowed", "2 build_allowed c = allowed"];
    assert_eq!(found("package.json", text), expected);
}

#[test]
fn a_config_dependency_counts_at_each_version_and_hash() {
    let with = |version: &str| format!("configDependencies:\n  plugin: {version}");
    assert_eq!(found("pnpm-workspace.yaml", &with("1.0.1")), ["2 config_dependency plugin = 1.0.1"]);
    let kinds = reported("pnpm-workspace.yaml", &with("1.0.1+sha512-a"), &with("1.0.1+sha512-b"));
    assert_eq!(kinds, ["script.config_dependency"]);
}

#[test]
fn a_package_manager_may_come_from_an_address() {
    let text = r#"{"packageManager": "yarn@https://a.example.test/y.js#sha224.ab"}"#;
    assert_eq!(found("package.json", text), ["1 installer_command packageManager = https://a.example.test/y.js"]);
}

#[test]
fn bun_has_registries_as_strings_and_as_tables() {
    let text = "[install]\nregistry = { url = 'https://a.example.test', token = 'x' }\n\
        scopes.acme = 'https://u:p@b.example.test'\nsecurity.scanner = '@acme/scan'";
    let expected = [
        "2 registry_set install.registry.url = https://a.example.test",
        "3 registry_set install.scopes.acme = https://b.example.test",
        "4 installer_command install.security.scanner = @acme/scan",
    ];
    assert_eq!(found("bunfig.toml", text), expected);
}

#[test]
fn npm_and_pnpm_take_other_words_for_true() {
    for word in ["TRUE", "True", "1", "yes"] {
        let off = format!("ignore-scripts={word}");
        assert_eq!(found(".npmrc", &off), ["1 ignore_scripts ignore-scripts = scripts off for npm and pnpm"]);
        assert_eq!(reported(".npmrc", "", &off), NOTHING);
        assert_eq!(reported(".npmrc", &off, ""), ["script.ignore_scripts"]);
        assert_eq!(reported(".npmrc", "ignore-scripts=true", &off), ["script.ignore_scripts"]);
    }
    for word in ["0", "FALSE", "no", "null", "${OFF}"] {
        let unclear = format!("ignore-scripts={word}");
        assert_eq!(reported(".npmrc", "", &unclear), ["script.ignore_scripts"], "{word}");
        assert!(format!("{:?}", findings(&[(".npmrc", &unclear)])).contains("may let"), "{word}");
    }
}
