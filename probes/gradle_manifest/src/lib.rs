//! Finds the packages of Gradle builds.
