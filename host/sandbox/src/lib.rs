//! Loads, limits and runs one probe component. Knows nothing of repositories or caches.
//!
//! A component gets the imports of `wit/probe.wit`, answered by a [`Host`], and a WASI in which
//! nothing is granted. Whatever it does, a call ends within its [`Limits`], with a result or a
//! [`Failure`], and leaves the process intact.

mod contract;
mod engine;
mod failure;
mod imports;
mod limits;
mod state;
mod wasi;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use wasmtime::Store;
use wasmtime::component::{HasSelf, Linker};

pub use bindings::codegenie::probe::repo::Refusal;
pub use bindings::codegenie::probe::types::{Confidence, Diagnostic, Output, Severity};
pub use contract::{LoadError, WIT_VERSION, check_contract};
pub use engine::{Precompiled, precompile};
pub use failure::Failure;
pub use imports::Host;
pub use limits::{Limits, Usage};

use state::State;

#[allow(missing_docs, reason = "generated")]
mod bindings {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "probe",
        imports: { default: trappable },
        exports: { default: async },
    });
}

/// The engines and the imports, each started when it is first needed. One serves any number of
/// components and runs.
#[derive(Default)]
pub struct Sandbox {
    /// For code that is copied, and for code that runs in place.
    linkers: [OnceLock<Result<Linker<State>, LoadError>>; 2],
}

impl Sandbox {
    fn linker(&self, in_place: bool) -> Result<&Linker<State>, LoadError> {
        let start = || {
            let mut linker = Linker::new(&engine::engine(None, in_place)?);
            wasmtime_wasi::p2::add_to_linker_async(&mut linker).map_err(LoadError::engine)?;
            bindings::Probe::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| state).map_err(LoadError::engine)?;
            Ok(linker)
        };
        self.linkers[usize::from(in_place)].get_or_init(start).as_ref().map_err(Clone::clone)
    }

    /// Differs between engines that can't share precompiled code.
    pub fn compatibility(&self) -> Result<u64, LoadError> {
        let mut hasher = DefaultHasher::new();
        engine::engine(None, false)?.precompile_compatibility_hash().hash(&mut hasher);
        Ok(hasher.finish())
    }

    /// Maps a component's code, and checks it against the contract.
    pub fn load(&self, code: &Precompiled) -> Result<Component, LoadError> {
        let linker = self.linker(code.runs_in_place())?;
        let linked = linker.instantiate_pre(&code.load(linker.engine())?).and_then(bindings::ProbePre::new);
        linked.map(Component).map_err(|error| LoadError::Contract(format!("{error:#}")))
    }
}

/// A component that is ready to run. Each call gets a fresh instance.
#[derive(Clone)]
pub struct Component(bindings::ProbePre<State>);

/// How a call ended, and what it cost.
#[derive(Debug)]
pub struct Run<T> {
    /// What it returned.
    pub result: Result<T, Failure>,
    /// What it used.
    pub usage: Usage,
    /// The end of what it printed. Not sanitized.
    pub log: String,
}

impl Component {
    /// Asks for the manifest, with every import answering nothing.
    pub async fn describe(&self, limits: Limits) -> Run<String> {
        self.call(Arc::new(imports::Nothing), limits, async |probe, store| probe.call_describe(store).await).await
    }

    /// Runs the probe.
    pub async fn gather(&self, host: Arc<dyn Host>, limits: Limits) -> Run<Output> {
        let Run { result, usage, log } =
            self.call(host, limits, async |probe, store| probe.call_gather(store).await).await;
        Run { result: result.and_then(|returned| returned.map_err(Failure::Returned)), usage, log }
    }

    async fn call<T>(
        &self,
        host: Arc<dyn Host>,
        limits: Limits,
        export: impl AsyncFnOnce(bindings::Probe, &mut Store<State>) -> wasmtime::Result<T>,
    ) -> Run<T> {
        let mut store = State::store(self.0.engine(), host, limits);
        let call = async {
            store.set_fuel(limits.fuel)?;
            store.fuel_async_yield_interval(Some(limits::FUEL_BETWEEN_YIELDS))?;
            export(self.0.instantiate_async(&mut store).await?, &mut store).await
        };
        // The guest yields as it burns fuel, and a WASI sleep is a future, so this ends both.
        let ended = tokio::time::timeout(limits.timeout(), call).await;
        let log = store.data().wasi.log();
        let result = match ended {
            Ok(result) => result.map_err(|error| Failure::classify(&error, limits, &log)),
            Err(_) => Err(Failure::TimedOut(limits.timeout_seconds)),
        };
        let fuel = limits.fuel - store.get_fuel().unwrap_or(limits.fuel);
        Run { result, usage: Usage { fuel, peak_memory: store.data().meter.memory() }, log }
    }
}
