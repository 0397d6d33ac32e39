//! Finds the packages of Bundler projects.
