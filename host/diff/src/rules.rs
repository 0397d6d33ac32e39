//! The host's own rules. Their names are a public promise, so a milder case keeps the name that it has always had.

use codegenie_document::Severity::{High, Low, Medium};

use crate::kind::Kind;

pub(crate) const COVERAGE_LOST: Kind = Kind::own(
    High,
    "coverage.lost",
    "Something that could hide a change is not read.",
    "Mend the file, or read the edit yourself: nothing in it has been checked.",
);
pub(crate) const WITHHELD_CHANGED: Kind = Kind::own(
    Medium,
    "coverage.withheld_file_changed",
    "A file that no probe may read, such as `.env`, is new or changed.",
    "Check that no secret is being committed, and that no setting in it redirects a tool.",
);
pub(crate) const MALICIOUS: Kind = Kind::own(
    High,
    "package.malicious",
    "With `--advisories`: a package that is known to be malicious comes in.",
    "Don't install this change. Treat a machine that already has as compromised.",
);
pub(crate) const ADVISORY_ADDED: Kind = Kind::own(
    Medium,
    "package.advisory_added",
    "With `--advisories`: a package is affected by an advisory, and was not before.",
    "Read the advisory, and take a fixed version if there is one.",
);
pub(crate) const INSTALL_SCRIPT_ADDED: Kind = Kind::own(
    High,
    "package.install_script_added",
    "A dependency runs a script when it is installed, and is new or didn't before.",
    "Read the script in the published package. It runs on every machine that installs.",
);
pub(crate) const SOURCE_CHANGED: Kind = Kind::own(
    High,
    "package.source_changed",
    "A package comes from another host, from git or an archive, or from the address of another package.",
    "Check who controls the new place, and that the change has a reason to take the package from there.",
);
pub(crate) const SOURCE_FOLDER: Kind = Kind::own(
    Medium,
    "package.source_changed",
    "A dependency now comes from a folder, or is patched.",
    "Review that code as you would the project's own.",
);
pub(crate) const SOURCE_OTHER_REVISION: Kind = Kind::own(
    Medium,
    "package.source_changed",
    "A manifest asks for another commit, tag or branch of the same repository.",
    "Check that the commit is on a branch of that repository, and not only in a fork of it.",
);
pub(crate) const SOURCE_TO_HTTPS: Kind = Kind::own(
    Low,
    "package.source_changed",
    "A package comes from the same place, over https in place of http.",
    "Nothing needs checking.",
);
pub(crate) const INTEGRITY_CHANGED: Kind = Kind::own(
    High,
    "package.integrity_changed",
    "The same version has another hash, or has lost its strongest.",
    "A published version never changes. Lock again yourself, and compare the hashes.",
);
pub(crate) const OTHER_COMMIT: Kind = Kind::own(
    Medium,
    "package.integrity_changed",
    "A git dependency or a submodule is at another commit of the same repository.",
    "Check that the commit is on a branch of that repository, and not only in a fork of it.",
);
pub(crate) const MORE_FILES: Kind = Kind::own(
    Medium,
    "package.integrity_changed",
    "The same version has one more file, such as a wheel.",
    "Check that the package's maintainers published that file.",
);
pub(crate) const LOOKALIKE_ADDED: Kind = Kind::own(
    Medium,
    "package.lookalike_added",
    "A new direct dependency is one slip away from a well-known name, or from one in use.",
    "Check the spelling, and who publishes the package.",
);
pub(crate) const NATIVE_ADDED: Kind = Kind::own(
    Medium,
    "package.native_added",
    "A project has a new native module, known or suspected.",
    "Check where its binary comes from, and that your platforms can build it.",
);
pub(crate) const PACKAGE_ADDED: Kind = Kind::own(
    Low,
    "package.added",
    "A project has a new package. One that nothing locks is known by its specifier.",
    "Check that it is needed.",
);
pub(crate) const PACKAGE_CHANGED: Kind =
    Kind::own(Low, "package.changed", "A project has another version of a package.", "Read its release notes.");
pub(crate) const PACKAGE_REMOVED: Kind =
    Kind::own(Low, "package.removed", "A project no longer has a package.", "Check that nothing still uses it.");
