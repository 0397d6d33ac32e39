//! `codegenie schema`, `completions` and `manual`

use std::path::Path;

use clap::CommandFactory;
use codegenie_base::{Error, Result};
use codegenie_gather::{Probe, document_schema};

use crate::arguments::Arguments;
use crate::exit::Exit;
use crate::terminal;

pub(crate) fn schema() -> Result<Exit> {
    let schema = document_schema(codegenie_builtins::probes()?.iter().map(Probe::manifest))?;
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
    written.map(|()| Exit::Done).map_err(|error| Error::cannot("write to", folder, error))
}
