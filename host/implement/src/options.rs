//! What the user asked for.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What the user asked for.
#[derive(Clone, Debug)]
pub struct Options {
    /// Who writes the code.
    pub engine: EngineChoice,
    /// Commands that replace the gathered ones.
    pub verify: Vec<String>,
    /// How many times the model may fix what verification found.
    pub verify_passes: u32,
    /// How many replies the model may give in one turn.
    pub max_iterations: u32,
    /// For one turn of the model, and for one command.
    pub timeout: Duration,
    /// Whether the model reviews its change.
    pub reflect: bool,
    /// Whether an unfinished run goes on from where it stopped.
    pub resume: bool,
    /// How many specs are worked on at once.
    pub parallel: usize,
    /// Whether to push, and open a pull request.
    pub push: bool,
    /// Where, if the remote's address doesn't tell.
    pub forge: Option<ForgeKind>,
    /// Whether commands run in the sandbox.
    pub sandbox: bool,
    /// Whether dependencies' install scripts run.
    pub install_scripts: bool,
    /// Globs of the CI files, CODEOWNERS and files with a high finding that the change may push.
    pub allowed_paths: Vec<String>,
    /// The ids of the changes that may be pushed though they fail the gate.
    pub accepted: Vec<String>,
    /// Whether a check that already fails on the base gets rounds of fixes.
    pub fix_failing_base: bool,
    /// For all the specs together.
    pub max_tokens: Option<u64>,
    /// For all the specs together, from the start of the command.
    pub deadline: Option<Duration>,
    /// Whether each spec builds on the branch of the one before.
    pub stack: bool,
}

/// An engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EngineKind {
    /// The Claude Code program.
    Claude,
    /// Any OpenAI-compatible chat endpoint.
    Huggingface,
}

/// What the user said of the engine.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct EngineChoice {
    /// None to take what is there.
    pub kind: Option<EngineKind>,
    /// None for the engine's default.
    pub model: Option<String>,
    /// None for Hugging Face's router.
    pub endpoint: Option<String>,
    /// The variable that holds the endpoint's key. None for `HF_TOKEN`.
    pub api_key_env: Option<String>,
}

/// Where pull requests live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForgeKind {
    /// Reached through `gh`.
    GitHub,
    /// Reached through `glab`.
    GitLab,
}
