//! The kinds of finding. All are normal to have, and matter when they are new or change.

use codegenie_sdk::Manifest;
use codegenie_sdk::findings::{Kind, Severity};

pub(crate) const HOOK_FILE: &str = "script.hook_file";
pub(crate) const FILE_RUN: &str = "script.file_run";
pub(crate) const BUILD_FILE: &str = "script.build_file";
pub(crate) const PATCH: &str = "script.patch";
pub(crate) const COMPILED_CODE: &str = "script.compiled_code";
pub(crate) const WRAPPER_ADDED: &str = "package.wrapper_added";
pub(crate) const WRAPPER_SOURCE: &str = "package.wrapper_source";
pub(crate) const WRAPPER_CHANGED: &str = "package.wrapper_changed";

/// Each kind's id, severity, description and help.
const KINDS: [(&str, Severity, &str, &str); 8] = [
    (
        HOOK_FILE,
        Severity::High,
        "A hook file of pnpm or npm, such as `.pnpmfile.cjs`, is new or edited.",
        "pnpm runs it on every install, even with scripts turned off, and it can swap any dependency. Read all of it.",
    ),
    (
        FILE_RUN,
        Severity::Medium,
        "A file that an install script runs is new or edited.",
        "It runs for everyone who installs the project. Check what it downloads, runs and reads, and what it imports.",
    ),
    (
        BUILD_FILE,
        Severity::Medium,
        "A file that a build tool runs by itself, such as `binding.gyp`, `build.rs` or `setup.py`, is new or edited.",
        "It runs for everyone who installs or builds the project. Check what it downloads, runs and reads.",
    ),
    (
        PATCH,
        Severity::Medium,
        "A patch to a dependency is new or edited.",
        "It changes the dependency's code after its hash is checked. Read it as you would the project's own code.",
    ),
    (
        COMPILED_CODE,
        Severity::Medium,
        "A file of compiled code, known by its name, is new or edited.",
        "Nobody can review it. Ask where it comes from, and rebuild it or compare its hash with its publisher's.",
    ),
    (
        WRAPPER_ADDED,
        Severity::Medium,
        "A Gradle or Maven wrapper, or one of its scripts, is new.",
        "Check the address that it downloads from, and that its jar and scripts are those of that release.",
    ),
    (
        WRAPPER_SOURCE,
        Severity::High,
        "A Gradle or Maven wrapper downloads from another host or path.",
        "Every build runs what it downloads. Check who controls the new address.",
    ),
    (
        WRAPPER_CHANGED,
        Severity::High,
        "A Gradle or Maven wrapper's jar, script or checksum differs at the same version, or its checksum is gone.",
        "Generate the wrapper for that version yourself and compare, or check the hashes against the published ones.",
    ),
];

pub(crate) fn declare(manifest: Manifest) -> Manifest {
    KINDS.into_iter().fold(manifest, |manifest, (id, severity, description, help)| {
        manifest.finding(id, Kind::new(severity, description).with_help(help).only_when_new())
    })
}
