//! Each CI provider's reader, with the expression and shell scanners.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_ci::Ci>(
        &[".github/workflows/a.yml", ".gitlab-ci.yml", ".circleci/config.yml", "azure-pipelines.yml", "Jenkinsfile"],
        bytes,
    );
});
