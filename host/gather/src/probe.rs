//! A probe as the host holds it: its manifest at hand, its code untouched until it has to run.

use std::sync::{Arc, LazyLock, OnceLock};

use codegenie_base::Result;
use codegenie_document::{Digest, ProbeName};
use codegenie_sandbox::{Component, Precompiled, Sandbox};

use crate::manifest::Manifest;
use crate::schema::Schemas;

type Load = Box<dyn Fn() -> Result<Component, String> + Send + Sync>;

/// One probe.
pub struct Probe {
    manifest: Manifest,
    digest: Digest,
    load: Load,
    component: OnceLock<Result<Component, String>>,
    schemas: OnceLock<Result<Arc<Schemas>, String>>,
}

/// The probes of a run.
#[derive(Default)]
pub struct ProbeSet {
    /// Those that can run.
    pub usable: Vec<Probe>,
    /// Those that gave no valid manifest. Each becomes a diagnostic.
    pub rejected: Vec<Rejection>,
    /// The names of those that the user set up and that can't run.
    pub absent: Vec<ProbeName>,
}

/// Why a component that loads has no manifest.
#[derive(Clone, Debug)]
pub struct Rejection {
    /// The name under which the user set it up.
    pub name: Option<ProbeName>,
    /// The diagnostic's id.
    pub id: &'static str,
    /// The file and the cause. Not sanitized.
    pub message: String,
}

impl From<Vec<Probe>> for ProbeSet {
    fn from(usable: Vec<Probe>) -> Self {
        Self { usable, ..Self::default() }
    }
}

impl Probe {
    /// Joins the parts of a component that has been compiled and described.
    pub fn new(manifest: Manifest, digest: Digest, code: Precompiled) -> Self {
        Self::with(manifest, digest, Box::new(move || link(&code)))
    }

    /// A probe whose code is fetched only if it has to run.
    pub fn deferred(
        manifest: Manifest,
        digest: Digest,
        code: impl Fn() -> Result<Precompiled> + Send + Sync + 'static,
    ) -> Self {
        Self::with(manifest, digest, Box::new(move || link(&code().map_err(|error| error.to_string())?)))
    }

    /// A probe that has been loaded already.
    pub fn loaded(manifest: Manifest, digest: Digest, component: Component) -> Self {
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

    /// Does ahead of its run what that would start with. The run reports a failure.
    pub(crate) fn prepare(&self) {
        let _ = (self.component(), self.schemas());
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

/// The one engine of this process.
pub static SANDBOX: LazyLock<Sandbox> = LazyLock::new(Sandbox::default);
