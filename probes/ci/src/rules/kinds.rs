//! The kinds of finding.

use codegenie_sdk::Manifest;
use codegenie_sdk::findings::Kind;
use codegenie_sdk::findings::Severity::{High, Low, Medium};

pub(super) const TEMPLATE_INJECTION: &str = "ci.template_injection";
pub(super) const TEMPLATE_EXPANSION: &str = "ci.template_expansion";
pub(super) const UNTRUSTED_CHECKOUT: &str = "ci.untrusted_checkout";
pub(super) const OUTSIDER_TRIGGER: &str = "ci.outsider_trigger";
pub(super) const WRITE_ALL: &str = "ci.write_all";
pub(super) const WRITE_PERMISSION: &str = "ci.write_permission";
pub(super) const PERMISSIONS_REMOVED: &str = "ci.permissions_removed";
pub(super) const ALL_SECRETS: &str = "ci.all_secrets";
pub(super) const UNNAMED_SECRETS: &str = "ci.unnamed_secrets";
pub(super) const SELF_HOSTED_RUNNER: &str = "ci.self_hosted_runner";
pub(super) const PIPED_DOWNLOAD: &str = "ci.piped_download";
pub(super) const CACHE_IN_RELEASE: &str = "ci.cache_in_release";

pub(crate) fn declare(manifest: Manifest) -> Manifest {
    let kinds = [
        (TEMPLATE_INJECTION, Kind::new(High, "Text that an outsider controls is expanded in a workflow's script.")
            .with_help("GitHub pastes the text in before the script runs, so quotes don't help. Pass it through `env:`, and read it as `\"$NAME\"` or `process.env.NAME`.")),
        (TEMPLATE_EXPANSION, Kind::new(Low, "Text from a caller or a person with write access is expanded in a workflow's script.")
            .with_help("Check who can set the text. Passing it through `env:` keeps it from running as code.")),
        (UNTRUSTED_CHECKOUT, Kind::new(High, "A pull request's code is checked out under `pull_request_target`, `workflow_run` or `issue_comment`.")
            .with_help("Check that no later step builds, installs or runs anything from the checkout, or that forks can't reach the job. Otherwise move the work to a `pull_request` workflow.")),
        (OUTSIDER_TRIGGER, Kind::new(Low, "An outsider can start a workflow that has the repository's secrets and token.")
            .with_help("Check that the workflow treats the pull request's code, text and artifacts as data only.")),
        (WRITE_ALL, Kind::new(High, "A job's token has `write-all`.")
            .with_help("List the scopes that the job needs under its own `permissions`.")),
        (WRITE_PERMISSION, Kind::new(Medium, "A job's token may write to a scope that it could not before.")
            .with_help("Check that the job needs the scope, and that you trust every action in the job with it.")
            .only_when_new()),
        (PERMISSIONS_REMOVED, Kind::new(Medium, "A job is left without a `permissions` block.")
            .with_help("Its token gets the repository's default, which may be to write everywhere. Put the block back.")
            .only_when_new()),
        (ALL_SECRETS, Kind::new(High, "A workflow expands every secret, or hands them all to another repository's workflow.")
            .with_help("Name the secrets that are needed, and check where their values are sent.")),
        (UNNAMED_SECRETS, Kind::new(Medium, "A workflow picks a secret by a computed name, or hands all secrets to a local workflow.")
            .with_help("The runner receives every secret. Check who controls the name, or what the called workflow does.")
            .only_when_new()),
        (SELF_HOSTED_RUNNER, Kind::new(Medium, "A job may run on a machine that GitHub doesn't host.")
            .with_help("Check who owns the runner, what it can reach, and that it is wiped between jobs if forks can start one.")
            .only_when_new()),
        (PIPED_DOWNLOAD, Kind::new(Medium, "A pipeline pipes a download to a shell.")
            .with_help("Check who controls the address. Prefer to download a fixed version and verify its checksum.")),
        (CACHE_IN_RELEASE, Kind::new(Medium, "A job that publishes restores a cache.")
            .with_help("Any job on the default branch can write the cache, and so alter what is published. Turn caching off in this job.")),
    ];
    kinds.into_iter().fold(manifest, |manifest, (id, kind)| manifest.finding(id, kind))
}
