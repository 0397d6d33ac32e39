//! `fleet sync`

use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use codegenie_base::{Error, Result, json};
use codegenie_fleet::{FetchLimits, Repo, RepoId, Store, Synced, Syncer};
use codegenie_sanitize::Sanitizer;
use serde::Serialize;

use super::members;
use super::scanner::CommitScanner;
use super::table::{self, Column, optional, repositories};
use crate::arguments::Global;
use crate::arguments::fleet::{Format, Place, Sync, Work};
use crate::exit::Exit;
use crate::terminal::{self, grouped};
use crate::{logging, setup};

/// How often a log, which shows no bar, gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
const MAX_FETCHES: usize = 256;

const IN_CSV: [Column<Change>; 3] = [
    ("repo", |one| one.repo.clone()),
    ("commit", |one| optional(one.commit.as_ref())),
    ("cause", |one| optional(one.cause.as_ref())),
];

/// What `--format json` prints.
#[derive(Default, Serialize)]
struct Tally {
    unchanged: usize,
    gathered: Vec<Change>,
    failed: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    repo: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
}

pub(super) fn run(global: &Global, place: &Place, Sync { repos, output, work }: Sync) -> Result<Exit> {
    let store = place.open()?;
    let threads = work.fetches.get().min(MAX_FETCHES);
    let ids = chosen(global, &store, &repos)?;
    let syncer = syncer(global, place, work)?;

    let bar = terminal::progress(Some(ids.len() as u64), "{bar:40} {pos}/{len} repositories, {eta} left");
    let progress = Mutex::new((Tally::default(), Instant::now()));
    syncer.sync(&store, &ids, threads, &|repo, synced| {
        let (tally, logged) = &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
        bar.inc(1);
        if let Synced::Failed(cause) = &synced {
            bar.suspend(|| terminal::warn(&format!("{}: {cause}", repo.address)));
        }
        tally.count(repo, synced);
        if logged.elapsed() >= LOG_INTERVAL && !io::stderr().is_terminal() && !logging::is_json() {
            terminal::print_to_stderr(&format!("{}/{}: {}\n", bar.position(), ids.len(), tally.in_words()));
            *logged = Instant::now();
        }
    })?;
    bar.finish_and_clear();

    let (tally, _) = progress.into_inner().unwrap_or_else(PoisonError::into_inner);
    let exit = if tally.failed.is_empty() { Exit::Done } else { Exit::Failed };
    terminal::print(&tally.render(output.format)?)?;
    Ok(exit)
}

fn syncer(global: &Global, place: &Place, mut work: Work) -> Result<Syncer> {
    // This machine's programs are no fact of a remote.
    work.scan.no_exec = true;
    let gatherer = setup::gatherer(global, &work.scan, &[])?;
    let sanitizer = Sanitizer::for_config(gatherer.config(), &[])?;
    let limits = FetchLimits {
        time: Duration::from_secs(work.fetch_timeout.get()),
        bytes: work.fetch_limit.get().saturating_mul(1_000_000),
    };
    Syncer::new(Box::new(CommitScanner(gatherer)), place.mirrors()?, limits, sanitizer)
}

fn chosen(global: &Global, store: &Store, named: &[String]) -> Result<Vec<RepoId>> {
    let sanitizer = members::sanitizer(global)?;
    let mut ids =
        named.iter().map(|text| Ok(members::lookup(store, &sanitizer, text)?.id)).collect::<Result<Vec<_>>>()?;
    if named.is_empty() {
        ids = store.ids(0, i64::MAX)?;
    }
    if ids.is_empty() {
        return Err(Error::failed("the fleet has no repositories").hint("add some with `fleet add`"));
    }
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

impl Tally {
    fn count(&mut self, repo: &Repo, synced: Synced) {
        let change = |commit, cause| Change { repo: repo.address.clone(), commit, cause };
        match synced {
            Synced::Unchanged => self.unchanged += 1,
            Synced::Gathered(commit) => self.gathered.push(change(Some(commit), None)),
            Synced::Failed(cause) => self.failed.push(change(None, Some(cause))),
        }
    }

    fn in_words(&self) -> String {
        let [gathered, unchanged, failed] =
            [self.gathered.len(), self.unchanged, self.failed.len()].map(|count| grouped(count as u64));
        format!("{gathered} gathered, {unchanged} unchanged, {failed} failed")
    }

    fn render(mut self, format: Format) -> Result<String> {
        for changes in [&mut self.gathered, &mut self.failed] {
            changes.sort_by(|a, b| a.repo.cmp(&b.repo));
        }
        let all = repositories(self.unchanged + self.gathered.len() + self.failed.len());
        match format {
            Format::Table => Ok(format!("Synced {all}: {}\n", self.in_words())),
            Format::Json => json::pretty(&self),
            Format::Csv => table::csv(&self.gathered.into_iter().chain(self.failed).collect::<Vec<_>>(), &IN_CSV),
        }
    }
}
