//! `codegenie implement`

use std::path::{Path, PathBuf};
use std::time::Duration;

use codegenie_base::Result;
use codegenie_implement::{EngineChoice, EngineKind, ForgeKind, Inputs, Options, Outcome, Repository, Verdict};
use codegenie_sanitize::Sanitizer;

use crate::arguments::implement::{Engine, Forge, Implement};
use crate::arguments::{Global, Scan};
use crate::exit::Exit;
use crate::terminal::{self, BOLD, DIM, ERROR, GOOD, LABEL, WARNING, printable};
use crate::{logging, setup};

pub(crate) fn run(global: &Global, arguments: &Implement) -> Result<Exit> {
    let resumed = arguments.resume.as_deref().map(codegenie_implement::resume).transpose()?;
    let specs = resumed.as_ref().map_or_else(|| arguments.specs.clone(), |run| vec![run.spec.clone()]);
    let repository = Repository::open(resumed.as_ref().map_or(&arguments.repo, |run| &run.repository))?;
    let roots = std::slice::from_ref(repository.root());
    // The cache would be a change, and gather takes no time beside a model.
    let scan = Scan { no_cache: true, ..Scan::default() };
    let config = setup::config(global, &scan, roots)?;
    let gatherer = setup::gatherer(global, &scan, roots)?;
    let inputs = Inputs {
        repository: &repository,
        options: &resumed.map_or_else(|| options(arguments), |run| options(arguments).resuming(run)),
        config: &config,
        gatherer: &gatherer,
        sanitizer: &Sanitizer::for_config(&config, &[repository.root().path()])?,
        say: &say,
    };

    let exits = if arguments.dry_run {
        show(codegenie_implement::preview(&inputs, &specs)?, |path, lines| {
            (Exit::Done, section(path, "would run", lines))
        })?
    } else {
        codegenie_implement::catch_signals()?;
        show(codegenie_implement::implement(&inputs, &specs)?, |path, outcome| ending(path, outcome, arguments))?
    };
    // A failure counts for more than a missing test.
    Ok(exits.into_iter().filter(|exit| *exit != Exit::Done).min().unwrap_or(Exit::Done))
}

fn options(arguments: &Implement) -> Options {
    let kind = match arguments.engine {
        Engine::Auto => arguments.endpoint.as_ref().map(|_| EngineKind::Huggingface),
        Engine::Claude => Some(EngineKind::Claude),
        Engine::Huggingface => Some(EngineKind::Huggingface),
    };
    Options {
        engine: EngineChoice { kind, model: arguments.model.clone(), endpoint: arguments.endpoint.clone() },
        verify: arguments.verify.clone(),
        verify_passes: arguments.verify_passes,
        max_iterations: arguments.max_iterations,
        timeout: Duration::from_secs(arguments.agent_timeout.into()),
        reflect: !arguments.no_reflect,
        resume: false,
        parallel: arguments.parallel.into(),
        push: arguments.push_pr,
        forge: arguments.forge.map(|forge| match forge {
            Forge::Github => ForgeKind::GitHub,
            Forge::Gitlab => ForgeKind::GitLab,
        }),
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
            let is_named = error.to_string().contains(&*path.to_string_lossy());
            terminal::report_error(&if is_named { error } else { error.context(path.display()) });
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

fn ending(spec: &Path, outcome: Option<Outcome>, arguments: &Implement) -> (Exit, String) {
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
