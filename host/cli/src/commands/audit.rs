//! `codegenie audit verify`

use codegenie_base::{Error, Result};
use codegenie_output::OutputFolder;

use crate::arguments::Audit;
use crate::exit::Exit;
use crate::terminal;

pub(crate) fn run(Audit::Verify { path }: &Audit) -> Result<Exit> {
    let output = OutputFolder::open(path)?;
    let verdict = output.verify();
    if verdict.damaged.is_empty() {
        terminal::print(&format!("Unchanged since the last run: {}\n", verdict.intact.join(", ")))?;
        return Ok(Exit::Done);
    }
    for (index, (file, cause)) in verdict.damaged.iter().enumerate() {
        let error = Error::failed(format!("{}: {cause}", output.path().join(file).display()));
        let is_last = index + 1 == verdict.damaged.len();
        terminal::report_error(&if is_last {
            error.hint("run `codegenie gather` to write the output afresh")
        } else {
            error
        });
    }
    Ok(Exit::AuditMismatch)
}
