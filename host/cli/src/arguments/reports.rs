//! The arguments of `gather`, `diff` and `why`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};
use codegenie_report::sbom::Standard;

use super::scan::{PlainFormat, Scan};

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

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// The commands, packages, findings, CI and deployment, for a terminal
    #[default]
    Summary,
    /// The whole document
    Yaml,
    /// The same, as JSON
    Json,
    /// A brief for a person or a coding agent
    Markdown,
    /// A CycloneDX 1.6 bill of materials
    Cyclonedx,
    /// An SPDX 2.3 bill of materials
    Spdx,
    /// The findings and diagnostics, as SARIF 2.1.0
    Sarif,
}

impl Format {
    /// The standard, if it is a bill of materials.
    pub(crate) fn bill(self) -> Option<Standard> {
        match self {
            Self::Cyclonedx => Some(Standard::CycloneDx),
            Self::Spdx => Some(Standard::Spdx),
            _ => None,
        }
    }
}

#[derive(Args)]
pub(crate) struct Diff {
    /// A revision, dir:PATH for a folder, or context:PATH for earlier output. A..B and A...B give both sides, as in git
    pub(crate) base: String,
    /// Likewise [default: the work tree]
    pub(crate) head: Option<String>,
    /// The repository that has the revisions and the work tree
    #[arg(long, short = 'C', value_name = "PATH", default_value = ".")]
    pub(crate) repo: PathBuf,
    /// Exit with 7 on a severity and above (high, medium, low), on kinds such as package.added or 'ci.*', or if coverage is lost
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub(crate) fail_on: Vec<String>,
    /// Let the change with this id pass
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub(crate) accept: Vec<String>,
    /// Let the changes that this YAML file lists pass. One in the repository is read from the base, never from the head
    #[arg(long, value_name = "FILE")]
    pub(crate) accept_file: Option<PathBuf>,
    /// Report packages that these OSV records newly affect: a file, a zip or a folder
    #[arg(long, value_name = "PATH")]
    pub(crate) advisories: Option<PathBuf>,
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
    /// NAME, NAME@VERSION, 'NAME@<VERSION', a glob such as '@scope/*', a purl, or the id of an advisory [default: every advisory]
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
    /// Exit with 7 if the package, or with --advisories an affected one, is found
    #[arg(long)]
    pub(crate) fail_if_found: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: PlainFormat,
    #[command(flatten)]
    pub(crate) scan: Scan,
}
