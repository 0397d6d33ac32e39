//! `codegenie implement`

use std::path::{Path, PathBuf};
use std::time::Duration;

use codegenie_base::Result;
use codegenie_diff::{Acceptances, Diff, Policy};
use codegenie_document::Severity;
use codegenie_gather::ScanOptions;
use codegenie_implement::{EngineChoice, EngineKind, ForgeKind, Inputs, Options, Outcome, Repository, Tokens, Verdict};
use codegenie_sanitize::Sanitizer;

use super::diff::sides::{Side, Sides};
use crate::arguments::implement::{Engine, Forge, Implement};
use crate::arguments::{Global, Scan};
use crate::exit::Exit;
use crate::terminal::{self, BOLD, DIM, ERROR, GOOD, LABEL, WARNING, printable};
use crate::{logging, setup};

pub(crate) fn run(global: &Global, arguments: &Implement) -> Result<Exit> {
    if arguments.list {
        return list();
    }
    if let Some(id) = &arguments.abandon {
        return abandon(id);
    }
    let resumed = arguments.resume.as_deref().map(codegenie_implement::resume).transpose()?;
    let specs = resumed.as_ref().map_or_else(|| arguments.specs.clone(), |run| vec![run.spec.clone()]);
    let repository = Repository::open(resumed.as_ref().map_or(&arguments.repo, |run| &run.repository))?;
    let roots = std::slice::from_ref(repository.root());
    // The cache would be a change, and gather takes no time beside a model.
    let scan = Scan { no_cache: true, ..Scan::default() };
    let config = setup::config(global, &scan, roots)?;
    let gatherer = setup::gatherer(global, &scan, roots)?;
    let gather = |revision: &str| {
        // The user runs git in this repository, so its alternates and links are the user's own.
        let options = ScanOptions { trusted: true, revision: Some(revision.to_owned()), ..ScanOptions::default() };
        gatherer.gather(repository.root().clone(), &options)?.snapshot()
    };
    Acceptances::of_ids(&arguments.accept)?;
    let gate = |base: &str, head: &str| {
        let [base, head] = [base, head].map(|commit| Side::Commit(repository.root().clone(), commit.to_owned()));
        let scan = Scan { trust_repo: true, ..Scan::default() };
        let [base, head] = Sides::new(base, head).snapshots(&gatherer, &scan, |_, error| error)?;
        let policy = Policy {
            fail_on: &[Severity::High.name().to_owned()],
            acceptances: Acceptances::of_ids(&arguments.accept)?,
            advisories: None,
            well_known: gatherer.catalogs().entries("well_known_packages")?,
        };
        Diff::between(&base, &head, &policy)
    };
    let inputs = Inputs {
        repository: &repository,
        options: &resumed.map_or_else(|| options(arguments), |run| options(arguments).resuming(run)),
        config: &config,
        gather: &gather,
        gate: &gate,
        catalogs: gatherer.catalogs(),
        sanitizer: &Sanitizer::for_config(&config, &[repository.root().path()])?,
        say: &say,
    };

    let exits = if arguments.dry_run {
        show(codegenie_implement::preview(&inputs, &specs)?, |path, lines| {
            (Exit::Done, section(path, "would run", lines))
        })?
    } else {
        codegenie_implement::catch_signals()?;
        let outcomes = codegenie_implement::implement(&inputs, &specs)?;
        let worked_on = outcomes.iter().filter_map(|(_, outcome)| outcome.as_ref().ok()?.as_ref());
        let used: Vec<Tokens> = worked_on.map(|outcome| outcome.tokens).collect();
        let exits = show(outcomes, |path, outcome| ending(path, outcome, arguments))?;
        if used.len() > 1 {
            say("all specs", &format!("tokens: {}", used.into_iter().fold(Tokens::default(), Tokens::plus)));
        }
        exits
    };
    // A failure counts for more than a doubt.
    Ok(exits.into_iter().filter(|exit| *exit != Exit::Done).min().unwrap_or(Exit::Done))
}

