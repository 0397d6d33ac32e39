//! Helm values, Kustomize, manifests and compose.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_deployment::Deployment>(
        &["chart/values.yaml", "kustomization.yaml", "compose.yaml", ".env.example"],
        bytes,
    );
});
