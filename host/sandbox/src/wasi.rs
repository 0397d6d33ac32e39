//! A WASI that lets a language's runtime start, and tells it nothing: no folders, sockets,
//! environment or arguments, a clock that stands still, and the same random numbers every time.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rand::{SeedableRng, rngs::StdRng};
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamResult};
use wasmtime_wasi::{HostMonotonicClock, HostWallClock, ResourceTable, WasiCtx, WasiCtxView};

const LOG_BYTES: usize = 16 << 10;

pub(crate) struct Wasi {
    context: WasiCtx,
    resources: ResourceTable,
    log: Log,
}

impl Wasi {
    pub(crate) fn new() -> Self {
        let log = Log::default();
        let context = WasiCtx::builder()
            .stdout(log.clone())
            .stderr(log.clone())
            .wall_clock(Stopped)
            .monotonic_clock(Stopped)
            .secure_random(StdRng::seed_from_u64(1))
            .insecure_random(StdRng::seed_from_u64(2))
            .insecure_random_seed(3)
            .max_random_size(1 << 20)
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .build();
        let mut resources = ResourceTable::new();
        resources.set_max_capacity(10_000);
        Self { context, resources, log }
    }

    pub(crate) fn view(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.context, table: &mut self.resources }
    }

    pub(crate) fn log(&self) -> String {
        let mut log = self.log.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_cut = log.len() >= LOG_BYTES;
        let text = String::from_utf8_lossy(log.make_contiguous());
        // The sanitizer would not know the end of a secret.
        text.trim_start_matches(|character: char| is_cut && !character.is_ascii_whitespace()).to_owned()
    }
}

struct Stopped;

impl HostWallClock for Stopped {
    fn resolution(&self) -> Duration {
        Duration::from_secs(1)
    }

    /// The start of 2000, since some runtimes take zero for a failure.
    fn now(&self) -> Duration {
        Duration::from_secs(946_684_800)
    }
}

impl HostMonotonicClock for Stopped {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        1_000_000_000
    }
}

/// Keeps the end of what a guest prints. It never fills up, since a failed write makes Rust panic.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<VecDeque<u8>>>);

impl IsTerminal for Log {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Log {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    /// Only WASI 0.3 would use this, and it isn't linked.
    fn async_stream(&self) -> Box<dyn tokio::io::AsyncWrite + Send + Sync> {
        Box::new(Vec::new())
    }
}

impl OutputStream for Log {
    fn write(&mut self, bytes: bytes::Bytes) -> StreamResult<()> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend(&bytes[bytes.len().saturating_sub(LOG_BYTES)..]);
        let excess = kept.len().saturating_sub(LOG_BYTES);
        kept.drain(..excess);
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(LOG_BYTES)
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Log {
    async fn ready(&mut self) {}
}
