//! `codegenie diff`

use std::path::Path;

use codegenie_base::{Error, Result};
use codegenie_diff::{Change, Diff, UnjudgedPlace};
use codegenie_document::Snapshot;
use codegenie_gather::Gatherer;
use codegenie_output::OutputFolder;
use codegenie_repo::Root;

use crate::arguments::{self, DiffFormat, Global, Scan};
use crate::exit::Exit;
use crate::setup;
use crate::terminal::{self, BOLD, DIM, ERROR, LABEL, WARNING, printable};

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

    fn root(&self) -> Option<Root> {
        if let Self::Files(root, _) = self { Some(root.clone()) } else { None }
    }

    fn snapshot(self, gatherer: &Gatherer, scan: &Scan) -> Result<Snapshot> {
        let (root, revision) = match self {
            Self::Earlier(path) => return OutputFolder::open(path)?.snapshot(gatherer.ecosystems()),
            Self::Files(root, revision) => (root, revision),
        };
        let with_hint = |error: Error| match revision.filter(|name| Path::new(name).is_dir()) {
            Some(name) => error.hint(format!("for the folder, write `dir:{name}` or `context:{name}`")),
            None => error,
        };
        gatherer.gather(root, &setup::options(scan, revision)).map_err(with_hint)?.snapshot()
    }
}

pub(crate) fn run(global: &Global, arguments: &arguments::Diff) -> Result<Exit> {
    let base = Side::parse(Some(&arguments.base), &arguments.repo)?;
    let head = Side::parse(arguments.head.as_deref(), &arguments.repo)?;
    let roots: Vec<Root> = [&base, &head].into_iter().filter_map(Side::root).collect();
    let gatherer = setup::gatherer(global, &arguments.scan, &roots)?;
    let base = base.snapshot(&gatherer, &arguments.scan)?;
    let head = head.snapshot(&gatherer, &arguments.scan)?;
    let diff = Diff::between(&base, &head, &arguments.fail_on)?;

    match arguments.format {
        DiffFormat::Summary => terminal::print_styled(&summary(&diff)),
        DiffFormat::Json => terminal::print(&diff.to_json()?),
        DiffFormat::Markdown => terminal::print(&diff.to_markdown()),
        DiffFormat::Sarif => terminal::print(&diff.to_sarif()?),
    }?;
    let failures = diff.failures();
    for failure in &failures {
        terminal::report_error(&Error::failed(failure));
    }
    Ok(if failures.is_empty() { Exit::Done } else { Exit::GateFailed })
}

fn summary(diff: &Diff) -> String {
    let mut text = format!("{BOLD}{}{BOLD:#}\n", diff.headline());
    for changes in diff.by_kind() {
        let Change { kind, fails, .. } = &changes[0];
        let style = if *fails { ERROR } else { LABEL };
        text += &format!("\n{style}{}{style:#} {DIM}({}){DIM:#}\n", kind.name(), kind.severity.name());
        text += &terminal::first_lines(changes, MAX_PER_KIND, "  ", change_line);
    }
    if !diff.unjudged.is_empty() {
        text += &format!("\n{WARNING}Cannot be judged{WARNING:#}\n");
        text += &terminal::first_lines(&diff.unjudged_places(), MAX_PER_KIND, "  ", unjudged_line);
    }
    text + &terminal::not_read(&diff.not_read)
}

fn change_line(change: &Change) -> String {
    let line = change.line.map_or(String::new(), |line| format!(":{line}"));
    let place = change.path.as_ref().map_or(String::new(), |path| format!("  {DIM}{}{line}{DIM:#}", printable(path)));
    format!("  {}{place}\n", printable(&format!("{:.MAX_LINE$}", change.described())))
}

fn unjudged_line(place: &UnjudgedPlace<'_>) -> String {
    format!("  {}: {}  {DIM}{}{DIM:#}\n", place.kinds(), place.reason, printable(place.path))
}
