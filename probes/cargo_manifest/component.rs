//! The probe as a WebAssembly component.

codegenie_sdk::export_probe!(codegenie_probe_cargo_manifest::CargoManifest);
