//! The probe as a WebAssembly component.

codegenie_sdk::export_probe!(codegenie_probe_build_plan::BuildPlanner);