fn list() -> Result<Exit> {
    let runs = codegenie_implement::stopped_runs()?;
    if runs.is_empty() {
        terminal::print_to_stderr("There is no stopped run.\n");
    }
    let mut exit = Exit::Done;
    for run in runs {
        match run {
            Ok(run) => {
                let headline = if run.is_under_way { "under way," } else { "stopped while" };
                let mut lines = vec![
                    ("repository", run.origin.repository.display().to_string()),
                    ("spec", run.origin.spec.display().to_string()),
                ];
                lines.extend(run.cause.map(|cause| ("cause", cause)));
                terminal::print_styled(&section(Path::new(&run.id), &format!("{headline} {}", run.phase), lines))?;
            }
            Err(error) => {
                terminal::report_error(&error);
                exit = Exit::Failed;
            }
        }
    }
    Ok(exit)
}

fn abandon(id: &str) -> Result<Exit> {
    let folder = codegenie_implement::abandon(id)?;
    let lines = vec![("audit log", folder.join("audit.jsonl").display().to_string())];
    terminal::print_styled(&section(Path::new(id), "abandoned; its branch keeps what was committed", lines))?;
    Ok(Exit::Done)
}

fn options(arguments: &Implement) -> Options {
    let kind = match arguments.engine {
        Engine::Auto => arguments.endpoint.as_ref().map(|_| EngineKind::Huggingface),
        Engine::Claude => Some(EngineKind::Claude),
        Engine::Huggingface => Some(EngineKind::Huggingface),
    };
    Options {
        engine: EngineChoice {
            kind,
            model: arguments.model.clone(),
            endpoint: arguments.endpoint.clone(),
            api_key_env: arguments.api_key_env.clone(),
        },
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
        allowed_paths: arguments.allow_path.clone(),
        accepted: arguments.accept.clone(),
        fix_failing_base: arguments.fix_failing_base,
        max_tokens: arguments.max_tokens,
        deadline: arguments.deadline,
        stack: arguments.stack,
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
        return (
            Exit::Done,
            section(spec, "its branch is merged; to build it again, change the spec and delete the branch", Vec::new()),
        );
    };
    let (exit, style, word) = match &outcome.verdict {
        Ok(Verdict::Passed) => (Exit::Done, GOOD, "passed"),
        Ok(Verdict::Unverified) => (Exit::GateFailed, WARNING, "unverified"),
        Ok(Verdict::Failed) => (Exit::Failed, ERROR, "failed"),
        Err(_) => (Exit::Failed, ERROR, "stopped"),
    };
    let mut lines = vec![("branch", outcome.branch)];
    lines.extend(outcome.checks.into_iter().filter(|_| exit != Exit::GateFailed).map(|check| ("check", check)));
    lines.extend(outcome.reasons.into_iter().map(|reason| ("why", reason)));
    lines.extend(
        outcome.pull_request.map(|url| ("pull request", if exit == Exit::Done { url } else { url + " (draft)" })),
    );
    lines.push(("tokens", outcome.tokens.to_string()));
    lines.push(("audit log", outcome.audit_log.display().to_string()));
    lines.extend(outcome.worktree.map(|path| ("worktree", path.display().to_string())));
    if let Err(error) = &outcome.verdict {
        terminal::report_error(error);
        lines.push(("to go on", format!("codegenie implement --resume {}{}", outcome.id, flags_to_repeat(arguments))));
    }
    (exit, section(spec, &format!("{style}{word}{style:#}"), lines))
}

/// The permissions and limits that a resumed run must be given again, as a shell takes them.
fn flags_to_repeat(arguments: &Implement) -> String {
    let switches = [
        (arguments.push_pr, " --push-pr"),
        (arguments.no_sandbox, " --no-sandbox"),
        (arguments.allow_install_scripts, " --allow-install-scripts"),
        (arguments.fix_failing_base, " --fix-failing-base"),
    ];
    let mut flags: String = switches.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| *flag).collect();
    for glob in &arguments.allow_path {
        flags += &format!(" --allow-path {}", quoted(glob));
    }
    flags.extend(arguments.accept.iter().map(|id| format!(" --accept {}", quoted(id))));
    flags.extend(arguments.max_tokens.map(|tokens| format!(" --max-tokens {tokens}")));
    flags.extend(arguments.deadline.map(|time| format!(" --deadline {}", time.as_secs())));
    flags
}

fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|character| character.is_ascii_alphanumeric() || "-_./".contains(character));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
