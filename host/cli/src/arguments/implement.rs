//! The arguments of `implement`.

use std::path::PathBuf;
use std::time::Duration;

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
    /// The variable that holds the endpoint's key [default: HF_TOKEN]
    #[arg(long, value_name = "NAME", value_parser = not_blank)]
    pub(crate) api_key_env: Option<String>,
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
    /// Stop once the model has read and written so many tokens, over all specs
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(crate) max_tokens: Option<u64>,
    /// Stop after so long, over all specs: seconds, or as in 45m or 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(crate) deadline: Option<Duration>,
    /// Leave out the model's review of the change
    #[arg(long)]
    pub(crate) no_reflect: bool,
    /// Go on with a run that was stopped
    #[arg(long, value_name = "ID")]
    pub(crate) resume: Option<String>,
    /// List the runs that were stopped, in all repositories
    #[arg(long, conflicts_with_all = ["specs", "resume", "abandon"])]
    pub(crate) list: bool,
    /// Give up a stopped run: remove its worktree and conversation, and keep its branch
    #[arg(long, value_name = "ID", conflicts_with_all = ["specs", "resume", "dry_run"])]
    pub(crate) abandon: Option<String>,
    /// Build each spec on the branch of the one before
    #[arg(long, conflicts_with_all = ["parallel", "resume"])]
    pub(crate) stack: bool,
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
    /// Push changes to these files, though they are CI, CODEOWNERS, or fail the gate. It may be repeated
    #[arg(long, value_name = "GLOB", value_parser = not_blank)]
    pub(crate) allow_path: Vec<String>,
    /// Push the change with this id, though it fails `diff --fail-on high`
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub(crate) accept: Vec<String>,
    /// Give the model fix rounds for checks that already fail on the base
    #[arg(long)]
    pub(crate) fix_failing_base: bool,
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

fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("s", 1), ("m", 60), ("h", 3600)];
    let with_unit = units.into_iter().find_map(|(unit, seconds)| Some((text.strip_suffix(unit)?, seconds)));
    let (number, seconds) = with_unit.unwrap_or((text, 1));
    match number.parse::<u32>() {
        Ok(number @ 1..) => Ok(Duration::from_secs(u64::from(number) * seconds)),
        _ => Err("it must be a whole number above zero, as in 900, 45m or 2h"),
    }
}
