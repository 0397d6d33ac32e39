//! What each job's token may write. A grant is known by its job, wherever it is written, so moving one is no news.

use codegenie_sdk::Node;
use codegenie_sdk::findings::Event;

use super::file::{File, Part};
use super::kinds::{PERMISSIONS_REMOVED, WRITE_ALL, WRITE_PERMISSION};
use super::sightings::{NEVER, Sightings, clipped};
use crate::catalog::{Catalog, NameRole};

/// GitHub refuses a block with a scope that it doesn't know, and it knows far fewer.
const MAX_SCOPES: usize = 64;

pub(super) fn check(file: &File<'_>, catalog: &Catalog, sightings: &mut Sightings) {
    let mut jobs = Vec::new();
    for root in &file.documents {
        let shared = root.get("permissions").filter(|block| !block.is_null());
        let own = |job: &Part<'_, '_>| job.definition.get("permissions").is_some_and(|block| !block.is_null());
        jobs.extend(Part::jobs(root).map(|job| {
            let block = if own(&job) { job.definition.get("permissions") } else { shared };
            (job.name, block)
        }));
    }

    // Where every job has a block, one finding says so, and outlasts a job that is renamed or deleted.
    let all_have_one = jobs.iter().all(|(_, block)| block.is_some());
    for (job, block) in &jobs {
        let Some(block) = block else { continue };
        check_grants(file, job, block, catalog, sightings);
        let limit = |whose: &str| {
            let message = format!("a `permissions` block limits the token of {whose}");
            file.finding(PERMISSIONS_REMOVED, block.line(), whose.to_owned(), message)
        };
        if all_have_one {
            sightings.add(limit("every job").reported_when(&[Event::Gone]));
        }
        sightings.add(limit(job).reported_when(if all_have_one { NEVER } else { &[Event::Gone] }));
    }
}

fn check_grants(file: &File<'_>, job: &str, block: &Node<'_>, catalog: &Catalog, sightings: &mut Sightings) {
    let says = |node: &Node<'_>, word| node.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(word));
    let grant = |scope: &str, line| {
        let subject = format!("`{}: write` for {job}", clipped(scope).to_ascii_lowercase());
        let message = format!("every step of {job} gets a token with `{}: write`", clipped(scope));
        file.finding(WRITE_PERMISSION, line, subject, message)
    };
    if says(block, "write-all") {
        let message = format!("{job} has `write-all`, so any of its steps can change code, releases and packages");
        sightings.add(file.finding(WRITE_ALL, block.line(), job.to_owned(), message));
        // With these in the base, a list of scopes that takes its place is no news.
        for scope in catalog.names(NameRole::Permission) {
            sightings.add(grant(scope, block.line()).reported_when(NEVER));
        }
    }
    for (scope, level) in block.entries().take(MAX_SCOPES).filter(|(_, level)| says(level, "write")) {
        sightings.add(grant(scope, level.line()));
    }
}
