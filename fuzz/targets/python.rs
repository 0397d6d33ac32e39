//! Requirements files, the Python manifests and their lockfiles.

#![no_main]

const FILES: &[&str] = &[
    "requirements.txt",
    "requirements/dev.txt",
    "pyproject.toml",
    "setup.cfg",
    "Pipfile",
    "uv.lock",
    "poetry.lock",
    "pdm.lock",
    "Pipfile.lock",
    "pylock.toml",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_python_manifest::PythonManifest>(FILES, bytes);
});
