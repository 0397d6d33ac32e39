//! `codegenie-fleet sync`: in this process, on the workers, or on a schedule.

mod schedule;
mod wait;

use std::collections::HashMap;

use codegenie::{Exit, Format, Global, Place, Progress, Tally};
use codegenie_base::{Error, Result};
use codegenie_fleet_core::{Repo, RepoId, Store, Synced, Time};

use crate::arguments::Sync;
use crate::temporal::{Target, block_on};
use crate::workflow::Request;

pub(crate) fn run(global: &Global, place: &Place, arguments: Sync) -> Result<Exit> {
    let Sync { server, every, unschedule, local, workers_flag } = arguments;
    let Some(target) = Target::of(server)? else {
        return if every.is_some() || unschedule {
            Err(Target::missing("a schedule"))
        } else {
            local.run(global, place)
        };
    };
    if let Some(flag) = workers_flag {
        let error = Error::usage(format!("`{flag}` would have no effect, since the workers do this sync"));
        return Err(error.hint("give it to `codegenie-fleet worker`"));
    }
    if unschedule {
        return block_on(schedule::delete(target));
    }
    // If the other commands have a store, that is the one that is meant.
    let store = if place.store.is_some() { Some(place.open()?) } else { place.open_if_any()? };
    match (every, store) {
        (Some(interval), store) => {
            let identity = store.map(|store| store.identity()).transpose()?;
            block_on(schedule::set(target, interval, identity))
        }
        (None, Some(store)) => by_name(global, &store, target, &local),
        (None, None) if local.repos.is_empty() && local.format() == Format::Table => {
            let counts = block_on(wait::sync(target, Request::default(), &mut Progress::of(None)))?;
            if counts.failed > 0 {
                codegenie::warn("`codegenie-fleet status`, with the workers' `--store`, says which failed and why");
            }
            Tally::print_counts(counts)
        }
        (None, None) => {
            Err(Error::usage("only the store knows the repositories by name").hint("pass the workers' `--store`"))
        }
    }
}

/// What came of each repository is read from the store, since a history has no room for it.
fn by_name(global: &Global, store: &Store, target: Target, local: &codegenie::Sync) -> Result<Exit> {
    let began = Time::now()?;
    let ids = local.chosen(global, store)?;
    let chosen = store.repos(None)?.into_iter().filter(|repo| ids.binary_search(&repo.id).is_ok());
    let before: HashMap<RepoId, Repo> = chosen.map(|repo| (repo.id, repo)).collect();

    let mut progress = Progress::of(Some(ids.len()));
    let request = Request::of(store.identity()?, if local.repos.is_empty() { Vec::new() } else { ids });
    block_on(wait::sync(target, request, &mut progress))?;

    let mut tally = Tally::default();
    for after in store.repos(None)? {
        if let Some(before) = before.get(&after.id) {
            tally.count(&after, Synced::between(before, &after, began), &progress);
        }
    }
    drop(progress);
    tally.print(local.format())
}
