//! One module for each command.

pub(crate) mod audit;
mod batch;
pub(crate) mod cache;
pub(crate) mod diff;
pub(crate) mod gather;
#[cfg(feature = "implement")]
pub(crate) mod implement;
pub(crate) mod probe;
#[cfg(feature = "research")]
pub(crate) mod research;
pub(crate) mod why;

use std::path::Path;

use clap::CommandFactory;
use codegenie_gather::{Error, Probe, Result, document_schema};

use crate::arguments::Arguments;
use crate::{Exit, terminal};

pub(crate) fn schema() -> Result<Exit> {
    let schema = document_schema(codegenie_builtins::probes()?.iter().map(Probe::manifest)).map_err(Error::failed)?;
    terminal::print(&format!("{schema:#}\n"))?;
    Ok(Exit::Done)
}

pub(crate) fn completions(shell: clap_complete::Shell) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "codegenie", &mut script);
    terminal::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Done)
}

pub(crate) fn manual(folder: &Path) -> Result<Exit> {
    let written = clap_mangen::generate_to(Arguments::command(), folder);
    written
        .map(|()| Exit::Done)
        .map_err(|error| Error::failed(format!("cannot write to `{}`: {error}", folder.display())))
}
