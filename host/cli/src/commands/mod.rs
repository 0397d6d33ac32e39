//! One module for each command.

pub(crate) mod audit;
pub(crate) mod cache;
pub(crate) mod gather;
pub(crate) mod probe;

use codegenie_gather::{Error, Probe, Result, document_schema};

use crate::{Exit, terminal};

pub(crate) fn schema() -> Result<Exit> {
    let schema = document_schema(codegenie_builtins::probes()?.iter().map(Probe::manifest)).map_err(Error::failed)?;
    terminal::print(&format!("{schema:#}\n"))?;
    Ok(Exit::Done)
}
