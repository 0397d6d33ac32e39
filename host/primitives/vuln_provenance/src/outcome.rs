//! What a question comes to, and what keeps "not found" from meaning "absent".

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What no answer speaks of, not even [`Outcome::Absent`].
pub const LEFT_OUT: &str = "That leaves out fixtures, code that was copied in, and what Dockerfiles, pipelines and tools \
                            install by commands of their own.";

/// What a question comes to. With advisories, it is about affected packages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, JsonSchema, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// There is such a package.
    Found,
    /// There is none in the repository, nor in the image if an SBOM was given.
    Absent,
    /// None was found, and `doubts` says where one could be.
    CannotTell,
}

/// Something that could hide a package that is asked about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema, Serialize)]
pub struct Doubt {
    /// The cause, for programs.
    pub cause: Cause,
    /// The file or the project's folder, where the doubt is about one.
    pub path: Option<String>,
    /// The cause, for people.
    pub details: String,
}

/// Why a package could be there without being found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// A manifest or lockfile is not read.
    FileNotRead,
    /// A probe failed, was left out, or met a broken file.
    ProbeFailed,
    /// A lockfile is out of date, or an entry of a file was left out.
    FileInDoubt,
    /// A file declares the name as a tool, or in another way that makes no package.
    DeclaredNotListed,
    /// A project's indirect packages may be missing.
    ProjectIncomplete,
    /// A version is not locked, has no place in its order, or floats across a bound.
    VersionNotJudged,
    /// A package's ecosystem or distribution has no known name in OSV, or no record is for the image's release.
    PackageNotMatched,
    /// A file of advisories is skipped, or a record names no package, an unknown ecosystem or a toolchain.
    AdvisoryNotUsed,
    /// System packages are asked about, and there is no SBOM.
    SbomMissing,
    /// The stored output is of a release that did not note all that it left out.
    OutputOutdated,
}

impl Doubt {
    /// One that is about no file.
    pub fn new(cause: Cause, details: impl Into<String>) -> Self {
        Self { cause, path: None, details: details.into() }
    }

    /// The same, about this file or folder.
    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }
}

impl Outcome {
    /// Nothing is absent while there is a doubt.
    pub fn of(is_found: bool, has_doubts: bool) -> Self {
        match (is_found, has_doubts) {
            (true, _) => Self::Found,
            (false, false) => Self::Absent,
            (false, true) => Self::CannotTell,
        }
    }
}
