//! Requirements files, pyproject.toml and the Python lockfiles.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_python_manifest::PythonManifest>(
        &["requirements.txt", "pyproject.toml", "uv.lock", "poetry.lock"],
        bytes,
    );
});
