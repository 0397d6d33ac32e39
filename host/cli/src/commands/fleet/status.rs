//! `fleet list` and `fleet status`

use codegenie_base::{Result, json};
use codegenie_fleet_core::{Repo, State};
use jiff::SignedDuration;
use serde::Serialize;

use super::table::{self, Column, optional, repositories, time};
use crate::arguments::fleet::{Format, Place, Report};
use crate::exit::Exit;
use crate::terminal::{self, grouped, printable};

const SHOWN: [Column<Repo>; 4] = [
    ("state", |repo| repo.state.name().to_owned()),
    ("repo", |repo| repo.address.clone()),
    ("last checked", |repo| time(repo.checked_at)),
    ("cause", |repo| optional(repo.cause.as_ref())),
];
const IN_CSV: [Column<Repo>; 8] = [
    ("repo", |repo| repo.address.clone()),
    ("remote", |repo| repo.remote.clone()),
    ("state", |repo| repo.state.name().to_owned()),
    ("cause", |repo| optional(repo.cause.as_ref())),
    ("commit", |repo| optional(repo.commit.as_ref())),
    ("watched_since", |repo| time(repo.watched_since)),
    ("gathered_at", |repo| time(repo.gathered_at)),
    ("checked_at", |repo| time(repo.checked_at)),
];

#[derive(Serialize)]
struct Listing<'a> {
    repos: &'a [Repo],
}

pub(super) fn list(place: &Place, format: Format) -> Result<Exit> {
    print(&repos(place, None)?, format, |repos| repos.iter().map(|repo| printable(&repo.address) + "\n").collect())
}

pub(super) fn status(place: &Place, report: &Report) -> Result<Exit> {
    print(&repos(place, report.max_age)?, report.output.format, summary)
}

fn repos(place: &Place, max_age: Option<SignedDuration>) -> Result<Vec<Repo>> {
    let repos = place.open_if_any()?.map_or(Ok(Vec::new()), |store| store.repos(max_age))?;
    if repos.is_empty() {
        terminal::warn("the fleet has no repositories; add some with `fleet add`");
    }
    Ok(repos)
}

fn print(repos: &[Repo], format: Format, for_people: fn(&[Repo]) -> String) -> Result<Exit> {
    match format {
        Format::Table => terminal::print_styled(&for_people(repos)),
        Format::Json => terminal::print(&json::pretty(&Listing { repos })?),
        Format::Csv => terminal::print(&table::csv(repos, &IN_CSV)?),
    }?;
    Ok(Exit::Done)
}

/// The fresh ones are only counted.
fn summary(repos: &[Repo]) -> String {
    let (fresh, mut others): (Vec<Repo>, Vec<Repo>) =
        repos.iter().cloned().partition(|repo| repo.state == State::Fresh);
    others.sort_by_key(|repo| repo.state);
    let oldest = fresh.iter().filter_map(|repo| repo.checked_at).min();
    let as_of = oldest.map_or(String::new(), |oldest| format!(" as of {}", String::from(oldest)));
    let by_state = others.chunk_by(|a, b| a.state == b.state);
    let counts: String =
        by_state.map(|all| format!(", {} {}", grouped(all.len() as u64), all[0].state.name())).collect();
    let gap = if others.is_empty() { "" } else { "\n" };
    let fresh = grouped(fresh.len() as u64);
    format!("{}{gap}{}: {fresh} fresh{as_of}{counts}\n", table::aligned(&others, &SHOWN), repositories(repos.len()))
}
