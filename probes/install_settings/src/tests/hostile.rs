use std::time::{Duration, Instant};

use codegenie_probe_common::testing::{gather_in, mutated, repo, seeded};
use proptest::prelude::*;

use super::*;

const SAMPLES: &[(&str, &str)] = &[
    (".npmrc", "[é]\n\"registry\"=https://u:p@a.example.test/é?x ; y\n${A:-git}[]='./é'\n"),
    (".yarnrc", "\"--install.registry\" \"https://a.example.test/\\\"é\"\nenv:\n  a, b é # c\n"),
    ("pnpm-workspace.yaml", "overrides:\n  é@1>b: npm:@é/c@1\n  d: https://a.example.test/é/v1.2-é.tgz\n"),
    ("requirements.txt", "# coding: utf-8 é\n-ihttps://a.example.test/é \\\n --extra='é' -r é.txt # c\n"),
    (
        "tox.ini",
        "[tox]\nindexserver =\n é = https://a.example.test\n[e]\ndeps = é: -f é\ncommands = pip install -i é\n",
    ),
    ("go.mod", "replace (\n \"é\" v1 => b.example.test/é v2 // é\n c => ../é\n)\n"),
    (".gitmodules", "[submodule \"é]\"] url = \"é\\\n@a.example.test:x\" # é\nupdate = !é\n"),
    ("pom.xml", "<project><properties><é>${é}é</é></properties><mirrors><m><url>${é}</url></m></mirrors></project>"),
    (".mvn/maven.config", "-s é.xml -D é=é\n--define=https.proxyHost='é'\n"),
    ("gradle.properties", "systemProp.https.proxyHost : \\u00e9é\\\n  é\n"),
    ("build.gradle", "def é = 'é' + x; repositories { maven(url: \"${é}/$é\") { dirs é, 'é' } }; apply from: é\n"),
    ("nuget.config", "<configuration><packageSources><add key='é' value='é:\\é'/></packageSources></configuration>"),
    (
        "a.csproj",
        "<Project><PropertyGroup><é>$(é);é</é><RestoreSources>$(é)</RestoreSources></PropertyGroup></Project>",
    ),
    ("Gemfile", "É = %q(é)\nsource \"https://#{É}/\\é\" do\n git_source(:é) { |r| \"é:#{r}\" }\nend\n"),
    ("main.tf", "module \"é\" {\n source = (\"é${a(\"é\")}\\é\") /* é */\n a = <<É\né\nÉ\n}\n"),
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_costs_only_itself(all in SAMPLES.iter().map(|(_, text)| mutated(text)).collect::<Vec<_>>()) {
        let healthy = repo(&[("ok/.npmrc", "registry=https://ok.example.test")]);
        let damaged = SAMPLES.iter().zip(all).fold(healthy, |repo, ((file, _), bytes)| repo.file(file, bytes));
        let gathered = gather_in::<InstallSettings>(&damaged);
        prop_assert_eq!(gathered.findings.iter().filter(|one| one.path == "ok/.npmrc").count(), 1);
    }
}

#[test]
fn each_sample_has_findings() {
    for (file, text) in SAMPLES {
        assert_ne!(found(file, text), NOTHING, "{file}");
    }
}

#[test]
fn what_can_not_be_read_is_reported() {
    let crowded = "-f a\n".repeat(10_000);
    for (file, text, id) in [
        ("bunfig.toml", "[install", "install_settings.malformed"),
        ("main.tf", "module \"a\" { source = \"b", "install_settings.malformed"),
        ("requirements.txt", "# coding: utf-7\n+AC0-i x", "requirements.malformed"),
        ("requirements.txt", &crowded, "requirements.size_cap_exceeded"),
        ("build.gradle", "repositories { m\\u0061ven { } }", "gradle_script.malformed"),
    ] {
        assert_eq!(gather::<InstallSettings>(&[(file, text)]).ids(), [id]);
    }
}

#[test]
fn repetition_costs_linear_time() {
    let start = Instant::now();
    for (file, opening, unit, closing) in [
        ("build.gradle", "repositories { ", "url.a.maven.dirs: ", "}"),
        ("build.gradle", "repositories { maven { url '", "$a", "' } }"),
        ("Gemfile", "", "source git_source ", ""),
        ("Gemfile", "source ", "'a' + ", ""),
        ("main.tf", "module a { ", "source = ", "}"),
        (".gitmodules", "", "[a]\\\n", ""),
        (".yarnrc", "", "a,", " b"),
        ("requirements.txt", "", "-a \\\n", ""),
    ] {
        gather::<InstallSettings>(&[(file, &format!("{opening}{}{closing}", unit.repeat(50_000)))]);
    }
    assert!(start.elapsed() < Duration::from_secs(60));
}
