//! Fingerprints each lockfile that no graph accounts for, so that a change to one is never invisible.

use codegenie_facts::not_read::{self, UnreadFile};
use codegenie_facts::slices::Slice;
use codegenie_facts::slices::unread_lockfiles::{File, Unread};
use codegenie_sdk::{Host, Manifest, Probe, Report, Result};

/// The probe.
pub struct UnreadLockfiles;

impl Probe for UnreadLockfiles {
    type Slice = Unread;

    fn manifest() -> Manifest {
        Manifest::new(Unread::PROBE, env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice(Unread::NAME, include_str!("../../../schema/probes/unread_lockfiles.schema.json"))
            .catalogs(&[not_read::LOCKFILES])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Unread> {
        let mut files = Vec::new();
        let unread = host.catalog_entries::<UnreadFile>(not_read::LOCKFILES)?;
        for UnreadFile { path, sha256, .. } in unread {
            if sha256.is_none() {
                let message = "it is too large, may hold secrets, or is a link that is not followed";
                report.warn("lockfile.not_fingerprinted", &path, message);
            }
            files.push(File { path, sha256 });
        }
        Ok(Unread { files })
    }
}

#[cfg(test)]
mod tests {
    use codegenie_probe_common::testing::*;
    use serde_json::json;

    #[test]
    fn the_schema_is_up_to_date() {
        assert_schema::<super::Unread>("unread_lockfiles");
    }

    #[test]
    fn a_lockfile_without_a_fingerprint_is_reported() {
        let file = |path, sha256| json!({"path": path, "ecosystem": "golang", "kind": "lockfile", "sha256": sha256});
        let entries = [file("go.sum", Some("ab")), file("x/go.sum", None)];
        let gathered = gather_in::<super::UnreadLockfiles>(
            &repo(&[]).with_catalog("unread_lockfiles", &json!({"entries": entries})),
        );
        assert_eq!(
            gathered.slice["files"],
            json!([{"path": "go.sum", "sha256": "ab"}, {"path": "x/go.sum", "sha256": null}])
        );
        assert_eq!(gathered.ids(), ["lockfile.not_fingerprinted"]);
    }
}
