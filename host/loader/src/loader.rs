//! Turns a stranger's file into a [`Probe`]: checks it, compiles it, and asks it for its manifest.

use std::path::Path;
use std::sync::Arc;

use codegenie_base::{Error, Result};
use codegenie_config::folders::{self, refuse_inside};
use codegenie_config::{CompileLimits, Config};
use codegenie_gather::{ALLOWED_TOOLS, Manifest, Probe, Rejection, SANDBOX, check_schemas, limits, runtime};
use codegenie_repo::{Globs, Root};
use codegenie_sandbox::{Failure, Limits, LoadError, Precompiled, check_contract};

use crate::compiler::Compiler;
use crate::file::ComponentFile;
use crate::store::Store;

/// `describe` only returns a constant, so it gets far less than `gather`.
const DESCRIBE_FUEL: u64 = 2_000_000_000;
const DESCRIBE_SECONDS: u64 = 5;

/// Loads outside probes.
pub struct Loader {
    store: Option<Store>,
    compiler: Compiler,
    compile_limits: CompileLimits,
    describe_limits: Limits,
}

impl Loader {
    /// `untrusted` are the repositories about to be scanned, which must have no say in native code.
    pub fn new(config: &Config, compiler: Compiler, untrusted: &[Root]) -> Result<Arc<Self>> {
        let compatibility = SANDBOX.compatibility().map_err(Error::failed)?;
        let folder = folders::data().map(|data| data.join("compiled"));
        folder.iter().try_for_each(|folder| refuse_inside(untrusted, folder, "the folder of compiled probes"))?;
        let is_shared = |folder: &Path| {
            config.cache_dir.iter().flat_map(|cache| Root::open(cache)).any(|cache| cache.controls(folder))
        };
        Ok(Arc::new(Self {
            store: folder.filter(|folder| !is_shared(folder)).and_then(|folder| Store::open(folder, compatibility)),
            compiler,
            compile_limits: config.compile_limits,
            describe_limits: limits::lower(
                config.limits,
                Limits { fuel: DESCRIBE_FUEL, timeout_seconds: DESCRIBE_SECONDS, ..Limits::default() },
            ),
        }))
    }

    /// The outer error is for a file that is no probe, and the inner for a probe that misbehaves.
    pub fn load(self: &Arc<Self>, file: &ComponentFile) -> Result<Result<Probe, Rejection>> {
        let digest = file.digest();
        let stored = self.store.as_ref().and_then(|store| vetted(&store.manifest(digest)?).ok());
        if let Some(manifest) = stored {
            let loader = Arc::clone(self);
            let file = file.clone();
            return Ok(Ok(Probe::deferred(manifest, digest.clone(), move || loader.code(&file))));
        }

        let unusable = |error: LoadError| {
            let hint = error.hint();
            file.error(error).hint(hint)
        };
        check_contract(&file.wasm).map_err(unusable)?;
        let component = SANDBOX.load(&self.code(file)?).map_err(unusable)?;
        let described = runtime()?.block_on(component.describe(self.describe_limits));

        let shown = file.path.file_name().unwrap_or_default().display();
        let reject = |id, what: String| Rejection { name: None, id, message: format!("probe `{shown}` {what}") };
        let failed = |failure: Failure| reject(failure.id(), format!("gave no manifest: `describe` {failure}"));
        let invalid = |cause: String| reject("probe.manifest_invalid", format!("has an invalid manifest: {cause}"));
        Ok(described.result.map_err(failed).and_then(|json| {
            let manifest = vetted(&json).map_err(invalid)?;
            check_schemas(&manifest).map_err(invalid)?;
            if let Some(store) = &self.store {
                store.keep_manifest(digest, &json);
            }
            Ok(Probe::loaded(manifest, digest.clone(), component))
        }))
    }

    fn code(&self, file: &ComponentFile) -> Result<Precompiled> {
        if let Some(code) = self.store.as_ref().and_then(|store| store.code(file.digest())) {
            return Ok(code);
        }
        let code = self.compiler.compile(file, self.compile_limits)?;
        if let Some(store) = &self.store {
            store.keep_code(file.digest(), &code);
        }
        Ok(code)
    }
}

/// What is wrong here costs only this probe. Found later, it would stop the whole run.
fn vetted(json: &str) -> Result<Manifest, String> {
    let manifest = Manifest::parse(json)?;
    if manifest.name.is_built_in() {
        return Err(format!("`name` must be `publisher.name`, such as `acme.{}`", manifest.name));
    }
    for (key, globs) in [("applies_when", &manifest.applies_when), ("reads", &manifest.reads)] {
        Globs::new(globs).map_err(|error| format!("`{key}`: {error}"))?;
    }
    match manifest.tools.iter().find(|tool| !ALLOWED_TOOLS.contains(&tool.as_str())) {
        Some(tool) => Err(format!("`tools` names `{tool:.40}`, and only {} may be named", ALLOWED_TOOLS.join(", "))),
        None => Ok(manifest),
    }
}
