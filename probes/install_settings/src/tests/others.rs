use super::*;

#[test]
fn go_replacements_count_unless_they_only_pick_a_version() {
    let text = "module m\nreplace example.test/a v1.0.0 => b.example.test/a v1.0.1 // why\nreplace (\n\
        \t\"example.test/c\" => \"../c\"\n\texample.test/d => example.test/d v1.2.0\n)\n// replace x => y v1";
    let expected =
        ["2 replaced_remotely example.test/a = b.example.test/a", "4 replaced_by_folder example.test/c = ../c"];
    assert_eq!(found("go.work", text), expected);
    assert_eq!(reported("go.mod", text, &text.replace("v1.0.1", "v1.0.2")), NOTHING);
}

#[test]
fn cargo_patches_are_known_without_their_commit() {
    let text = "[patch.default]\na = { git = 'https://a.example.test/a', rev = '1' }\nb.path = 'b'\n\
        [replace]\n'c:1.0.0' = { git = 'https://a.example.test/c.git' }";
    let expected = [
        "2 replaced_remotely a = https://a.example.test/a",
        "3 replaced_by_folder b = b",
        "5 replaced_remotely c = https://a.example.test/c",
    ];
    assert_eq!(found("Cargo.toml", text), expected);
    assert_eq!(reported("Cargo.toml", text, &text.replace("'1'", "'2'")), NOTHING);
}

#[test]
fn cargo_config_has_sources_commands_and_includes() {
    let config = "include = ['more.toml']\nsource.default.replace-with = 'ours'\nbuild.rustc-wrapper = 'tools/w'\n\
        target.x.runner = ['qemu', 'run']\nregistry = { token = 'x', global-credential-providers = ['cargo:token'] }";
    let more = "source.ours.registry = 'sparse+https://a.example.test/'";
    let expected = [
        ".cargo/config registry_set source.default.replace-with = ours",
        ".cargo/more.toml registry_set source.ours.registry = sparse+https://a.example.test",
        ".cargo/config build_tool target.x.runner = qemu, run",
        ".cargo/config installer_command build.rustc-wrapper = tools/w",
        "tools/w installer_command build.rustc-wrapper = -",
    ];
    assert_eq!(found_in(&[(".cargo/config", config), (".cargo/more.toml", more), ("tools/w", "")]), expected);
}

#[test]
fn nuget_has_sources_a_clear_and_a_mapping() {
    let text = r#"<configuration><packageSources><clear />
        <add key="ours" value="https://a.example.test/v3" /></packageSources>
        <packageSourceMapping><packageSource key="ours"><package pattern="Acme.*" /></packageSource></packageSourceMapping>
        <packageSourceCredentials><ours><add key="ClearTextPassword" value="x" /></ours></packageSourceCredentials>
        </configuration>"#;
    let expected = [
        "1 registry_set packageSources <clear /> = off",
        "2 registry_set packageSources ours = https://a.example.test/v3",
        "3 registry_set packageSourceMapping Acme.* = ours",
    ];
    assert_eq!(found("src/NuGet.Config", text), expected);
    let without_clear = text.replace("<clear />", "");
    assert_eq!(reported("nuget.config", text, &without_clear), ["package.registry_set"]);
    assert_eq!(reported("nuget.config", &without_clear, text), NOTHING);
}

#[test]
fn msbuild_and_paket_have_sources() {
    let expected = ["1 registry_set a.example.test = https://a.example.test"];
    let project = "<Project><PropertyGroup><Feed>https://a.example.test</Feed>\
        <restoresources>$(RestoreSources);$(feed)</restoresources></PropertyGroup></Project>";
    assert_eq!(found("Directory.Build.props", project), expected);
    assert_eq!(found("paket.dependencies", "source https://a.example.test username: \"u\" password: \"p\""), expected);
}

#[test]
fn a_gem_source_is_found_in_each_spelling() {
    for line in [
        "source 'URL'",
        "source(\"URL\") do\n gem 'a'\nend",
        "gem 'a', source: 'URL', require: false",
        "gem 'a', :source => %q(URL)",
        "gem 'a', 'source' =>\n 'URL'",
        "HOST = 'a.example.test'; source \"https://#{ENV[\"KEY\"]}@#{HOST}\"",
    ] {
        let line = line.replace("URL", "https://a.example.test/");
        assert_eq!(found("Gemfile", &line), ["1 registry_set a.example.test = https://a.example.test"], "{line}");
    }
    assert_eq!(found("Gemfile", "# source 'https://a.example.test'\ngem 'source', '~> 1.0'\ngem 'b'"), NOTHING);
    let block = "git_source(:hub) do |repo|\n  \"https://a.example.test/#{repo}.git\"\nend";
    assert_eq!(found("gems.rb", block), ["1 registry_set git_source hub = https://a.example.test/${repo}.git"]);
}

#[test]
fn bundler_has_mirrors_and_local_overrides() {
    let text = "BUNDLE_MIRROR__ALL: https://a.example.test\nBUNDLE_LOCAL__RACK: ../rack\nBUNDLE_A__EXAMPLE__TEST: u:p";
    let expected = [
        "1 registry_set BUNDLE_MIRROR__ALL = https://a.example.test",
        "2 replaced_by_folder BUNDLE_LOCAL__RACK = ../rack",
    ];
    assert_eq!(found(".bundle/config", text), expected);
    let sources = found(".gemrc", ":sources:\n- https://a.example.test\ngem: --no-document");
    assert_eq!(sources, ["2 registry_set a.example.test = https://a.example.test"]);
}

