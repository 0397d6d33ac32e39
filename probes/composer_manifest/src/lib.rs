//! Finds the packages of Composer projects.
