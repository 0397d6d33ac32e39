//! The kinds of finding that a Dockerfile can give.

use codegenie_sdk::Manifest;
use codegenie_sdk::findings::{Kind, Severity};

pub(crate) const OUTSIDE_SOURCE: &str = "image.outside_source";
pub(crate) const SOURCE_UNPINNED: &str = "image.source_unpinned";
pub(crate) const UNCHECKED_DOWNLOAD: &str = "image.unchecked_download";
pub(crate) const PIPED_DOWNLOAD: &str = "image.piped_download";
pub(crate) const ROOT_USER: &str = "image.root_user";
pub(crate) const USER_DROPPED: &str = "image.user_dropped";

pub(crate) fn declare(manifest: Manifest) -> Manifest {
    let medium = |description: &str, help: &str| Kind::new(Severity::Medium, description).with_help(help);
    manifest
        .finding(
            OUTSIDE_SOURCE,
            medium(
                "`COPY --from`, `RUN --mount` or `# syntax=` uses an outside image.",
                "Check who publishes the image, and pin it to a digest.",
            )
            .only_when_new(),
        )
        .finding(
            SOURCE_UNPINNED,
            medium(
                "An image that `COPY --from`, `RUN --mount` or `# syntax=` uses is no longer pinned to a digest.",
                "A tag can be moved to other content. If the image is still used, put its digest back.",
            )
            .only_when_new(),
        )
        .finding(
            UNCHECKED_DOWNLOAD,
            medium(
                "`ADD` fetches an address without a checksum.",
                "Check who controls the address, and add `--checksum`.",
            ),
        )
        .finding(
            PIPED_DOWNLOAD,
            medium(
                "A Dockerfile hands a download straight to a shell or an interpreter.",
                "Check who controls the address. Prefer to save the file, verify its hash, and then run it.",
            ),
        )
        .finding(
            ROOT_USER,
            medium(
                "A Dockerfile makes root the user of its final image.",
                "Check that the program needs root, or end with a `USER` that has fewer rights.",
            ),
        )
        .finding(
            USER_DROPPED,
            medium(
                "The final image no longer has a `USER` other than root.",
                "Without a `USER`, the base image decides, and most choose root. Check which user the container gets.",
            )
            .only_when_new(),
        )
}
