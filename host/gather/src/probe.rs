//! A probe as the host holds it: its manifest at hand, its code untouched until it has to run.

use std::sync::{Arc, LazyLock, OnceLock};

use codegenie_sandbox::{Component, Precompiled, Sandbox};

use crate::schema::Schemas;
use crate::{Digest, Manifest};

type Load = Box<dyn Fn() -> Result<Component, String> + Send + Sync>;

/// One probe.
pub struct Probe {
    manifest: Manifest,
    digest: Digest,
    load: Load,
    component: OnceLock<Result<Component, String>>,
    schemas: OnceLock<Result<Arc<Schemas>, String>>,
}

impl Probe {
    /// Joins the parts of a component that has been compiled and described.
    pub fn new(manifest: Manifest, digest: Digest, code: Precompiled) -> Self {
        Self::with(manifest, digest, Box::new(move || link(&code)))
    }

    /// A probe whose code is fetched only if it has to run.
    pub(crate) fn deferred(
        manifest: Manifest,
        digest: Digest,
        code: impl Fn() -> crate::Result<Precompiled> + Send + Sync + 'static,
    ) -> Self {
        Self::with(manifest, digest, Box::new(move || link(&code().map_err(|error| error.message)?)))
    }

    pub(crate) fn loaded(manifest: Manifest, digest: Digest, component: Component) -> Self {
        Self::with(manifest, digest, Box::new(move || Ok(component.clone())))
    }

    fn with(manifest: Manifest, digest: Digest, load: Load) -> Self {
        Self { manifest, digest, load, component: OnceLock::new(), schemas: OnceLock::new() }
    }

    /// What it says about itself.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The digest of its component.
    pub fn digest(&self) -> &Digest {
        &self.digest
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.component.get().is_some()
    }

    pub(crate) fn component(&self) -> Result<&Component, String> {
        self.component.get_or_init(&self.load).as_ref().map_err(Clone::clone)
    }

    pub(crate) fn schemas(&self) -> Result<Arc<Schemas>, String> {
        self.schemas.get_or_init(|| Schemas::compile(&self.manifest).map(Arc::new)).clone()
    }
}

fn link(code: &Precompiled) -> Result<Component, String> {
    SANDBOX.load(code).map_err(|error| error.to_string())
}

pub(crate) static SANDBOX: LazyLock<Sandbox> = LazyLock::new(Sandbox::default);
