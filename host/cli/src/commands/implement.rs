//! `codegenie implement`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use codegenie_gather::{Error, Redactor, Result};
use codegenie_implement::{
    EngineChoice, EngineKind, ForgeKind, Options, Outcome, Repository, Resumed, Verdict, Workshop,
};

use crate::arguments::{Global, Scan};
use crate::terminal::{self, BOLD, DIM, ERROR, GOOD, LABEL, WARNING, printable};
use crate::{Exit, logging, setup};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Markdown files, or folders of them [default: docs/specs]
    #[arg(value_name = "SPEC")]
    specs: Vec<PathBuf>,
    /// The repository
    #[arg(long, short = 'C', value_name = "PATH", default_value = ".")]
    repo: PathBuf,
    /// Who writes the code
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// The model [default: the engine's]
    #[arg(long)]
    model: Option<String>,
    /// An OpenAI-compatible server, ending in /v1 [default: Hugging Face's router]
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// Verify with this shell command, and not the gathered ones. It may be repeated
    #[arg(long, value_name = "COMMAND", value_parser = not_blank)]
    verify: Vec<String>,
    /// How many times the model may fix what verification found
    #[arg(long, value_name = "N", default_value_t = 3)]
    verify_passes: u32,
    /// How many replies the model may give in one turn
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..))]
    max_iterations: u32,
    /// Seconds for one turn of the model, and for one command
    #[arg(long, value_name = "S", default_value_t = 1800, value_parser = value_parser!(u32).range(1..))]
    agent_timeout: u32,
    /// Leave out the model's review of the change
    #[arg(long)]
    no_reflect: bool,
    /// Go on with a run that was stopped
    #[arg(long, value_name = "ID")]
    resume: Option<String>,
    /// How many specs are worked on at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    parallel: u8,
    /// Push the branch to origin, and open or update its pull request
    #[arg(long)]
    push_pr: bool,
    /// Where the pull request goes [default: by origin's address]
    #[arg(long, value_enum, requires = "push_pr")]
    forge: Option<Forge>,
    /// Say what would be done, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Let dependencies run their install scripts, in the sandbox but with the network
    #[arg(long)]
    allow_install_scripts: bool,
    /// Run commands without a sandbox, so that the model can do whatever you can
    #[arg(long)]
    no_sandbox: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Engine {
    /// By --endpoint, else `claude` on PATH, else HF_TOKEN
    #[default]
    Auto,
    /// The Claude Code program
    Claude,
    /// Any OpenAI-compatible chat endpoint
    Huggingface,
}

#[derive(Clone, Copy, ValueEnum)]
enum Forge {
    Github,
    Gitlab,
}

/// An empty variable in a script must not pass for a check.
fn not_blank(command: &str) -> std::result::Result<String, &'static str> {
    if command.trim().is_empty() { Err("it is empty") } else { Ok(command.to_owned()) }
}

pub(crate) fn run(global: &Global, arguments: &Arguments) -> Result<Exit> {
    let resumed = arguments.resume.as_deref().map(codegenie_implement::resume).transpose()?;
    let specs = resumed.as_ref().map_or_else(|| arguments.specs.clone(), |run| vec![run.spec.clone()]);
    let repository = Repository::open(resumed.as_ref().map_or(&arguments.repo, |run| &run.repository))?;
    let roots = std::slice::from_ref(repository.root());
    // The cache would be a change, and gather takes no time beside a model.
    let scan = Scan { no_cache: true, ..Scan::default() };
    let (config, gatherer) = (setup::config(global, &scan, roots)?, setup::gatherer(global, &scan, roots)?);
    let workshop = Workshop {
        repository: &repository,
        options: &options(arguments, resumed),
        config: &config,
        gatherer: &gatherer,
        redactor: &Redactor::new(&config, &[repository.root().path()])?,
        say: &say,
    };

    let exits = if arguments.dry_run {
        show(workshop.preview(&specs)?, |path, lines| (Exit::Done, section(path, "would run", lines)))?
    } else {
        codegenie_implement::catch_signals()?;
        show(workshop.implement(&specs)?, |path, outcome| ending(path, outcome, arguments))?
    };
    // A failure counts for more than a missing test.
    Ok(exits.into_iter().filter(|exit| *exit != Exit::Done).min().unwrap_or(Exit::Done))
}

