//! Fingerprints each lockfile that no other probe read, so that a change to one is never invisible.

use codegenie_probe_common::fixtures::{self, Fixtures};
use codegenie_sdk::{Host, Manifest, Probe, Report, Result, caps, path};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

/// The probe.
pub struct UnreadLockfiles;

codegenie_sdk::export_probe!(UnreadLockfiles);

/// No catalog, since a manifest's grants can't come from one.
const LOCKFILES: &[&str] = &[
    "**/package-lock.json",
    "**/npm-shrinkwrap.json",
    "**/pnpm-lock.yaml",
    "**/shrinkwrap.yaml",
    "**/yarn.lock",
    "**/bun.lock",
    "**/bun.lockb",
    "**/deno.lock",
    "**/uv.lock",
    "**/poetry.lock",
    "**/pdm.lock",
    "**/Pipfile.lock",
    "**/pylock.toml",
    "**/pixi.lock",
    "**/conda-lock.yml",
    "**/Cargo.lock",
    "**/go.sum",
    "**/Gemfile.lock",
    "**/composer.lock",
    "**/gradle.lockfile",
    "**/packages.lock.json",
    "**/Package.resolved",
    "**/Podfile.lock",
    "**/pubspec.lock",
    "**/mix.lock",
    "**/conan.lock",
    "**/flake.lock",
    "**/Chart.lock",
    "**/.terraform.lock.hcl",
];

impl Probe for UnreadLockfiles {
    type Slice = Unread;

    fn manifest() -> Manifest {
        Manifest::new("unread_lockfiles", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_DESCRIPTION"))
            .slice("unread_lockfiles", include_str!("../../../schema/probes/unread_lockfiles.schema.json"))
            .applies_when(LOCKFILES)
            .reads(LOCKFILES)
            .requires(&["node_manifest", "python_manifest"])
            .catalogs(&[fixtures::CATALOG])
    }

    fn gather(host: &impl Host, report: &mut Report) -> Result<Unread> {
        let (fixtures, read) = (Fixtures::load(host)?, already_read(host)?);
        let unread =
            host.files(LOCKFILES)?.into_iter().filter(|file| !fixtures.hold(file) && read.binary_search(file).is_err());
        let files = unread.map(|path| {
            let cannot =
                |refusal: codegenie_sdk::Refusal| _ = report.warn("lockfile.not_fingerprinted", &path, refusal.message);
            let bytes = host.read(&path, caps::LOCKFILE).map_err(cannot).ok();
            File {
                sha256: bytes.map(|bytes| Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()),
                path,
            }
        });
        Ok(Unread { files: files.collect() })
    }
}

/// Sorted.
fn already_read(host: &impl Host) -> Result<Vec<String>> {
    let slice = |probe| host.slice(probe).map_or(Ok(Value::Null), |json| serde_json::from_str(&json));
    let (node, python) = (slice("node_manifest")?, slice("python_manifest")?);
    let lockfile = |project: &Value, folder: fn(&str) -> &str| {
        project["lockfile"]["package_count"].as_u64()?;
        Some(path::join(folder(project["path"].as_str()?), project["lockfile"]["name"].as_str()?))
    };
    let of_node = [&node["primary"]].into_iter().chain(node["others"].as_array().into_iter().flatten());
    let of_python =
        python["projects"].as_array().into_iter().flatten().filter_map(|project| lockfile(project, |folder| folder));
    Ok(codegenie_probe_common::sorted(of_node.filter_map(|project| lockfile(project, path::parent)).chain(of_python)))
}

/// The lockfiles whose packages are in no graph.
#[derive(Serialize, JsonSchema)]
pub struct Unread {
    /// Those that are broken, binary, beaten by another, a member's own, or of an ecosystem that is not read.
    files: Vec<File>,
}

#[derive(Serialize, JsonSchema)]
struct File {
    /// Its path.
    path: String,
    /// Of its bytes; null if it is too large, or a link that is not followed.
    sha256: Option<String>,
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
    fn only_what_no_other_probe_counted_is_listed() {
        let files = ["yarn.lock", "package-lock.json", "web/bun.lockb", "api/uv.lock", "go.sum", "testdata/go.sum"];
        let project = |path, name, count| json!({"path": path, "lockfile": {"name": name, "package_count": count}});
        let node = json!({"primary": project("package.json", "yarn.lock", Some(0)), "others": [project("web/package.json", "bun.lockb", None)]});
        let python = json!({"projects": [project("api", "uv.lock", Some(1))]});
        let repo = repo(&files.map(|file| (file, "abc")))
            .with_slice("node_manifest", &node)
            .with_slice("python_manifest", &python);
        let sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        let expected =
            ["go.sum", "package-lock.json", "web/bun.lockb"].map(|path| json!({"path": path, "sha256": sha256}));
        assert_eq!(gather_in::<super::UnreadLockfiles>(&repo).slice["files"], json!(expected));
    }
}
