//! What a reviewer should look at in a pipeline, as findings.

mod caches;
mod checkout;
mod downloads;
mod evaluate;
mod file;
mod injection;
mod inputs;
mod kinds;
mod permissions;
mod runners;
mod scope;
mod secrets;
mod sightings;
mod step;
#[cfg(test)]
mod tests;
mod value;
mod variables;
mod walk;

use std::collections::BTreeMap;

use codegenie_sdk::{Host, Report, Result};

use crate::catalog::Catalog;
use crate::pipeline::{Format, Source};
use file::File;
pub(crate) use kinds::declare;
use sightings::Sightings;
use walk::Walk;

pub(crate) fn check(host: &impl Host, sources: &BTreeMap<String, Source>, report: &mut Report) -> Result<()> {
    let files: BTreeMap<&str, File<'_>> =
        sources.iter().map(|(path, source)| (path.as_str(), File::new(path, source))).collect();
    let is_github = |file: &File<'_>| *file.format == Format::Github;
    let catalog = if files.values().any(is_github) { Catalog::load(host)? } else { Catalog::default() };

    let mut sightings = Sightings::default();
    for file in files.values() {
        downloads::check(file, &mut sightings);
        if is_github(file) {
            secrets::check(file, &mut sightings);
            permissions::check(file, &catalog, &mut sightings);
            checkout::check_triggers(file, &catalog, &mut sightings);
            Walk::from_entry(file, &files, &catalog, &mut sightings, report);
        }
    }
    sightings.publish(report);
    Ok(())
}