/// A resumed run keeps its engine and commands, unless others are named. It keeps no permission.
fn options(arguments: &Arguments, resumed: Option<Resumed>) -> Options {
    let kind = match arguments.engine {
        Engine::Auto => arguments.endpoint.as_ref().map(|_| EngineKind::Huggingface),
        Engine::Claude => Some(EngineKind::Claude),
        Engine::Huggingface => Some(EngineKind::Huggingface),
    };
    let (engine, verify) = resumed.map(|run| (run.engine, run.verify)).unwrap_or_default();
    let earlier = Some(engine).filter(|earlier| kind.is_none() || kind == earlier.kind).unwrap_or_default();
    Options {
        engine: EngineChoice {
            kind: kind.or(earlier.kind),
            model: arguments.model.clone().or(earlier.model),
            endpoint: arguments.endpoint.clone().or(earlier.endpoint),
        },
        verify: if arguments.verify.is_empty() { verify } else { arguments.verify.clone() },
        verify_passes: arguments.verify_passes,
        max_iterations: arguments.max_iterations,
        timeout: Duration::from_secs(arguments.agent_timeout.into()),
        reflect: !arguments.no_reflect,
        resume: arguments.resume.is_some(),
        parallel: arguments.parallel.into(),
        push: arguments.push_pr,
        forge: arguments
            .forge
            .map(|forge| if matches!(forge, Forge::Github) { ForgeKind::GitHub } else { ForgeKind::GitLab }),
        sandbox: !arguments.no_sandbox,
        install_scripts: arguments.allow_install_scripts,
    }
}

fn say(spec: &str, what: &str) {
    if logging::is_json() {
        return tracing::info!(event = "implement.progress", spec, message = what);
    }
    terminal::print_to_stderr(&format!("{DIM}{spec}:{DIM:#} {}\n", printable(what)));
}

fn show<T>(specs: Vec<(PathBuf, Result<T>)>, render: impl Fn(&Path, T) -> (Exit, String)) -> Result<Vec<Exit>> {
    let one = |(path, result): (PathBuf, Result<T>)| match result.map(|done| render(&path, done)) {
        Ok((exit, text)) => terminal::print_styled(&text).map(|()| exit),
        Err(error) => {
            let is_named = error.message.contains(&*path.to_string_lossy());
            let message = if is_named { error.message } else { format!("{}: {}", path.display(), error.message) };
            terminal::report_error(&Error { message, ..error });
            Ok(Exit::Failed)
        }
    };
    specs.into_iter().map(one).collect()
}

fn section(spec: &Path, headline: &str, lines: Vec<(&str, String)>) -> String {
    let lines: String =
        lines.iter().map(|(label, text)| format!("  {LABEL}{label:12}{LABEL:#} {}\n", printable(text))).collect();
    format!("{BOLD}{}{BOLD:#}: {headline}\n{lines}", printable(&spec.to_string_lossy()))
}

fn ending(spec: &Path, outcome: Option<Outcome>, arguments: &Arguments) -> (Exit, String) {
    let Some(outcome) = outcome else {
        return (Exit::Done, section(spec, "its branch is merged; to build it again, delete that", Vec::new()));
    };
    let (exit, style, word) = match &outcome.verdict {
        Ok(Verdict::Passed) => (Exit::Done, GOOD, "passed"),
        Ok(Verdict::Unverified) => {
            (Exit::GateFailed, WARNING, "unverified, since no test command covers the change; name one with `--verify`")
        }
        Ok(Verdict::Failed) => (Exit::Failed, ERROR, "failed"),
        Err(_) => (Exit::Failed, ERROR, "stopped"),
    };
    let mut lines = vec![("branch", outcome.branch)];
    lines.extend(outcome.checks.into_iter().filter(|_| exit == Exit::Failed).map(|check| ("check", check)));
    lines.extend(
        outcome.pull_request.map(|url| ("pull request", if exit == Exit::Done { url } else { url + " (draft)" })),
    );
    lines.push(("audit log", outcome.audit_log.display().to_string()));
    lines.extend(outcome.worktree.map(|path| ("worktree", path.display().to_string())));
    if let Err(error) = &outcome.verdict {
        terminal::report_error(error);
        let flags = [
            (arguments.push_pr, " --push-pr"),
            (arguments.no_sandbox, " --no-sandbox"),
            (arguments.allow_install_scripts, " --allow-install-scripts"),
        ];
        let flags: String = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| *flag).collect();
        lines.push(("to go on", format!("codegenie implement --resume {}{flags}", outcome.id)));
    }
    (exit, section(spec, &format!("{style}{word}{style:#}"), lines))
}
