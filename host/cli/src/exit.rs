//! The exit codes.

use codegenie_base::ErrorKind;

/// How the process ends. Scripts rely on the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the manual has each")]
pub enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    SchemaViolation = 3,
    AuditMismatch = 4,
    OutputRefused = 5,
    GateFailed = 7,
}

impl From<ErrorKind> for Exit {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Failed => Self::Failed,
            ErrorKind::Usage => Self::Usage,
            ErrorKind::OutputRefused => Self::OutputRefused,
        }
    }
}
