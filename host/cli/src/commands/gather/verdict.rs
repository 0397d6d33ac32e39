//! How a gather that wrote its output ends.

use codegenie_base::Error;
use codegenie_gather::Written;
use codegenie_output::INVALID_DOCUMENT;

use crate::exit::Exit;

/// The exit code, and the reasons if it is not 0.
pub(super) fn verdict(Written { run, folder }: &Written, strict: bool) -> (Exit, Vec<Error>) {
    if run.invalid.is_some() {
        let hint =
            format!("the document was written without it; {} has it", folder.path().join(INVALID_DOCUMENT).display());
        let violations =
            run.document.diagnostics.iter().filter(|diagnostic| diagnostic.id.as_str() == "probe.schema_violation");
        (Exit::SchemaViolation, violations.map(|violation| Error::failed(&violation.message).hint(&hint)).collect())
    } else if strict && run.document.has_errors() {
        (Exit::GateFailed, vec![Error::failed("there are errors among the diagnostics, and `--strict` is on")])
    } else {
        (Exit::Done, Vec::new())
    }
}
