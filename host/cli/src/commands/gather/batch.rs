//! `codegenie gather --from`: a line of JSON for each repository.

use std::path::{Path, PathBuf};

use codegenie_base::{Error, Result, json};
use codegenie_gather::{Batch, Written};
use codegenie_output::{CYCLONEDX_BILL, SPDX_BILL};
use codegenie_report::sbom::{self, Standard};

use super::verdict::verdict;
use crate::arguments::{Format, Gather, Global};
use crate::exit::Exit;
use crate::list_file::ListFile;
use crate::{setup, terminal};

pub(super) fn run(global: &Global, arguments: &Gather, list: &Path) -> Result<Exit> {
    let standard = arguments.format.bill();
    if standard.is_none() && !matches!(arguments.format, Format::Summary | Format::Json) {
        let hint = "leave out `--format`, or give `cyclonedx` or `spdx` to write a bill for each repository";
        return Err(Error::usage("`--from` prints only lines of JSON").hint(hint));
    }
    let list = ListFile::read(list)?;
    let batch = Batch::open(list.entries().map(|(path, _line)| path));
    let gatherer = setup::gatherer(global, &arguments.scan, &batch.roots())?;
    let options = setup::options(&arguments.scan, arguments.rev.as_deref());

    let bar = terminal::progress(Some(batch.count() as u64), "{bar:40} {pos}/{len} repositories, {eta} left");
    let exits = batch.gather(&gatherer, arguments.out.as_deref(), &options, |path, ended| {
        let (exit, line) = line(path, &ended, standard, arguments.strict)?;
        bar.inc(1);
        bar.suspend(|| terminal::print(&line))?;
        Ok(exit)
    })?;
    Ok(exits.into_iter().max().unwrap_or(Exit::Done))
}

/// Whatever went wrong with one repository ends up in its line.
fn line(path: &str, ended: &Result<Written>, standard: Option<Standard>, strict: bool) -> Result<(Exit, String)> {
    let written = ended.as_ref().ok();
    let bill = written.zip(standard).map(|(written, standard)| write_bill(written, standard)).transpose();
    let (exit, errors) = match (ended, &bill) {
        (Err(error), _) | (_, Err(error)) => (error.kind.into(), vec![error.clone()]),
        (Ok(written), Ok(_)) => verdict(written, strict),
    };
    let line = json::line(&serde_json::json!({
        "path": path,
        "exit_code": exit as u8,
        "error": errors.first().map(ToString::to_string),
        "out": written.map(|written| written.folder.path().to_string_lossy()),
        "bill": bill.ok().flatten().as_deref().map(Path::to_string_lossy),
        "document": written.map(|written| &written.run.document),
    }))?;
    Ok((exit, line))
}

fn write_bill(Written { run, folder }: &Written, standard: Standard) -> Result<PathBuf> {
    let file = folder.file(match standard {
        Standard::CycloneDx => CYCLONEDX_BILL,
        Standard::Spdx => SPDX_BILL,
    })?;
    file.write(&sbom::render(&run.snapshot()?, standard)?.json)?;
    Ok(file.path().to_owned())
}
