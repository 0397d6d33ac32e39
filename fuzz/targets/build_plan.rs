//! Task runners, lists of members, pins and pipelines, as the build plan reads them.

#![no_main]

use codegenie_probe_build_plan::BuildPlanner;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let paths = [
        "Makefile",
        "justfile",
        "Taskfile.yml",
        "tox.ini",
        "package.json",
        "pyproject.toml",
        "setup.py",
        "go.work",
        "pom.xml",
        "settings.gradle",
        "app.sln",
        ".tool-versions",
        ".python-version",
        ".gitlab-ci.yml",
        "Jenkinsfile",
    ];
    codegenie_fuzz::gather::<BuildPlanner>(&paths, bytes);
});
