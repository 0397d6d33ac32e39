//! The kinds of finding.

use codegenie_sdk::Manifest;
use codegenie_sdk::findings::Kind;
use codegenie_sdk::findings::Severity::{High, Medium};

pub(crate) const REGISTRY_SET: &str = "package.registry_set";
pub(crate) const BUILT_IN_REGISTRY: &str = "package.built_in_registry";
pub(crate) const REPLACED_REMOTELY: &str = "package.replaced_remotely";
pub(crate) const REPLACED_BY_FOLDER: &str = "package.replaced_by_folder";
pub(crate) const VERIFICATION_OFF: &str = "package.verification_off";
pub(crate) const TERRAFORM_SOURCE: &str = "package.terraform_source";
pub(crate) const IGNORE_SCRIPTS: &str = "script.ignore_scripts";
pub(crate) const CONFIG_DEPENDENCY: &str = "script.config_dependency";
pub(crate) const INSTALLER_COMMAND: &str = "script.installer_command";
pub(crate) const BUILD_TOOL: &str = "script.build_tool";
pub(crate) const BUILD_ALLOWED: &str = "script.build_allowed";
pub(crate) const MANAGER_CODE: &str = "script.manager_code";

pub(crate) fn declare(manifest: Manifest) -> Manifest {
    let kinds = [
        (
            REGISTRY_SET,
            High,
            "A registry, index, mirror, proxy or submodule address is new or changed, or one that kept packages from the default registry is gone.",
            "Check who runs that address: it can serve any code under a name that you trust. If a setting is gone, check that nobody else can publish your private names on the default registry.",
        ),
        (
            BUILT_IN_REGISTRY,
            Medium,
            "A build gains one of Gradle's built-in repositories, such as `mavenCentral()`.",
            "Check its place in the list: the first repository that has a name supplies it, even for a private package.",
        ),
        (
            REPLACED_REMOTELY,
            High,
            "A `replace`, `[patch]`, override or build requirement takes a package from another address or name.",
            "Check who owns the new place, and compare its code with the package that it stands in for.",
        ),
        (
            REPLACED_BY_FOLDER,
            Medium,
            "A package is replaced by a folder or a local file.",
            "Read the code there. No hash covers it, and advisories for the package no longer describe it.",
        ),
        (
            VERIFICATION_OFF,
            High,
            "A check of certificates, checksums or origin is turned off, or another certificate authority is trusted.",
            "Ask why it is needed. Without the check, someone on the network or at another index can swap a package.",
        ),
        (
            TERRAFORM_SOURCE,
            Medium,
            "A Terraform module or provider comes from a new source.",
            "Check who owns the source: its code runs with the credentials of `plan` and `apply`.",
        ),
        (
            IGNORE_SCRIPTS,
            High,
            "Install scripts are turned on for all packages, or the setting that kept them off is gone.",
            "Any dependency can then run code on install. Allow the few packages that need it by name instead.",
        ),
        (
            CONFIG_DEPENDENCY,
            High,
            "One of pnpm's `configDependencies` is new, or at another version or hash.",
            "Read that version of the package: pnpm loads its hooks before it installs, even with scripts turned off.",
        ),
        (
            INSTALLER_COMMAND,
            High,
            "A setting makes the package manager run or load something, such as `script-shell`, `node-options` or `rustc-wrapper`.",
            "Read the line and what it names. It runs on each machine that installs or builds, often even with scripts turned off.",
        ),
        (
            BUILD_TOOL,
            Medium,
            "A setting names a linker, a runner or an environment file for builds.",
            "Check that it is the tool that it claims to be, and read it if it is a file of the repository.",
        ),
        (
            BUILD_ALLOWED,
            Medium,
            "A package is allowed to run its install scripts or plugin, or is taken off the list of those that may not.",
            "Read the package's install script, and check that it fails to work without it.",
        ),
        (
            MANAGER_CODE,
            Medium,
            "The package manager's own code comes from a new or edited file, as with `yarnPath` and Yarn's plugins.",
            "Compare the file with the official release. It runs on every command of the package manager.",
        ),
    ];
    kinds.into_iter().fold(manifest, |manifest, (id, severity, description, help)| {
        manifest.finding(id, Kind::new(severity, description).with_help(help).only_when_new())
    })
}
