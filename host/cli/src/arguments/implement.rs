//! The arguments of `implement`.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

#[derive(Args)]
pub(crate) struct Implement {
    /// Markdown files, or folders of them [default: docs/specs]
    #[arg(value_name = "SPEC")]
    pub(crate) specs: Vec<PathBuf>,
    /// The repository
    #[arg(long, short = 'C', value_name = "PATH", default_value = ".")]
    pub(crate) repo: PathBuf,
    /// Who writes the code
    #[arg(long, value_enum, default_value_t)]
    pub(crate) engine: Engine,
    /// The model [default: the engine's]
    #[arg(long)]
    pub(crate) model: Option<String>,
    /// An OpenAI-compatible server, ending in /v1 [default: Hugging Face's router]
    #[arg(long, value_name = "URL")]
    pub(crate) endpoint: Option<String>,
    /// Verify with this shell command, and not the gathered ones. It may be repeated
    #[arg(long, value_name = "COMMAND", value_parser = not_blank)]
    pub(crate) verify: Vec<String>,
    /// How many times the model may fix what verification found
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub(crate) verify_passes: u32,
    /// How many replies the model may give in one turn
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..))]
    pub(crate) max_iterations: u32,
    /// Seconds for one turn of the model, and for one command
    #[arg(long, value_name = "S", default_value_t = 1800, value_parser = value_parser!(u32).range(1..))]
    pub(crate) agent_timeout: u32,
    /// Leave out the model's review of the change
    #[arg(long)]
    pub(crate) no_reflect: bool,
    /// Go on with a run that was stopped
    #[arg(long, value_name = "ID")]
    pub(crate) resume: Option<String>,
    /// How many specs are worked on at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    pub(crate) parallel: u8,
    /// Push the branch to origin, and open or update its pull request
    #[arg(long)]
    pub(crate) push_pr: bool,
    /// Where the pull request goes [default: by origin's address]
    #[arg(long, value_enum, requires = "push_pr")]
    pub(crate) forge: Option<Forge>,
    /// Say what would be done, and change nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Let dependencies run their install scripts, in the sandbox but with the network
    #[arg(long)]
    pub(crate) allow_install_scripts: bool,
    /// Run commands without a sandbox, so that the model can do whatever you can
    #[arg(long)]
    pub(crate) no_sandbox: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Engine {
    /// By --endpoint, else `claude` on PATH, else HF_TOKEN
    #[default]
    Auto,
    /// The Claude Code program
    Claude,
    /// Any OpenAI-compatible chat endpoint
    Huggingface,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Forge {
    Github,
    Gitlab,
}

/// An empty variable in a script must not pass for a check.
fn not_blank(command: &str) -> Result<String, &'static str> {
    if command.trim().is_empty() { Err("it is empty") } else { Ok(command.to_owned()) }
}
