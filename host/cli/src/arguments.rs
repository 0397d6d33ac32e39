//! The command line. These doc comments are its `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, NonEmptyStringValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use codegenie_gather::Digest;
use codegenie_gather::outside::Source;

pub(crate) const COMPILE: &str = "internal-compile";

/// Reports how a repository is built, tested and deployed, and what it depends on.
#[derive(Parser)]
#[command(name = "codegenie", version, max_term_width = 100)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// Use this configuration file, not ~/.config/codegenie/config.yaml
    #[arg(long, global = true, value_name = "FILE", env = "CODEGENIE_CONFIG")]
    pub(crate) config: Option<PathBuf>,
    /// With `json`, write every event to stderr as a line of JSON
    #[arg(long, global = true, value_enum, default_value_t, value_name = "FORMAT", env = "CODEGENIE_LOG_FORMAT")]
    pub(crate) log_format: LogFormat,
    /// Log every event, and what probes print
    #[arg(long, short, global = true)]
    pub(crate) verbose: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Scan a repository, running nothing from it
    Gather(Gather),
    /// Show what changed about the build and the supply chain
    Diff(Diff),
    /// Show where a package comes from, and so who must fix it
    Why(Why),
    /// Collect what registries know about each dependency
    #[cfg(feature = "research")]
    Research(crate::commands::research::Arguments),
    /// Have a model turn a Markdown spec into a verified branch or pull request
    #[cfg(feature = "implement")]
    Implement(crate::commands::implement::Arguments),
    /// Inspect, install and write probes
    #[command(subcommand)]
    Probe(Probe),
    /// Check earlier output against its audit record
    #[command(subcommand)]
    Audit(Audit),
    /// Show or shrink the result cache
    Cache(Cache),
    /// Print the JSON Schema of the document that `gather` writes
    Schema,
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a folder
    #[command(hide = true)]
    Manual { dir: PathBuf },
    /// The child process that compiles a component
    #[command(name = COMPILE, hide = true)]
    Compile { memory_bytes: u64, timeout_seconds: u64 },
}

#[derive(Args)]
pub(crate) struct Gather {
    /// The repository
    #[arg(default_value = ".")]
    pub(crate) path: PathBuf,
    /// Scan each repository that this file lists, one a line, and print a line of JSON for each. `-` is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "path")]
    pub(crate) from: Option<PathBuf>,
    /// Read this commit from git's objects, and not the files as they are
    #[arg(long, value_name = "REV")]
    pub(crate) rev: Option<String>,
    /// Write here, and not into the repository's .codegenie/context
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
    /// Exit with 7 if any diagnostic is an error
    #[arg(long)]
    pub(crate) strict: bool,
    #[command(flatten)]
    pub(crate) scan: Scan,
}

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
    /// Don't run `node --version`, or ask npm and pip for their settings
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
pub(crate) enum Format {
    #[default]
    Summary,
    Yaml,
    Json,
    /// A brief for a person or a coding agent
    Markdown,
    /// A CycloneDX 1.6 bill of materials
    Cyclonedx,
    /// The diagnostics, as SARIF 2.1.0
    Sarif,
}

#[derive(Args)]
pub(crate) struct Diff {
    /// A revision, dir:PATH for a folder, or context:PATH for earlier output
    pub(crate) base: String,
    /// Likewise [default: the work tree]
    pub(crate) head: Option<String>,
    /// The repository that has the revisions and the work tree
    #[arg(long, short = 'C', value_name = "PATH", default_value = ".")]
    pub(crate) repo: PathBuf,
    /// Exit with 7 on these kinds of change, such as package.install_script_added or 'ci.*', or if coverage is lost
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub(crate) fail_on: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: DiffFormat,
    #[command(flatten)]
    pub(crate) scan: Scan,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum DiffFormat {
    #[default]
    Summary,
    Json,
    Markdown,
    Sarif,
}

#[derive(Args)]
pub(crate) struct Why {
    /// NAME, NAME@VERSION, or the id of an advisory [default: every advisory]
    #[arg(value_name = "PACKAGE|ADVISORY", required_unless_present = "advisories", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) asked: Option<String>,
    /// The repository
    #[arg(long, short = 'C', value_name = "PATH", default_value = ".")]
    pub(crate) repo: PathBuf,
    /// Use what an earlier gather wrote here, and don't scan
    #[arg(long, value_name = "DIR", conflicts_with = "repo")]
    pub(crate) context: Option<PathBuf>,
    /// The image, from `syft IMAGE --scope deep-squashed -o syft-json`
    #[arg(long, value_name = "FILE")]
    pub(crate) sbom: Option<PathBuf>,
    /// Likewise, the image that it was built on
    #[arg(long, value_name = "FILE", requires = "sbom")]
    pub(crate) base_sbom: Option<PathBuf>,
    /// OSV records: a JSON file, a zip or a folder
    #[arg(long, value_name = "PATH")]
    pub(crate) advisories: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: PlainFormat,
    #[command(flatten)]
    pub(crate) scan: Scan,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum PlainFormat {
    #[default]
    Summary,
    Json,
}

#[derive(Subcommand)]
pub(crate) enum Probe {
    /// Show what a component may read and use, without touching any repository
    Inspect {
        /// The component
        file: Source,
        /// Print its digest and manifest as JSON
        #[arg(long)]
        json: bool,
    },
    /// Install a component, so that every gather runs it
    Add {
        /// The component
        file: Source,
        /// Refuse it unless it has this digest, as sha256:… or as sha256sum prints it
        #[arg(long, value_parser = digest)]
        digest: Option<Digest>,
    },
    /// Show the built-in, installed and configured probes
    List,
    /// Uninstall a probe
    Remove {
        /// Its name
        name: String,
    },
    /// Write a working probe project into a new folder of this name
    New {
        /// publisher.name
        name: String,
        /// Its language
        #[arg(long, value_enum, default_value_t)]
        lang: Language,
    },
    /// Run a component twice on each folder in DIR, and compare with DIR/<folder>.expected.json
    Test {
        /// The component
        file: Source,
        /// The folder that holds the sample repositories
        #[arg(default_value = "fixtures")]
        dir: PathBuf,
        /// Write what it gives as the expected output
        #[arg(long)]
        update: bool,
    },
}

fn digest(text: &str) -> Result<Digest, String> {
    format!("sha256:{}", text.trim_start_matches("sha256:").to_ascii_lowercase()).parse()
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Language {
    #[default]
    Rust,
    Python,
    Js,
}

#[derive(Subcommand)]
pub(crate) enum Audit {
    /// Exit with 4 if the document or a raw artifact changed since it was written
    Verify {
        /// The repository, or the folder that was given to `--out`
        #[arg(default_value = ".")]
        path: PathBuf,
    },
}

#[derive(Args)]
pub(crate) struct Cache {
    #[command(subcommand)]
    pub(crate) action: CacheAction,
    /// The cache's folder, if not ~/.cache/codegenie
    #[arg(long, global = true, value_name = "DIR", env = "CODEGENIE_CACHE_DIR")]
    pub(crate) cache_dir: Option<PathBuf>,
}

#[derive(Clone, Copy, Subcommand)]
pub(crate) enum CacheAction {
    /// Show where it is and what it holds
    Info,
    /// Remove results of other builds of codegenie, and those unused for 30 days
    Gc,
    /// Remove every result
    Clear,
}
