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
    /// A registry that the repository uses, and whose packages yours serves too; may be repeated
    #[arg(long, value_name = "URL", env = "CODEGENIE_MIRROR_OF", hide_env_values = true, value_delimiter = ',')]
    pub(crate) mirror_of: Vec<String>,
    /// GitHub's REST API, or `none` [default: that of github.com]
    #[arg(long, value_name = "URL", env = "CODEGENIE_GITHUB_API")]
    pub(crate) github_api: Option<String>,
    /// Also fetch each package's documentation, and the manifest in its repository
    #[arg(long)]
    pub(crate) check_links: bool,
    /// Exit with 7 if a package could not be asked about
    #[arg(long)]
    pub(crate) strict: bool,
    /// Print this package's release notes, from the version in use to the latest; may be repeated
    #[arg(long, value_name = "PACKAGE", conflicts_with = "format")]
    pub(crate) notes: Vec<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: PlainFormat,
    #[command(flatten)]
    pub(crate) scan: Scan,
}
