//! How projects are tested.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slice;

impl Slice for Inventory {
    const PROBE: &str = "test_inventory";
    const NAME: &str = "test_inventory";
}

/// How the projects are tested. Every field but `ecosystems` is about Node alone.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Inventory {
    /// A name from the `test_frameworks` catalog: the one that the primary project's `test` script
    /// runs, else one that the project uses, else the one that most members use, else the one that test files import.
    pub framework: Option<String>,
    /// Every unit test framework that a project or member declares or runs.
    pub frameworks: Vec<String>,
    /// The end-to-end framework in use: `playwright` or `cypress`.
    pub e2e_framework: Option<String>,
    /// The JavaScript and TypeScript files named `*.test.*` or `*.spec.*`, wherever they lie.
    pub unit_test_file_count: usize,
    /// Always true: the count is of files, not of tests.
    pub unit_test_count_is_file_count: bool,
    /// The files that the frameworks in use would pick up by default. It is an estimate: their settings are code, which is not run.
    pub test_files: TestFiles,
    /// The primary project's `test`, `test:*` and `test-*` scripts.
    pub commands: BTreeMap<String, String>,
    /// `scripts/smoke.sh`, `.js` or `.ts`, or the folder `tests/smoke`.
    pub smoke_test_path: Option<String>,
    /// From `coverage/lcov.info`. The one at the root is read even when git ignores it.
    pub coverage_data: Coverage,
    /// Each ecosystem that has a test framework or a test file, npm included, by name.
    #[serde(default)]
    #[schemars(skip_serializing_if = "Vec::is_empty")]
    pub ecosystems: Vec<EcosystemTests>,
}

/// The tests of one ecosystem, in all its projects.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct EcosystemTests {
    /// Its purl type, such as `pypi`. Gradle's is `maven`.
    pub ecosystem: String,
    /// The frameworks in use, end-to-end ones included, sorted.
    pub frameworks: Vec<String>,
    /// The files that hold tests, by the `test_conventions` catalog. A Rust file with inline tests counts once.
    /// npm's are those of `test_files`.
    pub test_files: usize,
}

/// Counts of test files.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct TestFiles {
    /// Those named as tests, and those in `__tests__/` or `test/` where a framework in use runs them.
    pub unit: usize,
    /// Those in an end-to-end folder or Playwright's `testDir`, or named like `*.cy.*` or `*.e2e.*`.
    pub e2e: usize,
}

/// A coverage report.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Coverage {
    /// Whether the file exists.
    pub present: bool,
    /// Whether it could not be read.
    pub parse_error: bool,
    /// Its totals, with the records of one source file merged.
    pub totals: Option<Totals>,
}

/// What a coverage report counts.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Totals {
    /// Lines that can run.
    pub lines_found: u64,
    /// Lines that ran.
    pub lines_hit: u64,
    /// Functions.
    pub functions_found: u64,
    /// Functions that ran.
    pub functions_hit: u64,
    /// Branches.
    pub branches_found: u64,
    /// Branches that were taken.
    pub branches_hit: u64,
}
