//! The flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use codegenie_loader::Source;

/// How a repository is scanned.
#[derive(Args, Default)]
pub(crate) struct Scan {
    /// Also run this component. Pin it with FILE@sha256:…
    #[arg(long, value_name = "FILE")]
    pub(crate) probe: Vec<Source>,
    /// Run only these probes, and those that they require
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub(crate) only: Vec<String>,
    /// Leave these probes out
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub(crate) skip: Vec<String>,
    /// Leave out the files and folders that match, from the repository's root
    #[arg(long, value_name = "GLOB")]
    pub(crate) exclude: Vec<String>,
    /// Neither read nor write the result cache
    #[arg(long, env = "CODEGENIE_NO_CACHE", value_parser = BoolishValueParser::new())]
    pub(crate) no_cache: bool,
    /// Keep the result cache here, not in ~/.cache/codegenie
    #[arg(long, value_name = "DIR", env = "CODEGENIE_CACHE_DIR")]
    pub(crate) cache_dir: Option<PathBuf>,
    /// Don't run `node --version`, or ask npm, Yarn and pip for their settings
    #[arg(long, env = "CODEGENIE_NO_EXEC", value_parser = BoolishValueParser::new())]
    pub(crate) no_exec: bool,
    /// The repository is your own, so the cache, configuration and probes may lie in it, and git may use alternates
    #[arg(long)]
    pub(crate) trust_repo: bool,
    /// How many probes run at once [default: the number of cores, at most 8]
    #[arg(long, value_name = "N", env = "CODEGENIE_JOBS")]
    pub(crate) jobs: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum PlainFormat {
    #[default]
    Summary,
    Json,
}
