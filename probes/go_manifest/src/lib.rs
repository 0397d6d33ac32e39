//! Finds the packages of Go modules.
