//! The settings files that have a reader of their own.

#![no_main]

use codegenie_probe_common::testing::repo;
use codegenie_probe_install_settings::InstallSettings;

const FILES: &[&str] = &[
    ".npmrc",
    ".yarnrc",
    "pnpm-workspace.yaml",
    "requirements.txt",
    "constraints.txt",
    "Directory.Build.rsp",
    "tox.ini",
    "pyproject.toml",
    "go.mod",
    ".gitmodules",
    "pom.xml",
    ".mvn/maven.config",
    "gradle.properties",
    "build.gradle",
    "nuget.config",
    "app.csproj",
    "Gemfile",
    "main.tf",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    FILES.iter().fold(repo(&[]), |repo, path| repo.file(path, bytes)).gather::<InstallSettings>();
});
