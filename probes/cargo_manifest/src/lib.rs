//! Finds the packages of Cargo workspaces.
