//! Here-documents, line repair and variable expansion.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_dockerfile::Dockerfile>(&["Dockerfile"], bytes);
});
