//! Finds the packages of .NET projects.
