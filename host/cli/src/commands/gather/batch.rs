//! `codegenie gather --from`: a line of JSON for each repository.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use codegenie_base::{Error, Result, json};
use codegenie_gather::{Batch, Written};

use super::verdict::verdict;
use crate::arguments::{Format, Gather, Global};
use crate::exit::Exit;
use crate::{setup, terminal};

pub(super) fn run(global: &Global, arguments: &Gather, list: &Path) -> Result<Exit> {
    if !matches!(arguments.format, Format::Summary | Format::Json) {
        return Err(Error::usage("`--from` prints only lines of JSON").hint("leave out `--format`"));
    }
    let text = read_list(list)?;
    let batch = Batch::open(&text);
    let gatherer = setup::gatherer(global, &arguments.scan, &batch.roots())?;
    let options = setup::options(&arguments.scan, arguments.rev.as_deref());

    let bar = terminal::progress(Some(batch.count() as u64), "{bar:40} {pos}/{len} repositories, {eta} left");
    let exits = batch.gather(&gatherer, arguments.out.as_deref(), &options, |path, ended| {
        let (exit, line) = line(path, &ended, arguments.strict)?;
        bar.inc(1);
        bar.suspend(|| terminal::print(&line))?;
        Ok(exit)
    })?;
    Ok(exits.into_iter().max().unwrap_or(Exit::Done))
}

fn read_list(list: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = if list == "-" {
        io::stdin().read_to_end(&mut bytes)
    } else {
        fs::File::open(list).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| Error::cannot("read the list", list, error))?;
    Ok(codegenie_sdk::text::decode(bytes))
}

/// Whatever went wrong with one repository ends up in its line.
fn line(path: &str, ended: &Result<Written>, strict: bool) -> Result<(Exit, String)> {
    let (exit, errors) = match ended {
        Ok(written) => verdict(written, strict),
        Err(error) => (error.kind.into(), vec![error.clone()]),
    };
    let written = ended.as_ref().ok();
    let line = json::line(&serde_json::json!({
        "path": path,
        "exit_code": exit as u8,
        "error": errors.first().map(ToString::to_string),
        "out": written.map(|written| written.folder.path().to_string_lossy()),
        "document": written.map(|written| &written.run.document),
    }))?;
    Ok((exit, line))
}
