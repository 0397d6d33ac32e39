//! `codegenie diff`

use std::path::Path;

use codegenie_gather::output::OutputFolder;
use codegenie_gather::{Error, Facts, Gatherer, Result, Treatment};
use codegenie_repo::Root;
use codegenie_report::diff::{Change, Diff, Gate};

use crate::arguments::{self, DiffFormat, Global};
use crate::terminal::{self, BOLD, DIM, ERROR, LABEL, WARNING, printable};
use crate::{Exit, setup};

const MAX_PER_KIND: usize = 20;
const MAX_LINE: usize = 300;

enum Side<'a> {
    /// A repository, at a revision or as it is.
    Files(Root, Option<&'a str>),
    Earlier(&'a Path),
}

impl<'a> Side<'a> {
    /// The prefix alone decides, so that a folder in the repository can't pose as a branch.
    fn parse(text: Option<&'a str>, repo: &Path) -> Result<Self> {
        Ok(match text.and_then(|text| text.split_once(':')) {
            Some(("dir", path)) => Self::Files(Root::open(Path::new(path))?, None),
            Some(("context", path)) => Self::Earlier(Path::new(path)),
            _ => Self::Files(Root::open(repo)?, text),
        })
    }

    fn facts(self, gatherer: &Gatherer, trusted: bool) -> Result<Facts> {
        match self {
            Self::Earlier(path) => OutputFolder::open(path)?.facts(),
            Self::Files(root, revision) => {
                let treatment = Treatment { trusted, revision: revision.map(str::to_owned), exclude: Vec::new() };
                let gathered = gatherer.gather(root, &treatment).map_err(|error| {
                    match revision.filter(|name| Path::new(name).is_dir()) {
                        Some(name) => error.hint(format!("for the folder, write `dir:{name}` or `context:{name}`")),
                        None => error,
                    }
                });
                Ok(Facts::from(&gathered?))
            }
        }
    }
}

pub(crate) fn run(global: &Global, arguments: &arguments::Diff) -> Result<Exit> {
    let gate = Gate::new(&arguments.fail_on)?;
    let (base, head) = (
        Side::parse(Some(&arguments.base), &arguments.repo)?,
        Side::parse(arguments.head.as_deref(), &arguments.repo)?,
    );
    let roots: Vec<Root> = [&base, &head]
        .into_iter()
        .filter_map(|side| if let Side::Files(root, _) = side { Some(root.clone()) } else { None })
        .collect();
    let gatherer = setup::gatherer(global, &arguments.scan, &roots)?;
    let trusted = arguments.scan.trust_repo;
    let diff = Diff::between(&base.facts(&gatherer, trusted)?, &head.facts(&gatherer, trusted)?, &gate)?;

    match arguments.format {
        DiffFormat::Summary => terminal::print_styled(&summary(&diff)),
        DiffFormat::Json => terminal::print(&diff.to_json()),
        DiffFormat::Markdown => terminal::print(&diff.to_markdown()),
        DiffFormat::Sarif => terminal::print(&diff.to_sarif()),
    }?;
    let failures = diff.failures();
    failures.iter().for_each(|failure| terminal::report_error(&Error::failed(failure)));
    Ok(if failures.is_empty() { Exit::Done } else { Exit::GateFailed })
}

fn summary(diff: &Diff) -> String {
    let line = |change: &Change| {
        let line = change.line.map_or(String::new(), |line| format!(":{line}"));
        let place =
            change.path.as_ref().map_or(String::new(), |path| format!("  {DIM}{}{line}{DIM:#}", printable(path)));
        format!("  {}{place}\n", printable(&format!("{:.MAX_LINE$}", change.described())))
    };
    let mut text = format!("{BOLD}{}{BOLD:#}\n", diff.headline());
    for changes in diff.by_kind() {
        let style = if changes[0].fails { ERROR } else { LABEL };
        text += &format!("\n{style}{}{style:#}\n", changes[0].kind.name());
        text.extend(changes.iter().take(MAX_PER_KIND).map(line));
        if changes.len() > MAX_PER_KIND {
            text += &format!("  {DIM}… and {} more; `--format json` has all{DIM:#}\n", changes.len() - MAX_PER_KIND);
        }
    }
    if !diff.unjudged.is_empty() {
        text += &format!("\n{WARNING}Cannot be judged{WARNING:#}\n");
        text.extend(
            diff.unjudged
                .iter()
                .map(|one| format!("  {}: {}  {DIM}{}{DIM:#}\n", one.kind.name(), one.reason, printable(&one.path))),
        );
    }
    text
}
