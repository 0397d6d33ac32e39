//! The command line. These doc comments are its `--help`.

mod examples;
pub(crate) mod fleet;
#[cfg(feature = "implement")]
pub(crate) mod implement;
mod mcp;
mod probe;
mod reports;
#[cfg(feature = "research")]
pub(crate) mod research;
mod scan;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

pub(crate) use mcp::Mcp;
pub(crate) use probe::{Language, Probe};
pub(crate) use reports::{Diff, DiffFormat, Format, Gather, Why};
pub(crate) use scan::{PlainFormat, Scan};

/// The hidden command that takes [`Compile`].
pub const COMPILE: &str = "internal-compile";

/// Reports how a repository is built, tested and deployed, and what it depends on.
#[derive(Parser)]
#[command(name = "codegenie", version, max_term_width = 100, after_help = examples::CODEGENIE)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) global: Global,
}

/// The flags that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Use this configuration file, not ~/.config/codegenie/config.yaml
    #[arg(long, global = true, value_name = "FILE", env = "CODEGENIE_CONFIG")]
    pub(crate) config: Option<PathBuf>,
    /// With `json`, write every event to stderr as a line of JSON
    #[arg(long, global = true, value_enum, default_value_t, value_name = "FORMAT", env = "CODEGENIE_LOG_FORMAT")]
    pub(crate) log_format: LogFormat,
    /// Log every event and what probes print, and show each probe's time and fuel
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
    #[command(after_help = examples::GATHER)]
    Gather(Gather),
    /// Show what changed about the build and the supply chain
    #[command(after_help = examples::DIFF)]
    Diff(Diff),
    /// Show where a package comes from, and so who must fix it
    #[command(after_help = examples::WHY)]
    Why(Why),
    /// Keep many repositories gathered, and ask which of them ship a package
    #[command(after_help = examples::FLEET)]
    Fleet(fleet::Fleet),
    /// Serve these facts to a coding agent, over the Model Context Protocol on stdin and stdout
    #[command(after_help = examples::MCP)]
    Mcp(Mcp),
    /// Collect what registries know about each dependency
    #[cfg(feature = "research")]
    #[command(after_help = examples::RESEARCH)]
    Research(research::Research),
    /// Have a model turn a Markdown spec into a verified branch or pull request
    #[cfg(feature = "implement")]
    #[command(after_help = examples::IMPLEMENT)]
    Implement(implement::Implement),
    /// Inspect, install and write probes
    #[command(subcommand, after_help = examples::PROBE)]
    Probe(Probe),
    /// Check earlier output against its audit record
    #[command(subcommand, after_help = examples::AUDIT)]
    Audit(Audit),
    /// Show or shrink the result cache
    #[command(after_help = examples::CACHE)]
    Cache(Cache),
    /// Print the JSON Schema of the document that `gather` writes
    #[command(after_help = examples::SCHEMA)]
    Schema,
    /// Print completions for a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a folder
    #[command(hide = true)]
    Manual { dir: PathBuf },
    #[command(name = COMPILE, hide = true)]
    Compile(Compile),
    /// Runs an install inside the sandbox, and passes its connections to the proxy outside
    #[cfg(feature = "implement")]
    #[command(name = codegenie_implement::FORWARD, hide = true)]
    Forward {
        socket: PathBuf,
        port: u16,
        locals: Vec<String>,
        #[arg(last = true)]
        command: Vec<std::ffi::OsString>,
    },
}

/// The child process that compiles a component
#[derive(Args)]
pub struct Compile {
    pub(crate) memory_bytes: u64,
    pub(crate) timeout_seconds: u64,
}

#[derive(Subcommand)]
pub(crate) enum Audit {
    /// Exit with 4 if the document or a raw artifact changed since it was written
    #[command(after_help = examples::AUDIT)]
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
    #[command(after_help = examples::CACHE_INFO)]
    Info,
    /// Remove results of other builds of codegenie, and those unused for 30 days
    #[command(after_help = examples::CACHE_GC)]
    Gc,
    /// Remove every result
    #[command(after_help = examples::CACHE_CLEAR)]
    Clear,
}