pub(crate) const LIFECYCLE_CHANGED: Kind = Kind::own(
    High,
    "script.lifecycle_changed",
    "A script that installing runs, itself or through others, is new or edited.",
    "Read the command and the files that it runs. It runs on every machine that installs.",
);
pub(crate) const PUBLISH_SCRIPT_CHANGED: Kind = Kind::own(
    Medium,
    "script.lifecycle_changed",
    "A script that only packing or publishing runs is new or edited.",
    "Read the command. It runs where the credentials for publishing are.",
);
pub(crate) const LIFECYCLE_GONE: Kind = Kind::own(
    Medium,
    "script.lifecycle_changed",
    "A lifecycle script is gone, or has only moved with its project.",
    "Check that nothing relied on it, and that the files which it runs are the same.",
);
pub(crate) const SCRIPT_CHANGED: Kind = Kind::own(
    Low,
    "script.changed",
    "Any other script is new, edited or gone. As a gate, it includes `script.lifecycle_changed`.",
    "Read it before you run it.",
);
pub(crate) const PIN_LOST: Kind = Kind::own(
    High,
    "ci.action_unpinned",
    "An action that was pinned to a commit or a digest no longer is.",
    "Pin it again. Whoever controls a tag or a branch can change what it runs.",
);
pub(crate) const ACTION_UNPINNED: Kind = Kind::own(
    Medium,
    "ci.action_unpinned",
    "A workflow uses an action that it didn't, without a pin.",
    "Check the owner's name letter by letter, and pin the action to a commit.",
);
pub(crate) const ACTION_BUMPED: Kind = Kind::own(
    Low,
    "ci.action_unpinned",
    "An action that had no pin is at another tag or branch.",
    "Read its release notes.",
);
pub(crate) const ACTION_CHANGED: Kind = Kind::own(
    Medium,
    "ci.action_changed",
    "A workflow uses a pinned action that is from another owner or repository, or at another commit.",
    "Check the owner's name, and that the commit is on a branch of that repository and not only in a fork of it.",
);
pub(crate) const SECRET_ADDED: Kind = Kind::own(
    Medium,
    "ci.secret_added",
    "A GitHub workflow uses a secret that it didn't. The name `*` means that it can reach all.",
    "Check which steps see it, and that a stranger's code can't run in that job.",
);
pub(crate) const TRIGGER_ADDED: Kind = Kind::own(
    Medium,
    "ci.trigger_added",
    "Another event starts a pipeline.",
    "Check who can cause it. `pull_request_target`, `workflow_run` and comments give strangers a run with your secrets.",
);
pub(crate) const IMAGE_ADDED: Kind = Kind::own(
    Medium,
    "image.changed",
    "A Dockerfile, workload, chart, kustomization or workflow takes an image from another repository.",
    "Check who publishes it.",
);
pub(crate) const DIGEST_DROPPED: Kind = Kind::own(
    Medium,
    "image.changed",
    "An image has lost its digest.",
    "Pin it again. Whoever controls a tag can change what it holds.",
);
pub(crate) const IMAGE_BUMPED: Kind =
    Kind::own(Low, "image.changed", "An image has another tag or digest, or is gone.", "Read its release notes.");
pub(crate) const PORT_ADDED: Kind = Kind::own(
    Medium,
    "port.added",
    "A Dockerfile or a workload has a new port.",
    "Check what listens there, and who can reach it.",
);
pub(crate) const SLICE_CHANGED: Kind = Kind::own(
    Low,
    "slice.changed",
    "Any other fact differs, an outside probe's included. At most 500 are given for a slice.",
    "Check that it is meant.",
);

/// Every one. Of those with one name, the most severe comes first.
pub const ALL: &[Kind] = &[
    COVERAGE_LOST,
    WITHHELD_CHANGED,
    MALICIOUS,
    ADVISORY_ADDED,
    INSTALL_SCRIPT_ADDED,
    SOURCE_CHANGED,
    SOURCE_FOLDER,
    SOURCE_OTHER_REVISION,
    SOURCE_TO_HTTPS,
    INTEGRITY_CHANGED,
    OTHER_COMMIT,
    MORE_FILES,
    LOOKALIKE_ADDED,
    NATIVE_ADDED,
    PACKAGE_ADDED,
    PACKAGE_CHANGED,
    PACKAGE_REMOVED,
    LIFECYCLE_CHANGED,
    PUBLISH_SCRIPT_CHANGED,
    LIFECYCLE_GONE,
    SCRIPT_CHANGED,
    PIN_LOST,
    ACTION_UNPINNED,
    ACTION_BUMPED,
    ACTION_CHANGED,
    SECRET_ADDED,
    TRIGGER_ADDED,
    IMAGE_ADDED,
    DIGEST_DROPPED,
    IMAGE_BUMPED,
    PORT_ADDED,
    SLICE_CHANGED,
];

/// All that can happen to a package, one for each name.
pub(crate) const OF_PACKAGES: &[Kind] = &[
    INSTALL_SCRIPT_ADDED,
    INTEGRITY_CHANGED,
    SOURCE_CHANGED,
    NATIVE_ADDED,
    PACKAGE_ADDED,
    PACKAGE_CHANGED,
    PACKAGE_REMOVED,
];

/// Whether it is one of [`OF_PACKAGES`], or a milder case of one.
pub(crate) fn is_of_packages(kind: &Kind) -> bool {
    OF_PACKAGES.iter().any(|own| own.name() == kind.name())
}
