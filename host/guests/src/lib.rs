//! The built-in probes as WebAssembly components. The build script does all the work.
//!
//! This crate depends on nothing, so Cargo builds the probes while it builds wasmtime.
