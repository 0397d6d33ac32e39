//! `fleet add` and `fleet remove`. A bad address stops no other.

use codegenie_base::{Error, Result};
use codegenie_config::Config;
use codegenie_fleet_core::{Address, Repo, Store};
use codegenie_sanitize::Sanitizer;

use super::table::repositories;
use crate::arguments::Global;
use crate::arguments::fleet::{Addresses, Place};
use crate::exit::Exit;
use crate::list_file::ListFile;
use crate::terminal::{self, grouped};

pub(super) fn add(global: &Global, place: &Place, addresses: &Addresses) -> Result<Exit> {
    let sanitizer = sanitizer(global)?;
    let (parsed, exit) = each(addresses, |text| Address::parse(text, &sanitizer))?;
    for path in parsed.iter().filter_map(Address::path).filter(|path| !path.exists()) {
        terminal::warn(&format!("there is nothing at `{}`", path.display()));
    }
    let added = place.create()?.add(&parsed)?;
    let known = parsed.len() - added;
    let known = if known == 0 { String::new() } else { format!("; the fleet had {} already", grouped(known as u64)) };
    terminal::print(&format!("Added {}{known}\n", repositories(added)))?;
    Ok(exit)
}

pub(super) fn remove(global: &Global, place: &Place, addresses: &Addresses) -> Result<Exit> {
    let sanitizer = sanitizer(global)?;
    let store = place.open()?;
    let mirrors = place.mirrors()?;
    let (removed, exit) = each(addresses, |text| {
        let repo = lookup(&store, &sanitizer, text)?;
        store.remove(repo.id)?;
        mirrors.remove(&repo.remote)
    })?;
    terminal::print(&format!("Removed {}\n", repositories(removed.len())))?;
    Ok(exit)
}

/// By the name that `list` has for it, or by any spelling of its address.
pub(super) fn lookup(store: &Store, sanitizer: &Sanitizer, text: &str) -> Result<Repo> {
    let address = Address::parse(text, sanitizer);
    let missing = || Error::usage(format!("`{text}` is not in the fleet")).hint("`fleet list` shows what is");
    // Only what is a good address is sure to hold no secret.
    store.lookup(text, address.as_ref().ok())?.ok_or_else(|| address.err().unwrap_or_else(missing))
}

pub(super) fn sanitizer(global: &Global) -> Result<Sanitizer> {
    Sanitizer::for_config(&Config::load(global.config.as_deref(), &[])?, &[])
}

/// Reports each failure as it comes, and gives the exit code of the worst.
fn each<T>(addresses: &Addresses, work: impl Fn(&str) -> Result<T>) -> Result<(Vec<T>, Exit)> {
    let mut ended: Vec<Result<T>> = Vec::new();
    if let Some(file) = &addresses.from {
        let at = |line: usize| move |error: Error| error.context(format!("{}:{line}", file.display()));
        ended.extend(ListFile::read(file)?.entries().map(|(text, line)| work(text).map_err(at(line))));
    }
    ended.extend(addresses.repos.iter().map(|text| work(text)));
    let mut exit = Exit::Done;
    for error in ended.iter().filter_map(|one| one.as_ref().err()) {
        terminal::report_error(error);
        exit = exit.max(error.kind.into());
    }
    Ok((ended.into_iter().flatten().collect(), exit))
}
