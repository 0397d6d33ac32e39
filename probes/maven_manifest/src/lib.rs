//! Finds the packages of Maven projects.
