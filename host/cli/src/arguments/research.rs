//! The arguments of `research`.

use std::path::PathBuf;

use clap::Args;

use super::scan::{PlainFormat, Scan};

#[derive(Args)]
pub(crate) struct Research {
    /// The repository
    #[arg(default_value = ".")]
    pub(crate) path: PathBuf,
    /// Use what an earlier gather wrote here, and don't scan
    #[arg(long, value_name = "DIR")]
    pub(crate) context: Option<PathBuf>,
    /// Write this file, and nothing into the repository's .codegenie
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Use only stored replies, however old
    #[arg(long)]
    pub(crate) offline: bool,
    /// Ask again about stored replies, however new
    #[arg(long, conflicts_with = "offline")]
    pub(crate) refresh: bool,
    /// The npm registry [default: npm's own setting]
    #[arg(long, value_name = "URL", env = "CODEGENIE_NPM_REGISTRY", hide_env_values = true)]
    pub(crate) npm_registry: Option<String>,
    /// The Python index, as for pip's --index-url [default: pip's own setting]
    #[arg(long, value_name = "URL", env = "CODEGENIE_PYPI_INDEX", hide_env_values = true)]
    pub(crate) pypi_index: Option<String>,
    /// GitHub's REST API, or `none` [default: that of github.com]
    #[arg(long, value_name = "URL", env = "CODEGENIE_GITHUB_API")]
    pub(crate) github_api: Option<String>,
    /// Also fetch each package's documentation, and the manifest in its repository
    #[arg(long)]
    pub(crate) check_links: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: PlainFormat,
    #[command(flatten)]
    pub(crate) scan: Scan,
}
