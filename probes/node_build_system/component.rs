//! The probe as a WebAssembly component.

codegenie_sdk::export_probe!(codegenie_probe_node_build_system::NodeBuildSystem);
