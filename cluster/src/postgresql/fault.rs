//! Why a request to the server failed, and whether a new connection might fare better.

use std::time::Duration;

use codegenie_base::Cause;
use tokio_postgres::error::{Severity, SqlState};

pub(super) struct Fault {
    pub(super) cause: Cause,
    pub(super) may_pass: bool,
}

impl From<tokio_postgres::Error> for Fault {
    fn from(error: tokio_postgres::Error) -> Self {
        let Some(reported) = error.as_db_error() else { return Self { cause: error.into(), may_pass: true } };
        // After a failover, the server that we have may be the standby.
        let passing = [SqlState::T_R_DEADLOCK_DETECTED, SqlState::READ_ONLY_SQL_TRANSACTION];
        let is_last_word = matches!(reported.parsed_severity(), Some(Severity::Fatal | Severity::Panic));
        // Its details may quote a row.
        Self { cause: reported.message().into(), may_pass: is_last_word || passing.contains(reported.code()) }
    }
}

impl From<Fault> for Cause {
    fn from(fault: Fault) -> Self {
        fault.cause
    }
}

/// A server that is frozen, or a proxy that has none behind it, keeps the connection open and says nothing.
pub(super) async fn within<T>(
    limit: Duration,
    request: impl Future<Output = Result<T, tokio_postgres::Error>>,
) -> Result<T, Fault> {
    let late = |_| Fault { cause: format!("it did not answer in {} s", limit.as_secs()).into(), may_pass: true };
    Ok(tokio::time::timeout(limit, request).await.map_err(late)??)
}
