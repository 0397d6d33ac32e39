//! A probe as the host holds it: its manifest at hand, its code untouched until it has to run.

use std::sync::OnceLock;

use codegenie_sandbox::{Component, LoadError, Precompiled, Sandbox};

use crate::schema::Schemas;
use crate::{Digest, Manifest};

/// One probe.
pub struct Probe {
    manifest: Manifest,
    digest: Digest,
    code: Precompiled,
    component: OnceLock<Result<Component, LoadError>>,
    schemas: OnceLock<Result<Schemas, String>>,
}

impl Probe {
    /// Joins the parts of a component that has been compiled and described.
    pub fn new(manifest: Manifest, digest: Digest, code: Precompiled) -> Self {
        Self { manifest, digest, code, component: OnceLock::new(), schemas: OnceLock::new() }
    }

    /// What it says about itself.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The digest of its component.
    pub fn digest(&self) -> &Digest {
        &self.digest
    }

    pub(crate) fn component(&self) -> Result<&Component, LoadError> {
        self.component.get_or_init(|| sandbox()?.load(&self.code)).as_ref().map_err(Clone::clone)
    }

    pub(crate) fn schemas(&self) -> Result<&Schemas, String> {
        self.schemas.get_or_init(|| Schemas::compile(&self.manifest)).as_ref().map_err(Clone::clone)
    }
}

/// The process's one engine, started when a probe first has to run.
pub(crate) fn sandbox() -> Result<&'static Sandbox, LoadError> {
    static SANDBOX: OnceLock<Result<Sandbox, LoadError>> = OnceLock::new();
    SANDBOX.get_or_init(Sandbox::new).as_ref().map_err(Clone::clone)
}
