//! Replaces the output of the last run with this one's.
//!
//! Every file is written in full before any takes its place, so a full disk leaves the old set
//! whole. The document is renamed last, so after a kill its digests give a mixed set away.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use codegenie_base::Result;
use rustix::fs::FlockOperation;

use crate::folder::{OutputFolder, holds, subfolder, write_error};
use crate::layout::{DOCUMENT, INVALID_DOCUMENT, RAW, RUNS, STAGING};
use crate::run::RunOutput;
use crate::{audit, yaml};

impl OutputFolder {
    /// Writes the document, the raw artifacts and an audit record. Only the newest `kept_records` stay.
    pub fn write(&self, run: &RunOutput<'_>, kept_records: NonZeroUsize) -> Result<()> {
        let _lock = self.lock(FlockOperation::LockExclusive);
        self.clear_staging();
        let written = self.replace(run, kept_records);
        self.clear_staging();
        written.map_err(|error| write_error(self.path(), error))
    }

    fn replace(&self, run: &RunOutput<'_>, kept_records: NonZeroUsize) -> io::Result<()> {
        let raw = subfolder(&self.dir, RAW)?;
        let runs = subfolder(&self.dir, RUNS)?;
        let mut staging = Staging { dir: subfolder(&self.dir, STAGING)?, files: Vec::new() };
        if let Some(parent) = &self.own_parent {
            staging.add_if_changed(parent, ".gitignore", "*\n")?;
        }
        let mut stale = self.json_files(RAW);
        for probe in &run.probes {
            if let Some(json) = probe.raw {
                let name = format!("{}.json", probe.name);
                staging.add_if_changed(&raw, &name, json)?;
                stale.retain(|old| *old != name);
            }
        }
        if let Some(invalid) = run.invalid {
            staging.add(&self.dir, INVALID_DOCUMENT, &yaml::of(invalid).map_err(io::Error::other)?)?;
        }
        let yaml = yaml::of(run.document).map_err(io::Error::other)?;
        let earlier = self.records();
        let (name, record) = audit::record(run, &yaml, earlier.last().map(String::as_str)).map_err(io::Error::other)?;
        staging.add(&runs, &name, &record)?;
        staging.add(&self.dir, DOCUMENT, &yaml)?;

        if run.invalid.is_none() {
            remove_if_present(&self.dir, INVALID_DOCUMENT)?;
        }
        stale.iter().try_for_each(|name| remove_if_present(&raw, name))?;
        staging.commit()?;
        for name in earlier.iter().rev().skip(kept_records.get() - 1) {
            // The output is whole without this, and the next run tries again.
            let _ = runs.remove_file(name);
        }
        Ok(())
    }

    /// Whatever stays in the way makes the next step fail, with the cause.
    fn clear_staging(&self) {
        if self.dir.remove_dir(STAGING).is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
            let _ = self.dir.remove_file(STAGING).or_else(|_| self.dir.remove_dir_all(STAGING));
        }
    }
}

struct Staging<'a> {
    dir: Dir,
    /// Where each file goes. It waits under its index.
    files: Vec<(&'a Dir, String)>,
}

impl<'a> Staging<'a> {
    fn add(&mut self, folder: &'a Dir, name: &str, content: &str) -> io::Result<()> {
        let mut file = self
            .dir
            .open_with(self.files.len().to_string(), OpenOptions::new().write(true).create_new(true).mode(0o600))?;
        self.files.push((folder, name.to_owned()));
        file.write_all(content.as_bytes())
    }

    fn add_if_changed(&mut self, folder: &'a Dir, name: &str, content: &str) -> io::Result<()> {
        if holds(folder, name, content.as_bytes()) { Ok(()) } else { self.add(folder, name, content) }
    }

    /// A rename replaces a link rather than following it.
    fn commit(self) -> io::Result<()> {
        self.files
            .iter()
            .enumerate()
            .try_for_each(|(index, (folder, name))| self.dir.rename(index.to_string(), folder, name))
    }
}

fn remove_if_present(folder: &Dir, name: &str) -> io::Result<()> {
    folder.remove_file(name).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
