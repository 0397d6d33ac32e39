//! The arguments of `fleet`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use codegenie_document::Severity;
use codegenie_fleet_core::Database;
use jiff::{SignedDuration, Span, SpanRelativeTo};

use super::examples;
use super::scan::Scan;

pub(crate) const STORE_VARIABLE: &str = "CODEGENIE_STORE";

#[derive(Args)]
pub(crate) struct Fleet {
    #[command(subcommand)]
    pub(crate) action: Action,
    #[command(flatten)]
    pub(crate) place: Place,
}

/// Where a fleet is kept.
#[derive(Args, Default)]
pub struct Place {
    /// The fleet's database, if not ~/.local/share/codegenie/fleet.sqlite
    #[arg(long, global = true, value_name = "FILE", env = STORE_VARIABLE, hide_env_values = true)]
    pub store: Option<PathBuf>,
    /// Keep the mirrors here, not beside the store
    #[arg(long, global = true, value_name = "DIR", env = "CODEGENIE_MIRRORS")]
    pub(crate) mirrors: Option<PathBuf>,
    /// For a store that is a URL, in a binary that takes one.
    #[arg(skip)]
    pub connect: Option<Connect>,
}

/// Connects to the database at a URL, and gives a name for it that holds no secret.
pub type Connect = fn(&str) -> codegenie_base::Result<(Box<dyn Database>, String)>;

#[derive(Subcommand)]
pub(crate) enum Action {
    #[command(flatten)]
    Members(Members),
    /// Fetch the repositories whose head has moved, and gather them
    #[command(after_help = examples::FLEET_SYNC)]
    Sync(Sync),
    #[command(flatten)]
    Questions(Questions),
}

/// The commands about which repositories a fleet has.
#[derive(Subcommand)]
pub enum Members {
    /// Add repositories, by URL or path
    #[command(after_help = examples::FLEET_ADD)]
    Add(Addresses),
    /// Forget repositories, with their history and their mirrors
    #[command(after_help = examples::FLEET_REMOVE)]
    Remove(Addresses),
    /// Print each repository as it was added
    #[command(after_help = examples::FLEET_LIST)]
    List(Output),
}

/// The commands that ask about them.
#[derive(Subcommand)]
pub enum Questions {
    /// Show which repositories have a package, an action or an image, and through what
    #[command(after_help = examples::FLEET_FIND)]
    Find(Find),
    /// Show what a reviewer should look at, in all repositories
    #[command(after_help = examples::FLEET_FINDINGS)]
    Findings(Findings),
    /// Show which repositories are fresh, stale or failed, and why
    #[command(after_help = examples::FLEET_STATUS)]
    Status(Report),
}

#[derive(Args)]
pub struct Addresses {
    /// A URL, `user@host:path`, or the path of a git repository
    #[arg(value_name = "REPO", required_unless_present = "from")]
    pub(crate) repos: Vec<String>,
    /// Take them from this file, one a line; `-` is stdin
    #[arg(long, value_name = "FILE")]
    pub(crate) from: Option<PathBuf>,
}

/// What `sync` takes.
#[derive(Args)]
pub struct Sync {
    /// Only these [default: all]
    #[arg(value_name = "REPO")]
    pub repos: Vec<String>,
    #[command(flatten)]
    pub(crate) output: Output,
    #[command(flatten)]
    pub(crate) work: Work,
}

/// How repositories are fetched and gathered.
#[derive(Args)]
pub struct Work {
    /// How many remotes are asked at once
    #[arg(long, value_name = "N", default_value = "8")]
    pub(crate) fetches: NonZeroUsize,
    /// How long one run of git may take
    #[arg(long, value_name = "SECONDS", default_value = "300")]
    pub(crate) fetch_timeout: NonZeroU64,
    /// How much one fetch may receive
    #[arg(long, value_name = "MEGABYTES", default_value = "2000")]
    pub(crate) fetch_limit: NonZeroU64,
    #[command(flatten)]
    pub(crate) scan: Scan,
}

#[derive(Args)]
pub struct Find {
    /// NAME, NAME@VERSION, 'NAME@<VERSION', a glob, a purl, an action, an image, or the id of an advisory
    #[arg(value_name = "PACKAGE", required_unless_present = "advisories")]
    pub(crate) asked: Option<String>,
    /// OSV records: a JSON file, a zip or a folder. Only the packages that they affect are shown
    #[arg(long, value_name = "PATH")]
    pub(crate) advisories: Option<PathBuf>,
    /// Also show what a repository had at an earlier sync, and when
    #[arg(long)]
    pub(crate) ever: bool,
    #[command(flatten)]
    pub(crate) gate: Gate,
    #[command(flatten)]
    pub(crate) report: Report,
}

#[derive(Args)]
pub struct Findings {
    /// The least that is shown
    #[arg(long, value_enum, default_value = "low")]
    pub(crate) severity: Level,
    /// Only this kind, or a family such as 'ci.*', even if it is normal to have
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub(crate) kind: Vec<String>,
    #[command(flatten)]
    pub(crate) gate: Gate,
    #[command(flatten)]
    pub(crate) report: Report,
}

#[derive(Args)]
pub(crate) struct Gate {
    /// Exit with 7 if there is a result
    #[arg(long)]
    pub(crate) fail_if_found: bool,
    /// Exit with 7 if there could be one that is not shown
    #[arg(long)]
    pub(crate) fail_if_not_covered: bool,
}

#[derive(Args)]
pub struct Report {
    /// Take a repository for stale if no sync has checked it for this long, as in 90m, 12h or 7d
    #[arg(long, value_name = "AGE", value_parser = duration)]
    pub(crate) max_age: Option<SignedDuration>,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
pub struct Output {
    /// What to print
    #[arg(long, value_enum, default_value = "table")]
    pub(crate) format: Format,
}

/// What a command of `fleet` prints.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
#[allow(missing_docs, reason = "they would lengthen the help")]
pub enum Format {
    #[value(alias = "summary")]
    Table,
    Json,
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Level {
    High,
    Medium,
    Low,
}

impl From<Level> for Severity {
    fn from(level: Level) -> Self {
        match level {
            Level::High => Self::High,
            Level::Medium => Self::Medium,
            Level::Low => Self::Low,
        }
    }
}

/// Parses a positive one.
pub fn duration(text: &str) -> Result<SignedDuration, String> {
    let parsed = text.parse::<Span>().and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    parsed.ok().filter(SignedDuration::is_positive).ok_or_else(|| "write it as in 90m, 12h or 7d".to_owned())
}
