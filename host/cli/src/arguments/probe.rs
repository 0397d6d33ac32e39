//! The arguments of `probe`.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use codegenie_document::Digest;
use codegenie_loader::Source;

use super::examples;

#[derive(Subcommand)]
pub(crate) enum Probe {
    /// Show what a component may read and use, without touching any repository
    #[command(after_help = examples::PROBE_INSPECT)]
    Inspect {
        /// The component
        file: Source,
        /// Print its digest and manifest as JSON
        #[arg(long)]
        json: bool,
    },
    /// Install a component, so that every gather runs it
    #[command(after_help = examples::PROBE_ADD)]
    Add {
        /// The component
        file: Source,
        /// Refuse it unless it has this digest, as sha256:… or as sha256sum prints it
        #[arg(long, value_parser = digest)]
        digest: Option<Digest>,
    },
    /// Show the built-in, installed and configured probes
    #[command(after_help = examples::PROBE_LIST)]
    List,
    /// Uninstall a probe
    #[command(after_help = examples::PROBE_REMOVE)]
    Remove {
        /// Its name
        name: String,
    },
    /// Write a working probe project into a new folder of this name
    #[command(after_help = examples::PROBE_NEW)]
    New {
        /// publisher.name
        name: String,
        /// Its language
        #[arg(long, value_enum, default_value_t)]
        lang: Language,
    },
    /// Run a component twice on each folder in DIR, and compare with DIR/<folder>.expected.json
    #[command(after_help = examples::PROBE_TEST)]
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
