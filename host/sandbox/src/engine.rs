//! The engine's settings, and native code made with them.

use std::borrow::Cow;
use std::sync::Arc;

use wasmtime::component::Component;
use wasmtime::{Config, CustomCodeMemory, Engine, ProfilingStrategy};

use crate::LoadError;

/// Includes precompiled code among the program's own instructions, for [`Precompiled::embedded`].
///
/// There it is already executable, so it runs without being copied, and only the pages that a probe
/// uses are ever loaded. Copying took a sixth of a first run.
#[macro_export]
macro_rules! embed {
    ($file:literal) => {{
        #[repr(C, align(4096))]
        struct Aligned([u8; include_bytes!($file).len()]);
        #[cfg_attr(target_os = "linux", unsafe(link_section = ".text.probes"))]
        static CODE: Aligned = Aligned(*include_bytes!($file));
        &CODE.0
    }};
}

/// Keeps wasmtime from trying to make executable what already is.
struct AlreadyExecutable;

impl CustomCodeMemory for AlreadyExecutable {
    fn required_alignment(&self) -> usize {
        1
    }

    fn publish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }

    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}

/// An engine `in_place` can load only code of which [`Precompiled::runs_in_place`] is true.
pub(crate) fn engine(target: Option<&str>, in_place: bool) -> Result<Engine, LoadError> {
    let mut config = Config::new();
    config
        .consume_fuel(true)
        // A result is cached, so it must not depend on the processor.
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        // Host calls run on the same stack, above the guest's share; overflowing that would abort.
        .max_wasm_stack(1 << 20)
        .async_stack_size(4 << 20)
        // Most components are instantiated once, so sharing their memory image costs more than it saves.
        .memory_init_cow(false)
        // No backtrace is ever shown, and the tables for one would be most of the code's size.
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false)
        .native_unwind_info(false);
    if in_place {
        config.with_custom_code_memory(Some(Arc::new(AlreadyExecutable)));
    }
    if std::env::var_os("CODEGENIE_PERF_MAP").is_some() {
        config.profiler(ProfilingStrategy::PerfMap);
    }
    if let Some(target) = target {
        config.target(target).map_err(LoadError::engine)?;
    }
    Engine::new(&config).map_err(LoadError::engine)
}

/// Compiles a component: for every processor of the triple `target`, or else for this one.
pub fn precompile(wasm: &[u8], target: Option<&str>) -> Result<Precompiled, LoadError> {
    let code = engine(target, false)?.precompile_component(wasm).map_err(LoadError::compiler)?;
    Ok(Precompiled(Cow::Owned(code)))
}

/// Native code that [`precompile`] made. It runs with no further check, so it is never taken from
/// a place that a stranger could write to.
pub struct Precompiled(Cow<'static, [u8]>);

#[allow(unsafe_code)]
impl Precompiled {
    /// Takes code that was embedded in the program.
    ///
    /// # Safety
    /// `code` must be what [`embed!`] makes of a file that holds what [`Self::bytes`] gave.
    pub const unsafe fn embedded(code: &'static [u8]) -> Self {
        Self(Cow::Borrowed(code))
    }

    /// Takes code that was compiled by another process, or stored.
    ///
    /// # Safety
    /// `code` must be what [`Self::bytes`] gave, unchanged.
    pub unsafe fn restored(code: Vec<u8>) -> Self {
        Self(Cow::Owned(code))
    }

    /// The code, for storing.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn runs_in_place(&self) -> bool {
        cfg!(target_os = "linux") && matches!(self.0, Cow::Borrowed(_))
    }

    pub(crate) fn load(&self, engine: &Engine) -> Result<Component, LoadError> {
        let loaded = if self.runs_in_place() {
            // SAFETY: as below, and borrowed code is static, so it outlives the component and never changes.
            unsafe { Component::deserialize_raw(engine, self.bytes().into()) }
        } else {
            // SAFETY: every way to make a `Precompiled` gives the output of `precompile_component`.
            unsafe { Component::deserialize(engine, &self.0) }
        };
        loaded.map_err(LoadError::engine)
    }
}
