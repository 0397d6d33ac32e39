//! The data behind one instance.

use std::sync::Arc;

use wasmtime::{CallHook, Engine, Store};
use wasmtime_wasi::{WasiCtxView, WasiView};

use crate::limits::{MAX_TRANSFER, Meter};
use crate::wasi::Wasi;
use crate::{Host, Limits};

pub(crate) struct State {
    pub(crate) host: Arc<dyn Host>,
    pub(crate) meter: Meter,
    pub(crate) wasi: Wasi,
}

impl State {
    pub(crate) fn store(engine: &Engine, host: Arc<dyn Host>, limits: Limits) -> Store<Self> {
        let mut store = Store::new(engine, Self { host, meter: Meter::new(limits), wasi: Wasi::new() });
        store.limiter(|state| &mut state.meter);
        store.set_hostcall_fuel(MAX_TRANSFER);
        store.call_hook(|mut store, hook| match hook {
            CallHook::CallingHost => store.data_mut().meter.host_call(),
            _ => Ok(()),
        });
        store
    }
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        self.wasi.view()
    }
}
