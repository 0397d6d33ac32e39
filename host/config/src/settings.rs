//! The user's settings. Never read from a repository.

use std::collections::BTreeMap;
use std::io;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result};
use codegenie_document::Digest;
use codegenie_repo::Root;
use serde::Deserialize;
use serde_json::Value;

use crate::folders::{self, refuse_inside};
use crate::limits::{CompileLimits, LimitChanges};

const MAX_DEFAULT_JOBS: usize = 8;
const DEFAULT_AUDIT_RECORDS: NonZeroUsize = NonZeroUsize::new(100).unwrap();
const MAX_JOBS: usize = 256;

/// The configuration file. `docs/configuration.md` describes each key.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Whether results are cached.
    pub cache: bool,
    /// Where, if not in the user's cache folder.
    pub cache_dir: Option<PathBuf>,
    /// Whether local programs are asked for their version.
    pub exec: bool,
    /// How many probes run at once.
    pub jobs: Option<NonZeroUsize>,
    /// How many audit records an output folder keeps.
    pub audit_records: NonZeroUsize,
    /// Globs for what is left out of the file set.
    pub exclude: Vec<String>,
    /// Replaces the default limits.
    pub limits: LimitChanges,
    /// What compiling an outside probe may use.
    pub compile_limits: CompileLimits,
    /// Entries to add, by catalog.
    pub catalogs: BTreeMap<String, Vec<Value>>,
    /// Settings by probe.
    pub probes: BTreeMap<String, ProbeConfig>,
    /// Settings for `research`. They are here so that a build without it reads the same file.
    pub research: ResearchConfig,
    /// Likewise for `implement`.
    pub implement: ImplementConfig,
}

/// Where `research` asks.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ResearchConfig {
    /// The default npm registry.
    pub npm_registry: Option<String>,
    /// The registries of npm scopes, by `@scope`.
    pub npm_scopes: BTreeMap<String, String>,
    /// The Python index.
    pub pypi_index: Option<String>,
    /// GitHub's REST API.
    pub github_api: Option<String>,
    /// Whether publishers' links to documentation are fetched, to see if they are there.
    pub check_links: bool,
    /// How long one request may take.
    pub timeout_seconds: Option<NonZeroU64>,
}

/// What `implement` lets into its sandbox and its commits.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImplementConfig {
    /// More files and folders that commands may read, such as a toolchain.
    pub readable: Vec<PathBuf>,
    /// The names of more variables that commands get.
    pub environment: Vec<String>,
    /// Values that look like secrets, and are none.
    pub allowed_secrets: Vec<String>,
    /// More hosts that the install may fetch from.
    pub install_hosts: Vec<String>,
    /// The memory that the processes of one command may hold together.
    pub memory_bytes: Option<NonZeroU64>,
    /// The size to which a command may write a file.
    pub file_bytes: Option<NonZeroU64>,
}

/// The user's settings for one probe.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProbeConfig {
    /// The component, for a probe that is neither built in nor installed.
    pub file: Option<PathBuf>,
    /// The digest that any component of this name must have.
    pub digest: Option<Digest>,
    /// What `context.config` gives it.
    pub config: serde_json::Map<String, Value>,
    /// What it may read besides its manifest's `reads`.
    pub grants: Vec<String>,
    /// Its limits, whatever its manifest says.
    pub limits: LimitChanges,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            cache: true,
            cache_dir: None,
            exec: true,
            jobs: None,
            audit_records: DEFAULT_AUDIT_RECORDS,
            exclude: Vec::new(),
            limits: LimitChanges::default(),
            compile_limits: CompileLimits::default(),
            catalogs: BTreeMap::new(),
            probes: BTreeMap::new(),
            research: ResearchConfig::default(),
            implement: ImplementConfig::default(),
        }
    }
}

impl Config {
    /// Reads `named`, or else the user's own file if there is one. `untrusted` are the folders
    /// about to be scanned, which must have no say in it.
    pub fn load(named: Option<&Path>, untrusted: &[Root]) -> Result<Self> {
        let default = folders::config().map(|folder| folder.join("config.yaml"));
        let Some(path) = named.or(default.as_deref()) else { return Ok(Self::default()) };
        let unreadable = |error: io::Error| Error::cannot("read the configuration", path, error);
        match path.metadata() {
            Err(error) if named.is_none() && error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            found => _ = found.map_err(unreadable)?,
        }
        refuse_inside(untrusted, path, "the configuration")?;
        let text = codegenie_sdk::text::decode(std::fs::read(path).map_err(unreadable)?);
        let mut config: Self =
            serde_yaml::from_str::<Option<Self>>(&text).map_err(|error| invalid(path, error))?.unwrap_or_default();
        let probe_files = config.probes.values_mut().filter_map(|own| own.file.as_mut());
        for written in probe_files.chain(&mut config.implement.readable).chain(&mut config.cache_dir) {
            *written = resolve(path, written);
        }
        Ok(config)
    }

    /// How many probes run at once.
    pub fn jobs(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_DEFAULT_JOBS);
        self.jobs.map_or_else(cores, NonZeroUsize::get).min(MAX_JOBS)
    }
}

/// A path as the file at `config` means it: from the home folder if it starts with `~`, else from its own.
fn resolve(config: &Path, path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => config.parent().unwrap_or(Path::new("")).join(path),
    }
}

fn invalid(path: &Path, error: serde_yaml::Error) -> Error {
    let cause = error.to_string();
    let invalid = Error::failed(format!("the configuration `{}` is not valid", path.display()));
    // serde says "<where>unknown field `x`, expected one of `a`, `b` at line 1 column 1".
    let Some((problem, choices)) = cause.split_once(", expected ").filter(|_| cause.contains("unknown field")) else {
        return invalid.because(error);
    };
    let place = choices.rfind(" at line").map_or("", |at| &choices[at..]);
    invalid
        .because(format!("{problem}{place}"))
        .suggest(problem.split('`').nth(1).unwrap_or_default(), choices.split('`').skip(1).step_by(2))
}
