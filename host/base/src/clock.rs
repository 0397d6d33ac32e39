//! The time, which a user may fix so that output is the same on every run.

use jiff::Timestamp;

use crate::error::{Error, Result};

/// The time that `SOURCE_DATE_EPOCH` fixes, if it is set.
pub fn fixed_time() -> Result<Option<Timestamp>> {
    let Some(written) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|written| !written.is_empty()) else {
        return Ok(None);
    };
    let seconds = written.to_str().and_then(|text| text.parse::<i64>().ok()).filter(|seconds| *seconds >= 0);
    let time = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
    time.map(Some).ok_or_else(|| {
        Error::usage(format!("SOURCE_DATE_EPOCH is {written:?}, which is not a number of seconds since 1970"))
    })
}

/// `2026-01-31T12:00:00Z`
pub fn utc(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}
