//! Tests of `codegenie-fleet` with real Temporal and PostgreSQL, which `make test-all` installs. Each starts its own.

#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

mod outages;
mod process;
mod rows;
mod site;
mod store;
mod syncing;