#[test]
fn composer_has_repositories_as_a_list_or_a_map() {
    let text = r#"{"repositories": [{"type": "vcs", "url": "https://a.example.test/a"},
        {"type": "path", "url": "packages/*"},
        {"type": "package", "package": {"name": "x/y", "dist": {"url": "https://b.example.test/y-1.0.zip"}}},
        {"default": false}],
        "config": {"secure-http": false, "allow-plugins": {"x/z": true}}}"#;
    let expected = [
        "1 registry_set a.example.test/a = https://a.example.test/a",
        "2 replaced_by_folder packages/* = packages/*",
        "3 replaced_remotely x/y = https://b.example.test/y-*.zip",
        "4 registry_set repositories.default = off",
        "5 verification_off config.secure-http = off",
        "5 build_allowed x/z = allowed",
    ];
    assert_eq!(found("composer.json", text), expected);
    let map = r#"{"repositories": {"type": {"type": "composer", "url": "https://a.example.test/a"}}}"#;
    assert_eq!(found("composer.json", map), expected[..1]);
    assert_eq!(reported("composer.json", "{}", r#"{"config": {"allow-plugins": true}}"#), ["script.ignore_scripts"]);
}

#[test]
fn a_submodule_is_found_in_each_spelling_that_git_accepts() {
    for text in [
        "[submodule \"lib\"] URL = https://a.example.test/lib.git ; ours",
        "[submodule \"lib\"]url=\"https://a.exam\"\\\nple.test/lib",
    ] {
        assert_eq!(found(".gitmodules", text), ["1 registry_set submodule lib = https://a.example.test/lib"]);
    }
    let with = |update: &str| format!("[submodule \"lib\"]\n\tupdate = {update}");
    assert_eq!(reported(".gitmodules", &with("merge"), &with("!sh x")), ["script.installer_command"]);
    assert_eq!(reported(".gitmodules", &with("merge"), &with("rebase")), NOTHING);
}

#[test]
fn terraform_sources_are_those_of_modules_and_providers() {
    let text = r#"module "vpc" { source = "git::https://a.example.test/vpc.git//net?ref=v1" } # ours
        module local { source = "./local" }
        resource "object" "x" {
          source = "file.txt"
          name = "${lookup({ a = "}" }, "a")}"
          text = <<-END
            module "no" { source = "b.example.test/no"
          END
        }
        terraform {
          required_providers {
            cloud = { version = "1", "source" : "acme/cloud" }
          }
        }"#;
    let expected = [
        "1 terraform_source module.vpc = git::https://a.example.test/vpc.git//net",
        "12 terraform_source terraform.required_providers.cloud = acme/cloud",
    ];
    assert_eq!(found("main.tf", text), expected);
    let json = r#"{"module": [{"vpc": {"source": "git::https://a.example.test/vpc.git//net?ref=v2"}}]}"#;
    assert_eq!(found("main.tf.json", json), expected[..1]);
}

#[test]
fn fixtures_and_installed_packages_are_skipped() {
    let replace = "replace a => b v1";
    let files = [("go.mod", ""), ("vendor/a/go.mod", replace), ("testdata/go.mod", replace), ("tools/go.mod", replace)];
    assert_eq!(found_in(&files), ["tools/go.mod replaced_remotely a = b"]);
}

#[test]
fn a_gem_may_have_a_source_of_its_own() {
    let text = "gem 'a', github: 'x/a', ref: 'v1'\ngem('b', :git => 'https://a.example.test/b.git')\ngem 'c', path: '../c'\n\
        git 'https://a.example.test/d' do\n  gem 'git', '~> 1'\nend\npath = 'unused'\n";
    let expected = [
        "1 replaced_remotely a = github:x/a",
        "2 replaced_remotely b = https://a.example.test/b",
        "3 replaced_by_folder c = ../c",
        "4 replaced_remotely https://a.example.test/d = https://a.example.test/d",
    ];
    assert_eq!(found("Gemfile", text), expected);
}

#[test]
fn a_crate_may_name_a_registry() {
    let text = "[dependencies]\na = {version = '1', registry = 'yard'}\nb = {version = '1', registry = 'crates-io'}\n\
        [target.'cfg(unix)'.dev-dependencies.c]\nregistry-index = 'https://a.example.test'\n";
    let expected = ["2 registry_set yard = yard", "5 registry_set a.example.test = https://a.example.test"];
    assert_eq!(found("Cargo.toml", text), expected);
}

#[test]
fn msbuilds_default_arguments_may_set_sources() {
    let text = "# -p:RestoreSources=old\n-m /P:A=1;RestoreSources=https://a.example.test%3Bhttps://b.example.test";
    let expected = ["a", "b"].map(|host| format!("2 registry_set {host}.example.test = https://{host}.example.test"));
    assert_eq!(found("Directory.Build.rsp", text), expected);
}
